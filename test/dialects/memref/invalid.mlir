// RUN: pyopt %s --split-input-file --verify-diagnostics

func.func @too_few_sizes() {
  // expected-error @+1 {{1 dynamic size}}
  %0 = memref.alloc() : memref<?xf32>
  return
}

// -----

func.func @missing_symbol() {
  // expected-error @+1 {{1 symbol operand}}
  %0 = memref.alloca() : memref<4xf32, strided<[?]>>
  return
}

// -----

func.func @odd_alignment() {
  // expected-error @+1 {{power of two}}
  %0 = memref.alloc() {alignment = 3} : memref<4xf32>
  return
}

// -----

func.func @realloc_changes_element(%a: memref<4xf32>) {
  // expected-error @+1 {{different element types}}
  %0 = memref.realloc %a : memref<4xf32> to memref<8xi32>
  return
}

// -----

func.func @realloc_without_size(%a: memref<4xf32>) {
  // expected-error @+1 {{missing dimension operand}}
  %0 = memref.realloc %a : memref<4xf32> to memref<?xf32>
  return
}

// -----

func.func @scope_returns_nothing() {
  // expected-error @+1 {{has results (index), but returns ()}}
  %0 = memref.alloca_scope -> (index) {
  }
  return
}

// -----

func.func @too_few_indices(%a: memref<4xf32>) {
  // expected-error @+1 {{expected 1 but got 0}}
  %0 = memref.load %a[] : memref<4xf32>
  return
}

// -----

func.func @copy_changes_element(%a: memref<4xf32>, %b: memref<4xi32>) {
  // expected-error @+1 {{same element type}}
  memref.copy %a, %b : memref<4xf32> to memref<4xi32>
  return
}

// -----

func.func @copy_changes_shape(%a: memref<4xf32>, %b: memref<5xf32>) {
  // expected-error @+1 {{same shape}}
  memref.copy %a, %b : memref<4xf32> to memref<5xf32>
  return
}

// -----

func.func @locality_too_high(%a: memref<f32>) {
  // expected-error @+1 {{locality from 0 to 3}}
  memref.prefetch %a[], read, locality<4>, data : memref<f32>
  return
}

// -----

func.func @unknown_cache(%a: memref<f32>) {
  // expected-error @+1 {{'data' or 'instr'}}
  memref.prefetch %a[], read, locality<1>, disk : memref<f32>
  return
}

// -----

func.func @integer_atomic_on_floats(%a: memref<f32>, %x: f32) {
  // expected-error @+1 {{expects an integer type}}
  %0 = memref.atomic_rmw addi %x, %a[] : (f32, memref<f32>) -> f32
  return
}

// -----

func.func @atomic_body_of_another_type(%a: memref<f32>, %x: f32) {
  // expected-error @+1 {{one block argument of the type 'f32'}}
  %0 = memref.generic_atomic_rmw %a[] : memref<f32> {
  ^bb0(%old: i32):
    memref.atomic_yield %x : f32
  }
  return
}

// -----

func.func @atomic_body_writes(%a: memref<f32>) {
  %0 = memref.generic_atomic_rmw %a[] : memref<f32> {
  ^bb0(%old: f32):
    // expected-error @+1 {{has side effects}}
    memref.store %old, %a[] : memref<f32>
    memref.atomic_yield %old : f32
  }
  return
}

// -----

func.func @atomic_yields_another_type(%a: memref<f32>, %n: i32) {
  %0 = memref.generic_atomic_rmw %a[] : memref<f32> {
  ^bb0(%old: f32):
    // expected-error @+1 {{not the type of the element}}
    memref.atomic_yield %n : i32
  }
  return
}

// -----

func.func @dma_with_half_a_stride(%a: memref<f32>, %n: index) {
  // expected-error @+1 {{a stride together with}}
  memref.dma_start %a[], %a[], %n, %a[], %n : memref<f32>, memref<f32>, memref<f32>
  return
}

// -----

func.func @dim_of_rank_zero(%a: memref<f32>, %i: index) {
  // expected-error @+1 {{non-zero rank}}
  %0 = memref.dim %a, %i : memref<f32>
  return
}

// -----

func.func @too_little_metadata(%a: memref<4xf32>) {
  // expected-error @+1 {{expected results of the types}}
  %0:2 = memref.extract_strided_metadata %a : memref<4xf32> -> memref<f32>, index
  return
}

// -----

func.func @unknown_global() {
  // expected-error @+1 {{does not reference a valid global}}
  %0 = memref.get_global @missing : memref<4xf32>
  return
}

// -----

func.func @cast_changes_stride(%a: memref<4xf32>) {
  // expected-error @+1 {{cast incompatible}}
  %0 = memref.cast %a : memref<4xf32> to memref<4xf32, strided<[2]>>
  return
}

// -----

func.func @cast_between_unranked(%a: memref<*xf32>) {
  // expected-error @+1 {{cast incompatible}}
  %0 = memref.cast %a : memref<*xf32> to memref<*xf32>
  return
}

// -----

func.func @space_cast_changes_shape(%a: memref<4xf32>) {
  // expected-error @+1 {{cast incompatible}}
  %0 = memref.memory_space_cast %a : memref<4xf32> to memref<?xf32, 1>
  return
}

// -----

func.func @reinterpret_with_other_size(%a: memref<4xf32>) {
  // expected-error @+1 {{size = 2 instead of 3}}
  %0 = memref.reinterpret_cast %a to offset: [0], sizes: [2], strides: [1] : memref<4xf32> to memref<3xf32>
  return
}

// -----

func.func @reinterpret_changes_element(%a: memref<4xf32>) {
  // expected-error @+1 {{different element types}}
  %0 = memref.reinterpret_cast %a to offset: [0], sizes: [4], strides: [1] : memref<4xf32> to memref<4xi32>
  return
}

// -----

func.func @subview_changes_space(%a: memref<4xf32>) {
  // expected-error @+1 {{different memory spaces}}
  %0 = memref.subview %a[0] [2] [1] : memref<4xf32> to memref<2xf32, 1>
  return
}

// -----

func.func @subview_forgets_offset(%a: memref<4xf32>) {
  // expected-error @+1 {{to have the layout strided<[1], offset: 2>}}
  %0 = memref.subview %a[2] [2] [1] : memref<4xf32> to memref<2xf32>
  return
}

// -----

func.func @transpose_repeats_dimension(%a: memref<2x2xf32>) {
  // expected-error @+1 {{expected a permutation map}}
  %0 = memref.transpose %a (i, j) -> (i, i) : memref<2x2xf32> to memref<2x2xf32>
  return
}

// -----

func.func @transpose_keeps_strides(%a: memref<2x2xf32>) {
  // expected-error @+1 {{not equivalent}}
  %0 = memref.transpose %a (i, j) -> (j, i) : memref<2x2xf32> to memref<2x2xf32>
  return
}

// -----

func.func @view_without_size(%a: memref<8xi8>, %i: index) {
  // expected-error @+1 {{1 dynamic size}}
  %0 = memref.view %a[%i][] : memref<8xi8> to memref<?xf32>
  return
}

// -----

func.func @view_changes_space(%a: memref<8xi8>, %i: index) {
  // expected-error @+1 {{different memory spaces}}
  %0 = memref.view %a[%i][] : memref<8xi8> to memref<2xf32, 1>
  return
}

// -----

func.func @collapse_over_a_gap(%a: memref<2x2xf32, strided<[3, 1]>>) {
  // expected-error @+1 {{not contiguous}}
  %0 = memref.collapse_shape %a [[0, 1]] : memref<2x2xf32, strided<[3, 1]>> into memref<4xf32, strided<[1]>>
  return
}

// -----

func.func @expansion_forgets_strides(%a: memref<4xf32, strided<[2]>>) {
  // expected-error @+1 {{to be 'memref<2x2xf32, strided<[4, 2]>>'}}
  %0 = memref.expand_shape %a [[0, 1]] output_shape [2, 2] : memref<4xf32, strided<[2]>> into memref<2x2xf32>
  return
}

// -----

func.func @reshape_to_another_rank(%a: memref<4xf32>, %shape: memref<1xi32>) {
  // expected-error @+1 {{static length 2}}
  %0 = memref.reshape %a(%shape) : (memref<4xf32>, memref<1xi32>) -> memref<?x?xf32>
  return
}

// -----

func.func @reshape_changes_element(%a: memref<4xf32>, %shape: memref<1xi32>) {
  // expected-error @+1 {{element types}}
  %0 = memref.reshape %a(%shape) : (memref<4xf32>, memref<1xi32>) -> memref<?xi32>
  return
}

// -----

func.func @odd_assumed_alignment(%a: memref<4xf32>) {
  // expected-error @+1 {{power of 2}}
  %0 = memref.assume_alignment %a, 12 : memref<4xf32>
  return
}

// -----

// expected-error @+1 {{should be static shaped memref}}
memref.global @dynamic_size : memref<?xf32>

// -----

// expected-error @+1 {{should be a unit or elements attribute}}
"memref.global"() <{sym_name = "text_as_contents", type = memref<f32>, initial_value = "one"}> : () -> ()

// -----

// expected-error @+1 {{doesn't fit 'memref<2xi32>'}}
"memref.global"() <{sym_name = "too_long", type = memref<2xi32>, initial_value = dense<0> : tensor<3xi32>}> : () -> ()

// -----

memref.global @four : memref<4xf32>
func.func @global_of_another_type() {
  // expected-error @+1 {{does not match type 'memref<4xf32>'}}
  %0 = memref.get_global @four : memref<5xf32>
  return
}

// -----

// expected-error @+1 {{requires an ancestor op with AutomaticAllocationScope}}
%outside_a_function = memref.alloca() : memref<f32>
