// Each stage keeps the results, the conversion to SPIR-V included, also where the tiles don't divide the sizes.
// RUN: pyopt %s --linalg-to-spirv-pipeline=invocation-tile=1,2 --check-semantics=strict | FileCheck %s

// CHECK: gpu.launch_func @product_0::@product_0
// CHECK: spirv.module @__spv__product_0 Logical GLSL450 requires
// CHECK: spirv.EntryPoint "GLCompute" @product_0
// CHECK: spirv.EntryPoint "GLCompute" @product_1
func.func @product(%x: f32, %a: memref<1x2xf32>, %b: memref<2x3xf32>, %c: memref<1x3xf32>) {
  linalg.fill ins(%x : f32) outs(%c : memref<1x3xf32>)
  linalg.matmul ins(%a, %b : memref<1x2xf32>, memref<2x3xf32>) outs(%c : memref<1x3xf32>)
  return
}
