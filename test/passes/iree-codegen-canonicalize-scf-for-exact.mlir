// RUN: pyopt %s --iree-codegen-canonicalize-scf-for --check-semantics=strict | FileCheck %s

// CHECK-LABEL: func.func @narrowed_by_a_loop_that_may_not_run
//       CHECK:   scf.for {{.*}} -> (i64)
func.func @narrowed_by_a_loop_that_may_not_run(%n: index, %start: i64) -> i64 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %last = scf.for %i = %c0 to %n step %c1 iter_args(%wide = %start) -> i64 {
    %narrow = builtin.unrealized_conversion_cast %wide : i64 to i32
    %square = arith.muli %narrow, %narrow : i32
    %next = builtin.unrealized_conversion_cast %square : i32 to i64
    scf.yield %next : i64
  }
  return %last : i64
}

// CHECK-LABEL: func.func @narrowed_by_a_loop_that_runs
//       CHECK:   scf.for {{.*}} -> (i32)
func.func @narrowed_by_a_loop_that_runs(%start: i64) -> i64 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %last = scf.for %i = %c0 to %c3 step %c1 iter_args(%wide = %start) -> i64 {
    %narrow = builtin.unrealized_conversion_cast %wide : i64 to i32
    %square = arith.muli %narrow, %narrow : i32
    %next = builtin.unrealized_conversion_cast %square : i32 to i64
    scf.yield %next : i64
  }
  return %last : i64
}

// CHECK-LABEL: func.func @rounded_in_each_trip
//       CHECK:   scf.for {{.*}} -> (f16)
func.func @rounded_in_each_trip(%start: f16) -> f16 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %last = scf.for %i = %c0 to %c3 step %c1 iter_args(%narrow = %start) -> f16 {
    %wide = builtin.unrealized_conversion_cast %narrow : f16 to f32
    %square = arith.mulf %wide, %wide : f32
    %next = builtin.unrealized_conversion_cast %square : f32 to f16
    scf.yield %next : f16
  }
  return %last : f16
}

// Only the last two are sure to have no poison: one is built lane by lane, and the other never takes its padding.
// CHECK-LABEL: func.func @poison_in_some_lanes
//       CHECK:   scf.for {{.*}} -> (vector<8xi8>, vector<8xi8>, vector<2xi32>, vector<2xi32>)
func.func @poison_in_some_lanes(%n: index, %x: i8, %v: vector<8xi8>, %half: vector<4xi8>, %m: memref<8xi8>)
    -> (vector<8xi8>, vector<8xi8>, vector<2x4xi8>, vector<8xi8>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %blank = ub.poison : vector<8xi8>
  %one_lane = vector.insert %x, %blank[0] : i8 into vector<8xi8>
  %blank_rows = ub.poison : vector<2x4xi8>
  %one_row = vector.insert %half, %blank_rows[0] : vector<4xi8> into vector<2x4xi8>
  %rows = vector.insert %half, %one_row[1] : vector<4xi8> into vector<2x4xi8>
  %padding = ub.poison : i8
  %read = vector.transfer_read %m[%c0], %padding {in_bounds = [true]} : memref<8xi8>, vector<8xi8>
  %r:4 = scf.for %i = %c0 to %n step %c1 iter_args(%a = %one_lane, %b = %v, %c = %rows, %d = %read)
      -> (vector<8xi8>, vector<8xi8>, vector<2x4xi8>, vector<8xi8>) {
    %next_a = arith.addi %a, %a : vector<8xi8>
    %next_b = arith.addi %b, %b overflow<nsw> : vector<8xi8>
    %next_c = arith.addi %c, %c : vector<2x4xi8>
    %next_d = arith.addi %d, %d : vector<8xi8>
    scf.yield %next_a, %next_b, %next_c, %next_d : vector<8xi8>, vector<8xi8>, vector<2x4xi8>, vector<8xi8>
  }
  return %r#0, %r#1, %r#2, %r#3 : vector<8xi8>, vector<8xi8>, vector<2x4xi8>, vector<8xi8>
}
