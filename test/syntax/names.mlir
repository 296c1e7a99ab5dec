// RUN: pyopt %s | FileCheck %s
// RUN: pyopt %s --mlir-print-op-generic | FileCheck %s --check-prefix=GENERIC

// A region is numbered before those inside it, which reuse each other's names. The generic form reuses none.
//      CHECK: func.func @f(%arg0: i1) -> i32 {
// CHECK-NEXT:   %c1_i32 = arith.constant 1 : i32
// CHECK-NEXT:   %c1_i32_0 = arith.constant 1 : i32
// CHECK-NEXT:   %0:2 = scf.if %arg0 -> (i32, i32) {
// CHECK-NEXT:     %2 = arith.addi %c1_i32, %c1_i32_0 : i32
//      CHECK:     %2 = arith.muli
//      CHECK:   cf.br ^bb1(%0#1 : i32)
// CHECK-NEXT: ^bb1(%1: i32): // pred: ^bb0

// GENERIC: %5 = "arith.addi"(%0, %1) <{overflowFlags = #arith.overflow<none>}> : (i32, i32) -> i32
// GENERIC: %4 = "arith.muli"
func.func @f(%condition: i1) -> i32 {
  %one = arith.constant 1 : i32
  %again = arith.constant 1 : i32
  %first, %second = scf.if %condition -> (i32, i32) {
    %sum = arith.addi %one, %again : i32
    scf.yield %sum, %sum : i32, i32
  } else {
    %product = arith.muli %one,   // an op may span lines
                          %again : i32
    scf.yield %product, %product : i32, i32
  }
  cf.br ^exit(%second : i32)
^exit(%result: i32):
  return %result : i32
}
