// RUN: pyopt %s --canonicalize | FileCheck %s

func.func private @callee(i32) -> i32

// CHECK-LABEL: func.func @call_of_known_function
//  CHECK-SAME:     (%[[X:.+]]: i32)
//  CHECK-NEXT:   %[[RESULT:.+]] = call @callee(%[[X]]) : (i32) -> i32
//  CHECK-NEXT:   return %[[RESULT]]
func.func @call_of_known_function(%x: i32) -> i32 {
  %f = func.constant @callee : (i32) -> i32
  %result = func.call_indirect %f(%x) : (i32) -> i32
  return %result : i32
}
