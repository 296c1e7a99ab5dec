// Each stage keeps the results, also where the tiles don't divide the matrices.
// RUN: pyopt %s --linalg-to-nvvm-pipeline --check-semantics=strict | FileCheck %s

// CHECK: nvvm.wmma.mma
func.func @ragged(%a: memref<3x5xf16>, %b: memref<5x2xf16>, %c: memref<3x2xf32>) {
  linalg.matmul ins(%a, %b : memref<3x5xf16>, memref<5x2xf16>) outs(%c : memref<3x2xf32>)
  return
}
