// Not checked for meaning: these lowerings regroup sums, and compute f16 in f32.
// RUN: pyopt %s --split-input-file --convert-vector-to-spirv=exact=false --check-semantics=off | FileCheck %s

// CHECK-LABEL: func.func @sum_of_products_without_flags
//  CHECK-SAME:   (%[[A:.+]]: vector<4xf32>, %[[B:.+]]: vector<4xf32>)
//       CHECK:   spirv.Dot %[[A]], %[[B]]
func.func @sum_of_products_without_flags(%a: vector<4xf32>, %b: vector<4xf32>) -> f32 {
  %products = arith.mulf %a, %b : vector<4xf32>
  %r = vector.reduction <add>, %products : vector<4xf32> into f32
  return %r : f32
}

// -----

// CHECK-LABEL: func.func @widened
//       CHECK:   spirv.GL.Fma {{.*}} : vector<2xf32>
func.func @widened(%v: vector<2xf16>) -> vector<2xf16> {
  %r = vector.fma %v, %v, %v : vector<2xf16>
  return %r : vector<2xf16>
}

// -----

// CHECK-LABEL: func.func @booleans
//  CHECK-SAME:   (%[[V:.+]]: vector<2xi1>, %[[ACC:.+]]: i1)
//  CHECK-NEXT:   %[[ALL:.+]] = spirv.All %[[V]]
//  CHECK-NEXT:   spirv.LogicalAnd %[[ALL]], %[[ACC]]
//  CHECK-NEXT:   spirv.Any %[[V]]
func.func @booleans(%v: vector<2xi1>, %acc: i1) -> (i1, i1) {
  %and = vector.reduction <and>, %v, %acc : vector<2xi1> into i1
  %or = vector.reduction <or>, %v : vector<2xi1> into i1
  return %and, %or : i1, i1
}
