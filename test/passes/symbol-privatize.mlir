// RUN: pyopt %s --symbol-privatize=exclude=main | FileCheck %s

// CHECK: func.func private @helper
func.func @helper(%x: i32) -> i32 {
  return %x : i32
}

// CHECK: func.func @main
func.func @main(%x: i32) -> i32 {
  %0 = call @helper(%x) : (i32) -> i32
  return %0 : i32
}
