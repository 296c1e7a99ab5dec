// RUN: pyopt %s --split-input-file --canonicalize | FileCheck %s

// CHECK-LABEL: func.func @constant_condition(
//  CHECK-SAME:   %[[X:[a-z0-9_]+]]: i32
//  CHECK-NEXT:   memref.store %[[X]]
//  CHECK-NEXT:   return
func.func @constant_condition(%x: i32, %y: i32, %out: memref<i32>) {
  %true = arith.constant true
  scf.if %true {
    memref.store %x, %out[] : memref<i32>
  } else {
    memref.store %y, %out[] : memref<i32>
  }
  return
}

// -----

// CHECK-LABEL: func.func @known_condition(
//  CHECK-SAME:   %[[C:[a-z0-9_]+]]: i1
//       CHECK:   scf.if %[[C]]
//  CHECK-NEXT:   memref.store %true
//  CHECK-NEXT:   } else {
//  CHECK-NEXT:   memref.store %false
func.func @known_condition(%c: i1, %out: memref<i1>) {
  scf.if %c {
    memref.store %c, %out[] : memref<i1>
  } else {
    memref.store %c, %out[] : memref<i1>
  }
  return
}

// -----

// CHECK-LABEL: func.func @negated_condition(
//  CHECK-SAME:   %[[C:[a-z0-9_]+]]: i1, %[[X:[a-z0-9_]+]]: i32, %[[Y:[a-z0-9_]+]]: i32
//  CHECK-NEXT:   scf.if %[[C]]
//  CHECK-NEXT:   memref.store %[[Y]]
//  CHECK-NEXT:   } else {
//  CHECK-NEXT:   memref.store %[[X]]
func.func @negated_condition(%c: i1, %x: i32, %y: i32, %out: memref<i32>) {
  %true = arith.constant true
  %not = arith.xori %c, %true : i1
  scf.if %not {
    memref.store %x, %out[] : memref<i32>
  } else {
    memref.store %y, %out[] : memref<i32>
  }
  return
}

// -----

// The emptied else branch goes too.
// CHECK-LABEL: func.func @select(
//  CHECK-SAME:   %[[C:[a-z0-9_]+]]: i1, %[[X:[a-z0-9_]+]]: i32, %[[Y:[a-z0-9_]+]]: i32
//  CHECK-NEXT:   %[[R:[a-z0-9_]+]] = arith.select %[[C]], %[[X]], %[[Y]]
//  CHECK-NEXT:   scf.if %[[C]]
//  CHECK-NEXT:   memref.store
//   CHECK-NOT:   else
//       CHECK:   return %[[R]]
func.func @select(%c: i1, %x: i32, %y: i32, %out: memref<i32>) -> i32 {
  %r = scf.if %c -> (i32) {
    memref.store %x, %out[] : memref<i32>
    scf.yield %x : i32
  } else {
    scf.yield %y : i32
  }
  return %r : i32
}

// -----

// CHECK-LABEL: func.func @adjacent(
//  CHECK-NEXT:   %[[R:[a-z0-9_]+]] = scf.if
//  CHECK-NEXT:   %[[OLD:[a-z0-9_]+]] = memref.load
//  CHECK-NEXT:   scf.yield %[[OLD]]
//  CHECK-NEXT:   } else {
//  CHECK-NEXT:   %[[TWICE:[a-z0-9_]+]] = arith.addi
//  CHECK-NEXT:   memref.store %[[TWICE]]
//  CHECK-NEXT:   scf.yield %[[TWICE]]
//  CHECK-NEXT:   }
//  CHECK-NEXT:   return %[[R]]
func.func @adjacent(%c: i1, %x: i32, %cell: memref<i32>) -> i32 {
  %true = arith.constant true
  %not = arith.xori %c, %true : i1
  %r = scf.if %c -> (i32) {
    %old = memref.load %cell[] : memref<i32>
    scf.yield %old : i32
  } else {
    %twice = arith.addi %x, %x : i32
    scf.yield %twice : i32
  }
  scf.if %not {
    memref.store %r, %cell[] : memref<i32>
  }
  return %r : i32
}

// -----

// CHECK-LABEL: func.func @nested(
//  CHECK-SAME:   %[[C:[a-z0-9_]+]]: i1, %[[D:[a-z0-9_]+]]: i1
//  CHECK-NEXT:   %[[BOTH:[a-z0-9_]+]] = arith.andi %[[C]], %[[D]]
//  CHECK-NEXT:   scf.if %[[BOTH]]
//  CHECK-NEXT:   memref.store
func.func @nested(%c: i1, %d: i1, %x: i32, %out: memref<i32>) {
  scf.if %c {
    scf.if %d {
      memref.store %x, %out[] : memref<i32>
    }
  }
  return
}

// -----

// It matters which of the two conditions fails.
// CHECK-LABEL: func.func @nested_with_other_fallback(
//  CHECK-NEXT:   scf.if
//  CHECK-NEXT:   scf.if
func.func @nested_with_other_fallback(%c: i1, %d: i1, %x: i32, %y: i32, %cell: memref<i32>) -> i32 {
  %r = scf.if %c -> (i32) {
    %inner = scf.if %d -> (i32) {
      %old = memref.load %cell[] : memref<i32>
      scf.yield %old : i32
    } else {
      scf.yield %x : i32
    }
    scf.yield %inner : i32
  } else {
    scf.yield %y : i32
  }
  return %r : i32
}

// -----

// CHECK-LABEL: func.func @constant_selector(
//  CHECK-SAME:   %[[X:[a-z0-9_]+]]: i32
//  CHECK-NEXT:   return %[[X]]
func.func @constant_selector(%x: i32, %y: i32) -> i32 {
  %c2 = arith.constant 2 : index
  %r = scf.index_switch %c2 -> i32
  case 2 {
    scf.yield %x : i32
  }
  default {
    scf.yield %y : i32
  }
  return %r : i32
}

// -----

// CHECK-LABEL: func.func @one_block(
//  CHECK-NEXT:   %[[R:[a-z0-9_]+]] = arith.addi
//  CHECK-NEXT:   return %[[R]]
func.func @one_block(%x: i32) -> i32 {
  %r = scf.execute_region -> i32 {
    %twice = arith.addi %x, %x : i32
    scf.yield %twice : i32
  }
  return %r : i32
}

// -----

// CHECK-LABEL: func.func @no_inline(
//  CHECK-SAME:   %[[X:[a-z0-9_]+]]: i32
//  CHECK-NEXT:   scf.execute_region no_inline
//       CHECK:   return %[[X]]
func.func @no_inline(%x: i32, %out: memref<i32>) -> i32 {
  %r = scf.execute_region -> i32 no_inline {
    memref.store %x, %out[] : memref<i32>
    scf.yield %x : i32
  }
  return %r : i32
}

// -----

// CHECK-LABEL: func.func @several_blocks(
//  CHECK-NEXT:   cf.cond_br
//   CHECK-NOT:   scf.
//       CHECK:   ^bb{{.*}}(%[[R:[a-z0-9_]+]]: i32):
//  CHECK-NEXT:   return %[[R]]
func.func @several_blocks(%c: i1, %x: i32, %cell: memref<i32>) -> i32 {
  %r = scf.execute_region -> i32 {
    cf.cond_br %c, ^load, ^double
  ^load:
    %old = memref.load %cell[] : memref<i32>
    scf.yield %old : i32
  ^double:
    %twice = arith.addi %x, %x : i32
    scf.yield %twice : i32
  }
  return %r : i32
}

// -----

// CHECK-LABEL: func.func @results_after_a_conditional_without_else
//  CHECK-NEXT:   %[[R:[a-z0-9_]+]] = scf.if
//  CHECK-NEXT:     memref.store
//       CHECK:   } else {
//  CHECK-NEXT:     %[[OLD:[a-z0-9_]+]] = memref.load
//  CHECK-NEXT:     scf.yield %[[OLD]]
//       CHECK:   return %[[R]]
func.func @results_after_a_conditional_without_else(%c: i1, %x: i32, %cell: memref<i32>) -> i32 {
  scf.if %c {
    memref.store %x, %cell[] : memref<i32>
  }
  %r = scf.if %c -> i32 {
    scf.yield %x : i32
  } else {
    %old = memref.load %cell[] : memref<i32>
    scf.yield %old : i32
  }
  return %r : i32
}
