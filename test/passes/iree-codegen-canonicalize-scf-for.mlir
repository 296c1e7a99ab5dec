// RUN: pyopt %s --split-input-file --iree-codegen-canonicalize-scf-for | FileCheck %s
// RUN: pyopt %s --split-input-file --pass-pipeline='builtin.module(func.func(iree-codegen-canonicalize-scf-for))' | FileCheck %s

// The casts move out of the loop.
// CHECK-LABEL: func.func @shape_casts(
//  CHECK-SAME:   %[[INIT:[^:]+]]: vector<1x4xf32>
//       CHECK:   %[[FIRST:.+]] = vector.shape_cast %[[INIT]] : vector<1x4xf32> to vector<4xf32>
//  CHECK-NEXT:   %[[LAST:.+]] = scf.for {{.*}} iter_args(%[[ACC:.+]] = %[[FIRST]]) -> (vector<4xf32>)
//  CHECK-NEXT:     %[[SUM:.+]] = arith.addf %[[ACC]], %[[ACC]]
//  CHECK-NEXT:     scf.yield %[[SUM]]
//       CHECK:   %[[RESULT:.+]] = vector.shape_cast %[[LAST]] : vector<4xf32> to vector<1x4xf32>
//  CHECK-NEXT:   return %[[RESULT]]
func.func @shape_casts(%init: vector<1x4xf32>, %lb: index, %ub: index, %s: index) -> vector<1x4xf32> {
  %r = scf.for %i = %lb to %ub step %s iter_args(%acc = %init) -> (vector<1x4xf32>) {
    %in = vector.shape_cast %acc : vector<1x4xf32> to vector<4xf32>
    %sum = arith.addf %in, %in : vector<4xf32>
    %out = vector.shape_cast %sum : vector<4xf32> to vector<1x4xf32>
    scf.yield %out : vector<1x4xf32>
  }
  return %r : vector<1x4xf32>
}

// -----

// The moved casts cancel those around the loop.
// CHECK-LABEL: func.func @casts_cancel(
//  CHECK-SAME:   %[[FLAT:[^:]+]]: vector<4xf32>
//  CHECK-NEXT:   %[[LAST:.+]] = scf.for {{.*}} = %[[FLAT]]) -> (vector<4xf32>)
//   CHECK-NOT:   cast
//       CHECK:   return %[[LAST]]
func.func @casts_cancel(%flat: vector<4xf32>, %lb: index, %ub: index, %s: index) -> vector<4xf32> {
  %wide = builtin.unrealized_conversion_cast %flat : vector<4xf32> to vector<1x4xf32>
  %r = scf.for %i = %lb to %ub step %s iter_args(%acc = %wide) -> (vector<1x4xf32>) {
    %in = builtin.unrealized_conversion_cast %acc : vector<1x4xf32> to vector<4xf32>
    %sum = arith.addf %in, %in : vector<4xf32>
    %out = builtin.unrealized_conversion_cast %sum : vector<4xf32> to vector<1x4xf32>
    scf.yield %out : vector<1x4xf32>
  }
  %read = builtin.unrealized_conversion_cast %r : vector<1x4xf32> to vector<4xf32>
  return %read : vector<4xf32>
}

// -----

// Several entries of different kinds all keep each lane.
// CHECK-LABEL: func.func @mixed_entries(
//       CHECK:   scf.for {{.*}} iter_args(%[[ACC:.+]] = %{{.+}}) -> (vector<4xf32>)
//  CHECK-NEXT:     %[[SUM:.+]] = arith.addf %[[ACC]], %[[ACC]]
//  CHECK-NEXT:     scf.yield %[[SUM]]
func.func @mixed_entries(%init: vector<1x4xf32>, %lb: index, %ub: index, %s: index) -> vector<1x4xf32> {
  %r = scf.for %i = %lb to %ub step %s iter_args(%acc = %init) -> (vector<1x4xf32>) {
    %in = vector.shape_cast %acc : vector<1x4xf32> to vector<4xf32>
    %row = vector.extract %acc[0] : vector<4xf32> from vector<1x4xf32>
    %sum = arith.addf %in, %row : vector<4xf32>
    %out = vector.shape_cast %sum : vector<4xf32> to vector<1x4xf32>
    scf.yield %out : vector<1x4xf32>
  }
  return %r : vector<1x4xf32>
}

// -----

// Only the second carried value is wrapped, so only its type changes.
// CHECK-LABEL: func.func @second_value_only(
//       CHECK:   %[[LAST:.+]]:2 = scf.for {{.*}} -> (f32, vector<4xf32>)
//       CHECK:   %[[WIDE:.+]] = vector.shape_cast %[[LAST]]#1
//       CHECK:   return %[[LAST]]#0, %[[WIDE]]
func.func @second_value_only(%x: f32, %v: vector<1x4xf32>, %lb: index, %ub: index, %s: index) -> (f32, vector<1x4xf32>) {
  %r:2 = scf.for %i = %lb to %ub step %s iter_args(%same = %x, %acc = %v) -> (f32, vector<1x4xf32>) {
    %in = vector.shape_cast %acc : vector<1x4xf32> to vector<4xf32>
    %sum = arith.addf %in, %in : vector<4xf32>
    %out = vector.shape_cast %sum : vector<4xf32> to vector<1x4xf32>
    scf.yield %same, %out : f32, vector<1x4xf32>
  }
  return %r#0, %r#1 : f32, vector<1x4xf32>
}

// -----

// The first value is yielded straight from a block argument, which therefore has a use that is no entry.
// CHECK-LABEL: func.func @yielded_argument(
//       CHECK:   scf.for {{.*}} -> (vector<4xf32>, vector<4xf32>)
func.func @yielded_argument(%v: vector<4xf32>, %lb: index, %ub: index, %s: index) -> vector<4xf32> {
  %r:2 = scf.for %i = %lb to %ub step %s iter_args(%acc = %v, %next = %v) -> (vector<4xf32>, vector<4xf32>) {
    %in = vector.extract %acc[0] : f32 from vector<4xf32>
    %out = vector.broadcast %in : f32 to vector<4xf32>
    scf.yield %next, %out : vector<4xf32>, vector<4xf32>
  }
  return %r#0 : vector<4xf32>
}

// -----

// The body also uses the value in its outer type.
// CHECK-LABEL: func.func @other_use(
//       CHECK:   scf.for {{.*}} -> (vector<1x4xf32>)
func.func @other_use(%init: vector<1x4xf32>, %lb: index, %ub: index, %s: index) -> vector<1x4xf32> {
  %r = scf.for %i = %lb to %ub step %s iter_args(%acc = %init) -> (vector<1x4xf32>) {
    %in = vector.shape_cast %acc : vector<1x4xf32> to vector<4xf32>
    vector.print %acc : vector<1x4xf32>
    %sum = arith.addf %in, %in : vector<4xf32>
    %out = vector.shape_cast %sum : vector<4xf32> to vector<1x4xf32>
    scf.yield %out : vector<1x4xf32>
  }
  return %r : vector<1x4xf32>
}

// -----

// The exit converts from another type than the entry gives.
// CHECK-LABEL: func.func @other_inner_type(
//       CHECK:   scf.for {{.*}} -> (vector<1x4xf32>)
func.func @other_inner_type(%init: vector<1x4xf32>, %lb: index, %ub: index, %s: index) -> vector<1x4xf32> {
  %r = scf.for %i = %lb to %ub step %s iter_args(%acc = %init) -> (vector<1x4xf32>) {
    %in = vector.shape_cast %acc : vector<1x4xf32> to vector<4xf32>
    %lane = vector.extract %in[1] : f32 from vector<4xf32>
    %sum = vector.broadcast %lane : f32 to vector<2x2xf32>
    %twice = arith.addf %sum, %sum : vector<2x2xf32>
    vector.print %in : vector<4xf32>
    %out = vector.shape_cast %twice : vector<2x2xf32> to vector<1x4xf32>
    scf.yield %out : vector<1x4xf32>
  }
  return %r : vector<1x4xf32>
}

// -----

// The loop keeps its attributes.
// CHECK-LABEL: func.func @attributes(
//       CHECK:   scf.for {{.*}} -> (vector<4xf32>)
//       CHECK:   } {unroll = 2 : i64}
func.func @attributes(%init: vector<1x4xf32>, %lb: index, %ub: index, %s: index) -> vector<1x4xf32> {
  %r = scf.for %i = %lb to %ub step %s iter_args(%acc = %init) -> (vector<1x4xf32>) {
    %in = vector.shape_cast %acc : vector<1x4xf32> to vector<4xf32>
    %sum = arith.addf %in, %in : vector<4xf32>
    %out = vector.shape_cast %sum : vector<4xf32> to vector<1x4xf32>
    scf.yield %out : vector<1x4xf32>
  } {unroll = 2}
  return %r : vector<1x4xf32>
}

// -----

// Scalable vectors are reshaped like any others.
// CHECK-LABEL: func.func @scalable_casts(
//       CHECK:   scf.for {{.*}} -> (vector<[4]xf32>)
func.func @scalable_casts(%init: vector<1x[4]xf32>, %lb: index, %ub: index, %s: index) -> vector<1x[4]xf32> {
  %r = scf.for %i = %lb to %ub step %s iter_args(%acc = %init) -> (vector<1x[4]xf32>) {
    %in = vector.shape_cast %acc : vector<1x[4]xf32> to vector<[4]xf32>
    %sum = arith.addf %in, %in : vector<[4]xf32>
    %out = vector.shape_cast %sum : vector<[4]xf32> to vector<1x[4]xf32>
    scf.yield %out : vector<1x[4]xf32>
  }
  return %r : vector<1x[4]xf32>
}

// -----

// A vector of one lane has no others to lose.
// CHECK-LABEL: func.func @rank_zero(
//       CHECK:   %[[FIRST:.+]] = vector.extract %{{.+}}[] : f32 from vector<f32>
//  CHECK-NEXT:   %[[LAST:.+]] = scf.for {{.*}} = %[[FIRST]]) -> (f32)
//       CHECK:   vector.broadcast %[[LAST]] : f32 to vector<f32>
func.func @rank_zero(%init: vector<f32>, %lb: index, %ub: index, %s: index) -> vector<f32> {
  %r = scf.for %i = %lb to %ub step %s iter_args(%acc = %init) -> (vector<f32>) {
    %in = vector.extract %acc[] : f32 from vector<f32>
    %sum = arith.addf %in, %in : f32
    %out = vector.broadcast %sum : f32 to vector<f32>
    scf.yield %out : vector<f32>
  }
  return %r : vector<f32>
}

// -----

// The loop runs, so its result is a broadcast whatever the initial value is.
// CHECK-LABEL: func.func @lane_of_running_loop(
//  CHECK-SAME:   %[[INIT:[^:]+]]: vector<4xf32>
//       CHECK:   %[[FIRST:.+]] = vector.extract %[[INIT]][2]
//  CHECK-NEXT:   %[[LAST:.+]] = scf.for {{.*}} = %[[FIRST]]) -> (f32)
//       CHECK:   %[[RESULT:.+]] = vector.broadcast %[[LAST]]
//  CHECK-NEXT:   return %[[RESULT]]
func.func @lane_of_running_loop(%init: vector<4xf32>) -> vector<4xf32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %r = scf.for %i = %c0 to %c2 step %c1 iter_args(%acc = %init) -> (vector<4xf32>) {
    %in = vector.extract %acc[2] : f32 from vector<4xf32>
    %sum = arith.addf %in, %in : f32
    %out = vector.broadcast %sum : f32 to vector<4xf32>
    scf.yield %out : vector<4xf32>
  }
  return %r : vector<4xf32>
}

// -----

// Without a trip, the result has all lanes of the initial value.
// CHECK-LABEL: func.func @may_not_run(
//       CHECK:   scf.for {{.*}} -> (vector<4xf32>)
//       CHECK:   vector.extract
//       CHECK:   vector.broadcast
func.func @may_not_run(%init: vector<4xf32>, %lb: index, %ub: index, %s: index) -> vector<4xf32> {
  %r = scf.for %i = %lb to %ub step %s iter_args(%acc = %init) -> (vector<4xf32>) {
    %in = vector.extract %acc[0] : f32 from vector<4xf32>
    %sum = arith.addf %in, %in : f32
    %out = vector.broadcast %sum : f32 to vector<4xf32>
    scf.yield %out : vector<4xf32>
  }
  return %r : vector<4xf32>
}

// -----

// Constant bounds are no proof if the range is empty.
// CHECK-LABEL: func.func @never_runs(
//       CHECK:   scf.for {{.*}} -> (vector<4xf32>)
//       CHECK:   vector.extract
//       CHECK:   vector.broadcast
func.func @never_runs(%init: vector<4xf32>) -> vector<4xf32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %r = scf.for %i = %c2 to %c0 step %c1 iter_args(%acc = %init) -> (vector<4xf32>) {
    %in = vector.extract %acc[0] : f32 from vector<4xf32>
    %sum = arith.addf %in, %in : f32
    %out = vector.broadcast %sum : f32 to vector<4xf32>
    scf.yield %out : vector<4xf32>
  }
  return %r : vector<4xf32>
}

// -----

// Read without a sign, the range is 0 to 200.
// CHECK-LABEL: func.func @unsigned_runs(
//       CHECK:   scf.for unsigned {{.*}} -> (f32)
func.func @unsigned_runs(%init: vector<4xf32>) -> vector<4xf32> {
  %zero = arith.constant 0 : i8
  %one = arith.constant 1 : i8
  %high = arith.constant -56 : i8
  %r = scf.for unsigned %i = %zero to %high step %one iter_args(%acc = %init) -> (vector<4xf32>) : i8 {
    %in = vector.extract %acc[0] : f32 from vector<4xf32>
    %sum = arith.addf %in, %in : f32
    %out = vector.broadcast %sum : f32 to vector<4xf32>
    scf.yield %out : vector<4xf32>
  }
  return %r : vector<4xf32>
}

// -----

// Read without a sign, the range is 200 to 0.
// CHECK-LABEL: func.func @unsigned_never_runs(
//       CHECK:   scf.for {{.*}} -> (vector<4xf32>)
//       CHECK:   vector.extract
//       CHECK:   vector.broadcast
func.func @unsigned_never_runs(%init: vector<4xf32>) -> vector<4xf32> {
  %zero = arith.constant 0 : i8
  %one = arith.constant 1 : i8
  %high = arith.constant -56 : i8
  %r = scf.for unsigned %i = %high to %zero step %one iter_args(%acc = %init) -> (vector<4xf32>) : i8 {
    %in = vector.extract %acc[0] : f32 from vector<4xf32>
    %sum = arith.addf %in, %in : f32
    %out = vector.broadcast %sum : f32 to vector<4xf32>
    scf.yield %out : vector<4xf32>
  }
  return %r : vector<4xf32>
}

// -----

// All lanes of the initial value are equal.
// CHECK-LABEL: func.func @broadcast_start(
//  CHECK-SAME:   %[[X:[^:]+]]: f32
//  CHECK-NEXT:   scf.for {{.*}} = %[[X]]) -> (f32)
func.func @broadcast_start(%x: f32, %lb: index, %ub: index, %s: index) -> vector<4xf32> {
  %splat = vector.broadcast %x : f32 to vector<4xf32>
  %r = scf.for %i = %lb to %ub step %s iter_args(%acc = %splat) -> (vector<4xf32>) {
    %in = vector.extract %acc[0] : f32 from vector<4xf32>
    %sum = arith.addf %in, %in : f32
    %out = vector.broadcast %sum : f32 to vector<4xf32>
    scf.yield %out : vector<4xf32>
  }
  return %r : vector<4xf32>
}

// -----

// So are those of a splat constant.
// CHECK-LABEL: func.func @splat_start(
//       CHECK:   %[[ONE:.+]] = arith.constant 1.000000e+00 : f32
//  CHECK-NEXT:   scf.for {{.*}} = %[[ONE]]) -> (f32)
func.func @splat_start(%lb: index, %ub: index, %s: index) -> vector<4xf32> {
  %ones = arith.constant dense<1.0> : vector<4xf32>
  %r = scf.for %i = %lb to %ub step %s iter_args(%acc = %ones) -> (vector<4xf32>) {
    %in = vector.extract %acc[0] : f32 from vector<4xf32>
    %sum = arith.addf %in, %in : f32
    %out = vector.broadcast %sum : f32 to vector<4xf32>
    scf.yield %out : vector<4xf32>
  }
  return %r : vector<4xf32>
}

// -----

// A broadcast of a whole row still has different lanes.
// CHECK-LABEL: func.func @broadcast_of_rows(
//       CHECK:   scf.for {{.*}} -> (vector<2x2xf32>)
func.func @broadcast_of_rows(%row: vector<2xf32>, %lb: index, %ub: index, %s: index) -> vector<2x2xf32> {
  %rows = vector.broadcast %row : vector<2xf32> to vector<2x2xf32>
  %r = scf.for %i = %lb to %ub step %s iter_args(%acc = %rows) -> (vector<2x2xf32>) {
    %in = vector.extract %acc[0, 0] : f32 from vector<2x2xf32>
    %sum = arith.addf %in, %in : f32
    %out = vector.broadcast %sum : f32 to vector<2x2xf32>
    scf.yield %out : vector<2x2xf32>
  }
  return %r : vector<2x2xf32>
}

// -----

// Nothing reads the lanes that are lost.
// CHECK-LABEL: func.func @same_lane_read(
//       CHECK:   %[[LAST:.+]] = scf.for {{.*}} -> (f32)
//       CHECK:   return %[[LAST]]
func.func @same_lane_read(%init: vector<4xf32>, %lb: index, %ub: index, %s: index) -> f32 {
  %r = scf.for %i = %lb to %ub step %s iter_args(%acc = %init) -> (vector<4xf32>) {
    %in = vector.extract %acc[1] : f32 from vector<4xf32>
    %sum = arith.addf %in, %in : f32
    %out = vector.broadcast %sum : f32 to vector<4xf32>
    scf.yield %out : vector<4xf32>
  }
  %read = vector.extract %r[1] : f32 from vector<4xf32>
  return %read : f32
}

// -----

// Without a trip, lane 2 comes from the initial value.
// CHECK-LABEL: func.func @other_lane_read(
//       CHECK:   scf.for {{.*}} -> (vector<4xf32>)
//       CHECK:   vector.extract
//       CHECK:   vector.broadcast
func.func @other_lane_read(%init: vector<4xf32>, %lb: index, %ub: index, %s: index) -> f32 {
  %r = scf.for %i = %lb to %ub step %s iter_args(%acc = %init) -> (vector<4xf32>) {
    %in = vector.extract %acc[1] : f32 from vector<4xf32>
    %sum = arith.addf %in, %in : f32
    %out = vector.broadcast %sum : f32 to vector<4xf32>
    scf.yield %out : vector<4xf32>
  }
  %read = vector.extract %r[2] : f32 from vector<4xf32>
  return %read : f32
}

// -----

// The first trip adds two different lanes.
// CHECK-LABEL: func.func @different_lanes(
//       CHECK:   scf.for {{.*}} -> (vector<4xf32>)
//       CHECK:   vector.extract
//       CHECK:   vector.broadcast
func.func @different_lanes(%init: vector<4xf32>) -> vector<4xf32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %r = scf.for %i = %c0 to %c2 step %c1 iter_args(%acc = %init) -> (vector<4xf32>) {
    %in = vector.extract %acc[0] : f32 from vector<4xf32>
    %other = vector.extract %acc[3] : f32 from vector<4xf32>
    %sum = arith.addf %in, %other : f32
    %out = vector.broadcast %sum : f32 to vector<4xf32>
    scf.yield %out : vector<4xf32>
  }
  return %r : vector<4xf32>
}

// -----

// The index doesn't exist before the loop.
// CHECK-LABEL: func.func @index_from_body(
//       CHECK:   scf.for {{.*}} -> (vector<4xf32>)
//       CHECK:   vector.extract
//       CHECK:   vector.broadcast
func.func @index_from_body(%init: vector<4xf32>) -> vector<4xf32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %r = scf.for %i = %c0 to %c2 step %c1 iter_args(%acc = %init) -> (vector<4xf32>) {
    %j = arith.addi %i, %i : index
    %in = vector.extract %acc[%j] : f32 from vector<4xf32>
    %sum = arith.addf %in, %in : f32
    %out = vector.broadcast %sum : f32 to vector<4xf32>
    scf.yield %out : vector<4xf32>
  }
  return %r : vector<4xf32>
}

// -----

// An index from outside moves with its extract.
// CHECK-LABEL: func.func @index_from_outside(
//  CHECK-SAME:   %[[INIT:[^:]+]]: vector<4xf32>, %[[J:[^:]+]]: index
//       CHECK:   %[[FIRST:.+]] = vector.extract %[[INIT]][%[[J]]]
//  CHECK-NEXT:   scf.for {{.*}} = %[[FIRST]]) -> (f32)
func.func @index_from_outside(%init: vector<4xf32>, %j: index) -> vector<4xf32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %r = scf.for %i = %c0 to %c2 step %c1 iter_args(%acc = %init) -> (vector<4xf32>) {
    %in = vector.extract %acc[%j] : f32 from vector<4xf32>
    %sum = arith.addf %in, %in : f32
    %out = vector.broadcast %sum : f32 to vector<4xf32>
    scf.yield %out : vector<4xf32>
  }
  return %r : vector<4xf32>
}

// -----

// The first trip reads the lane at the lower bound.
// CHECK-LABEL: func.func @induction_variable(
//       CHECK:   %[[FIRST:.+]] = vector.extract %{{.+}}[1]
//  CHECK-NEXT:   scf.for {{.*}} = %[[FIRST]]) -> (f32)
func.func @induction_variable(%init: vector<4xf32>) -> vector<4xf32> {
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %r = scf.for %i = %c1 to %c2 step %c1 iter_args(%acc = %init) -> (vector<4xf32>) {
    %in = vector.extract %acc[%i] : f32 from vector<4xf32>
    %sum = arith.addf %in, %in : f32
    %out = vector.broadcast %sum : f32 to vector<4xf32>
    scf.yield %out : vector<4xf32>
  }
  return %r : vector<4xf32>
}

// -----

// The loop never runs, and there is no lane 8 to read in front of it.
// CHECK-LABEL: func.func @induction_variable_out_of_bounds(
//  CHECK-SAME:   %[[X:[^:]+]]: f32
//   CHECK-NOT:   poison
//       CHECK:   scf.for {{.*}} = %[[X]]) -> (f32)
func.func @induction_variable_out_of_bounds(%x: f32) -> vector<4xf32> {
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c8 = arith.constant 8 : index
  %splat = vector.broadcast %x : f32 to vector<4xf32>
  %r = scf.for %i = %c8 to %c2 step %c1 iter_args(%acc = %splat) -> (vector<4xf32>) {
    %in = vector.extract %acc[%i] : f32 from vector<4xf32>
    %sum = arith.addf %in, %in : f32
    %out = vector.broadcast %sum : f32 to vector<4xf32>
    scf.yield %out : vector<4xf32>
  }
  return %r : vector<4xf32>
}

// -----

// Nothing says that the cast puts its operand into lane 0.
// CHECK-LABEL: func.func @unknown_cast(
//       CHECK:   scf.for {{.*}} -> (vector<4xf32>)
func.func @unknown_cast(%init: vector<4xf32>) -> vector<4xf32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %r = scf.for %i = %c0 to %c2 step %c1 iter_args(%acc = %init) -> (vector<4xf32>) {
    %in = vector.extract %acc[0] : f32 from vector<4xf32>
    %sum = arith.addf %in, %in : f32
    %out = builtin.unrealized_conversion_cast %sum : f32 to vector<4xf32>
    scf.yield %out : vector<4xf32>
  }
  return %r : vector<4xf32>
}
