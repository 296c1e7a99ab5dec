// RUN: pyopt %s --cse | FileCheck %s

// CHECK-LABEL: func.func @commuted
//  CHECK-NEXT:   %[[SUM:.+]] = arith.addi
//  CHECK-NEXT:   %[[ONE_WAY:.+]] = arith.subi %arg0, %arg1
//  CHECK-NEXT:   %[[OTHER_WAY:.+]] = arith.subi %arg1, %arg0
//  CHECK-NEXT:   return %[[SUM]], %[[SUM]], %[[ONE_WAY]], %[[OTHER_WAY]]
func.func @commuted(%x: i32, %y: i32) -> (i32, i32, i32, i32) {
  %a = arith.addi %x, %y : i32
  %b = arith.addi %y, %x : i32
  %c = arith.subi %x, %y : i32
  %d = arith.subi %y, %x : i32
  %dead = arith.muli %x, %y : i32
  return %a, %b, %c, %d : i32, i32, i32, i32
}

// CHECK-LABEL: func.func @loads_around_a_store
//  CHECK-NEXT:   %[[BEFORE:.+]] = memref.load
//  CHECK-NEXT:   memref.store
//  CHECK-NEXT:   %[[AFTER:.+]] = memref.load
//  CHECK-NEXT:   return %[[BEFORE]], %[[BEFORE]], %[[AFTER]]
func.func @loads_around_a_store(%cell: memref<i32>, %x: i32) -> (i32, i32, i32) {
  %a = memref.load %cell[] : memref<i32>
  %b = memref.load %cell[] : memref<i32>
  memref.store %x, %cell[] : memref<i32>
  %c = memref.load %cell[] : memref<i32>
  return %a, %b, %c : i32, i32, i32
}

// CHECK-LABEL: func.func @only_dominating_blocks
//  CHECK-NEXT:   %[[SQUARE:.+]] = arith.muli
//       CHECK: ^bb1:
//  CHECK-NEXT:   arith.addi %[[SQUARE]], %arg1
//       CHECK: ^bb2:
//  CHECK-NEXT:   arith.addi %[[SQUARE]], %arg1
func.func @only_dominating_blocks(%c: i1, %x: i32) -> (i32, i32) {
  %square = arith.muli %x, %x : i32
  cf.cond_br %c, ^left, ^right
^left:
  %again = arith.muli %x, %x : i32
  %a = arith.addi %again, %x : i32
  return %a, %square : i32, i32
^right:
  %b = arith.addi %square, %x : i32
  return %square, %b : i32, i32
}

// CHECK-LABEL: func.func @equal_regions
//  CHECK-NEXT:   %[[CHOICE:.+]] = scf.if
//   CHECK-NOT:   scf.if
//       CHECK:   return %[[CHOICE]], %[[CHOICE]]
func.func @equal_regions(%c: i1, %x: i32) -> (i32, i32) {
  %a = scf.if %c -> i32 {
    %square = arith.muli %x, %x : i32
    scf.yield %square : i32
  } else {
    scf.yield %x : i32
  }
  %b = scf.if %c -> i32 {
    %square = arith.muli %x, %x : i32
    scf.yield %square : i32
  } else {
    scf.yield %x : i32
  }
  return %a, %b : i32, i32
}
