// The printed pipeline, read back, gives the same text as the flag.
// RUN: pyopt %s --linalg-to-spirv-pipeline='invocation-tile=2,4 promote' --dump-pass-pipeline -o %t.flag 2> %t.dump
// RUN: FileCheck %s < %t.dump
// RUN: tail -n +2 %t.dump | tr -d '\n' | xargs -0 pyopt %s -o %t.text -p
// RUN: diff %t.flag %t.text
// RUN: FileCheck %s --check-prefix=OUTPUT < %t.flag

// CHECK: outline-dispatches,
// CHECK: tile-to-workgroups{workgroup-tile= invocation-tile=2,4 promote=true reduction-tile=16
// CHECK: convert-gpu-to-spirv

// OUTPUT: gpu.launch_func @matmul_0::@matmul_0
// OUTPUT: spirv.EntryPoint "GLCompute" @matmul_0
func.func @matmul(%a: memref<5x3xf32>, %b: memref<3x9xf32>, %c: memref<5x9xf32>) {
  linalg.matmul ins(%a, %b : memref<5x3xf32>, memref<3x9xf32>) outs(%c : memref<5x9xf32>)
  return
}
