// RUN: pyopt %s | FileCheck %s
// RUN: pyopt %s --mlir-print-op-generic | pyopt | FileCheck %s

// CHECK-LABEL: func.func @each_form
//  CHECK-NEXT:   math.exp %arg0 fastmath<afn> : f32
//  CHECK-NEXT:   math.atan2 %arg0, %arg1 : f32
//  CHECK-NEXT:   math.fma %arg0, %arg1, %arg0 : f32
//  CHECK-NEXT:   math.clampf %arg0 to [%arg1, %arg1] : f32
//  CHECK-NEXT:   %sin, %cos = math.sincos %arg0 : f32
//  CHECK-NEXT:   math.isnan %sin : f32
//  CHECK-NEXT:   math.fpowi %arg0, %arg2 : f32, i32
//  CHECK-NEXT:   math.ctlz %arg2 : i32
//  CHECK-NEXT:   math.ipowi %arg2, %arg2 : i32
func.func @each_form(%x: f32, %y: f32, %n: i32) {
  %0 = math.exp %x fastmath<afn> : f32
  %1 = math.atan2 %x, %y : f32
  %2 = math.fma %x, %y, %x : f32
  %3 = math.clampf %x to [%y, %y] : f32
  %4:2 = math.sincos %x : f32
  %5 = math.isnan %4#0 : f32
  %6 = math.fpowi %x, %n : f32, i32
  %7 = math.ctlz %n : i32
  %8 = math.ipowi %n, %n : i32
  return
}
