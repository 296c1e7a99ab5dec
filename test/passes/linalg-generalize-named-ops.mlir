// RUN: pyopt %s --split-input-file --linalg-generalize-named-ops --mlir-print-local-scope | FileCheck %s

// CHECK-LABEL: func.func @inputs_are_widened
//  CHECK-NEXT:   linalg.generic {{.*}} iterator_types = ["reduction"]}
//  CHECK-NEXT:   ^bb0(%[[A:.+]]: i8, %[[B:.+]]: f16, %[[TOTAL:.+]]: f32):
//  CHECK-NEXT:     %[[LEFT:.+]] = arith.sitofp %[[A]] : i8 to f32
//  CHECK-NEXT:     %[[RIGHT:.+]] = arith.extf %[[B]] : f16 to f32
//  CHECK-NEXT:     %[[PRODUCT:.+]] = arith.mulf %[[LEFT]], %[[RIGHT]]
//  CHECK-NEXT:     %[[SUM:.+]] = arith.addf %[[TOTAL]], %[[PRODUCT]]
//  CHECK-NEXT:     linalg.yield %[[SUM]]
func.func @inputs_are_widened(%a: memref<4xi8>, %b: memref<4xf16>, %c: memref<f32>) {
  linalg.dot ins(%a, %b : memref<4xi8>, memref<4xf16>) outs(%c : memref<f32>)
  return
}

// -----

// CHECK-LABEL: func.func @zero_points_are_subtracted
//       CHECK:   ^bb0(%[[A:.+]]: i32, %[[B:.+]]: i32, %[[ZERO_A:.+]]: i32, %[[ZERO_B:.+]]: i32, %{{.+}}: i32):
//  CHECK-NEXT:     %[[LEFT:.+]] = arith.subi %[[A]], %[[ZERO_A]]
//  CHECK-NEXT:     %[[RIGHT:.+]] = arith.subi %[[B]], %[[ZERO_B]]
//  CHECK-NEXT:     arith.muli %[[LEFT]], %[[RIGHT]]
func.func @zero_points_are_subtracted(%a: memref<2x2xi32>, %zero_a: i32, %zero_b: i32, %c: memref<2x2xi32>) {
  linalg.quantized_matmul ins(%a, %a, %zero_a, %zero_b : memref<2x2xi32>, memref<2x2xi32>, i32, i32)
      outs(%c : memref<2x2xi32>)
  return
}

// -----

// CHECK-LABEL: func.func @maps_follow_the_layouts
//  CHECK-NEXT:   linalg.generic
//  CHECK-SAME:     -> (d0, d3, d2 * 2 + d4)>,
//  CHECK-SAME:     -> (d1, d3, d4)>,
//  CHECK-SAME:     -> (d0, d1, d2)>],
//  CHECK-SAME:     ["parallel", "parallel", "parallel", "reduction", "reduction"]
func.func @maps_follow_the_layouts(%x: memref<1x2x7xf32>, %filter: memref<4x2x3xf32>, %y: memref<1x4x3xf32>) {
  linalg.conv_1d_ncw_fcw {strides = dense<2> : tensor<1xi64>}
      ins(%x, %filter : memref<1x2x7xf32>, memref<4x2x3xf32>) outs(%y : memref<1x4x3xf32>)
  return
}

// -----

// CHECK-LABEL: func.func @result_is_replaced
//  CHECK-NEXT:   %[[RESULT:.+]] = linalg.generic {{.*}} -> (d1, d0)>, affine_map<(d0, d1) -> (d0, d1)>]
//       CHECK:   return %[[RESULT]]
func.func @result_is_replaced(%x: tensor<2x3xf32>, %init: tensor<3x2xf32>) -> tensor<3x2xf32> {
  %0 = linalg.transpose ins(%x : tensor<2x3xf32>) outs(%init : tensor<3x2xf32>) permutation = [1, 0]
  return %0 : tensor<3x2xf32>
}
