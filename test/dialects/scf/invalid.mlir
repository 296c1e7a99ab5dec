// RUN: pyopt %s --split-input-file --verify-diagnostics

func.func @for_yield(%n: index, %x: f32) {
  // expected-error @+1 {{expects the yielded values to be (f32), not (index)}}
  %r = scf.for %i = %n to %n step %n iter_args(%a = %x) -> f32 {
    scf.yield %i : index
  }
  return
}

// -----

func.func @for_arguments(%n: index) {
  // expected-error @+1 {{expects the body's arguments to be (index), not ()}}
  "scf.for"(%n, %n, %n) ({
    scf.yield
  }) : (index, index, index) -> ()
  return
}

// -----

func.func @if_without_else(%x: f32, %c: i1) {
  // expected-error @+1 {{must have an else block}}
  %r = scf.if %c -> f32 {
    scf.yield %x : f32
  }
  return
}

// -----

func.func @if_yield(%x: f32, %c: i1) {
  // expected-error @+1 {{expects the yielded values to be (), not (f32)}}
  scf.if %c {
    scf.yield %x : f32
  }
  return
}

// -----

func.func @no_dimension() {
  // expected-error @+1 {{needs at least one tuple element}}
  scf.parallel () = () to () step () {
  }
  return
}

// -----

func.func @zero_step(%n: index) {
  %c0 = arith.constant 0 : index
  // expected-error @+1 {{constant step operand must be positive}}
  scf.parallel (%i) = (%n) to (%n) step (%c0) {
  }
  return
}

// -----

func.func @uneven_bounds(%n: index) {
  // expected-error @+1 {{expects as many lower bounds and upper bounds as steps}}
  "scf.parallel"(%n, %n) <{operandSegmentSizes = array<i32: 1, 0, 1, 0>}> ({
  ^bb0(%i: index):
    scf.reduce
  }) : (index, index) -> ()
  return
}

// -----

func.func @parallel_terminator(%n: index, %x: f32) {
  // expected-error @+1 {{expects body to terminate with 'scf.reduce'}}
  scf.parallel (%i) = (%n) to (%n) step (%n) {
    scf.yield %x : f32
  }
  return
}

// -----

func.func @missing_reduction(%n: index, %x: f32) {
  // expected-error @+1 {{has 1 result, but 0 reductions}}
  %r = scf.parallel (%i) = (%n) to (%n) step (%n) init (%x) -> f32 {
  }
  return
}

// -----

func.func @reduced_type(%n: index, %x: f32) {
  %r = scf.parallel (%i) = (%n) to (%n) step (%n) init (%x) -> f32 {
    // expected-error @+1 {{expects the reduced values to be (f32), not (index)}}
    scf.reduce(%n : index) {
    ^bb0(%a: f32, %b: f32):
      scf.reduce.return %a : f32
    }
  }
  return
}

// -----

func.func @reduction_regions(%n: index, %x: f32) {
  %r = scf.parallel (%i) = (%n) to (%n) step (%n) init (%x) -> f32 {
    // expected-error @+1 {{expects one region for each operand}}
    scf.reduce(%x : f32)
  }
  return
}

// -----

func.func @reduction_arguments(%n: index, %x: f32) {
  %r = scf.parallel (%i) = (%n) to (%n) step (%n) init (%x) -> f32 {
    // expected-error @+1 {{expects a reduction's arguments to be (f32, f32), not (f32)}}
    scf.reduce(%x : f32) {
    ^bb0(%a: f32):
      scf.reduce.return %a : f32
    }
  }
  return
}

// -----

func.func @reduction_terminator(%n: index, %x: f32) {
  %r = scf.parallel (%i) = (%n) to (%n) step (%n) init (%x) -> f32 {
    // expected-error @+1 {{must be terminated with an 'scf.reduce.return'}}
    scf.reduce(%x : f32) {
    ^bb0(%a: f32, %b: f32):
      ub.unreachable
    }
  }
  return
}

// -----

func.func @reduction_result(%n: index, %x: f32) {
  %r = scf.parallel (%i) = (%n) to (%n) step (%n) init (%x) -> f32 {
    scf.reduce(%x : f32) {
    ^bb0(%a: f32, %b: f32):
      // expected-error @+1 {{must have type 'f32'}}
      scf.reduce.return %n : index
    }
  }
  return
}

// -----

func.func @while_check(%x: f32) {
  // expected-error @+1 {{to terminate with 'scf.condition'}}
  %r = scf.while (%a = %x) : (f32) -> f32 {
    scf.yield
  } do {
  ^bb0(%b: f32):
    scf.yield %x : f32
  }
  return
}

// -----

func.func @while_terminator(%x: f32, %c: i1) {
  // expected-error @+1 {{to terminate with 'scf.yield'}}
  %r = scf.while (%a = %x) : (f32) -> f32 {
    scf.condition(%c) %a : f32
  } do {
  ^bb0(%b: f32):
    scf.condition(%c)
  }
  return
}

// -----

func.func @while_results(%x: f32, %c: i1) {
  // expected-error @+1 {{expects the condition's values to be (i1), not (f32)}}
  %r = scf.while (%a = %x) : (f32) -> i1 {
    scf.condition(%c) %a : f32
  } do {
  ^bb0(%b: f32):
    scf.yield %x : f32
  }
  return
}

// -----

func.func @while_arguments(%x: f32, %c: i1) {
  // expected-error @+1 {{expects the arguments of the 'after' region to be (f32), not (i1)}}
  %r = scf.while (%a = %x) : (f32) -> f32 {
    scf.condition(%c) %a : f32
  } do {
  ^bb0(%b: i1):
    scf.yield %x : f32
  }
  return
}

// -----

func.func @while_yield(%x: f32, %c: i1) {
  // expected-error @+1 {{expects the yielded values to be (f32), not ()}}
  %r = scf.while (%a = %x) : (f32) -> f32 {
    scf.condition(%c) %a : f32
  } do {
  ^bb0(%b: f32):
    scf.yield
  }
  return
}

// -----

func.func @empty_region() {
  // expected-error @+1 {{region needs to have at least one block}}
  scf.execute_region {
  }
  return
}

// -----

func.func @region_arguments() {
  // expected-error @+1 {{region cannot have any arguments}}
  scf.execute_region {
  ^bb0(%a: f32):
    scf.yield
  }
  return
}

// -----

func.func @region_yield(%x: f32) {
  // expected-error @+1 {{expects the yielded values to be (), not (f32)}}
  scf.execute_region {
    scf.yield %x : f32
  }
  return
}

// -----

func.func @duplicate_case(%n: index) {
  // expected-error @+1 {{has duplicate case value: 1}}
  scf.index_switch %n case 1 { scf.yield } case 1 { scf.yield } default {}
  return
}

// -----

func.func @case_count(%n: index) {
  // expected-error @+1 {{has 0 case regions but 1 case value}}
  "scf.index_switch"(%n) <{cases = array<i64: 1>}> ({
    scf.yield
  }) : (index) -> ()
  return
}

// -----

func.func @case_yield(%n: index) {
  // expected-error @+1 {{expects the yielded values to be (f32), not ()}}
  %r = scf.index_switch %n -> f32 default {}
  return
}

// -----

func.func @forall_bounds(%n: index) {
  // expected-error @+1 {{expects 'staticUpperBound' to have 1 value}}
  scf.forall (%i) in (2, %n) {
  }
  return
}

// -----

func.func @mapping_size() {
  // expected-error @+1 {{mapping attribute size must match op rank}}
  scf.forall (%i, %j) in (2, 2) {
  } {mapping = [#gpu.thread<x>]}
  return
}

// -----

func.func @mapping_entry() {
  // expected-error @+1 {{device mapping array attribute}}
  scf.forall (%i) in (2) {
  } {mapping = [0]}
  return
}

// -----

func.func @not_a_write(%x: f32) {
  scf.forall (%i) in (2) {
    // expected-error @+1 {{expected only 'tensor.parallel_insert_slice' ops}}
    scf.forall.in_parallel {
      %twice = arith.addf %x, %x : f32
    }
  }
  return
}

// -----

func.func @foreign_destination(%t: tensor<1xf32>) {
  scf.forall (%i) in (2) {
    scf.forall.in_parallel {
      // expected-error @+1 {{may only insert into an output block argument}}
      tensor.parallel_insert_slice %t into %t[0] [1] [1] : tensor<1xf32> into tensor<1xf32>
    }
  }
  return
}
