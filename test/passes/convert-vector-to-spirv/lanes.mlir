// RUN: pyopt %s --split-input-file --convert-vector-to-spirv | FileCheck %s

// CHECK-LABEL: func.func @shape_cast_of_one_lane
//  CHECK-SAME:   (%[[V:.+]]: vector<f32>)
//  CHECK-NEXT:   %[[X:.+]] = builtin.unrealized_conversion_cast %[[V]] : vector<f32> to f32
//  CHECK-NEXT:   %[[R:.+]] = builtin.unrealized_conversion_cast %[[X]] : f32 to vector<1xf32>
//  CHECK-NEXT:   return %[[R]]
func.func @shape_cast_of_one_lane(%v: vector<f32>) -> vector<1xf32> {
  %r = vector.shape_cast %v : vector<f32> to vector<1xf32>
  return %r : vector<1xf32>
}

// -----

// CHECK-LABEL: func.func @bitcast
//  CHECK-SAME:   (%[[V:.+]]: vector<2xf32>)
//  CHECK-NEXT:   %[[R:.+]] = spirv.Bitcast %[[V]] : vector<2xf32> to vector<2xi32>
//  CHECK-NEXT:   return %[[R]]
func.func @bitcast(%v: vector<2xf32>) -> vector<2xi32> {
  %r = vector.bitcast %v : vector<2xf32> to vector<2xi32>
  return %r : vector<2xi32>
}

// -----

// The result has the widened element type.
// CHECK-LABEL: func.func @broadcast
//  CHECK-SAME:   (%[[X:.+]]: i8)
//  CHECK-NEXT:   %[[W:.+]] = builtin.unrealized_conversion_cast %[[X]] : i8 to i32
//  CHECK-NEXT:   spirv.CompositeConstruct %[[W]], %[[W]], %[[W]] : (i32, i32, i32) -> vector<3xi32>
func.func @broadcast(%x: i8) -> vector<3xi8> {
  %r = vector.broadcast %x : i8 to vector<3xi8>
  return %r : vector<3xi8>
}

// -----

// It folds first, so the whole vector is not repeated as if it were a lane.
// CHECK-LABEL: func.func @broadcast_of_a_vector
//  CHECK-SAME:   (%[[V:.+]]: vector<4xf32>)
//  CHECK-NEXT:   return %[[V]]
func.func @broadcast_of_a_vector(%v: vector<4xf32>) -> vector<4xf32> {
  %r = vector.broadcast %v : vector<4xf32> to vector<4xf32>
  return %r : vector<4xf32>
}

// -----

// Only lanes that are used are extracted.
// CHECK-LABEL: func.func @elements
//  CHECK-SAME:   (%[[V:.+]]: vector<3xf32>)
//  CHECK-NEXT:   %[[FIRST:.+]] = spirv.CompositeExtract %[[V]][0 : i32]
//  CHECK-NEXT:   %[[LAST:.+]] = spirv.CompositeExtract %[[V]][2 : i32]
//  CHECK-NEXT:   %[[R:.+]] = spirv.CompositeConstruct %[[LAST]], %[[FIRST]] : (f32, f32) -> vector<2xf32>
//  CHECK-NEXT:   return %[[R]]
func.func @elements(%v: vector<3xf32>) -> vector<2xf32> {
  %lanes:3 = vector.to_elements %v : vector<3xf32>
  %r = vector.from_elements %lanes#2, %lanes#0 : vector<2xf32>
  return %r : vector<2xf32>
}

// -----

// CHECK-LABEL: func.func @step
//  CHECK-NEXT:   %[[ZERO:.+]] = spirv.Constant 0 : i32
//  CHECK-NEXT:   %[[ONE:.+]] = spirv.Constant 1 : i32
//  CHECK-NEXT:   spirv.CompositeConstruct %[[ZERO]], %[[ONE]] : (i32, i32) -> vector<2xi32>
func.func @step() -> vector<2xindex> {
  %r = vector.step : vector<2xindex>
  return %r : vector<2xindex>
}

// -----

// CHECK-LABEL: func.func @fixed_positions
//  CHECK-SAME:   (%[[V:.+]]: vector<4xf32>, %[[W:.+]]: vector<2xf32>)
//  CHECK-NEXT:   %[[X:.+]] = spirv.CompositeExtract %[[V]][3 : i32] : vector<4xf32>
//  CHECK-NEXT:   %[[R:.+]] = spirv.CompositeInsert %[[X]], %[[W]][1 : i32] : f32 into vector<2xf32>
//  CHECK-NEXT:   return %[[R]]
func.func @fixed_positions(%v: vector<4xf32>, %w: vector<2xf32>) -> vector<2xf32> {
  %x = vector.extract %v[3] : f32 from vector<4xf32>
  %r = vector.insert %x, %w[1] : f32 into vector<2xf32>
  return %r : vector<2xf32>
}

// -----

// No cast is left between the two ops.
// CHECK-LABEL: func.func @one_lane
//  CHECK-SAME:   (%[[X:.+]]: f32,
//  CHECK-NEXT:   return %[[X]]
func.func @one_lane(%x: f32, %v: vector<1xf32>, %i: index) -> f32 {
  %w = vector.insert %x, %v[%i] : f32 into vector<1xf32>
  %r = vector.extract %w[0] : f32 from vector<1xf32>
  return %r : f32
}

// -----

// CHECK-LABEL: func.func @dynamic_insert_masks_the_position
//  CHECK-SAME:   (%[[X:.+]]: f32, %[[V:.+]]: vector<4xf32>, %[[I:.+]]: index)
//  CHECK-NEXT:   %[[INDEX:.+]] = builtin.unrealized_conversion_cast %[[I]] : index to i32
//  CHECK-NEXT:   %[[MASK:.+]] = spirv.Constant 3 : i32
//  CHECK-NEXT:   %[[SAFE:.+]] = spirv.BitwiseAnd %[[INDEX]], %[[MASK]]
//  CHECK-NEXT:   spirv.VectorInsertDynamic %[[X]], %[[V]][%[[SAFE]]]
func.func @dynamic_insert_masks_the_position(%x: f32, %v: vector<4xf32>, %i: index) -> vector<4xf32> {
  %r = vector.insert %x, %v[%i] : f32 into vector<4xf32>
  return %r : vector<4xf32>
}

// -----

// CHECK-LABEL: func.func @dynamic_extract_from_three_lanes
//  CHECK-SAME:   (%[[V:.+]]: vector<3xf32>,
//  CHECK-NEXT:   %[[INDEX:.+]] = builtin.unrealized_conversion_cast
//  CHECK-NEXT:   %[[POISON:.+]] = spirv.Constant -1 : i32
//  CHECK-NEXT:   %[[IS:.+]] = spirv.IEqual %[[INDEX]], %[[POISON]]
//  CHECK-NEXT:   %[[ZERO:.+]] = spirv.Constant 0 : i32
//  CHECK-NEXT:   %[[SAFE:.+]] = spirv.Select %[[IS]], %[[ZERO]], %[[INDEX]]
//  CHECK-NEXT:   spirv.VectorExtractDynamic %[[V]][%[[SAFE]]]
func.func @dynamic_extract_from_three_lanes(%v: vector<3xf32>, %i: index) -> f32 {
  %r = vector.extract %v[%i] : f32 from vector<3xf32>
  return %r : f32
}

// -----

// CHECK-LABEL: func.func @positions_outside_the_vector
//       CHECK:   %[[X:.+]] = spirv.Undef : f32
//  CHECK-NEXT:   %[[W:.+]] = spirv.Undef : vector<4xf32>
//  CHECK-NEXT:   return %[[X]], %[[W]]
func.func @positions_outside_the_vector(%v: vector<4xf32>, %y: f32) -> (f32, vector<4xf32>) {
  %c9 = arith.constant 9 : index
  %x = vector.extract %v[-1] : f32 from vector<4xf32>
  %w = vector.insert %y, %v[%c9] : f32 into vector<4xf32>
  return %x, %w : f32, vector<4xf32>
}
