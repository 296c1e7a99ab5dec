// RUN: pyopt %s --one-shot-bufferize="dialect-filter=tensor" | FileCheck %s
// RUN: pyopt %s --one-shot-bufferize="test-analysis-only bufferize-function-boundaries" | FileCheck %s --check-prefix=NOTES

// What stays on tensors is read-only, and is reached through bridges.
//      CHECK: func @bridges(%[[T:.+]]: tensor<4xf32>,
//      CHECK:   %[[FILLED:.+]] = linalg.fill {{.*}} outs(%[[T]] : tensor<4xf32>)
//      CHECK:   %[[BUFFER:.+]] = bufferization.to_buffer %[[FILLED]] : {{.*}} strided<[?], offset: ?>>
//      CHECK:   memref.copy %[[BUFFER]], %[[NEW:.+]] :
//      CHECK:   %[[RESULT:.+]] = bufferization.to_tensor %[[NEW]]
// CHECK-NEXT:   return %[[RESULT]], %[[T]]
//      NOTES: linalg.fill {__inplace_operands_attr__ = ["none", "false"]}
//      NOTES: tensor.insert {{.*}} {__inplace_operands_attr__ = ["none", "true", "none"]}
func.func @bridges(%t: tensor<4xf32>, %x: f32, %i: index) -> (tensor<4xf32>, tensor<4xf32>) {
  %0 = linalg.fill ins(%x : f32) outs(%t : tensor<4xf32>) -> tensor<4xf32>
  %1 = tensor.insert %x into %0[%i] : tensor<4xf32>
  return %1, %t : tensor<4xf32>, tensor<4xf32>
}
