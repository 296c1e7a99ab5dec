// RUN: pyopt %s | FileCheck %s
// RUN: pyopt %s --mlir-print-op-generic | pyopt | FileCheck %s

// CHECK-LABEL: func.func @counted(
//  CHECK-SAME:   %[[N:[a-z0-9_]+]]: i8
//  CHECK-NEXT:   scf.for unsigned %[[I:[a-z0-9_]+]] = %[[N]] to %[[N]] step %[[N]] iter_args(%[[ACC:[a-z0-9_]+]] = %[[N]]) -> (i8) : i8 {
//  CHECK-NEXT:   scf.yield %[[I]] : i8
//  CHECK-NEXT:   } {unroll}
func.func @counted(%n: i8) {
  %r = scf.for unsigned %i = %n to %n step %n iter_args(%acc = %n) -> i8 : i8 {
    scf.yield %i : i8
  } {unroll}
  return
}

// CHECK-LABEL: func.func @conditional(
//  CHECK-NEXT:   scf.if {{.*}} {
//  CHECK-NEXT:   } else {
//  CHECK-NEXT:   }
func.func @conditional(%c: i1) {
  scf.if %c {
    scf.yield
  } else {
  }
  return
}

// CHECK-LABEL: func.func @parallel(
//  CHECK-SAME:   %[[N:[a-z0-9_]+]]: index
//  CHECK-NEXT:   scf.parallel (%[[I:[a-z0-9_]+]]) = (%[[N]]) to (%[[N]]) step (%[[N]]) init (%[[N]]) -> index {
//  CHECK-NEXT:   scf.parallel
//  CHECK-NEXT:   scf.reduce
//  CHECK-NEXT:   }
//  CHECK-NEXT:   scf.reduce(%[[I]] : index) {
//  CHECK-NEXT:   ^bb0(%[[A:[a-z0-9_]+]]: index, {{.*}}: index):
//  CHECK-NEXT:   scf.reduce.return %[[A]] : index
func.func @parallel(%n: index) {
  %r = scf.parallel (%i) = (%n) to (%n) step (%n) init (%n) -> (index) {
    scf.parallel (%j) = (%n) to (%n) step (%n) {
    }
    scf.reduce(%i : index) {
    ^bb0(%a: index, %b: index):
      scf.reduce.return %a : index
    }
  }
  return
}

// CHECK-LABEL: func.func @while_loop(
//  CHECK-SAME:   %[[C:[a-z0-9_]+]]: i1, %[[X:[a-z0-9_]+]]: f32
//  CHECK-NEXT:   scf.while (%[[A:[a-z0-9_]+]] = %[[X]]) : (f32) -> i1 {
//  CHECK-NEXT:   scf.condition(%[[C]]) %[[C]] : i1
//  CHECK-NEXT:   } do {
//  CHECK-NEXT:   ^bb0({{.*}}: i1):
//  CHECK-NEXT:   scf.yield %[[X]] : f32
//  CHECK-NEXT:   } attributes {unroll}
func.func @while_loop(%c: i1, %x: f32) {
  %r = scf.while (%a = %x) : (f32) -> (i1) {
    scf.condition(%c) %c : i1
  } do {
  ^bb0(%b: i1):
    scf.yield %x : f32
  } attributes {unroll}
  return
}

// CHECK-LABEL: func.func @grids(
//  CHECK-SAME:   %[[N:[a-z0-9_]+]]: index, %[[T:[a-z0-9_]+]]: tensor<4xf32>
//  CHECK-NEXT:   scf.forall ({{.*}}, {{.*}}) in (%[[N]], 4) {
//  CHECK-NEXT:   } {mapping = [#gpu.thread<y>, #gpu.thread<x>]}
//  CHECK-NEXT:   scf.forall ({{.*}}) = (1) to (%[[N]]) step (2) shared_outs({{.*}} = %[[T]]) -> (tensor<4xf32>) {
//  CHECK-NEXT:   scf.forall.in_parallel {
func.func @grids(%n: index, %t: tensor<4xf32>) {
  scf.forall (%i, %j) = (0, 0) to (%n, 4) step (1, 1) {
  } {mapping = [#gpu.thread<y>, #gpu.thread<x>]}
  %r = scf.forall (%i) = (1) to (%n) step (2) shared_outs(%out = %t) -> (tensor<4xf32>) {
  }
  return
}

// CHECK-LABEL: func.func @regions(
//  CHECK-NEXT:   scf.index_switch {{.*}} {hot}
//  CHECK-NEXT:   case -1 {
//  CHECK-NEXT:   scf.yield
//  CHECK-NEXT:   }
//  CHECK-NEXT:   default {
//  CHECK-NEXT:   }
//  CHECK-NEXT:   scf.execute_region -> index no_inline {
func.func @regions(%n: index) {
  scf.index_switch %n {hot} case -1 { scf.yield } default {}
  %r = scf.execute_region -> (index) no_inline {
    scf.yield %n : index
  }
  return
}
