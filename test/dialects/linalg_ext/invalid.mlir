// RUN: pyopt %s --split-input-file --verify-diagnostics

func.func @tensor_without_result(%value: tensor<8xf32>) {
  // expected-error @+1 {{to be MemRefType or scalar}}
  linalg_ext.reverse dimensions(dense<0> : tensor<1xi64>) ins(%value : tensor<8xf32>) outs(%value : tensor<8xf32>)
  return
}

// -----

func.func @memref_with_result(%row: memref<8xf32>, %value: tensor<8xf32>) {
  // expected-error @+1 {{to be RankedTensorType or scalar}}
  %0 = linalg_ext.reverse dimensions(dense<0> : tensor<1xi64>) ins(%row : memref<8xf32>) outs(%value : tensor<8xf32>) : tensor<8xf32>
  return
}

// -----

func.func @extra_result(%value: tensor<8xf32>) {
  // expected-error @+1 {{number of outputs to be same as the number of results}}
  %0:2 = linalg_ext.reverse dimensions(dense<0> : tensor<1xi64>) ins(%value : tensor<8xf32>) outs(%value : tensor<8xf32>) : tensor<8xf32>, tensor<8xf32>
  return
}

// -----

func.func @other_result_type(%value: tensor<8xf32>) {
  // expected-error @+1 {{to be same as result type 'tensor<?xf32>'}}
  %0 = linalg_ext.reverse dimensions(dense<0> : tensor<1xi64>) ins(%value : tensor<8xf32>) outs(%value : tensor<8xf32>) : tensor<?xf32>
  return
}

// -----

func.func @scalar_output(%row: memref<8xf32>, %scalar: f32) {
  // expected-error @+1 {{each output to be a tensor or memref}}
  linalg_ext.reverse dimensions(dense<0> : tensor<1xi64>) ins(%row : memref<8xf32>) outs(%scalar : f32)
  return
}

// -----

func.func @reverse_two_inputs(%row: memref<8xf32>, %other: memref<8xf32>) {
  // expected-error @+1 {{exactly one input}}
  linalg_ext.reverse dimensions(dense<0> : tensor<1xi64>) ins(%row, %other : memref<8xf32>, memref<8xf32>) outs(%row : memref<8xf32>)
  return
}

// -----

func.func @reverse_two_outputs(%row: memref<8xf32>, %other: memref<8xf32>) {
  // expected-error @+1 {{exactly one output}}
  linalg_ext.reverse dimensions(dense<0> : tensor<1xi64>) ins(%row : memref<8xf32>) outs(%row, %other : memref<8xf32>, memref<8xf32>)
  return
}

// -----

func.func @reverse_other_shape(%row: memref<8xf32>, %short: memref<6xf32>) {
  // expected-error @+1 {{types are identical}}
  linalg_ext.reverse dimensions(dense<0> : tensor<1xi64>) ins(%row : memref<8xf32>) outs(%short : memref<6xf32>)
  return
}

// -----

func.func @reverse_past_the_rank(%row: memref<8xf32>, %other: memref<8xf32>) {
  // expected-error @+1 {{must be within [0, 1)}}
  linalg_ext.reverse dimensions(dense<1> : tensor<1xi64>) ins(%row : memref<8xf32>) outs(%other : memref<8xf32>)
  return
}

// -----

func.func @reverse_twice(%table: memref<8x8xf32>, %result: memref<8x8xf32>) {
  // expected-error @+1 {{are all unique}}
  linalg_ext.reverse dimensions(dense<1> : tensor<2xi64>) ins(%table : memref<8x8xf32>) outs(%result : memref<8x8xf32>)
  return
}

// -----

func.func @scatter_one_input(%row: memref<8xf32>, %other: memref<8xf32>) {
  // expected-error @+1 {{two input operands}}
  linalg_ext.scatter ins(%row : memref<8xf32>) outs(%other : memref<8xf32>) {
  ^bb0(%x0: f32, %x1: f32):
    linalg_ext.yield %x0 : f32
  }
  return
}

// -----

func.func @scatter_two_outputs(%row: memref<8xf32>, %places: memref<8x1xi32>, %other: memref<8xf32>) {
  // expected-error @+1 {{one output operand}}
  linalg_ext.scatter ins(%row, %places : memref<8xf32>, memref<8x1xi32>) outs(%row, %other : memref<8xf32>, memref<8xf32>) {
  ^bb0(%x0: f32, %x1: f32):
    linalg_ext.yield %x0 : f32
  }
  return
}

// -----

func.func @scatter_wide_indices(%row: memref<8xf32>, %wide: memref<8x1xi64>, %other: memref<8xf32>) {
  // expected-error @+1 {{rank 2 of i32}}
  linalg_ext.scatter ins(%row, %wide : memref<8xf32>, memref<8x1xi64>) outs(%other : memref<8xf32>) {
  ^bb0(%x0: f32, %x1: f32):
    linalg_ext.yield %x0 : f32
  }
  return
}

// -----

func.func @scatter_dynamic_depth(%row: memref<8xf32>, %depth: memref<8x?xi32>, %other: memref<8xf32>) {
  // expected-error @+1 {{index depth is static}}
  linalg_ext.scatter ins(%row, %depth : memref<8xf32>, memref<8x?xi32>) outs(%other : memref<8xf32>) {
  ^bb0(%x0: f32, %x1: f32):
    linalg_ext.yield %x0 : f32
  }
  return
}

// -----

func.func @scatter_one_update(%point: memref<f32>, %places: memref<8x1xi32>, %other: memref<8xf32>) {
  // expected-error @+1 {{at least rank 1}}
  linalg_ext.scatter ins(%point, %places : memref<f32>, memref<8x1xi32>) outs(%other : memref<8xf32>) {
  ^bb0(%x0: f32, %x1: f32):
    linalg_ext.yield %x0 : f32
  }
  return
}

// -----

func.func @scatter_few_indices(%row: memref<8xf32>, %few: memref<6x1xi32>, %other: memref<8xf32>) {
  // expected-error @+1 {{indices and update value at dim#0}}
  linalg_ext.scatter ins(%row, %few : memref<8xf32>, memref<6x1xi32>) outs(%other : memref<8xf32>) {
  ^bb0(%x0: f32, %x1: f32):
    linalg_ext.yield %x0 : f32
  }
  return
}

// -----

func.func @scatter_other_rank(%row: memref<8xf32>, %places: memref<8x1xi32>, %table: memref<8x8xf32>) {
  // expected-error @+1 {{mismatch in rank}}
  linalg_ext.scatter ins(%row, %places : memref<8xf32>, memref<8x1xi32>) outs(%table : memref<8x8xf32>) {
  ^bb0(%x0: f32, %x1: f32):
    linalg_ext.yield %x0 : f32
  }
  return
}

// -----

func.func @scatter_other_row_length(%narrow: memref<8x6xf32>, %places: memref<8x1xi32>, %table: memref<8x8xf32>) {
  // expected-error @+1 {{update value dim#1 and original value at dim#1}}
  linalg_ext.scatter ins(%narrow, %places : memref<8x6xf32>, memref<8x1xi32>) outs(%table : memref<8x8xf32>) {
  ^bb0(%x0: f32, %x1: f32):
    linalg_ext.yield %x0 : f32
  }
  return
}

// -----

func.func @scatter_four_arguments(%row: memref<8xf32>, %places: memref<8x1xi32>, %other: memref<8xf32>) {
  // expected-error @+1 {{region to have two arguments}}
  linalg_ext.scatter ins(%row, %places : memref<8xf32>, memref<8x1xi32>) outs(%other : memref<8xf32>) {
  ^bb0(%x0: f32, %x1: f32, %x2: f32, %x3: f32):
    linalg_ext.yield %x0 : f32
  }
  return
}

// -----

func.func @scatter_other_element(%row: memref<8xf32>, %places: memref<8x1xi32>, %integers: memref<8xi32>) {
  // expected-error @+1 {{argument 1 of region 'f32' and element type of original value 'i32'}}
  linalg_ext.scatter ins(%row, %places : memref<8xf32>, memref<8x1xi32>) outs(%integers : memref<8xi32>) {
  ^bb0(%x0: f32, %x1: f32):
    linalg_ext.yield %x0 : f32
  }
  return
}

// -----

func.func @sort_with_input(%other: memref<8xf32>, %row: memref<8xf32>) {
  // expected-error @+1 {{does not expect to take any inputs}}
  linalg_ext.sort ins(%other : memref<8xf32>) outs(%row : memref<8xf32>) {
  ^bb0(%x0: f32, %x1: f32):
    linalg_ext.yield %x0 : f32
  }
  return
}

// -----

func.func @sort_argument_count(%row: memref<8xf32>) {
  // expected-error @+1 {{should have 2 arguments}}
  linalg_ext.sort outs(%row : memref<8xf32>) {
  ^bb0(%x0: f32, %x1: f32, %x2: f32, %x3: f32):
    linalg_ext.yield %x0 : f32
  }
  return
}

// -----

func.func @sort_without_dimension(%table: memref<8x8xf32>) {
  // expected-error @+1 {{dimension must be specified}}
  linalg_ext.sort outs(%table : memref<8x8xf32>) {
  ^bb0(%x0: f32, %x1: f32):
    linalg_ext.yield %x0 : f32
  }
  return
}

// -----

func.func @sort_past_the_rank(%table: memref<8x8xf32>) {
  // expected-error @+1 {{dimension must be within}}
  linalg_ext.sort dimension(2) outs(%table : memref<8x8xf32>) {
  ^bb0(%x0: f32, %x1: f32):
    linalg_ext.yield %x0 : f32
  }
  return
}

// -----

func.func @sort_other_rank(%row: memref<8xf32>, %table: memref<8x8xf32>) {
  // expected-error @+1 {{operand 1 to be rank 1}}
  linalg_ext.sort outs(%row, %table : memref<8xf32>, memref<8x8xf32>) {
  ^bb0(%x0: f32, %x1: f32, %x2: f32, %x3: f32):
    linalg_ext.yield %x0 : f32
  }
  return
}

// -----

func.func @sort_other_shape(%row: memref<8xf32>, %short: memref<6xf32>) {
  // expected-error @+1 {{operand 1 to have same shape}}
  linalg_ext.sort outs(%row, %short : memref<8xf32>, memref<6xf32>) {
  ^bb0(%x0: f32, %x1: f32, %x2: f32, %x3: f32):
    linalg_ext.yield %x0 : f32
  }
  return
}

// -----

func.func @sort_other_element(%integers: memref<8xi32>) {
  // expected-error @+1 {{argument #0 should be of type 'i32'}}
  linalg_ext.sort outs(%integers : memref<8xi32>) {
  ^bb0(%x0: f32, %x1: f32):
    linalg_ext.yield %x0 : f32
  }
  return
}

// -----

func.func @sort_yields_no_condition(%row: memref<8xf32>) {
  // expected-error @+1 {{should yield i1}}
  linalg_ext.sort outs(%row : memref<8xf32>) {
  ^bb0(%x0: f32, %x1: f32):
    linalg_ext.yield %x0 : f32
  }
  return
}

// -----

func.func @fft_length(%stage: index, %short: memref<6xf32>) {
  // expected-error @+1 {{only powers of 2}}
  linalg_ext.fft ins(%stage : index) outs(%short, %short : memref<6xf32>, memref<6xf32>)
  return
}

// -----

func.func @fft_without_stage(%row: memref<8xf32>, %other: memref<8xf32>) {
  // expected-error @+1 {{`stage` input}}
  linalg_ext.fft ins(%row : memref<8xf32>) outs(%row, %other : memref<8xf32>, memref<8xf32>)
  return
}

// -----

func.func @fft_one_table(%stage: index, %short: memref<6xf32>, %row: memref<8xf32>, %other: memref<8xf32>) {
  // expected-error @+1 {{real and imag coeff}}
  linalg_ext.fft ins(%stage, %short : index, memref<6xf32>) outs(%row, %other : memref<8xf32>, memref<8xf32>)
  return
}

// -----

func.func @fft_one_output(%stage: index, %row: memref<8xf32>) {
  // expected-error @+1 {{outputs to be real and imag}}
  linalg_ext.fft ins(%stage : index) outs(%row : memref<8xf32>)
  return
}

// -----

func.func @fft_other_shape(%stage: index, %row: memref<8xf32>, %short: memref<6xf32>) {
  // expected-error @+1 {{both outputs to have one shape}}
  linalg_ext.fft ins(%stage : index) outs(%row, %short : memref<8xf32>, memref<6xf32>)
  return
}

// -----

func.func @fft_table_rank(%stage: index, %table: memref<8x8xf32>, %row: memref<8xf32>, %other: memref<8xf32>) {
  // expected-error @+1 {{coefficients to have rank 1}}
  linalg_ext.fft ins(%stage, %table, %table : index, memref<8x8xf32>, memref<8x8xf32>) outs(%row, %other : memref<8xf32>, memref<8xf32>)
  return
}

// -----

func.func @fft_of_integers(%stage: index, %integers: memref<8xi32>) {
  // expected-error @+1 {{floating-point element type}}
  linalg_ext.fft ins(%stage : index) outs(%integers, %integers : memref<8xi32>, memref<8xi32>)
  return
}
