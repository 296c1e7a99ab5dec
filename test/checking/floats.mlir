// RUN: sed -e 's/addf %%ab, %%c/addf %%a, %%bc/' %s > %t.mlir
// RUN: not pyopt %s --equivalent-to %t.mlir | FileCheck %s
// RUN: pyopt %s --equivalent-to %t.mlir --tolerance=1e-5

// CHECK: @regrouped: different
func.func @regrouped(%a: f32, %b: f32, %c: f32) -> f32 {
  %ab = arith.addf %a, %b : f32
  %bc = arith.addf %b, %c : f32
  %sum = arith.addf %ab, %c : f32
  return %sum : f32
}

// CHECK: @regrouped_with_leave: same
func.func @regrouped_with_leave(%a: f32, %b: f32, %c: f32) -> f32 {
  %ab = arith.addf %a, %b fastmath<reassoc> : f32
  %bc = arith.addf %b, %c fastmath<reassoc> : f32
  %sum = arith.addf %ab, %c fastmath<reassoc> : f32
  return %sum : f32
}
