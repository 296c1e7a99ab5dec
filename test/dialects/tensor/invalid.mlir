// RUN: pyopt %s --split-input-file --verify-diagnostics

func.func @too_few_sizes() {
  // expected-error @+1 {{1 dynamic size}}
  %0 = tensor.empty() : tensor<?xf32>
  return
}

// -----

func.func @too_few_elements(%x: f32) {
  // expected-error @+1 {{expected 2 elements}}
  %0 = tensor.from_elements %x : tensor<2xf32>
  return
}

// -----

func.func @body_without_index(%x: f32) {
  // expected-error @+1 {{1 index argument}}
  %0 = tensor.generate {
    tensor.yield %x : f32
  } : tensor<2xf32>
  return
}

// -----

func.func @body_yields_another_type() {
  // expected-error @+1 {{yield of 'f32'}}
  %0 = tensor.generate {
  ^bb0(%i: index):
    tensor.yield %i : index
  } : tensor<2xf32>
  return
}

// -----

func.func @too_few_indices(%t: tensor<4xf32>) {
  // expected-error @+1 {{expected 1 but got 0}}
  %0 = tensor.extract %t[] : tensor<4xf32>
  return
}

// -----

func.func @cast_changes_size(%t: tensor<4xf32>) {
  // expected-error @+1 {{cast incompatible}}
  %0 = tensor.cast %t : tensor<4xf32> to tensor<5xf32>
  return
}

// -----

func.func @bitcast_changes_width(%t: tensor<4xf32>) {
  // expected-error @+1 {{cast incompatible}}
  %0 = tensor.bitcast %t : tensor<4xf32> to tensor<4xi16>
  return
}

// -----

func.func @too_few_offsets(%t: tensor<4x4xf32>) {
  // expected-error @+1 {{expected 2 offset values}}
  %0 = tensor.extract_slice %t[0] [2, 2] [1, 1] : tensor<4x4xf32> to tensor<2x2xf32>
  return
}

// -----

func.func @negative_offset(%t: tensor<4xf32>) {
  // expected-error @+1 {{offsets to be non-negative}}
  %0 = tensor.extract_slice %t[-1] [2] [1] : tensor<4xf32> to tensor<2xf32>
  return
}

// -----

func.func @slice_changes_element(%t: tensor<4xf32>) {
  // expected-error @+1 {{element type to be 'f32'}}
  %0 = tensor.extract_slice %t[0] [2] [1] : tensor<4xf32> to tensor<2xi32>
  return
}

// -----

func.func @slice_drops_a_long_dimension(%t: tensor<4x4xf32>) {
  // expected-error @+1 {{or a rank-reduced version}}
  %0 = tensor.extract_slice %t[0, 0] [2, 2] [1, 1] : tensor<4x4xf32> to tensor<2xf32>
  return
}

// -----

func.func @offset_beyond_the_end(%t: tensor<4xf32>) {
  // expected-error @+1 {{offset 0 is out-of-bounds}}
  %0 = tensor.extract_slice %t[4] [1] [1] : tensor<4xf32> to tensor<1xf32>
  return
}

// -----

func.func @slice_runs_over_the_end(%t: tensor<4xf32>, %part: tensor<2xf32>) {
  // expected-error @+1 {{runs out-of-bounds: 4 >= 4}}
  %0 = tensor.insert_slice %part into %t[1] [2] [3] : tensor<2xf32> into tensor<4xf32>
  return
}

// -----

func.func @parallel_insertion_outside_a_loop(%t: tensor<4xf32>) {
  // expected-error @+1 {{expects parent op}}
  tensor.parallel_insert_slice %t into %t[0] [4] [1] : tensor<4xf32> into tensor<4xf32>
  return
}

// -----

func.func @too_few_groups(%t: tensor<2x2xf32>) {
  // expected-error @+1 {{expected 2 reassociation groups}}
  %0 = tensor.collapse_shape %t [[0, 1]] : tensor<2x2xf32> into tensor<4x1xf32>
  return
}

// -----

func.func @groups_out_of_order(%t: tensor<2x2xf32>) {
  // expected-error @+1 {{in order}}
  %0 = tensor.collapse_shape %t [[1, 0]] : tensor<2x2xf32> into tensor<4xf32>
  return
}

// -----

func.func @collapse_changes_count(%t: tensor<2x2xf32>) {
  // expected-error @+1 {{to be 4}}
  %0 = tensor.collapse_shape %t [[0, 1]] : tensor<2x2xf32> into tensor<5xf32>
  return
}

// -----

func.func @collapse_changes_element(%t: tensor<2x2xf32>) {
  // expected-error @+1 {{one element type}}
  %0 = tensor.collapse_shape %t [[0, 1]] : tensor<2x2xf32> into tensor<4xi32>
  return
}

// -----

func.func @many_elements_to_rank_zero(%t: tensor<2xf32>) {
  // expected-error @+1 {{to match rank 0}}
  %0 = tensor.collapse_shape %t [] : tensor<2xf32> into tensor<f32>
  return
}

// -----

func.func @output_shape_contradicts_type(%t: tensor<4xf32>) {
  // expected-error @+1 {{invalid output shape provided at pos 1}}
  %0 = tensor.expand_shape %t [[0, 1]] output_shape [2, 3] : tensor<4xf32> into tensor<2x2xf32>
  return
}

// -----

func.func @reshape_changes_count(%t: tensor<4xf32>, %shape: tensor<1xi32>) {
  // expected-error @+1 {{same number of elements}}
  %0 = tensor.reshape %t(%shape) : (tensor<4xf32>, tensor<1xi32>) -> tensor<5xf32>
  return
}

// -----

func.func @wrong_padded_size(%t: tensor<4xf32>, %x: f32) {
  // expected-error @+1 {{inferred type 'tensor<7xf32>'}}
  %0 = tensor.pad %t low[1] high[2] {
  ^bb0(%i: index):
    tensor.yield %x : f32
  } : tensor<4xf32> to tensor<8xf32>
  return
}

// -----

func.func @concat_of_nothing() {
  // expected-error @+1 {{at least one input}}
  %0 = tensor.concat dim(0) : () -> tensor<0xf32>
  return
}

// -----

func.func @concat_of_other_ranks(%t: tensor<4xf32>) {
  // expected-error @+1 {{same rank and element type}}
  %0 = tensor.concat dim(0) %t : (tensor<4xf32>) -> tensor<4x1xf32>
  return
}

// -----

func.func @concat_beyond_the_rank(%t: tensor<4xf32>) {
  // expected-error @+1 {{less than the tensor rank}}
  %0 = tensor.concat dim(1) %t : (tensor<4xf32>) -> tensor<4xf32>
  return
}

// -----

func.func @concat_of_other_widths(%a: tensor<1x2xf32>, %b: tensor<1x3xf32>) {
  // expected-error @+1 {{size mismatch}}
  %0 = tensor.concat dim(0) %a, %b : (tensor<1x2xf32>, tensor<1x3xf32>) -> tensor<2x?xf32>
  return
}

// -----

func.func @wrong_joined_size(%t: tensor<4xf32>) {
  // expected-error @+1 {{inferred shape 'tensor<8xf32>'}}
  %0 = tensor.concat dim(0) %t, %t : (tensor<4xf32>, tensor<4xf32>) -> tensor<9xf32>
  return
}

// -----

func.func @gather_beyond_the_rank(%t: tensor<4xf32>, %at: tensor<1xindex>) {
  // expected-error @+1 {{in increasing order}}
  %0 = tensor.gather %t[%at] gather_dims([1]) : (tensor<4xf32>, tensor<1xindex>) -> tensor<f32>
  return
}

// -----

func.func @coordinates_too_long(%t: tensor<4xf32>, %at: tensor<2xindex>) {
  // expected-error @+1 {{last size of the indices to be 1}}
  %0 = tensor.gather %t[%at] gather_dims([0]) : (tensor<4xf32>, tensor<2xindex>) -> tensor<f32>
  return
}

// -----

func.func @wrong_gathered_type(%t: tensor<4xf32>, %at: tensor<1xindex>) {
  // expected-error @+1 {{rank-reduced variant 'tensor<f32>'}}
  %0 = tensor.gather %t[%at] gather_dims([0]) : (tensor<4xf32>, tensor<1xindex>) -> tensor<4xf32>
  return
}

// -----

func.func @scatter_without_unique(%x: tensor<f32>, %t: tensor<4xf32>, %at: tensor<1xindex>) {
  // expected-error @+1 {{requires 'unique'}}
  %0 = tensor.scatter %x into %t[%at] scatter_dims([0]) : (tensor<f32>, tensor<4xf32>, tensor<1xindex>) -> tensor<4xf32>
  return
}
