// RUN: pyopt %s --split-input-file --verify-diagnostics --mlir-print-local-scope | FileCheck %s

// CHECK-LABEL: func @fill_and_copy
//  CHECK-SAME:     (%[[A:.+]]: memref<2x2xf32>, %[[B:.+]]: memref<2x2xf32>, %[[VALUE:.+]]: f32)
//  CHECK-NEXT:   linalg.fill(%[[A]], %[[VALUE]]) {tag} : memref<2x2xf32>, f32
//  CHECK-NEXT:   linalg.copy(%[[A]], %[[B]]) {inputPermutation = affine_map<(d0, d1) -> (d1, d0)>} : memref<2x2xf32>,
func @fill_and_copy(%a: memref<2x2xf32>, %b: memref<2x2xf32>, %value: f32) {
  linalg.fill(%a, %value) {tag} : memref<2x2xf32>, f32
  linalg.copy(%a, %b) {inputPermutation = affine_map<(i, j) -> (j, i)>} : memref<2x2xf32>, memref<2x2xf32>
  return
}

// -----

// CHECK-LABEL: func @indexed_generic
//  CHECK-NEXT:   linalg.indexed_generic {indexing_maps = {{.*}}, iterator_types = ["window"]}
//  CHECK-NEXT:   ^bb0(%arg1: index, %arg2: index):
//  CHECK-NEXT:     linalg.yield %arg1 : index
func @indexed_generic(%buffer: memref<4xindex>) {
  linalg.indexed_generic {indexing_maps = [affine_map<(i) -> (i)>], iterator_types = ["window"]}
      outs(%buffer : memref<4xindex>) {
  ^bb0(%i: index, %old: index):
    linalg.yield %i : index
  }
  return
}

// -----

// CHECK-LABEL: func @convolutions
//  CHECK-NEXT:   linalg.conv(%arg1, %arg0, %arg2) {padding = dense<1> : tensor<1x2xi64>, strides = [2]} : memref<3x1x1xf32>,
//  CHECK-NEXT:   linalg.conv_1d_input_nwc_filter_wcf ins(%arg0, %arg1 :
//  CHECK-NEXT:   linalg.pooling_sum(%arg0, %arg2, %arg2) : memref<1x4x1xf32>,
func @convolutions(%x: memref<1x4x1xf32>, %filter: memref<3x1x1xf32>, %y: memref<1x2x1xf32>) {
  linalg.conv(%filter, %x, %y) {strides = [2], padding = dense<[[1, 1]]> : tensor<1x2xi64>}
      : memref<3x1x1xf32>, memref<1x4x1xf32>, memref<1x2x1xf32>
  linalg.conv_1d_input_nwc_filter_wcf ins(%x, %filter : memref<1x4x1xf32>, memref<3x1x1xf32>) outs(%y : memref<1x2x1xf32>)
  linalg.pooling_sum(%x, %y, %y) : memref<1x4x1xf32>, memref<1x2x1xf32>, memref<1x2x1xf32>
  return
}

// -----

// CHECK-LABEL: func @reshape_and_range
//  CHECK-NEXT:   linalg.reshape %arg0 [affine_map<(d0, d1) -> (d0, d1)>] : memref<2x3xf32> into memref<6xf32>
//  CHECK-NEXT:   linalg.tensor_reshape %arg1 [] : tensor<f32> into tensor<1x1xf32>
//  CHECK-NEXT:   linalg.range %arg2 : %arg2 : %arg2 : !linalg.range
func @reshape_and_range(%buffer: memref<2x3xf32>, %scalar: tensor<f32>, %i: index) {
  %0 = linalg.reshape %buffer [affine_map<(i, j) -> (i, j)>] : memref<2x3xf32> into memref<6xf32>
  %1 = linalg.tensor_reshape %scalar [] : tensor<f32> into tensor<1x1xf32>
  %2 = linalg.range %i : %i : %i : !linalg.range
  return
}

// -----

func @reshape_loses_elements(%buffer: memref<2x3xf32>) {
  // expected-error @+1 {{can't reshape between 'memref<5xf32>' and 'memref<2x3xf32>'}}
  %0 = linalg.reshape %buffer [affine_map<(i, j) -> (i, j)>] : memref<2x3xf32> into memref<5xf32>
  return
}

// -----

func @stride_count(%x: memref<?xf32>) {
  // expected-error @+1 {{expected 1 strides, one for each dimension of the window}}
  linalg.pooling_max(%x, %x, %x) {strides = [1, 1]} : memref<?xf32>, memref<?xf32>, memref<?xf32>
  return
}

// -----

func @padding_shape(%x: memref<?xf32>) {
  // expected-error @+1 {{expected 'padding' to have shape [1, 2]}}
  linalg.pooling_min(%x, %x, %x) {padding = dense<1> : tensor<2xi64>} : memref<?xf32>, memref<?xf32>, memref<?xf32>
  return
}

// -----

func @no_permutation(%x: memref<2x2xf32>) {
  // expected-error @+1 {{expected a permutation}}
  linalg.copy(%x, %x) {inputPermutation = affine_map<(i, j) -> (i, i)>} : memref<2x2xf32>, memref<2x2xf32>
  return
}
