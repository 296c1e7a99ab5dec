// Each stage keeps what the host and its kernel compute, also on NaN, infinities and -0.
// RUN: pyopt %s --linalg-to-spirv-pipeline='invocation-tile=2,2 promote' --check-semantics=strict | FileCheck %s

// CHECK: gpu.launch_func
// CHECK: spirv.ControlBarrier
func.func @matmul(%a: memref<2x2xf32>, %b: memref<2x3xf32>, %c: memref<2x3xf32>) {
  linalg.matmul ins(%a, %b : memref<2x2xf32>, memref<2x3xf32>) outs(%c : memref<2x3xf32>)
  return
}
