// RUN: pyopt %s --split-input-file --verify-diagnostics --convert-scf-to-cf | FileCheck %s

// CHECK-LABEL: func.func @counted(
//  CHECK-SAME:   %[[LB:[a-z0-9_]+]]: index, %[[UB:[a-z0-9_]+]]: index, %[[STEP:[a-z0-9_]+]]: index
//  CHECK-NEXT:   cf.br ^[[TEST:bb[0-9]+]](%[[LB]], %[[LB]] : index, index)
//  CHECK-NEXT:   ^[[TEST]](%[[I:[a-z0-9_]+]]: index, %[[SUM:[a-z0-9_]+]]: index):
//  CHECK-NEXT:   %[[MORE:[a-z0-9_]+]] = arith.cmpi slt, %[[I]], %[[UB]]
//  CHECK-NEXT:   cf.cond_br %[[MORE]], ^[[BODY:bb[0-9]+]], ^[[REST:bb[0-9]+]]
//  CHECK-NEXT:   ^[[BODY]]:
//  CHECK-NEXT:   %[[ADDED:[a-z0-9_]+]] = arith.addi %[[SUM]], %[[I]]
//  CHECK-NEXT:   %[[NEXT:[a-z0-9_]+]] = arith.addi %[[I]], %[[STEP]]
//  CHECK-NEXT:   cf.br ^[[TEST]](%[[NEXT]], %[[ADDED]] : index, index)
//  CHECK-NEXT:   ^[[REST]]:
//  CHECK-NEXT:   return %[[SUM]]
func.func @counted(%lb: index, %ub: index, %step: index) -> index {
  %r = scf.for %i = %lb to %ub step %step iter_args(%sum = %lb) -> (index) {
    %added = arith.addi %sum, %i : index
    scf.yield %added : index
  }
  return %r : index
}

// -----

// CHECK-LABEL: func.func @unsigned(
//       CHECK:   arith.cmpi ult
func.func @unsigned(%lb: i8, %ub: i8, %step: i8) {
  scf.for unsigned %i = %lb to %ub step %step : i8 {
  }
  return
}

// -----

// CHECK-LABEL: func.func @conditional(
//  CHECK-SAME:   %[[C:[a-z0-9_]+]]: i1, %[[X:[a-z0-9_]+]]: i32, %[[Y:[a-z0-9_]+]]: i32
//  CHECK-NEXT:   cf.cond_br %[[C]], ^[[THEN:bb[0-9]+]], ^[[ELSE:bb[0-9]+]]
//  CHECK-NEXT:   ^[[THEN]]:
//  CHECK-NEXT:   cf.br ^[[JOIN:bb[0-9]+]](%[[X]] : i32)
//  CHECK-NEXT:   ^[[ELSE]]:
//  CHECK-NEXT:   cf.br ^[[JOIN]](%[[Y]] : i32)
//  CHECK-NEXT:   ^[[JOIN]](%[[R:[a-z0-9_]+]]: i32):
//       CHECK:   return %[[R]]
func.func @conditional(%c: i1, %x: i32, %y: i32) -> i32 {
  %r = scf.if %c -> (i32) {
    scf.yield %x : i32
  } else {
    scf.yield %y : i32
  }
  return %r : i32
}

// -----

// CHECK-LABEL: func.func @no_else(
//  CHECK-NEXT:   cf.cond_br {{.*}}, ^[[THEN:bb[0-9]+]], ^[[REST:bb[0-9]+]]
//  CHECK-NEXT:   ^[[THEN]]:
//  CHECK-NEXT:   cf.br ^[[REST]]
func.func @no_else(%c: i1) {
  scf.if %c {
  }
  return
}

// -----

// CHECK-LABEL: func.func @while_loop(
//       CHECK:   ^[[TEST:bb[0-9]+]](%[[N:[a-z0-9_]+]]: i32):
//       CHECK:   cf.cond_br {{.*}}, ^[[BODY:bb[0-9]+]](%[[N]] : i32), ^[[REST:bb[0-9]+]]
//  CHECK-NEXT:   ^[[BODY]](%[[M:[a-z0-9_]+]]: i32):
//  CHECK-NEXT:   %[[NEXT:[a-z0-9_]+]] = arith.addi %[[M]]
//  CHECK-NEXT:   cf.br ^[[TEST]](%[[NEXT]] : i32)
//  CHECK-NEXT:   ^[[REST]]:
//  CHECK-NEXT:   return %[[N]]
func.func @while_loop(%first: i32, %limit: i32) -> i32 {
  %one = arith.constant 1 : i32
  %r = scf.while (%n = %first) : (i32) -> i32 {
    %more = arith.cmpi slt, %n, %limit : i32
    scf.condition(%more) %n : i32
  } do {
  ^bb0(%m: i32):
    %next = arith.addi %m, %one : i32
    scf.yield %next : i32
  }
  return %r : i32
}

// -----

// A body that only passes its arguments on needs no block.
// CHECK-LABEL: func.func @do_while(
//       CHECK:   ^[[TEST:bb[0-9]+]](%[[N:[a-z0-9_]+]]: i32):
//  CHECK-NEXT:   %[[NEXT:[a-z0-9_]+]] = arith.addi %[[N]]
//       CHECK:   cf.cond_br {{.*}}, ^[[TEST]](%[[NEXT]] : i32), ^bb
//       CHECK:   return %[[NEXT]]
func.func @do_while(%first: i32, %limit: i32) -> i32 {
  %one = arith.constant 1 : i32
  %r = scf.while (%n = %first) : (i32) -> i32 {
    %next = arith.addi %n, %one : i32
    %more = arith.cmpi slt, %next, %limit : i32
    scf.condition(%more) %next : i32
  } do {
  ^bb0(%m: i32):
    scf.yield %m : i32
  }
  return %r : i32
}

// -----

// In 32 bits, this case would be the same as 0.
// CHECK-LABEL: func.func @wide_case(
//  CHECK-NEXT:   %[[WIDE:[a-z0-9_]+]] = arith.index_cast {{.*}} : index to i64
//  CHECK-NEXT:   cf.switch %[[WIDE]] : i64, [
//  CHECK-NEXT:   default: ^[[DEFAULT:bb[0-9]+]],
//  CHECK-NEXT:   4294967296: ^[[CASE:bb[0-9]+]]
//       CHECK:   ^[[CASE]]:
//  CHECK-NEXT:   cf.br ^[[REST:bb[0-9]+]](
//  CHECK-NEXT:   ^[[DEFAULT]]:
//  CHECK-NEXT:   cf.br ^[[REST]](
func.func @wide_case(%n: index, %x: i32, %y: i32) -> i32 {
  %r = scf.index_switch %n -> i32
  case 4294967296 {
    scf.yield %x : i32
  }
  default {
    scf.yield %y : i32
  }
  return %r : i32
}

// -----

// CHECK-LABEL: func.func @region(
//  CHECK-SAME:   %[[X:[a-z0-9_]+]]: i32
//       CHECK:   cf.br ^[[REST:bb[0-9]+]](%[[X]] : i32)
//  CHECK-NEXT:   ^[[REST]](%[[R:[a-z0-9_]+]]: i32):
//  CHECK-NEXT:   return %[[R]]
func.func @region(%x: i32) -> i32 {
  %r = scf.execute_region -> i32 {
    scf.yield %x : i32
  }
  return %r : i32
}

// -----

// CHECK-LABEL: func.func @reduction(
//       CHECK:   ^[[ROWS:bb[0-9]+]](%[[I:[a-z0-9_]+]]: index, %[[TOTAL:[a-z0-9_]+]]: index):
//       CHECK:   ^[[COLUMNS:bb[0-9]+]](%[[J:[a-z0-9_]+]]: index, %[[PART:[a-z0-9_]+]]: index):
//       CHECK:   %[[CELL:[a-z0-9_]+]] = arith.muli %[[I]], %[[J]]
//  CHECK-NEXT:   %[[SUM:[a-z0-9_]+]] = arith.addi %[[PART]], %[[CELL]]
//       CHECK:   cf.br ^[[COLUMNS]]({{.*}}, %[[SUM]] : index, index)
//       CHECK:   cf.br ^[[ROWS]]({{.*}}, %[[PART]] : index, index)
//       CHECK:   return %[[TOTAL]]
func.func @reduction(%lb: index, %ub: index, %s: index) -> index {
  %r = scf.parallel (%i, %j) = (%lb, %lb) to (%ub, %ub) step (%s, %s) init (%lb) -> index {
    %cell = arith.muli %i, %j : index
    scf.reduce(%cell : index) {
    ^bb0(%a: index, %b: index):
      %sum = arith.addi %a, %b : index
      scf.reduce.return %sum : index
    }
  }
  return %r : index
}

// -----

// CHECK-LABEL: func.func @grid(
//       CHECK:   %[[FOUR:[a-z0-9_]+]] = arith.constant 4
//       CHECK:   arith.cmpi slt, %[[I:[a-z0-9_]+]], %[[FOUR]]
//       CHECK:   memref.store %[[I]]
func.func @grid(%out: memref<4xindex>) {
  scf.forall (%i) in (4) {
    memref.store %i, %out[%i] : memref<4xindex>
  }
  return
}

// -----

func.func @shared_outputs(%t: tensor<4xf32>) -> tensor<4xf32> {
  // expected-error @+1 {{has shared outputs, which other loops can't have}}
  %r = scf.forall (%i) in (4) shared_outs(%out = %t) -> (tensor<4xf32>) {
  }
  return %r : tensor<4xf32>
}

// -----

func.func @single_block_parent(%c: i1) {
  affine.for %i = 0 to 4 {
    // expected-error @+1 {{can't become branches inside 'affine.for'}}
    scf.if %c {
    }
  }
  return
}
