// RUN: pyopt %s --split-input-file --verify-diagnostics --explain --one-shot-bufferize=bufferize-function-boundaries

func.func @explains_a_conflict(%t: tensor<4xf32>, %x: f32, %i: index) -> (tensor<4xf32>, f32) {
  // expected-remark @+2 {{operand #1 of 'tensor.insert' is copied, since a tensor would be overwritten before it is read}}
  // expected-note @+1 {{'tensor.insert' writes operand #1}}
  %0 = tensor.insert %x into %t[%i] : tensor<4xf32>
  // expected-note @+1 {{'tensor.extract' needs the old contents of operand #0}}
  %1 = tensor.extract %t[%i] : tensor<4xf32>
  return %0, %1 : tensor<4xf32>, f32
}

// -----

func.func private @scribbles(tensor<4xf32>, tensor<4xf32>)

func.func @explains_two_writes() {
  %empty = tensor.empty() : tensor<4xf32>
  // expected-remark @+3 {{operand #1 of 'func.call' gets a new buffer, since two tensors would be computed in one}}
  // expected-note @+2 {{'func.call' writes operand #1}}
  // expected-note @+1 {{'func.call' is at work on operand #0}}
  call @scribbles(%empty, %empty) : (tensor<4xf32>, tensor<4xf32>) -> ()
  return
}

// -----

func.func @explains_a_layout(%t: tensor<2x2xf32>) -> tensor<4xf32> {
  // expected-remark @+1 {{that are collapsed may not be contiguous}}
  %0 = tensor.collapse_shape %t [[0, 1]] : tensor<2x2xf32> into tensor<4xf32>
  return %0 : tensor<4xf32>
}

// -----

func.func @elementwise(%t: tensor<4xf32>) -> tensor<4xf32> {
  // expected-error @+1 {{was not bufferized; run --convert-elementwise-to-linalg first}}
  %0 = arith.addf %t, %t : tensor<4xf32>
  return %0 : tensor<4xf32>
}

// -----

func.func @loop_changes_its_buffer(%a: tensor<4xf32>, %b: tensor<4xf32>, %n: index) -> tensor<4xf32> {
  %0 = scf.for %i = %n to %n step %n iter_args(%t = %a) -> tensor<4xf32> {
    // expected-error @+1 {{set 'allow-return-allocs-from-loops'}}
    scf.yield %b : tensor<4xf32>
  }
  return %0 : tensor<4xf32>
}

// -----

func.func @destination_is_still_needed(%a: tensor<4xf32>, %b: tensor<4xf32>) -> (tensor<4xf32>, tensor<4xf32>) {
  // expected-error @+2 {{must have operand #1 in place, but a tensor would be overwritten before it is read}}
  // expected-note @+1 {{writes operand #1}}
  %0 = bufferization.materialize_in_destination %a in %b : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>
  // expected-note @+1 {{needs the old contents of operand #1}}
  return %0, %b : tensor<4xf32>, tensor<4xf32>
}

// -----

func.func @two_memory_spaces(%c: i1) -> tensor<4xf32> {
  %a = bufferization.alloc_tensor() {memory_space = 1} : tensor<4xf32>
  %b = bufferization.alloc_tensor() : tensor<4xf32>
  // expected-error @+1 {{brings together buffers in different memory spaces}}
  %0 = arith.select %c, %a, %b : tensor<4xf32>
  return %0 : tensor<4xf32>
}

// -----

// expected-error @+1 {{has a 'bufferization.buffer_layout' that doesn't fit 'tensor<4xf32>'}}
func.func private @wrong_layout(tensor<4xf32> {bufferization.buffer_layout = strided<[4, 1]>})
