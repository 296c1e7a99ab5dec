// RUN: pyopt %s --inline=default-pipeline= | FileCheck %s

func.func private @fixed(%x: i32) -> i32 {
  %cell = memref.alloca() : memref<i32>
  memref.store %x, %cell[] : memref<i32>
  %y = memref.load %cell[] : memref<i32>
  return %y : i32
}

func.func private @sized(%n: index) {
  %row = memref.alloca(%n) : memref<?xi32>
  return
}

// One buffer serves all trips.
// CHECK-LABEL: func.func @in_a_loop
//  CHECK-NEXT:   %[[CELL:.+]] = memref.alloca()
//       CHECK:   scf.for
//  CHECK-NEXT:     memref.store %{{.+}}, %[[CELL]][]
func.func @in_a_loop(%x: i32, %n: i32) -> i32 {
  %one = arith.constant 1 : i32
  %last = scf.for %i = %one to %n step %one iter_args(%y = %x) -> i32 : i32 {
    %z = func.call @fixed(%y) : (i32) -> i32
    scf.yield %z : i32
  }
  return %last : i32
}

// CHECK-LABEL: func.func @on_a_cycle_of_branches
//  CHECK-NEXT:   memref.alloca()
//   CHECK-NOT:   memref.alloca
//       CHECK:   return
func.func @on_a_cycle_of_branches(%x: i32, %again: i1) -> i32 {
  cf.br ^top(%again : i1)
^top(%more: i1):
  %y = call @fixed(%x) : (i32) -> i32
  %false = arith.constant false
  cf.cond_br %more, ^top(%false : i1), ^end
^end:
  return %y : i32
}

// Trips that run at once can't share a buffer, and one of a dynamic size can't move.
// CHECK-LABEL: func.func @calls_stay
//       CHECK:   func.call @fixed
//       CHECK:   func.call @sized
func.func @calls_stay(%x: i32) {
  scf.forall (%i) in (4) {
    %y = func.call @fixed(%x) : (i32) -> i32
  }
  affine.for %i = 0 to 4 {
    func.call @sized(%i) : (index) -> ()
  }
  return
}

// CHECK-LABEL: func.func @outside_loops
//  CHECK-NEXT:   memref.alloca(%arg0)
func.func @outside_loops(%n: index) {
  call @sized(%n) : (index) -> ()
  return
}
