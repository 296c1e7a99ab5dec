// RUN: pyopt %s --split-input-file --convert-vector-to-spirv | FileCheck %s

// CHECK-LABEL: func.func @two_vectors
//  CHECK-SAME:   (%[[A:.+]]: vector<3xf32>, %[[B:.+]]: vector<2xf32>)
//  CHECK-NEXT:   spirv.VectorShuffle [4 : i32, -1 : i32, 0 : i32] %[[A]], %[[B]] : vector<3xf32>, vector<2xf32> -> vector<3xf32>
func.func @two_vectors(%a: vector<3xf32>, %b: vector<2xf32>) -> vector<3xf32> {
  %r = vector.shuffle %a, %b [4, -1, 0] : vector<3xf32>, vector<2xf32>
  return %r : vector<3xf32>
}

// -----

// CHECK-LABEL: func.func @one_lane_operand
//  CHECK-SAME:   (%[[A:.+]]: vector<1xf32>, %[[B:.+]]: vector<4xf32>)
//  CHECK-NEXT:   %[[X:.+]] = builtin.unrealized_conversion_cast %[[A]] : vector<1xf32> to f32
//  CHECK-NEXT:   %[[Y:.+]] = spirv.CompositeExtract %[[B]][3 : i32]
//  CHECK-NEXT:   spirv.CompositeConstruct %[[Y]], %[[X]] :
func.func @one_lane_operand(%a: vector<1xf32>, %b: vector<4xf32>) -> vector<2xf32> {
  %r = vector.shuffle %a, %b [4, 0] : vector<1xf32>, vector<4xf32>
  return %r : vector<2xf32>
}

// -----

// CHECK-LABEL: func.func @poison_lane_beside_a_scalar
//       CHECK:   %[[X:.+]] = builtin.unrealized_conversion_cast
//  CHECK-NEXT:   %[[UNDEF:.+]] = spirv.Undef : f32
//  CHECK-NEXT:   spirv.CompositeConstruct %[[UNDEF]], %[[X]] :
func.func @poison_lane_beside_a_scalar(%a: vector<1xf32>) -> vector<2xf32> {
  %r = vector.shuffle %a, %a [-1, 0] : vector<1xf32>, vector<1xf32>
  return %r : vector<2xf32>
}

// -----

// CHECK-LABEL: func.func @one_lane_result
//  CHECK-SAME:   , %[[B:.+]]: vector<2xf32>)
//  CHECK-NEXT:   %[[X:.+]] = spirv.CompositeExtract %[[B]][1 : i32]
//  CHECK-NEXT:   builtin.unrealized_conversion_cast %[[X]] : f32 to vector<1xf32>
func.func @one_lane_result(%a: vector<2xf32>, %b: vector<2xf32>) -> vector<1xf32> {
  %r = vector.shuffle %a, %b [3] : vector<2xf32>, vector<2xf32>
  return %r : vector<1xf32>
}

// -----

// CHECK-LABEL: func.func @interleave
//  CHECK-SAME:   (%[[A:.+]]: vector<2xi32>, %[[B:.+]]: vector<2xi32>)
//  CHECK-NEXT:   spirv.VectorShuffle [0 : i32, 2 : i32, 1 : i32, 3 : i32] %[[A]], %[[B]]
func.func @interleave(%a: vector<2xi32>, %b: vector<2xi32>) -> vector<4xi32> {
  %r = vector.interleave %a, %b : vector<2xi32> -> vector<4xi32>
  return %r : vector<4xi32>
}

// -----

// CHECK-LABEL: func.func @deinterleave
//  CHECK-SAME:   (%[[V:.+]]: vector<4xi32>)
//  CHECK-NEXT:   %[[EVEN:.+]] = spirv.VectorShuffle [0 : i32, 2 : i32] %[[V]], %[[V]]
//  CHECK-NEXT:   %[[ODD:.+]] = spirv.VectorShuffle [1 : i32, 3 : i32] %[[V]], %[[V]]
//  CHECK-NEXT:   return %[[EVEN]], %[[ODD]]
func.func @deinterleave(%v: vector<4xi32>) -> (vector<2xi32>, vector<2xi32>) {
  %even, %odd = vector.deinterleave %v : vector<4xi32> -> vector<2xi32>
  return %even, %odd : vector<2xi32>, vector<2xi32>
}

// -----

// CHECK-LABEL: func.func @slices
//  CHECK-SAME:   (%[[V:.+]]: vector<4xf32>, %[[W:.+]]: vector<3xf32>)
//  CHECK-NEXT:   %[[PART:.+]] = spirv.VectorShuffle [2 : i32, 3 : i32] %[[V]], %[[V]]
//  CHECK-NEXT:   spirv.VectorShuffle [0 : i32, 3 : i32, 4 : i32] %[[W]], %[[PART]]
func.func @slices(%v: vector<4xf32>, %w: vector<3xf32>) -> vector<3xf32> {
  %part = vector.extract_strided_slice %v {offsets = [2], sizes = [2], strides = [1]} : vector<4xf32> to vector<2xf32>
  %r = vector.insert_strided_slice %part, %w {offsets = [1], strides = [1]} : vector<2xf32> into vector<3xf32>
  return %r : vector<3xf32>
}

// -----

// CHECK-LABEL: func.func @slices_of_one_lane
//  CHECK-SAME:   (%[[V:.+]]: vector<4xf32>, %[[W:.+]]: vector<3xf32>)
//  CHECK-NEXT:   %[[X:.+]] = spirv.CompositeExtract %[[V]][2 : i32]
//  CHECK-NEXT:   spirv.CompositeInsert %[[X]], %[[W]][1 : i32]
func.func @slices_of_one_lane(%v: vector<4xf32>, %w: vector<3xf32>) -> vector<3xf32> {
  %part = vector.extract_strided_slice %v {offsets = [2], sizes = [1], strides = [1]} : vector<4xf32> to vector<1xf32>
  %r = vector.insert_strided_slice %part, %w {offsets = [1], strides = [1]} : vector<1xf32> into vector<3xf32>
  return %r : vector<3xf32>
}

// -----

// The transpose folds to a value that has itself been replaced, by one of another type.
// CHECK-LABEL: func.func @fold_to_a_widened_value
//       CHECK:   %[[WIDE:.+]] = spirv.CompositeConstruct {{.*}} -> vector<2xui32>
//       CHECK:   %[[NARROW:.+]] = builtin.unrealized_conversion_cast %[[WIDE]]
//       CHECK:   return %[[NARROW]]
func.func @fold_to_a_widened_value(%a: ui8, %b: ui8) -> vector<2xui8> {
  %v = vector.from_elements %a, %b : vector<2xui8>
  %t = vector.transpose %v, [0] : vector<2xui8> to vector<2xui8>
  return %t : vector<2xui8>
}
