// Each stage keeps the results. A kernel that is merged, or gets other arguments, is checked through its host.
// RUN: pyopt %s --linalg-to-kernels-pipeline --check-semantics=strict | FileCheck %s

// CHECK-COUNT-2: gpu.launch_func @twice_0::@twice_0
func.func @twice(%x: tensor<2x2xi32>, %w: tensor<2x2xi32>, %c: tensor<2x2xi32>) -> tensor<2x2xi32> {
  %y = linalg.matmul ins(%x, %w : tensor<2x2xi32>, tensor<2x2xi32>) outs(%c : tensor<2x2xi32>) -> tensor<2x2xi32>
  %z = linalg.matmul ins(%y, %w : tensor<2x2xi32>, tensor<2x2xi32>) outs(%c : tensor<2x2xi32>) -> tensor<2x2xi32>
  return %z : tensor<2x2xi32>
}
