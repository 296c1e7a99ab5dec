// RUN: pyopt %s --split-input-file --reconcile-unrealized-casts | FileCheck %s

// CHECK-LABEL: func.func @long_chain
//  CHECK-SAME:   (%[[X:.+]]: i32)
//  CHECK-NEXT:   return %[[X]]
func.func @long_chain(%x: i32) -> i32 {
  %a = builtin.unrealized_conversion_cast %x : i32 to index
  %b = builtin.unrealized_conversion_cast %a : index to i64
  %c = builtin.unrealized_conversion_cast %b : i64 to i32
  return %c : i32
}

// -----

// CHECK-LABEL: func.func @several_values
//  CHECK-SAME:   (%[[X:.+]]: i32, %[[Y:.+]]: f32)
//  CHECK-NEXT:   return %[[X]], %[[Y]]
func.func @several_values(%x: i32, %y: f32) -> (i32, f32) {
  %pair = builtin.unrealized_conversion_cast %x, %y : i32, f32 to tuple<i32, f32>
  %a, %b = builtin.unrealized_conversion_cast %pair : tuple<i32, f32> to i32, f32
  return %a, %b : i32, f32
}

// -----

// CHECK-LABEL: func.func @cast_with_another_user_stays
//  CHECK-SAME:   (%[[X:.+]]: i32)
//  CHECK-NEXT:   %[[A:.+]] = builtin.unrealized_conversion_cast %[[X]] : i32 to index
//  CHECK-NEXT:   return %[[A]], %[[X]]
func.func @cast_with_another_user_stays(%x: i32) -> (index, i32) {
  %a = builtin.unrealized_conversion_cast %x : i32 to index
  %b = builtin.unrealized_conversion_cast %a : index to i32
  return %a, %b : index, i32
}

// -----

// CHECK-LABEL: module @ring
// CHECK-COUNT-2: unrealized_conversion_cast
module @ring {
  %a = builtin.unrealized_conversion_cast %b : i32 to index
  %b = builtin.unrealized_conversion_cast %a : index to i32
}
