// RUN: pyopt %s --split-input-file --verify-diagnostics

func.func @fourth_dimension() {
  // expected-error @+1 {{expects dimension 0, 1 or 2, but got 3}}
  %0 = flow.dispatch.workgroup.id[3] : index
  return
}

// -----

func.func @load_of_output(%t: !flow.dispatch.tensor<writeonly:4xf32>) {
  // expected-error @+1 {{readonly or readwrite dispatch tensor}}
  %0 = flow.dispatch.tensor.load %t, offsets = [], sizes = [], strides = [] : !flow.dispatch.tensor<writeonly:4xf32> -> tensor<4xf32>
  return
}

// -----

func.func @store_to_input(%v: tensor<4xf32>, %t: !flow.dispatch.tensor<readonly:4xf32>) {
  // expected-error @+1 {{writeonly or readwrite dispatch tensor}}
  flow.dispatch.tensor.store %v, %t, offsets = [], sizes = [], strides = [] : tensor<4xf32> -> !flow.dispatch.tensor<readonly:4xf32>
  return
}

// -----

func.func @other_element(%t: !flow.dispatch.tensor<readonly:4xf32>) {
  // expected-error @+1 {{expected element type to be 'f32'}}
  %0 = flow.dispatch.tensor.load %t, offsets = [], sizes = [], strides = [] : !flow.dispatch.tensor<readonly:4xf32> -> tensor<4xi32>
  return
}

// -----

func.func @other_shape(%t: !flow.dispatch.tensor<readonly:4xf32>) {
  // expected-error @+1 {{expected a tile of shape 2xf32, not 'tensor<3xf32>'}}
  %0 = flow.dispatch.tensor.load %t, offsets = [0], sizes = [2], strides = [1] : !flow.dispatch.tensor<readonly:4xf32> -> tensor<3xf32>
  return
}

// -----

func.func @offset_without_size(%t: !flow.dispatch.tensor<readonly:4xf32>) {
  // expected-error @+1 {{expected 0 offset values, got 1}}
  %0 = flow.dispatch.tensor.load %t, offsets = [0], sizes = [], strides = [] : !flow.dispatch.tensor<readonly:4xf32> -> tensor<4xf32>
  return
}

// -----

func.func @shape_of_another_tensor(%t: !flow.dispatch.tensor<readonly:4xf32>) {
  // expected-error @+1 {{expected a shape of type '!shapex.ranked_shape<[4]>'}}
  %0 = flow.dispatch.shape %t : !flow.dispatch.tensor<readonly:4xf32> -> !shapex.ranked_shape<[5]>
  return
}

// -----

func.func @no_workload() {
  // expected-error @+1 {{expected a workload of 1 to 3 dimensions, but got 0}}
  flow.dispatch.workgroups[]() : () -> () = () {
    flow.return
  }
  return
}

// -----

func.func @too_many_sizes(%n: index) {
  // expected-error @+1 {{expected 1 dynamic size for 'tensor<?xf32>', but got 2}}
  %0 = flow.dispatch.workgroups[%n]() : () -> tensor<?xf32>{%n, %n} = () {
    flow.return
  }
  return
}

// -----

func.func @tied_to_no_operand(%t: tensor<4xf32>, %n: index) {
  // expected-error @+1 {{a result can be tied only to an operand, and %t is none}}
  %0 = flow.dispatch.workgroups[%n]() : () -> %t = () {
    flow.return
  }
  return
}

// -----

func.func @missing_tie(%t: tensor<4xf32>, %n: index) {
  // expected-error @+1 {{expected 'tied_operands' to have an entry for each result}}
  %0 = "flow.dispatch.workgroups"(%n, %t) <{operandSegmentSizes = array<i32: 1, 1, 0, 0>, tied_operands = []}> ({
    flow.return
  }) : (index, tensor<4xf32>) -> (tensor<4xf32>)
  return
}

// -----

func.func @tied_to_another_type(%t: tensor<4xf32>, %n: index) {
  // expected-error @+1 {{expected result #0 to be tied to an operand of its own type}}
  %0 = "flow.dispatch.workgroups"(%n, %t) <{operandSegmentSizes = array<i32: 1, 1, 0, 0>, tied_operands = [0 : index]}> ({
    flow.return
  }) : (index, tensor<4xf32>) -> (tensor<5xf32>)
  return
}

// -----

func.func @tied_twice(%t: tensor<4xf32>, %n: index) {
  // expected-error @+1 {{ties several results to operand #0}}
  %0:2 = "flow.dispatch.workgroups"(%n, %t) <{operandSegmentSizes = array<i32: 1, 1, 0, 0>, tied_operands = [0 : index, 0 : index]}> ({
    flow.return
  }) : (index, tensor<4xf32>) -> (tensor<4xf32>, tensor<4xf32>)
  return
}

// -----

func.func @missing_argument(%n: index) {
  // expected-error @+1 {{expected 1 argument: its operands, then its untied results}}
  %0 = flow.dispatch.workgroups[%n]() : () -> tensor<4xf32> = () {
    flow.return
  }
  return
}

// -----

func.func @tied_but_readonly(%t: tensor<4xf32>, %n: index) {
  // expected-error @+1 {{expected argument #0 to be '!flow.dispatch.tensor<readwrite:4xf32>'}}
  %0 = flow.dispatch.workgroups[%n](%t) : (tensor<4xf32>) -> %t = (%in: !flow.dispatch.tensor<readonly:4xf32>) {
    flow.return
  }
  return
}

// -----

func.func @update_of_another_rank(%t: tensor<4xf32>, %n: index, %part: tensor<f32>) {
  // expected-error @+1 {{expected an update with the rank and element type}}
  %0 = flow.tensor.update %part, %t[%n] : tensor<f32> -> %t as tensor<4xf32>
  return
}

// -----

func.func @update_without_start(%t: tensor<4xf32>, %n: index) {
  // expected-error @+1 {{expected a start index for each dimension}}
  %0 = flow.tensor.update %t, %t[] : tensor<4xf32> -> %t as tensor<4xf32>
  return
}

// -----

func.func @update_tied_to_the_part(%t: tensor<4xf32>, %n: index, %part: tensor<4xf32>) {
  // expected-error @+1 {{the result can be tied only to the target, %t}}
  %0 = flow.tensor.update %part, %t[%n] : tensor<4xf32> -> %part as tensor<4xf32>
  return
}
