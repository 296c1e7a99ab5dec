// RUN: pyopt %s --canonicalize | FileCheck %s

// CHECK-LABEL: func.func @needless_casts
//  CHECK-SAME:   (%[[N:.+]]: i32)
//  CHECK-NEXT:   return %[[N]], %[[N]]
func.func @needless_casts(%n: i32) -> (i32, i32) {
  %same = builtin.unrealized_conversion_cast %n : i32 to i32
  %halves:2 = builtin.unrealized_conversion_cast %n : i32 to i16, i16
  %back = builtin.unrealized_conversion_cast %halves#0, %halves#1 : i16, i16 to i32
  return %same, %back : i32, i32
}

// CHECK-LABEL: func.func @swapped_halves_stay
//       CHECK:   %[[BACK:.+]] = builtin.unrealized_conversion_cast {{.+}} : i16, i16 to i32
//  CHECK-NEXT:   return %[[BACK]]
func.func @swapped_halves_stay(%n: i32) -> i32 {
  %halves:2 = builtin.unrealized_conversion_cast %n : i32 to i16, i16
  %back = builtin.unrealized_conversion_cast %halves#1, %halves#0 : i16, i16 to i32
  return %back : i32
}
