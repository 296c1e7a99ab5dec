// RUN: sed 's/@first_only/@second_only/' %s > %t.mlir
// RUN: not pyopt %s --equivalent-to %t.mlir 2>&1 | FileCheck %s
// RUN: not pyopt %s --equivalent-to %t.mlir --cse 2>&1 | FileCheck %s --check-prefix=PASSES

//      CHECK: @both: same
// CHECK-NEXT: @first_only: not checked
// CHECK-NEXT: @second_only: not checked
// CHECK-NEXT: note: @first_only: only the original defines it
// CHECK-NEXT: note: @second_only: the original doesn't define it
//     PASSES: --equivalent-to runs no passes
func.func @both() {
  return
}
func.func @first_only() {
  return
}
