// RUN: pyopt %s --convert-gpu-to-nvvm --check-semantics=strict -o %t.right
// RUN: pyopt %s --equivalent-to %t.right | FileCheck %s --check-prefix=RIGHT
// RUN: sed 's/leadDimension = 32/leadDimension = 16/' %s | pyopt --convert-gpu-to-nvvm -o %t.wrong
// RUN: not pyopt %s --equivalent-to %t.wrong 2>&1 | FileCheck %s --check-prefix=WRONG

// With the width of the matrix for that of the buffer, only the first row is right.
// RIGHT: @kernels::@load: same
// WRONG: @kernels::@load: different
// WRONG: result 0 was 16x16[{{.+}}], and now is 16x16[{{.+}}]; at [1, {{[0-9]+}}]
!A = !gpu.mma_matrix<16x16xf16, "AOp">
gpu.module @kernels {
  func.func @load(%data: memref<16x32xf16>) -> !A {
    %c0 = arith.constant 0 : index
    %matrix = gpu.subgroup_mma_load_matrix %data[%c0, %c0] {leadDimension = 32 : index} : memref<16x32xf16> -> !A
    return %matrix : !A
  }
}
