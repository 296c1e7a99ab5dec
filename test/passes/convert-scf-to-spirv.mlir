// RUN: pyopt %s --convert-scf-to-spirv --check-semantics | FileCheck %s

// The loop may have no trips, so its result starts as the initial value.
// CHECK-LABEL: spirv.func @sum
//       CHECK:   %[[RESULT:.+]] = spirv.Variable : !spirv.ptr<f32, Function>
//  CHECK-NEXT:   spirv.Store "Function" %[[RESULT]], %arg1
//  CHECK-NEXT:   spirv.mlir.loop
//       CHECK:     spirv.Store "Function" %[[RESULT]]
//       CHECK:   spirv.Load "Function" %[[RESULT]]
func.func @sum(%n: i32, %x: f32) -> f32 {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c3 = arith.constant 3 : i32
  %end = arith.andi %n, %c3 : i32
  %total = scf.for %i = %c0 to %end step %c1 iter_args(%sum = %x) -> f32 : i32 {
    %more = arith.addf %sum, %x : f32
    scf.yield %more : f32
  }
  return %total : f32
}

// CHECK-LABEL: spirv.func @halvings
//       CHECK:   spirv.mlir.loop
//       CHECK:     spirv.mlir.selection
//   CHECK-NOT:   scf.
func.func @halvings(%start: i32, %c: i1) -> i32 {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %last:2 = scf.while (%n = %start, %count = %c0) : (i32, i32) -> (i32, i32) {
    %goes_on = arith.cmpi sgt, %n, %c0 : i32
    scf.condition(%goes_on) %n, %count : i32, i32
  } do {
  ^bb0(%n: i32, %count: i32):
    %half = arith.shrsi %n, %c1 : i32
    %next = scf.if %c -> i32 {
      %more = arith.addi %count, %c1 : i32
      scf.yield %more : i32
    } else {
      scf.yield %n : i32
    }
    scf.yield %half, %next : i32, i32
  }
  return %last#1 : i32
}
