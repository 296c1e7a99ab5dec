// RUN: pyopt %s --split-input-file --upgrade --verify-diagnostics

func @range_in_use(%n: index) {
  // expected-error @+1 {{'linalg.range' op has no counterpart in MLIR 22}}
  %range = linalg.range %n : %n : %n : !linalg.range
  %0 = unrealized_conversion_cast %range : !linalg.range to i64
  return
}

// -----

// expected-error @+1 {{uses the type '!linalg.range', which has no counterpart in MLIR 22}}
func private @range_in_signature(!linalg.range)

// -----

// expected-error @+1 {{without three numbers in 'local_size'}}
func private @no_size() attributes {spv.entry_point_abi = {}}

// -----

func @negative_padding(%image: memref<6xf32>, %window: memref<2xf32>, %out: memref<4xf32>) {
  // expected-error @+1 {{has negative padding}}
  linalg.pooling_sum(%image, %window, %out) {padding = dense<[[-1, 0]]> : tensor<1x2xi64>}
      : memref<6xf32>, memref<2xf32>, memref<4xf32>
  return
}

// -----

func @wrong_sizes(%v: vector<6xf32>) {
  // expected-error @+1 {{states sizes that don't fit 'vector<6xf32>'}}
  %0 = vector.flat_transpose %v {rows = 2 : i32, columns = 2 : i32} : vector<6xf32> -> vector<6xf32>
  return
}

// -----

llvm.func @variable_member(%p: !llvm.ptr<struct<(f32, f32)>>, %i: i32) {
  // expected-error @+1 {{index 1 indexes a struct}}
  %0 = llvm.getelementptr %p[%i, %i] : (!llvm.ptr<struct<(f32, f32)>>, i32, i32) -> !llvm.ptr<f32>
  llvm.return
}

// -----

func @signless_maximum(%x: i32) -> i32 {
  // expected-error @+1 {{reduces 'i32' with 'maxs', which has no counterpart in MLIR 22}}
  %r = affine.parallel (%i) = (0) to (4) reduce ("maxs") -> i32 {
    affine.yield %x : i32
  }
  return %r : i32
}

// -----

func @padding_beyond_64_bits(%image: memref<?xf32>, %window: memref<1xf32>, %out: memref<4xf32>) {
  // expected-error @+1 {{with its padding, the image would have 2^63 elements or more}}
  linalg.pooling_sum(%image, %window, %out) {padding = dense<9223372036854775807> : tensor<1x2xi64>}
      : memref<?xf32>, memref<1xf32>, memref<4xf32>
  return
}

// -----

func @strides_beyond_64_bits(%filter: memref<1x4x1xf32>, %image: memref<2x4x4xf32>, %out: memref<2x4x1xf32>) {
  // expected-error @+1 {{with its padding, the image would have 2^63 elements or more}}
  linalg.conv(%filter, %image, %out) {padding = dense<[[4611686018427387904, 0]]> : tensor<1x2xi64>}
      : memref<1x4x1xf32>, memref<2x4x4xf32>, memref<2x4x1xf32>
  return
}

// -----

func @window_past_padding(%filter: memref<3x1x1xf32>, %image: memref<1x4x1xf32>, %out: memref<1x6x1xf32>) {
  // expected-error @+1 {{its last window ends 3 past dimension #1 of the image, which is padded by only 1 there}}
  linalg.conv(%filter, %image, %out) {padding = dense<[[1, 1]]> : tensor<1x2xi64>}
      : memref<3x1x1xf32>, memref<1x4x1xf32>, memref<1x6x1xf32>
  return
}

// -----

func @window_past_padding_beside_dynamic_size(%image: memref<?x4xf32>, %window: memref<1x2xf32>, %out: memref<?x5xf32>) {
  // expected-error @+1 {{its last window ends 1 past dimension #1 of the image, which is padded by only 0 there}}
  linalg.pooling_max(%image, %window, %out) {padding = dense<[[0, 0], [1, 0]]> : tensor<2x2xi64>}
      : memref<?x4xf32>, memref<1x2xf32>, memref<?x5xf32>
  return
}

// -----

func @split_into_unknown_sizes(%t: tensor<?xf32>) {
  // expected-error @+1 {{splits a dimension into several dynamic ones}}
  %0 = linalg.tensor_reshape %t [affine_map<(i, j) -> (i, j)>] : tensor<?xf32> into tensor<?x?xf32>
  return
}

// -----

#rows_of_8 = affine_map<(i, j) -> (i * 8 + j)>
func @merge_across_gaps(%m: memref<4x4xf32, #rows_of_8>) {
  // expected-error @+1 {{that are not contiguous}}
  %0 = linalg.reshape %m [affine_map<(i, j) -> (i, j)>] : memref<4x4xf32, #rows_of_8> into memref<16xf32>
  return
}

// -----

#pairs = affine_map<(i) -> (i floordiv 2)>
func @reshape_without_strides(%m: memref<4xf32, #pairs>) {
  // expected-error @+1 {{isn't strided}}
  %0 = linalg.reshape %m [affine_map<(i, j) -> (i, j)>] : memref<4xf32, #pairs> into memref<2x2xf32>
  return
}
