// RUN: pyopt %s --split-input-file --tile=sizes=2,2 --verify-diagnostics | FileCheck %s

func.func @transposed(%square: memref<4x4xf32>) {
  // expected-error @below {{it writes operand #1, and reads other elements of it as #0}}
  linalg.transpose ins(%square : memref<4x4xf32>) outs(%square : memref<4x4xf32>) permutation = [1, 0]
  return
}

// -----

// CHECK-LABEL: func.func @element_by_element
// CHECK-COUNT-2: scf.for
func.func @element_by_element(%square: memref<4x4xf32>) {
  linalg.add ins(%square, %square : memref<4x4xf32>, memref<4x4xf32>) outs(%square : memref<4x4xf32>)
  return
}
