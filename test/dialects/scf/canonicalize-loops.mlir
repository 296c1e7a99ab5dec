// RUN: pyopt %s --split-input-file --canonicalize | FileCheck %s

// CHECK-LABEL: func.func @no_trip(
//  CHECK-SAME:   %[[X:[a-z0-9_]+]]: i32
//  CHECK-NEXT:   return %[[X]]
func.func @no_trip(%x: i32, %n: index, %s: index) -> i32 {
  %r = scf.for %i = %n to %n step %s iter_args(%acc = %x) -> (i32) {
    %twice = arith.addi %acc, %acc : i32
    scf.yield %twice : i32
  }
  return %r : i32
}

// -----

// CHECK-LABEL: func.func @one_trip(
//  CHECK-SAME:   %[[LB:[a-z0-9_]+]]: index
//  CHECK-NEXT:   memref.store %[[LB]]
//  CHECK-NEXT:   return
func.func @one_trip(%lb: index, %out: memref<index>) {
  %c4 = arith.constant 4 : index
  %ub = arith.addi %lb, %c4 overflow<nsw> : index
  scf.for %i = %lb to %ub step %c4 {
    memref.store %i, %out[] : memref<index>
  }
  return
}

// -----

// CHECK-LABEL: func.func @bound_may_wrap(
//       CHECK:   scf.for
func.func @bound_may_wrap(%lb: index, %out: memref<index>) {
  %c4 = arith.constant 4 : index
  %ub = arith.addi %lb, %c4 : index
  scf.for %i = %lb to %ub step %c4 {
    memref.store %i, %out[] : memref<index>
  }
  return
}

// -----

// Without a sign the bound is 200, for two trips. With one there is none.
// CHECK-LABEL: func.func @signedness(
//       CHECK:   scf.for unsigned
//   CHECK-NOT:   scf.for
//       CHECK:   return
func.func @signedness(%out: memref<i8>) {
  %lb = arith.constant 0 : i8
  %ub = arith.constant -56 : i8
  %step = arith.constant 120 : i8
  scf.for unsigned %i = %lb to %ub step %step : i8 {
    memref.store %i, %out[] : memref<i8>
  }
  scf.for %i = %lb to %ub step %step : i8 {
    memref.store %i, %out[] : memref<i8>
  }
  return
}

// -----

// CHECK-LABEL: func.func @only_yields(
//  CHECK-SAME:   {{.*}}: i32, %[[Y:[a-z0-9_]+]]: i32
//  CHECK-NEXT:   return %[[Y]]
func.func @only_yields(%x: i32, %y: i32) -> i32 {
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %r = scf.for %i = %c1 to %c4 step %c1 iter_args(%acc = %x) -> (i32) {
    scf.yield %y : i32
  }
  return %r : i32
}

// -----

// The first two swap equal values, the next two are twins, and the last is unused.
// CHECK-LABEL: func.func @carried_values(
//  CHECK-SAME:   %[[X:[a-z0-9_]+]]: i32, %[[Y:[a-z0-9_]+]]: i32
//  CHECK-NEXT:   %[[R:[a-z0-9_]+]] = scf.for {{.*}} iter_args(%[[ACC:[a-z0-9_]+]] = %[[Y]]) -> (i32)
//  CHECK-NEXT:   %[[SUM:[a-z0-9_]+]] = arith.addi %[[ACC]], %[[X]]
//  CHECK-NEXT:   scf.yield %[[SUM]]
//  CHECK-NEXT:   } {unroll}
//  CHECK-NEXT:   return %[[X]], %[[R]], %[[R]]
func.func @carried_values(%x: i32, %y: i32, %lb: index, %ub: index, %s: index) -> (i32, i32, i32) {
  %r:5 = scf.for %i = %lb to %ub step %s iter_args(%a = %x, %b = %x, %c = %y, %d = %y, %e = %x)
      -> (i32, i32, i32, i32, i32) {
    %sum = arith.addi %d, %b : i32
    scf.yield %b, %a, %sum, %sum, %c : i32, i32, i32, i32, i32
  } {unroll}
  return %r#0, %r#2, %r#3 : i32, i32, i32
}

// -----

// CHECK-LABEL: func.func @static_tensor(
//  CHECK-SAME:   %[[T:[a-z0-9_]+]]: tensor<4xf32>
//       CHECK:   %[[R:[a-z0-9_]+]] = scf.for {{.*}} = %[[T]]) -> (tensor<4xf32>)
//       CHECK:   tensor.cast %[[R]] : tensor<4xf32> to tensor<?xf32>
func.func @static_tensor(%t: tensor<4xf32>, %x: f32, %lb: index, %ub: index, %s: index) -> tensor<?xf32> {
  %init = tensor.cast %t : tensor<4xf32> to tensor<?xf32>
  %r = scf.for %i = %lb to %ub step %s iter_args(%acc = %init) -> (tensor<?xf32>) {
    %next = tensor.insert %x into %acc[%i] : tensor<?xf32>
    scf.yield %next : tensor<?xf32>
  }
  return %r : tensor<?xf32>
}

// -----

// Later trips carry tensors of other sizes.
// CHECK-LABEL: func.func @resized_tensor(
//       CHECK:   scf.for {{.*}} -> (tensor<?xindex>)
func.func @resized_tensor(%t: tensor<4xindex>, %lb: index, %ub: index, %s: index) -> tensor<?xindex> {
  %init = tensor.cast %t : tensor<4xindex> to tensor<?xindex>
  %r = scf.for %i = %lb to %ub step %s iter_args(%acc = %init) -> (tensor<?xindex>) {
    %next = tensor.splat %i[%i] : tensor<?xindex>
    scf.yield %next : tensor<?xindex>
  }
  return %r : tensor<?xindex>
}

// -----

// CHECK-LABEL: func.func @while_knows_condition(
//       CHECK:   scf.while
//       CHECK:   do {
//  CHECK-NEXT:   memref.store %true
//  CHECK-NEXT:   memref.store %false
func.func @while_knows_condition(%cell: memref<i32>, %limit: i32, %out: memref<2xi1>, %i: index, %j: index) {
  scf.while : () -> (i1, i32) {
    %n = memref.load %cell[] : memref<i32>
    %more = arith.cmpi slt, %n, %limit : i32
    scf.condition(%more) %more, %n : i1, i32
  } do {
  ^bb0(%went_on: i1, %m: i32):
    %done = arith.cmpi sge, %m, %limit : i32
    memref.store %went_on, %out[%i] : memref<2xi1>
    memref.store %done, %out[%j] : memref<2xi1>
    scf.yield
  }
  return
}

// -----

// CHECK-LABEL: func.func @while_in_order(
//       CHECK:   %[[R:[a-z0-9_]+]]:2 = scf.while (%[[N:[a-z0-9_]+]] = {{.*}}, %[[F:[a-z0-9_]+]] = {{.*}}) : (i32, f32) -> (i32, f32)
//       CHECK:   scf.condition({{.*}}) %[[N]], %[[F]]
//       CHECK:   return %[[R]]#1, %[[R]]#0
func.func @while_in_order(%x: i32, %y: f32, %limit: i32) -> (f32, i32) {
  %one = arith.constant 1 : i32
  %r:2 = scf.while (%n = %x, %f = %y) : (i32, f32) -> (f32, i32) {
    %more = arith.cmpi slt, %n, %limit : i32
    scf.condition(%more) %f, %n : f32, i32
  } do {
  ^bb0(%g: f32, %m: i32):
    %next = arith.addi %m, %one : i32
    %twice = arith.addf %g, %g : f32
    scf.yield %next, %twice : i32, f32
  }
  return %r#0, %r#1 : f32, i32
}

// -----

// CHECK-LABEL: func.func @while_guarded_tail(
//       CHECK:   scf.while (%[[N:[a-z0-9_]+]] =
//   CHECK-NOT:   scf.if
//       CHECK:   scf.condition({{.*}}) %[[N]]
//       CHECK:   ^bb0(%[[M:[a-z0-9_]+]]: i32):
//  CHECK-NEXT:   memref.store %[[M]]
//  CHECK-NEXT:   %[[NEXT:[a-z0-9_]+]] = arith.addi %[[M]]
//  CHECK-NEXT:   scf.yield %[[NEXT]]
func.func @while_guarded_tail(%x: i32, %limit: i32, %out: memref<i32>) -> i32 {
  %one = arith.constant 1 : i32
  %r = scf.while (%n = %x) : (i32) -> i32 {
    %more = arith.cmpi slt, %n, %limit : i32
    %passed = scf.if %more -> (i32) {
      memref.store %n, %out[] : memref<i32>
      %next = arith.addi %n, %one : i32
      scf.yield %next : i32
    } else {
      scf.yield %n : i32
    }
    scf.condition(%more) %passed : i32
  } do {
  ^bb0(%m: i32):
    scf.yield %m : i32
  }
  return %r : i32
}
