// RUN: pyopt %s --verify-diagnostics | FileCheck %s

// By September 2021, linalg.fill took its value first, and depthwise convolutions had names of their own.
// CHECK-LABEL: func @depthwise
//  CHECK-SAME:     %[[INIT:[^:]+]]: tensor<1x2x2x3xf32>, %[[ZERO:.+]]: f32)
//  CHECK-NEXT:   %[[FILL:.+]] = linalg.fill(%[[ZERO]], %[[INIT]]) : f32, tensor<1x2x2x3xf32> -> tensor<1x2x2x3xf32>
//  CHECK-NEXT:   linalg.depthwise_conv2D_nhw ins({{.*}}) outs(%[[FILL]] :
func @depthwise(%x: tensor<1x4x4x3xf32>, %filter: tensor<3x3x3xf32>, %init: tensor<1x2x2x3xf32>, %zero: f32)
    -> tensor<1x2x2x3xf32> {
  %0 = linalg.fill(%zero, %init) : f32, tensor<1x2x2x3xf32> -> tensor<1x2x2x3xf32>
  %1 = linalg.depthwise_conv2D_nhw ins(%x, %filter : tensor<1x4x4x3xf32>, tensor<3x3x3xf32>)
      outs(%0 : tensor<1x2x2x3xf32>) -> tensor<1x2x2x3xf32>
  return %1 : tensor<1x2x2x3xf32>
}
