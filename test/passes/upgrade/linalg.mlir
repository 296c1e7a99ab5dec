// RUN: pyopt %s --split-input-file --upgrade | FileCheck %s

// CHECK-LABEL: func.func @indexed_generic
//       CHECK:   linalg.generic
//  CHECK-NEXT:   ^bb0(%{{.+}}: i32):
//  CHECK-NEXT:     %[[J:.+]] = linalg.index 1
//  CHECK-NEXT:     arith.index_cast %[[J]]
func @indexed_generic(%m: memref<2x3xi32>) {
  linalg.indexed_generic {indexing_maps = [affine_map<(i, j) -> (i, j)>], iterator_types = ["parallel", "parallel"]}
      outs(%m : memref<2x3xi32>) {
  ^bb0(%i: index, %j: index, %old: i32):
    %new = index_cast %j : index to i32
    linalg.yield %new : i32
  }
  return
}

// -----

// CHECK-LABEL: func.func @padded_convolution
//  CHECK-SAME:   (%[[FILTER:.+]]: memref<3x2x4xf32>, %[[IMAGE:.+]]: memref<1x8x2xf32>, %[[OUT:.+]]: memref<1x4x4xf32>)
//       CHECK:   %[[PADDED:.+]] = memref.alloc() : memref<1x11x2xf32>
//       CHECK:   linalg.fill {{.*}} outs(%[[PADDED]]
//       CHECK:   %[[INNER:.+]] = memref.subview %[[PADDED]][0, 1, 0] [1, 8, 2]
//       CHECK:   memref.copy %[[IMAGE]], %[[INNER]]
//       CHECK:   linalg.conv_1d_nwc_wcf {{.*}}marker, strides = dense<2> {{.*}} ins(%[[PADDED]], %[[FILTER]] {{.*}} outs(%[[OUT]]
//       CHECK:   memref.dealloc %[[PADDED]]
func @padded_convolution(%filter: memref<3x2x4xf32>, %image: memref<1x8x2xf32>, %out: memref<1x4x4xf32>) {
  linalg.conv(%filter, %image, %out) {strides = [2], padding = dense<[[1, 2]]> : tensor<1x2xi64>, marker}
      : memref<3x2x4xf32>, memref<1x8x2xf32>, memref<1x4x4xf32>
  return
}

// -----

// CHECK-LABEL: func.func @padded_pooling
//       CHECK:   %[[LEAST:.+]] = arith.constant -128 : i8
//       CHECK:   linalg.fill ins(%[[LEAST]]
//       CHECK:   linalg.generic {{.*}} ["parallel", "reduction"]
//       CHECK:     arith.cmpi sgt
func @padded_pooling(%image: memref<6xi8>, %window: memref<3xi8>, %out: memref<6xi8>) {
  linalg.pooling_max(%image, %window, %out) {padding = dense<1> : tensor<1x2xi64>}
      : memref<6xi8>, memref<3xi8>, memref<6xi8>
  return
}

// -----

//       CHECK: #[[SWAP:.+]] = affine_map<(d0, d1) -> (d1, d0)>
// CHECK-LABEL: func.func @permuting_copy
//       CHECK:   linalg.generic {indexing_maps = [#[[SWAP]], #
//       CHECK:   linalg.copy ins(
func @permuting_copy(%a: memref<2x3xf32>, %b: memref<3x2xf32>, %c: memref<3x2xf32>) {
  linalg.copy(%a, %b) {inputPermutation = affine_map<(i, j) -> (j, i)>} : memref<2x3xf32>, memref<3x2xf32>
  linalg.copy(%b, %c) : memref<3x2xf32>, memref<3x2xf32>
  return
}

// -----

// CHECK-LABEL: func.func @reshapes
//       CHECK:   %[[SIZE:.+]] = tensor.dim
//       CHECK:   %[[ROWS:.+]] = affine.apply {{.*}}[%[[SIZE]]]
//       CHECK:   tensor.expand_shape {{.*}} output_shape [%[[ROWS]], 4]
//       CHECK:   memref.collapse_shape {{.*}} into memref<6xf32>
func @reshapes(%t: tensor<?xf32>, %m: memref<2x3xf32>) -> (tensor<?x4xf32>, memref<6xf32>) {
  %0 = linalg.tensor_reshape %t [affine_map<(i, j) -> (i, j)>] : tensor<?xf32> into tensor<?x4xf32>
  %1 = linalg.reshape %m [affine_map<(i, j) -> (i, j)>] : memref<2x3xf32> into memref<6xf32>
  return %0, %1 : tensor<?x4xf32>, memref<6xf32>
}

// -----

// CHECK-LABEL: func.func @tensor_into_buffer
//       CHECK:   %[[A:.+]] = bufferization.to_buffer %{{.+}} read_only
//       CHECK:   linalg.dot ins(%[[A]],
func @tensor_into_buffer(%a: tensor<4xf32>, %b: memref<4xf32>, %c: memref<f32>) {
  linalg.dot ins(%a, %b : tensor<4xf32>, memref<4xf32>) outs(%c : memref<f32>)
  return
}

// -----

// CHECK-LABEL: func.func @outputs_of_both_kinds
//  CHECK-SAME:   (%[[M:.+]]: memref<4xf32>, %[[T:.+]]: tensor<4xf32>)
//       CHECK:   %[[OLD:.+]] = bufferization.to_tensor %[[M]]
//       CHECK:   %[[NEW:.+]]:2 = linalg.generic {{.*}} outs(%[[OLD]], %[[T]]
//       CHECK:   %[[BUFFER:.+]] = bufferization.to_buffer %[[NEW]]#0
//       CHECK:   memref.copy %[[BUFFER]], %[[M]]
//       CHECK:   return %[[NEW]]#1
#each = affine_map<(i) -> (i)>
func @outputs_of_both_kinds(%m: memref<4xf32>, %t: tensor<4xf32>) -> tensor<4xf32> {
  %0 = linalg.generic {indexing_maps = [#each, #each], iterator_types = ["parallel"]}
      outs(%m, %t : memref<4xf32>, tensor<4xf32>) {
  ^bb0(%x: f32, %y: f32):
    linalg.yield %y, %x : f32, f32
  } -> tensor<4xf32>
  return %0 : tensor<4xf32>
}

// -----

// CHECK-LABEL: func.func @converting_fill
//       CHECK:   %[[WIDE:.+]] = arith.extf
//       CHECK:   linalg.fill ins(%[[WIDE]] : f32)
func @converting_fill(%m: memref<4xf32>, %x: f16) {
  linalg.fill(%m, %x) : memref<4xf32>, f16
  return
}

// -----

// CHECK-LABEL: func.func @padding
//       CHECK:   tensor.pad
//       CHECK:     tensor.yield
func @padding(%t: tensor<4xf32>, %x: f32) -> tensor<6xf32> {
  %0 = linalg.pad_tensor %t low[1] high[1] {
  ^bb0(%i: index):
    linalg.yield %x : f32
  } : tensor<4xf32> to tensor<6xf32>
  return %0 : tensor<6xf32>
}

// -----

// CHECK-LABEL: func.func @typed_product
//       CHECK:   linalg.matvec ins(
func @typed_product(%a: memref<2x3xi8>, %b: memref<3xi8>, %c: memref<2xi32>) {
  linalg.matvec_i8_i8_i32 ins(%a, %b : memref<2x3xi8>, memref<3xi8>) outs(%c : memref<2xi32>)
  return
}

// -----

//       CHECK: #[[B:.+]] = affine_map<(d0, d1, d2) -> (d1, d2)>
// CHECK-LABEL: func.func @transposed_product
//       CHECK:   linalg.matmul indexing_maps = [#{{.+}}, #[[B]], #{{.+}}]
func @transposed_product(%a: memref<2x3xf32>, %b: memref<4x3xf32>, %c: memref<2x4xf32>) {
  linalg.matmul_transpose_b ins(%a, %b : memref<2x3xf32>, memref<4x3xf32>) outs(%c : memref<2x4xf32>)
  return
}

// -----

// CHECK-LABEL: func.func @generic_form_without_segments
//       CHECK:   linalg.fill ins(%{{.+}} : f32) outs(
func @generic_form_without_segments(%m: memref<4xf32>, %x: f32) {
  "linalg.fill"(%x, %m) ({
  ^bb0(%new: f32, %old: f32):
    linalg.yield %new : f32
  }) : (f32, memref<4xf32>) -> ()
  return
}

// -----

// CHECK-LABEL: func.func @generic_padding_with_four_segments
//       CHECK:   tensor.pad %{{.+}} low[1] high[1]
func @generic_padding_with_four_segments(%t: tensor<4xf32>, %x: f32) -> tensor<6xf32> {
  %0 = "linalg.pad_tensor"(%t) ({
  ^bb0(%i: index):
    linalg.yield %x : f32
  }) {operand_segment_sizes = dense<[1, 0, 0, 0]> : vector<4xi32>, static_high = [1], static_low = [1]}
      : (tensor<4xf32>) -> tensor<6xf32>
  return %0 : tensor<6xf32>
}

// -----

// CHECK-LABEL: func.func @padded_without_trips
//  CHECK-NEXT:   return
func @padded_without_trips(%image: memref<4xf32>, %window: memref<1xf32>, %out: memref<0xf32>) {
  linalg.pooling_sum(%image, %window, %out) {padding = dense<1> : tensor<1x2xi64>}
      : memref<4xf32>, memref<1xf32>, memref<0xf32>
  return
}
