// RUN: pyopt %s --strip-debuginfo --mlir-print-debuginfo --mlir-print-local-scope | FileCheck %s

// CHECK-LABEL: func.func @twice(%arg0: i32 loc(unknown))
//  CHECK-NEXT:   arith.addi %arg0, %arg0 : i32 loc(unknown)
//   CHECK-NOT:   kernel.c
func.func @twice(%x: i32 loc("kernel.c":1:9)) -> i32 {
  %sum = arith.addi %x, %x : i32 loc("kernel.c":2:3)
  return %sum : i32 loc("kernel.c":3:3)
} loc("kernel.c":1:1)
