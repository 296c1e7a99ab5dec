// RUN: pyopt %s --fold-constant-tensors | FileCheck %s

// CHECK-LABEL: func.func @transposed(
//  CHECK-NEXT:   %[[TURNED:.+]] = arith.constant dense<{{\[}}[1, 4], [2, 5], [3, 6]]> : tensor<3x2xi8>
//  CHECK-NEXT:   return %[[TURNED]]
func.func @transposed() -> tensor<3x2xi8> {
  %weights = arith.constant dense_resource<weights> : tensor<2x3xi8>
  %empty = tensor.empty() : tensor<3x2xi8>
  %turned = linalg.transpose ins(%weights : tensor<2x3xi8>) outs(%empty : tensor<3x2xi8>) permutation = [1, 0]
  return %turned : tensor<3x2xi8>
}

// No f64 is left.
// CHECK-LABEL: func.func @epsilon(
//  CHECK-NEXT:   %[[SUM:.+]] = arith.constant dense<[1.100000e+00, 2.100000e+00]> : tensor<2xf32>
//  CHECK-NEXT:   return %[[SUM]]
func.func @epsilon() -> tensor<2xf32> {
  %wide = arith.constant 0.1 : f64
  %all = arith.constant dense<[0.0, 1.0, 2.0]> : tensor<3xf32>
  %some = tensor.extract_slice %all[1] [2] [1] : tensor<3xf32> to tensor<2xf32>
  %sum = linalg.map ins(%some : tensor<2xf32>) outs(%some : tensor<2xf32>) (%x: f32, %unused: f32) {
    %narrow = arith.truncf %wide : f64 to f32
    %y = arith.addf %x, %narrow : f32
    linalg.yield %y : f32
  }
  return %sum : tensor<2xf32>
}

// CHECK-LABEL: func.func @failing(
//       CHECK:   cf.assert
func.func @failing() -> tensor<2xi1> {
  %flags = arith.constant dense<[true, false]> : tensor<2xi1>
  %checked = linalg.map ins(%flags : tensor<2xi1>) outs(%flags : tensor<2xi1>) (%flag: i1, %unused: i1) {
    cf.assert %flag, "is not set"
    linalg.yield %flag : i1
  }
  return %checked : tensor<2xi1>
}

// CHECK-LABEL: func.func @growing(
//       CHECK:   linalg.broadcast
func.func @growing() -> tensor<4x2xf32> {
  %bias = arith.constant dense<[1.0, 2.0]> : tensor<2xf32>
  %empty = tensor.empty() : tensor<4x2xf32>
  %rows = linalg.broadcast ins(%bias : tensor<2xf32>) outs(%empty : tensor<4x2xf32>) dimensions = [0]
  return %rows : tensor<4x2xf32>
}

{-#
  dialect_resources: {builtin: {weights: "0x01000000010203040506"}}
#-}
