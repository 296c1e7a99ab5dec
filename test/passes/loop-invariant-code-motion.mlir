// RUN: pyopt %s --split-input-file --loop-invariant-code-motion | FileCheck %s

// Each op leaves as many loops as it can.
// CHECK-LABEL: func.func @nest(
//  CHECK-NEXT:   %[[SQUARE:[a-z0-9_]+]] = arith.muli
//  CHECK-NEXT:   %[[SUM:[a-z0-9_]+]] = arith.addi %[[SQUARE]]
//  CHECK-NEXT:   affine.for %[[I:[a-z0-9_]+]] =
//  CHECK-NEXT:   %[[ROW:[a-z0-9_]+]] = arith.addi %[[SUM]], %[[I]]
//  CHECK-NEXT:   scf.for
//  CHECK-NEXT:   memref.store %[[ROW]]
func.func @nest(%n: index, %s: index, %out: memref<index>) {
  affine.for %i = 0 to 4 {
    scf.for %j = %s to %n step %s {
      %square = arith.muli %n, %n : index
      %sum = arith.addi %square, %s : index
      %row = arith.addi %sum, %i : index
      memref.store %row, %out[] : memref<index>
    }
  }
  return
}

// -----

// CHECK-LABEL: func.func @memory(
//  CHECK-NEXT:   scf.parallel
//  CHECK-NEXT:   memref.load
func.func @memory(%n: index, %s: index, %cell: memref<index>) {
  scf.parallel (%i) = (%s) to (%n) step (%s) {
    %old = memref.load %cell[] : memref<index>
  }
  return
}

// -----

// CHECK-LABEL: func.func @divisions(
//       CHECK:   %[[TWO:[a-z0-9_]+]] = arith.constant 2
//  CHECK-NEXT:   arith.divsi {{.*}}, %[[TWO]]
//  CHECK-NEXT:   scf.forall
//  CHECK-NEXT:   arith.divsi
//  CHECK-NEXT:   arith.divui
func.func @divisions(%n: index, %x: i32, %y: i32) {
  %minus_one = arith.constant -1 : i32
  %two = arith.constant 2 : i32
  scf.forall (%i) in (%n) {
    %may_overflow = arith.divsi %x, %minus_one : i32
    %may_be_by_zero = arith.divui %x, %y : i32
    %half = arith.divsi %x, %two : i32
  }
  return
}

// -----

// CHECK-LABEL: func.func @sizes(
//       CHECK:   %[[ZERO:[a-z0-9_]+]] = arith.constant 0
//  CHECK-NEXT:   tensor.dim {{.*}}, %[[ZERO]]
//  CHECK-NEXT:   scf.forall
//  CHECK-NEXT:   tensor.dim
func.func @sizes(%n: index, %t: tensor<?xf32>) {
  %c0 = arith.constant 0 : index
  scf.forall (%i) in (%n) {
    %may_not_exist = tensor.dim %t, %n : tensor<?xf32>
    %first = tensor.dim %t, %c0 : tensor<?xf32>
  }
  return
}

// -----

// A conditional moves whole, unless its branches use a value of the loop.
// CHECK-LABEL: func.func @conditionals(
//  CHECK-NEXT:   scf.if
//       CHECK:   scf.while
//  CHECK-NEXT:   scf.if
//  CHECK-NEXT:   arith.muli
func.func @conditionals(%c: i1, %x: i32) {
  scf.while (%n = %x) : (i32) -> () {
    scf.if %c {
      %square = arith.muli %x, %x : i32
      %varying = arith.addi %n, %square : i32
    }
    scf.if %c {
      %twice = arith.addi %x, %x : i32
    }
    scf.condition(%c)
  } do {
    scf.yield %x : i32
  }
  return
}

// -----

// With another step than 1, the counter may wrap around forever.
// CHECK-LABEL: func.func @inner_loops(
//       CHECK:   %[[ONE:[a-z0-9_]+]] = arith.constant 1
//  CHECK-NEXT:   scf.for {{.*}} step %[[ONE]]
//       CHECK:   scf.forall
//  CHECK-NEXT:   scf.for
func.func @inner_loops(%n: index, %s: index) {
  %c1 = arith.constant 1 : index
  scf.forall (%i) in (%n) {
    scf.for %j = %s to %n step %s {
    }
    scf.for %j = %s to %n step %c1 {
    }
  }
  return
}
