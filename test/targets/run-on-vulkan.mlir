// REQUIRES: vulkan
// RUN: %python -c "import numpy, sys; numpy.save(sys.argv[1], numpy.arange(6, dtype='f4').reshape(2, 3))" %t.npy
// DEFINE: %{square} = --function square --input 0.5 --input %t.npy

// The device takes the interpreter's flags, and prints the same. Other functions of the file aren't compiled.
// RUN: pyopt-run %s %{square} | FileCheck %s
// RUN: pyopt-run %s %{square} --device vulkan --benchmark | FileCheck %s --check-prefixes=CHECK,TIME
//      CHECK: result0: memref<2x3xf32> = {{.*}}0.5 1.5 4.5]
// CHECK-NEXT: 9.5 16.5 25.5]]
// CHECK-NEXT: arg1: memref<2x3xf32> = {{.*}}0. 1. 2.]
//       TIME: kernel time: {{[0-9.]+}} ms on

// RUN: pyopt-run %s --function dynamic --input %t.npy --device vulkan --benchmark --per-kernel \
// RUN:   | FileCheck %s --check-prefix=DYNAMIC
// DYNAMIC: arg0: memref<?x3xf32> = {{.*}}0. -1. -2.]
// DYNAMIC: {{[0-9.]+}} ms 100%  dynamic_0  {{.*}}run-on-vulkan.mlir:{{[0-9]+}}:3

// RUN: not pyopt-run %s %{square} --device vulkan --pipeline-options tile=3 2>&1 | FileCheck %s --check-prefix=OPTION
// OPTION: error: pass 'linalg-to-spirv-pipeline' has no option 'tile'

// RUN: not env VK_ICD_FILENAMES=%t.absent VK_DRIVER_FILES=%t.absent pyopt-run %s %{square} --device vulkan 2>&1 \
// RUN:   | FileCheck %s --check-prefix=DRIVER
// DRIVER: error: found no driver for Vulkan 1.1: {{.*}}apt install libvulkan1 mesa-vulkan-drivers

func.func @square(%offset: f32, %a: memref<2x3xf32>) -> memref<2x3xf32> {
  %out = memref.alloc() : memref<2x3xf32>
  %squares = memref.alloc() : memref<2x3xf32>
  linalg.fill ins(%offset : f32) outs(%out : memref<2x3xf32>)
  linalg.mul ins(%a, %a : memref<2x3xf32>, memref<2x3xf32>) outs(%squares : memref<2x3xf32>)
  linalg.add ins(%squares, %out : memref<2x3xf32>, memref<2x3xf32>) outs(%out : memref<2x3xf32>)
  memref.dealloc %squares : memref<2x3xf32>
  return %out : memref<2x3xf32>
}

func.func @dynamic(%a: memref<?x3xf32>) {
  linalg.negf ins(%a : memref<?x3xf32>) outs(%a : memref<?x3xf32>)
  return
}
