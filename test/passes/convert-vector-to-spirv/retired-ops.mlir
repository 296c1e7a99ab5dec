// RUN: pyopt %s --split-input-file --convert-vector-to-spirv | FileCheck %s

// CHECK-LABEL: func.func @splat
//  CHECK-SAME:   (%[[X:.+]]: f32)
//  CHECK-NEXT:   spirv.CompositeConstruct %[[X]], %[[X]] : (f32, f32) -> vector<2xf32>
func.func @splat(%x: f32) -> vector<2xf32> {
  %r = vector.splat %x : vector<2xf32>
  return %r : vector<2xf32>
}

// -----

// CHECK-LABEL: func.func @constant_positions
//  CHECK-SAME:   (%[[V:.+]]: vector<4xf32>, %[[W:.+]]: vector<2xf32>)
//       CHECK:   %[[X:.+]] = spirv.CompositeExtract %[[V]][1 : i32]
//  CHECK-NEXT:   spirv.CompositeInsert %[[X]], %[[W]][1 : i32]
func.func @constant_positions(%v: vector<4xf32>, %w: vector<2xf32>) -> vector<2xf32> {
  %c1 = arith.constant 1 : i32
  %x = vector.extractelement %v[%c1 : i32] : vector<4xf32>
  %r = vector.insertelement %x, %w[%c1 : i32] : vector<2xf32>
  return %r : vector<2xf32>
}

// -----

// These ops have no poison position, so the index is used as it is.
// CHECK-LABEL: func.func @dynamic_positions
//  CHECK-SAME:   (%[[V:.+]]: vector<4xf32>, %[[W:.+]]: vector<2xf32>, %[[I:.+]]: i32)
//  CHECK-NEXT:   %[[X:.+]] = spirv.VectorExtractDynamic %[[V]][%[[I]]]
//  CHECK-NEXT:   spirv.VectorInsertDynamic %[[X]], %[[W]][%[[I]]]
func.func @dynamic_positions(%v: vector<4xf32>, %w: vector<2xf32>, %i: i32) -> vector<2xf32> {
  %x = vector.extractelement %v[%i : i32] : vector<4xf32>
  %r = vector.insertelement %x, %w[%i : i32] : vector<2xf32>
  return %r : vector<2xf32>
}
