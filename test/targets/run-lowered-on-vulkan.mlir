// REQUIRES: vulkan
// RUN: %python -c "import numpy, sys; numpy.save(sys.argv[1], numpy.arange(3, dtype='i4'))" %t.npy

// A file that is partly or wholly compiled runs too, and its host is the function to run.
// RUN: pyopt %s --linalg-to-kernels-pipeline -o %t.kernels.mlir
// RUN: pyopt-run %t.kernels.mlir --device vulkan --input %t.npy | FileCheck %s
// RUN: pyopt %s --linalg-to-spirv-pipeline -o %t.spirv.mlir
// RUN: pyopt-run %t.spirv.mlir --device vulkan --input %t.npy | FileCheck %s

// CHECK: arg0: memref<3xi32> = [0 1 4]
func.func @square(%a: memref<3xi32>) {
  linalg.mul ins(%a, %a : memref<3xi32>, memref<3xi32>) outs(%a : memref<3xi32>)
  return
}
