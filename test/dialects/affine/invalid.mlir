// RUN: pyopt %s --split-input-file --verify-diagnostics

func.func @apply_with_two_results(%n: index) {
  // expected-error @+1 {{mapping must produce one value}}
  %r = affine.apply affine_map<(d0) -> (d0, d0)>(%n)
  return
}

// -----

func.func @too_few_dimensions(%n: index) {
  // expected-error @+1 {{expected 2 dimension operands, but found 1}}
  %r = affine.apply affine_map<(d0, d1) -> (d0)>(%n)[%n]
  return
}

// -----

func.func @too_few_operands(%n: index) {
  // expected-error @+1 {{has 1 operand for the 2 inputs of its map}}
  %r = affine.min affine_map<(d0)[s0] -> (d0)>(%n)
  return
}

// -----

func.func @minimum_of_nothing() {
  // expected-error @+1 {{needs a map with at least one result}}
  %r = affine.min affine_map<() -> ()>()
  return
}

// -----

func.func @apply_of_dimension_as_symbol() {
  affine.for %i = 0 to 4 {
    // expected-error @+1 {{dimensional operand cannot be used as a symbol}}
    %r = affine.apply affine_map<()[s0] -> (s0)>()[%i]
  }
  return
}

// -----

func.func @bound_is_no_symbol() {
  affine.for %i = 0 to 4 {
    // expected-error @+1 {{operand cannot be used as a symbol}}
    affine.for %j = 0 to %i {
    }
  }
  return
}

// -----

func.func @subscript_is_no_dimension(%m: memref<8xf32>) {
  affine.for %i = 0 to 4 {
    %j = arith.muli %i, %i : index
    // expected-error @+1 {{operand cannot be used as a dimension id}}
    %v = affine.load %m[%j] : memref<8xf32>
  }
  return
}

// -----

func.func @prefetch_of_no_dimension(%m: memref<8xf32>) {
  affine.for %i = 0 to 4 {
    %j = arith.muli %i, %i : index
    // expected-error @+1 {{index must be a valid dimension or symbol}}
    affine.prefetch %m[%j], read, locality<0>, data : memref<8xf32>
  }
  return
}

// -----

func.func @bound_without_min() {
  // expected-error @+1 {{requires the 'min' prefix}}
  affine.for %i = 0 to affine_map<() -> (1, 2)>() {
  }
  return
}

// -----

func.func @bound_of_another_kind() {
  // expected-error @+1 {{expected a value, an integer or an affine map}}
  affine.for %i = 0 to unit {
  }
  return
}

// -----

func.func @bound_without_results() {
  // expected-error @+1 {{expected upper bound map to have at least one result}}
  affine.for %i = 0 to affine_map<() -> ()>() {
  }
  return
}

// -----

func.func @zero_step() {
  // expected-error @+1 {{minimum value is 1}}
  affine.for %i = 0 to 4 step 0 {
  }
  return
}

// -----

func.func @yield_of_another_type(%m: memref<8xf32>, %n: index) {
  %r = affine.for %i = 0 to 4 iter_args(%x = %n) -> index {
    // expected-error @+1 {{expects the yielded values to be (index), not (memref<8xf32>)}}
    affine.yield %m : memref<8xf32>
  }
  return
}

// -----

func.func @results_without_else(%n: index) {
  // expected-error @+1 {{must have an else block}}
  %r = affine.if affine_set<() : (0 == 0)>() -> index {
    affine.yield %n : index
  }
  return
}

// -----

func.func @parallel_with_extra_bound() {
  // expected-error @+1 {{as many induction variables, lower bounds and upper bounds as steps}}
  affine.parallel (%i) = (0, 0) to (4) {
  }
  return
}

// -----

func.func @parallel_with_empty_group() {
  // expected-error @+1 {{groups of each bound}}
  affine.parallel (%i) = (max()) to (4) {
  }
  return
}

// -----

func.func @parallel_with_variable_step(%n: index) {
  // expected-error @+1 {{steps must be constant integers}}
  affine.parallel (%i) = (0) to (4) step (%n) {
  }
  return
}

// -----

func.func @parallel_without_reduction(%n: index) {
  // expected-error @+1 {{a reduction must be specified for each output}}
  %r = affine.parallel (%i) = (0) to (4) -> index {
    affine.yield %n : index
  }
  return
}

// -----

func.func @reduction_of_another_type(%n: index) {
  // expected-error @+1 {{result type cannot match reduction attribute}}
  %r = affine.parallel (%i) = (0) to (4) reduce ("addf") -> index {
    affine.yield %n : index
  }
  return
}

// -----

func.func @too_many_subscripts(%m: memref<8xf32>) {
  // expected-error @+1 {{has 2 subscripts for a memref of rank 1}}
  %v = affine.load %m[0, 0] : memref<8xf32>
  return
}

// -----

func.func @product_of_dimensions(%m: memref<8xf32>, %n: index) {
  // expected-error @+1 {{non-affine expression}}
  %v = affine.load %m[%n * %n] : memref<8xf32>
  return
}

// -----

func.func @vector_of_other_elements(%m: memref<8xf32>) {
  // expected-error @+1 {{same elemental type}}
  %v = affine.vector_load %m[0] : memref<8xf32>, vector<4xi32>
  return
}

// -----

func.func @locality_too_high(%m: memref<8xf32>) {
  // expected-error @+1 {{expects a locality from 0 to 3}}
  affine.prefetch %m[0], read, locality<4>, data : memref<8xf32>
  return
}

// -----

func.func @stride_without_count(%m: memref<8xf32>, %n: index) {
  // expected-error @+1 {{incorrect number of operands}}
  affine.dma_start %m[0], %m[0], %m[0], %n, %n : memref<8xf32>, memref<8xf32>, memref<8xf32>
  return
}

// -----

func.func @transfer_without_map(%m: memref<8xf32>, %n: index) {
  // expected-error @+1 {{requires an affine map as its attribute 'tag_map'}}
  "affine.dma_wait"(%m, %n) : (memref<8xf32>, index) -> ()
  return
}

// -----

func.func @too_few_digits(%n: index) {
  // expected-error @+1 {{needs one index for each of its 2 bounds}}
  %d = affine.delinearize_index %n into (2, 2) : index
  return
}

// -----

func.func @empty_digit(%n: index) {
  // expected-error @+1 {{no basis element may be statically non-positive}}
  %d:2 = affine.delinearize_index %n into (2, 0) : index, index
  return
}
