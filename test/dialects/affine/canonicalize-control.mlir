// RUN: pyopt %s --canonicalize --mlir-print-local-scope | FileCheck %s

// CHECK-LABEL: func.func @bounds
//       CHECK:   affine.for %[[I:.+]] = 4 to 64 step 4 {
//  CHECK-NEXT:     affine.for %{{.+}} = 0 to affine_map<(d0) -> (d0 + 4)>(%[[I]]) {
func.func @bounds(%m: memref<64xf32>, %v: f32) {
  %c4 = arith.constant 4 : index
  affine.for %i = max affine_map<()[s0] -> (s0, 2)>()[%c4] to 64 step 4 {
    %end = affine.apply affine_map<(d0) -> (d0 + 4)>(%i)
    affine.for %j = 0 to min affine_map<(d0) -> (d0, 64)>(%end) {
      affine.store %v, %m[%j] : memref<64xf32>
    }
  }
  return
}

// CHECK-LABEL: func.func @no_trips
//  CHECK-SAME:     (%[[X:.+]]: f32)
//  CHECK-NEXT:   return %[[X]]
func.func @no_trips(%x: f32) -> f32 {
  %r = affine.for %i = 4 to 4 iter_args(%sum = %x) -> f32 {
    %next = arith.addf %sum, %sum : f32
    affine.yield %next : f32
  }
  return %r : f32
}

// CHECK-LABEL: func.func @one_swap
//  CHECK-SAME:     (%[[X:.+]]: f32, %[[Y:.+]]: f32)
//  CHECK-NEXT:   return %[[Y]], %[[X]]
func.func @one_swap(%x: f32, %y: f32) -> (f32, f32) {
  %r:2 = affine.for %i = 0 to 1 iter_args(%a = %x, %b = %y) -> (f32, f32) {
    affine.yield %b, %a : f32, f32
  }
  return %r#0, %r#1 : f32, f32
}

// CHECK-LABEL: func.func @two_swaps_stay
//  CHECK-NEXT:   affine.for
func.func @two_swaps_stay(%x: f32, %y: f32) -> (f32, f32) {
  %r:2 = affine.for %i = 0 to 2 iter_args(%a = %x, %b = %y) -> (f32, f32) {
    affine.yield %b, %a : f32, f32
  }
  return %r#0, %r#1 : f32, f32
}

// CHECK-LABEL: func.func @loop_that_may_not_run_stays
//  CHECK-NEXT:   affine.for
func.func @loop_that_may_not_run_stays(%n: index, %x: f32, %y: f32) -> f32 {
  %r = affine.for %i = 0 to %n iter_args(%a = %x) -> f32 {
    affine.yield %y : f32
  }
  return %r : f32
}

// CHECK-LABEL: func.func @parallel_bounds
//       CHECK:   affine.parallel (%{{.+}}) = (0) to (8) {
func.func @parallel_bounds(%m: memref<8xf32>, %v: f32) {
  %c4 = arith.constant 4 : index
  affine.parallel (%i) = (0) to (%c4 * 2) {
    affine.store %v, %m[%i] : memref<8xf32>
  }
  return
}

// CHECK-LABEL: func.func @composed_condition_and_empty_else
//  CHECK-SAME:     (%[[X:.+]]: index,
//  CHECK-NEXT:   affine.if affine_set<()[s0] : (s0 * 2 - 6 >= 0)>()[%[[X]]] {
//  CHECK-NEXT:     affine.store
//   CHECK-NOT:   else
//       CHECK:   return
func.func @composed_condition_and_empty_else(%x: index, %m: memref<f32>, %v: f32) {
  %twice = affine.apply affine_map<(d0) -> (d0 * 2)>(%x)
  affine.if affine_set<(d0) : (d0 >= 6)>(%twice) {
    affine.store %v, %m[] : memref<f32>
  } else {
  }
  return
}

// CHECK-LABEL: func.func @known_conditions
//  CHECK-SAME:     (%[[X:.+]]: f32, %[[Y:.+]]: f32)
//  CHECK-NEXT:   return %[[X]], %[[Y]]
func.func @known_conditions(%x: f32, %y: f32) -> (f32, f32) {
  %a = affine.if affine_set<() : (0 == 0)>() -> f32 {
    affine.yield %x : f32
  } else {
    affine.yield %y : f32
  }
  %b = affine.if affine_set<() : (1 == 0)>() -> f32 {
    affine.yield %x : f32
  } else {
    affine.yield %y : f32
  }
  return %a, %b : f32, f32
}
