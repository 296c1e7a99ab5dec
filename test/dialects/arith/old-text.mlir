// RUN: pyopt %s --canonicalize 2>&1 | FileCheck %s

// The standard dialect's names come back, and its shifts don't fold.
//   CHECK-NOT: warning
// CHECK-LABEL: func @standard_dialect
//  CHECK-SAME:   (%[[N:.+]]: i32, %[[X:.+]]: f32)
//   CHECK-DAG:   %[[C2:.+]] = constant 2 : i32
//   CHECK-DAG:   %[[C4:.+]] = constant 4 : i32
//       CHECK:   %[[SHIFTED:.+]] = shift_left %[[C4]], %[[C2]] : i32
//  CHECK-NEXT:   %[[PART:.+]] = divi_signed %[[N]], %[[SHIFTED]] : i32
//  CHECK-NEXT:   %[[WIDE:.+]] = sexti %[[PART]] : i32 to i64
//  CHECK-NEXT:   %[[SIZE:.+]] = absf %[[X]] : f32
//  CHECK-NEXT:   return %[[WIDE]], %[[SIZE]]
func @standard_dialect(%n: i32, %x: f32) -> (i64, f32) {
  %c2 = constant 2 : i32
  %four = muli %c2, %c2 : i32
  %shifted = shift_left %four, %c2 : i32
  %part = divi_signed %n, %shifted : i32
  %wide = sexti %part : i32 to i64
  %size = absf %x : f32
  return %wide, %size : i64, f32
}
