// Rewrites that mlir-opt makes although they change a result.
// RUN: pyopt %s --canonicalize --check-semantics=strict | FileCheck %s

// CHECK-LABEL: func.func @sum_after_a_contraction
//       CHECK:   %[[DOT:.+]] = vector.contract
//       CHECK:   arith.addf %[[DOT]]
func.func @sum_after_a_contraction(%a: vector<3xf32>, %b: vector<3xf32>, %bias: f32) -> f32 {
  %zero = arith.constant 0.0 : f32
  %dot = vector.contract {
    indexing_maps = [affine_map<(k) -> (k)>, affine_map<(k) -> (k)>, affine_map<(k) -> ()>],
    iterator_types = ["reduction"]} %a, %b, %zero : vector<3xf32>, vector<3xf32> into f32
  %sum = arith.addf %dot, %bias : f32
  return %sum : f32
}

// The join's outer bound promises nothing, so the split must not take it over.
// CHECK-LABEL: func.func @split_without_an_outer_bound
//       CHECK:   affine.delinearize_index %arg0 into (5) : index, index
func.func @split_without_an_outer_bound(%x: index, %y: index) -> index {
  %digits:3 = affine.delinearize_index %x into (2, 5) : index, index, index
  %joined = affine.linearize_index [%digits#0, %digits#1, %y] by (3, 2, 7) : index
  return %joined : index
}

// CHECK-LABEL: func.func @sign_of_a_small_nan
//       CHECK:   arith.constant -1 : i8
func.func @sign_of_a_small_nan() -> i8 {
  %nan = arith.constant 0xFF : f8E4M3FN
  %bits = arith.bitcast %nan : f8E4M3FN to i8
  return %bits : i8
}

// CHECK-LABEL: func.func @scalar_into_a_tensor
//       CHECK:   linalg.generic
func.func @scalar_into_a_tensor(%x: f32, %out: tensor<f32>) -> tensor<f32> {
  %r = linalg.generic {indexing_maps = [affine_map<() -> ()>, affine_map<() -> ()>], iterator_types = []}
      ins(%x : f32) outs(%out : tensor<f32>) {
  ^bb0(%in: f32, %old: f32):
    linalg.yield %in : f32
  } -> tensor<f32>
  return %r : tensor<f32>
}
