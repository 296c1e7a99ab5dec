// RUN: pyopt %s 2>&1 | FileCheck %s

// For a few months a bare `func` stood around `arith` ops and a bare `select`.
//  CHECK-NOT: warning
//      CHECK: {{^ *}}func @smaller
// CHECK-NEXT:   = arith.cmpi
// CHECK-NEXT:   = select
func @smaller(%a: i32, %b: i32) -> i32 {
  %less = arith.cmpi slt, %a, %b : i32
  %result = select %less, %a, %b : i32
  return %result : i32
}
