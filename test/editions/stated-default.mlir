// MLIR 15 passes on an address space of 0, though only later releases always print it.
// RUN: pyopt %s 2>&1 | FileCheck %s

// CHECK-NOT: warning
// CHECK: llvm.mlir.global external @counter()
llvm.mlir.global external @counter() {addr_space = 0 : i32} : i32
llvm.func @branches(%c: i1) {
  "llvm.cond_br"(%c)[^end, ^end] {operand_segment_sizes = dense<[1, 0, 0]> : vector<3xi32>} : (i1) -> ()
^end:
  llvm.return
}
