// Each stage keeps what the hosts and their kernels compute, also on NaN, infinities and -0.
// RUN: pyopt %s --linalg-to-spirv-pipeline --check-semantics=strict | FileCheck %s
// RUN: pyopt %s --linalg-to-kernels-pipeline='workgroup-tile=2,4 invocation-tile=2,2 promote reduction-tile=2' \
// RUN:   --check-semantics=strict | FileCheck %s

// CHECK-LABEL: func.func @mirrored_product(
// CHECK-COUNT-3: gpu.launch_func
func.func @mirrored_product(%a: memref<3x3xf32>, %b: memref<3x5xf32>, %out: memref<3x5xf32>, %start: f32) {
  %sums = memref.alloc() : memref<3x5xf32>
  linalg.fill ins(%start : f32) outs(%sums : memref<3x5xf32>)
  linalg.matmul ins(%a, %b : memref<3x3xf32>, memref<3x5xf32>) outs(%sums : memref<3x5xf32>)
  linalg_ext.reverse dimensions(dense<1> : tensor<1xi64>) ins(%sums : memref<3x5xf32>) outs(%out : memref<3x5xf32>)
  memref.dealloc %sums : memref<3x5xf32>
  return
}
