// RUN: pyopt %s --split-input-file --verify-diagnostics

func.func @map_count(%v: memref<4xf32>) {
  // expected-error @+1 {{has 2 operands, but 1 indexing map}}
  linalg.generic {indexing_maps = [affine_map<(i) -> (i)>],
                  iterator_types = ["parallel"]} ins(%v : memref<4xf32>) outs(%v : memref<4xf32>) {
  ^bb0(%in: f32, %out: f32):
    linalg.yield %in : f32
  }
  return
}

// -----

func.func @symbol_in_map(%v: memref<4xf32>) {
  // expected-error @+1 {{unexpected symbols in indexing map #0}}
  linalg.generic {indexing_maps = [affine_map<(i)[s] -> (i)>, affine_map<(i) -> (i)>],
                  iterator_types = ["parallel"]} ins(%v : memref<4xf32>) outs(%v : memref<4xf32>) {
  ^bb0(%in: f32, %out: f32):
    linalg.yield %in : f32
  }
  return
}

// -----

func.func @map_loops(%v: memref<4xf32>) {
  // expected-error @+1 {{expected indexing map #0 to have a dimension for each}}
  linalg.generic {indexing_maps = [affine_map<(i, j) -> (i)>, affine_map<(i) -> (i)>],
                  iterator_types = ["parallel"]} ins(%v : memref<4xf32>) outs(%v : memref<4xf32>) {
  ^bb0(%in: f32, %out: f32):
    linalg.yield %in : f32
  }
  return
}

// -----

func.func @operand_rank(%m: memref<4x4xf32>, %v: memref<4xf32>) {
  // expected-error @+1 {{expected operand #0 to have rank 1, like its indexing map, not 2}}
  linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>],
                  iterator_types = ["parallel"]} ins(%m : memref<4x4xf32>) outs(%v : memref<4xf32>) {
  ^bb0(%in: f32, %out: f32):
    linalg.yield %in : f32
  }
  return
}

// -----

func.func @unbounded_loop(%v: memref<4xf32>) {
  // expected-error @+1 {{loop #0 has no bound}}
  linalg.generic {indexing_maps = [affine_map<(i) -> (0)>, affine_map<(i) -> (0)>],
                  iterator_types = ["parallel"]} ins(%v : memref<4xf32>) outs(%v : memref<4xf32>) {
  ^bb0(%in: f32, %out: f32):
    linalg.yield %in : f32
  }
  return
}

// -----

func.func @sizes_differ(%v: memref<4xf32>, %w: memref<5xf32>) {
  // expected-error @+1 {{expected dimension #0 of operand #1 to have size 4, but found 5}}
  linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>],
                  iterator_types = ["parallel"]} ins(%v : memref<4xf32>) outs(%w : memref<5xf32>) {
  ^bb0(%in: f32, %out: f32):
    linalg.yield %in : f32
  }
  return
}

// -----

func.func @subscript_past_end(%v: memref<4xf32>) {
  // expected-error @+1 {{to have size 5 or more, but found 4}}
  linalg.generic {indexing_maps = [affine_map<(i) -> (i + 1)>, affine_map<(i) -> (i)>],
                  iterator_types = ["parallel"]} ins(%v : memref<4xf32>) outs(%v : memref<4xf32>) {
  ^bb0(%in: f32, %out: f32):
    linalg.yield %in : f32
  }
  return
}

// -----

func.func @subscript_before_start(%v: memref<4xf32>) {
  // expected-error @+1 {{goes below 0}}
  linalg.generic {indexing_maps = [affine_map<(i) -> (i - 1)>, affine_map<(i) -> (i)>],
                  iterator_types = ["parallel"]} ins(%v : memref<4xf32>) outs(%v : memref<4xf32>) {
  ^bb0(%in: f32, %out: f32):
    linalg.yield %in : f32
  }
  return
}

// -----

func.func @unknown_iterator(%v: memref<4xf32>) {
  // expected-error @+1 {{unexpected iterator type "serial"}}
  linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>], iterator_types = ["serial"]} ins(%v : memref<4xf32>) outs(%v : memref<4xf32>) {
  ^bb0(%in: f32, %out: f32):
    linalg.yield %in : f32
  }
  return
}

// -----

func.func @window_iterator(%v: memref<4xf32>) {
  // expected-error @+1 {{has a "window" loop}}
  linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>],
                  iterator_types = ["window"]} ins(%v : memref<4xf32>) outs(%v : memref<4xf32>) {
  ^bb0(%in: f32, %out: f32):
    linalg.yield %in : f32
  }
  return
}

// -----

func.func @argument_count(%v: memref<4xf32>) {
  // expected-error @+1 {{expected a payload argument for each of its 2 operands}}
  linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>],
                  iterator_types = ["parallel"]} ins(%v : memref<4xf32>) outs(%v : memref<4xf32>) {
  ^bb0(%in: f32):
    linalg.yield %in : f32
  }
  return
}

// -----

func.func @argument_type(%v: memref<4xf32>) {
  // expected-error @+1 {{expected payload argument #1 to be 'f32', not 'i32'}}
  linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>],
                  iterator_types = ["parallel"]} ins(%v : memref<4xf32>) outs(%v : memref<4xf32>) {
  ^bb0(%in: f32, %out: i32):
    linalg.yield %in : f32
  }
  return
}

// -----

func.func @yield_count(%v: memref<4xf32>) {
  linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>],
                  iterator_types = ["parallel"]} ins(%v : memref<4xf32>) outs(%v : memref<4xf32>) {
  ^bb0(%in: f32, %out: f32):
    // expected-error @+1 {{yields 0 values for 1 output}}
    linalg.yield
  }
  return
}

// -----

func.func @yield_type(%v: memref<4xf32>, %ints: memref<4xi32>) {
  linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>],
                  iterator_types = ["parallel"]} ins(%v : memref<4xf32>) outs(%ints : memref<4xi32>) {
  ^bb0(%in: f32, %out: i32):
    // expected-error @+1 {{yields 'f32' for output #0, whose elements are 'i32'}}
    linalg.yield %in : f32
  }
  return
}

// -----

func.func @index_of_no_loop(%v: memref<4xf32>) {
  linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>],
                  iterator_types = ["parallel"]} ins(%v : memref<4xf32>) outs(%v : memref<4xf32>) {
  ^bb0(%in: f32, %out: f32):
    // expected-error @+1 {{asks for loop #1, but the enclosing op has 1 loop}}
    %i = linalg.index 1 : index
    linalg.yield %in : f32
  }
  return
}

// -----

func.func @index_outside() {
  // expected-error @+1 {{must stand directly in a structured op}}
  %i = linalg.index 0 : index
  return
}

// -----

func.func @missing_result(%t: tensor<4xf32>) {
  // expected-error @+1 {{has 0 results, but 1 output tensor}}
  linalg.exp ins(%t : tensor<4xf32>) outs(%t : tensor<4xf32>)
  return
}

// -----

func.func @result_type(%t: tensor<4xf32>) {
  // expected-error @+1 {{to match the type of its output}}
  %0 = linalg.exp ins(%t : tensor<4xf32>) outs(%t : tensor<4xf32>) -> tensor<?xf32>
  return
}

// -----

func.func @tensor_with_memref(%t: tensor<4xf32>, %v: memref<4xf32>) {
  // expected-error @+1 {{expected to have pure tensor or buffer semantics}}
  linalg.exp ins(%t : tensor<4xf32>) outs(%v : memref<4xf32>)
  return
}

// -----

func.func @unranked(%any: memref<*xf32>, %v: memref<4xf32>) {
  // expected-error @+1 {{expected operand #0 to be a ranked tensor or memref}}
  linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>],
                  iterator_types = ["parallel"]} ins(%any : memref<*xf32>) outs(%v : memref<4xf32>) {
  ^bb0(%in: f32, %out: f32):
    linalg.yield %in : f32
  }
  return
}

// -----

func.func @input_count(%v: memref<4xf32>) {
  // expected-error @+1 {{expected 2 inputs and 1 output, but found 1 and 1}}
  linalg.add ins(%v : memref<4xf32>) outs(%v : memref<4xf32>)
  return
}

// -----

func.func @mixed_elements(%v: memref<4xf32>, %ints: memref<4xi32>) {
  // expected-error @+1 {{can't compute 'add' of 'f32' and 'i32'}}
  linalg.add ins(%v, %ints : memref<4xf32>, memref<4xi32>) outs(%v : memref<4xf32>)
  return
}

// -----

func.func @subtracting_booleans(%bits: memref<4xi1>) {
  // expected-error @+1 {{can't compute 'sub' of 'i1' and 'i1'}}
  linalg.sub ins(%bits, %bits : memref<4xi1>, memref<4xi1>) outs(%bits : memref<4xi1>)
  return
}

// -----

func.func @exponential_of_integer(%ints: memref<4xi32>) {
  // expected-error @+1 {{can't compute 'exp' of 'i32'}}
  linalg.exp ins(%ints : memref<4xi32>) outs(%ints : memref<4xi32>)
  return
}

// -----

func.func @no_conversion(%v: memref<4xf32>, %idx: memref<4xindex>) {
  // expected-error @+1 {{can't convert 'f32' to 'index'}}
  linalg.copy ins(%v : memref<4xf32>) outs(%idx : memref<4xindex>)
  return
}

// -----

func.func @fill_with_memref(%s: memref<f32>, %v: memref<4xf32>) {
  // expected-error @+1 {{expected a scalar to fill with}}
  linalg.fill ins(%s : memref<f32>) outs(%v : memref<4xf32>)
  return
}

// -----

func.func @fill_type(%d: f64, %v: memref<4xf32>) {
  // expected-error @+1 {{expected the value's type 'f64' to be the element type 'f32'}}
  linalg.fill ins(%d : f64) outs(%v : memref<4xf32>)
  return
}

// -----

func.func @matmul_map(%m: memref<4x4xf32>) {
  // expected-error @+1 {{can't index operand #0 by}}
  linalg.matmul indexing_maps = [
        affine_map<(m, n, k) -> (n, k)>,
        affine_map<(m, n, k) -> (k, n)>,
        affine_map<(m, n, k) -> (m, n)>]
      ins(%m, %m : memref<4x4xf32>, memref<4x4xf32>) outs(%m : memref<4x4xf32>)
  return
}

// -----

func.func @contraction_map(%m: memref<4x4xf32>) {
  // expected-error @+1 {{each with distinct dimensions as results}}
  linalg.contract indexing_maps = [
        affine_map<(m, n, k) -> (m + n, k)>,
        affine_map<(m, n, k) -> (k, n)>,
        affine_map<(m, n, k) -> (m, n)>]
      ins(%m, %m : memref<4x4xf32>, memref<4x4xf32>) outs(%m : memref<4x4xf32>)
  return
}

// -----

func.func @sum_over_one_input(%m: memref<4x4xf32>) {
  // expected-error @+1 {{expected loop #2 to index the output or both inputs}}
  linalg.contract indexing_maps = [
        affine_map<(m, n, k) -> (m, k)>,
        affine_map<(m, n, k) -> (m, n)>,
        affine_map<(m, n, k) -> (m, n)>]
      ins(%m, %m : memref<4x4xf32>, memref<4x4xf32>) outs(%m : memref<4x4xf32>)
  return
}

// -----

func.func @stride_count(%cube: memref<1x4x1xf32>, %point: memref<1x1x1xf32>) {
  // expected-error @+1 {{expected 'strides' to have shape [1]}}
  linalg.conv_1d_nwc_wcf {strides = dense<1> : tensor<2xi64>}
      ins(%cube, %point : memref<1x4x1xf32>, memref<1x1x1xf32>) outs(%cube : memref<1x4x1xf32>)
  return
}

// -----

func.func @zero_stride(%cube: memref<1x4x1xf32>, %point: memref<1x1x1xf32>) {
  // expected-error @+1 {{expected 'strides' to hold no zero}}
  linalg.conv_1d_nwc_wcf {strides = dense<0> : tensor<1xi64>}
      ins(%cube, %point : memref<1x4x1xf32>, memref<1x1x1xf32>) outs(%cube : memref<1x4x1xf32>)
  return
}

// -----

func.func @plain_convolution(%v: memref<4xf32>) {
  // expected-error @+1 {{takes no 'strides'}}
  linalg.conv_1d {strides = dense<2> : tensor<1xi64>} ins(%v, %v : memref<4xf32>, memref<4xf32>) outs(%v : memref<4xf32>)
  return
}

// -----

func.func @softmax_elements(%v: memref<4xf32>, %ints: memref<4xi32>) {
  // expected-error @+1 {{to have the same element type}}
  linalg.softmax dimension(0) ins(%v : memref<4xf32>) outs(%ints : memref<4xi32>)
  return
}

// -----

func.func @nothing_to_sum(%m: memref<4x4xf32>, %cube: memref<1x4x1xf32>) {
  // expected-error @+1 {{expected a loop to sum over}}
  linalg.contract indexing_maps = [
        affine_map<(m, n, k) -> (m, k)>,
        affine_map<(m, n, k) -> (k, n)>,
        affine_map<(m, n, k) -> (m, n, k)>]
      ins(%m, %m : memref<4x4xf32>, memref<4x4xf32>) outs(%cube : memref<1x4x1xf32>)
  return
}

// -----

func.func @map_shapes(%w: memref<5xf32>, %v: memref<4xf32>) {
  // expected-error @+1 {{expected input #0 to have shape [4], but found [5]}}
  linalg.map { math.exp } ins(%w : memref<5xf32>) outs(%v : memref<4xf32>)
  return
}

// -----

func.func @unknown_payload(%v: memref<4xf32>) {
  // expected-error @+1 {{op 'math.epx' is unknown}}
  linalg.map { math.epx } ins(%v : memref<4xf32>) outs(%v : memref<4xf32>)
  return
}

// -----

func.func @reduced_shape(%m: memref<4x4xf32>, %w: memref<5xf32>) {
  // expected-error @+1 {{expected output #0 to have shape [4], but found [5]}}
  linalg.reduce { arith.addf } ins(%m : memref<4x4xf32>) outs(%w : memref<5xf32>) dimensions = [0]
  return
}

// -----

func.func @reduced_order(%m: memref<4x4xf32>, %s: memref<f32>) {
  // expected-error @+1 {{expected 'dimensions' in increasing order}}
  linalg.reduce { arith.addf } ins(%m : memref<4x4xf32>) outs(%s : memref<f32>) dimensions = [1, 0]
  return
}

// -----

func.func @no_permutation(%m: memref<4x4xf32>) {
  // expected-error @+1 {{expected a permutation of 2 dimensions}}
  linalg.transpose ins(%m : memref<4x4xf32>) outs(%m : memref<4x4xf32>) permutation = [1, 1]
  return
}

// -----

func.func @broadcast_dimension(%v: memref<4xf32>, %m: memref<4x4xf32>) {
  // expected-error @+1 {{expected distinct dimensions in the range [0, 2)}}
  linalg.broadcast ins(%v : memref<4xf32>) outs(%m : memref<4x4xf32>) dimensions = [2]
  return
}

// -----

func.func @zero_tile(%t: tensor<4xf32>, %tiles: tensor<2x2xf32>) {
  // expected-error @+1 {{expected positive tile sizes}}
  %0 = linalg.pack %t inner_dims_pos = [0] inner_tiles = [0] into %tiles : tensor<4xf32> -> tensor<2x2xf32>
  return
}

// -----

func.func @tiled_dimension(%t: tensor<4xf32>, %tiles: tensor<2x2xf32>) {
  // expected-error @+1 {{expected 'inner_dims_pos' to hold distinct dimensions}}
  %0 = linalg.pack %t inner_dims_pos = [1] inner_tiles = [2] into %tiles : tensor<4xf32> -> tensor<2x2xf32>
  return
}

// -----

func.func @outer_order(%t: tensor<4xf32>, %tiles: tensor<2x2xf32>) {
  // expected-error @+1 {{expected 'outer_dims_perm' to be a permutation}}
  %0 = linalg.pack %t outer_dims_perm = [1] inner_dims_pos = [0] inner_tiles = [2]
      into %tiles : tensor<4xf32> -> tensor<2x2xf32>
  return
}

// -----

func.func @tile_count(%t: tensor<4xf32>, %tiles: tensor<2x2xf32>) {
  // expected-error @+1 {{expected a tile size for each entry}}
  %0 = linalg.pack %t inner_dims_pos = [0] inner_tiles = [2, 2] into %tiles : tensor<4xf32> -> tensor<2x2xf32>
  return
}

// -----

func.func @packed_shape(%t: tensor<4xf32>, %tiles: tensor<2x2xf32>) {
  // expected-error @+1 {{expected the packed type 'tensor<1x4xf32>'}}
  %0 = linalg.pack %t inner_dims_pos = [0] inner_tiles = [4] into %tiles : tensor<4xf32> -> tensor<2x2xf32>
  return
}

// -----

func.func @padding_type(%t: tensor<4xf32>, %d: f64, %tiles: tensor<2x2xf32>) {
  // expected-error @+1 {{expected 'padding_value' to be 'f32'}}
  %0 = linalg.pack %t padding_value(%d : f64) inner_dims_pos = [0] inner_tiles = [2]
      into %tiles : tensor<4xf32> -> tensor<2x2xf32>
  return
}

// -----

func.func @missing_padding(%odd: tensor<3xf32>, %tiles: tensor<2x2xf32>) {
  // expected-error @+1 {{needs a 'padding_value'}}
  %0 = linalg.pack %odd inner_dims_pos = [0] inner_tiles = [2] into %tiles : tensor<3xf32> -> tensor<2x2xf32>
  return
}

// -----

func.func @softmax_shapes(%v: memref<4xf32>, %w: memref<5xf32>) {
  // expected-error @+1 {{to have the same shape}}
  linalg.softmax dimension(0) ins(%v : memref<4xf32>) outs(%w : memref<5xf32>)
  return
}

// -----

func.func @softmax_dimension(%v: memref<4xf32>) {
  // expected-error @+1 {{expected a dimension in the range [0, 1)}}
  linalg.softmax dimension(1) ins(%v : memref<4xf32>) outs(%v : memref<4xf32>)
  return
}

// -----

func.func @winograd_filter(%image: tensor<1x4x4x1xf32>, %domain: tensor<4x4x1x1xf32>) {
  // expected-error @+1 {{expected a filter whose height and width are 3}}
  %0 = linalg.winograd_filter_transform fmr(F_2_3)
      ins(%image : tensor<1x4x4x1xf32>) outs(%domain : tensor<4x4x1x1xf32>) -> tensor<4x4x1x1xf32>
  return
}

// -----

func.func @winograd_input(%image: tensor<1x4x4x1xf32>, %six: tensor<5x5x1x1x1x1xf32>) {
  // expected-error @+1 {{expected the output to be 'tensor<4x4x1x1x1x1xf32>'}}
  %0 = linalg.winograd_input_transform fmr(F_2_3)
      ins(%image : tensor<1x4x4x1xf32>) outs(%six : tensor<5x5x1x1x1x1xf32>) -> tensor<5x5x1x1x1x1xf32>
  return
}

// -----

func.func @winograd_output(%six: tensor<5x5x1x1x1x1xf32>, %image: tensor<1x4x4x1xf32>) {
  // expected-error @+1 {{expected tiles of size 4 or 1, but got 5}}
  %0 = linalg.winograd_output_transform fmr(F_2_3)
      ins(%six : tensor<5x5x1x1x1x1xf32>) outs(%image : tensor<1x4x4x1xf32>) -> tensor<1x4x4x1xf32>
  return
}
