// RUN: pyopt %s | FileCheck %s
// RUN: pyopt %s --mlir-print-op-generic | pyopt | FileCheck %s

// CHECK: func.func private @declared(i32 {my.note}) -> (f32 {my.unit = "m"}) attributes {no_inline}
func.func private @declared(i32 {my.note}) -> (f32 {my.unit = "m"}) attributes {no_inline}

// CHECK-LABEL: func.func @calls(%arg0: i32) -> (f32, f32)
//  CHECK-NEXT:   %[[DIRECT:.+]] = call @declared(%arg0) : (i32) -> f32
//  CHECK-NEXT:   %f = constant @declared : (i32) -> f32
//  CHECK-NEXT:   %[[INDIRECT:.+]] = call_indirect %f(%arg0) : (i32) -> f32
//  CHECK-NEXT:   return %[[DIRECT]], %[[INDIRECT]] : f32, f32
func.func @calls(%n: i32) -> (f32, f32) {
  %direct = func.call @declared(%n) : (i32) -> f32
  %function = func.constant @declared : (i32) -> f32
  %indirect = func.call_indirect %function(%n) : (i32) -> f32
  func.return %direct, %indirect : f32, f32
}
