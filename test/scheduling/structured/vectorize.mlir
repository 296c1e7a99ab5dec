// RUN: pyopt %s --split-input-file --transform-interpreter --check-semantics=strict | FileCheck %s

#row = affine_map<(i) -> (i)>

// The lanes that are masked off must not divide by what they hold.
// CHECK-LABEL: func.func @masked_division
//       CHECK:   %[[MASK:.+]] = vector.create_mask %{{.+}} : vector<8xi1>
//       CHECK:   %[[A:.+]] = vector.mask %[[MASK]] { vector.transfer_read %arg0
//       CHECK:   %[[B:.+]] = vector.mask %[[MASK]] { vector.transfer_read %arg1
//       CHECK:   %[[SAFE:.+]] = arith.select %[[MASK]], %[[B]]
//       CHECK:   arith.divui %{{.+}}, %[[SAFE]] : vector<8xi32>
func.func @masked_division(%a: tensor<5xi32>, %b: tensor<5xi32>) -> tensor<5xi32> {
  %0 = linalg.generic {indexing_maps = [#row, #row, #row], iterator_types = ["parallel"]}
      ins(%a, %b : tensor<5xi32>, tensor<5xi32>) outs(%a : tensor<5xi32>) attrs = {one_loop} {
  ^bb0(%x: i32, %y: i32, %old: i32):
    %quotient = arith.divui %x, %y : i32
    linalg.yield %quotient : i32
  } -> tensor<5xi32>
  return %0 : tensor<5xi32>
}

// Each loop may have any number of trips up to 4, also none.
// CHECK-LABEL: func.func @partial_tile
//       CHECK:   %[[ALL:.+]] = vector.create_mask %{{.+}}, %{{.+}}, %{{.+}} : vector<4x4x4xi1>
//       CHECK:   vector.mask %[[ALL]] { vector.multi_reduction <add>, %{{.+}}, %{{.+}} [2]
func.func @partial_tile(%a: tensor<4x4xi32>, %b: tensor<4x4xi32>, %m: i2, %k: i2) -> tensor<?x4xi32> {
  %rows = arith.index_castui %m : i2 to index
  %terms = arith.index_castui %k : i2 to index
  %lhs = tensor.extract_slice %a[0, 0] [%rows, %terms] [1, 1] : tensor<4x4xi32> to tensor<?x?xi32>
  %rhs = tensor.extract_slice %b[0, 0] [%terms, 4] [1, 1] : tensor<4x4xi32> to tensor<?x4xi32>
  %acc = tensor.extract_slice %b[0, 0] [%rows, 4] [1, 1] : tensor<4x4xi32> to tensor<?x4xi32>
  %0 = linalg.matmul {three_loops} ins(%lhs, %rhs : tensor<?x?xi32>, tensor<?x4xi32>)
      outs(%acc : tensor<?x4xi32>) -> tensor<?x4xi32>
  return %0 : tensor<?x4xi32>
}

// CHECK-LABEL: func.func @as_contraction
//       CHECK:   %[[LHS:.+]] = arith.extui %{{.+}} : vector<4x4xi8> to vector<4x4xi32>
//       CHECK:   vector.mask %{{.+}} { vector.contract {{.*}} %[[LHS]],
func.func @as_contraction(%a: tensor<3x2xi8>, %b: tensor<2x4xi8>, %c: tensor<3x4xi32>) -> tensor<3x4xi32> {
  %0 = linalg.matmul {cast = #linalg.type_fn<cast_unsigned>, contraction}
      ins(%a, %b : tensor<3x2xi8>, tensor<2x4xi8>) outs(%c : tensor<3x4xi32>) -> tensor<3x4xi32>
  return %0 : tensor<3x4xi32>
}

// A maximum takes no part of the padding, and a constant subscript needn't be 0.
// CHECK-LABEL: func.func @maximum_of_a_plane
//       CHECK:   vector.mask %{{.+}} { vector.multi_reduction <maximumf>, %{{.+}}, %{{.+}} [0]
func.func @maximum_of_a_plane(%a: tensor<3x2x3xf32>, %out: tensor<3xf32>) -> tensor<3xf32> {
  %0 = linalg.generic {indexing_maps = [affine_map<(i, j) -> (j, 1, i)>, affine_map<(i, j) -> (j)>],
                       iterator_types = ["reduction", "parallel"]}
      ins(%a : tensor<3x2x3xf32>) outs(%out : tensor<3xf32>) attrs = {two_loops} {
  ^bb0(%x: f32, %old: f32):
    %new = arith.maximumf %old, %x : f32
    linalg.yield %new : f32
  } -> tensor<3xf32>
  return %0 : tensor<3xf32>
}

// CHECK-LABEL: func.func @extracts
//       CHECK:   vector.gather %arg0
func.func @extracts(%table: tensor<5x6xf32>) -> tensor<3x3xf32> {
  %out = tensor.empty() : tensor<3x3xf32>
  %0 = linalg.generic {indexing_maps = [affine_map<(i, j) -> (i, j)>], iterator_types = ["parallel", "parallel"]}
      outs(%out : tensor<3x3xf32>) attrs = {two_loops} {
  ^bb0(%old: f32):
    %i = linalg.index 0 : index
    %j = linalg.index 1 : index
    %column = affine.apply affine_map<(i, j) -> ((i * 5 + j) mod 6)>(%i, %j)
    %x = tensor.extract %table[%j, %column] : tensor<5x6xf32>
    linalg.yield %x : f32
  } -> tensor<3x3xf32>
  return %0 : tensor<3x3xf32>
}

// CHECK-LABEL: func.func @row_of_a_table
//   CHECK-NOT:   vector.gather
//       CHECK:   vector.transfer_read %arg0{{.*}} : tensor<2x6xf32>, vector<8xf32>
//   CHECK-NOT:   vector.gather
//       CHECK:   return
func.func @row_of_a_table(%table: tensor<2x6xf32>, %out: tensor<5xf32>) -> tensor<5xf32> {
  %one = arith.constant 1 : index
  %0 = linalg.generic {indexing_maps = [#row], iterator_types = ["parallel"]}
      outs(%out : tensor<5xf32>) attrs = {one_loop} {
  ^bb0(%old: f32):
    %i = linalg.index 0 : index
    %next = arith.addi %i, %one : index
    %x = tensor.extract %table[%one, %next] : tensor<2x6xf32>
    %first = tensor.extract %table[%one, %one] : tensor<2x6xf32>
    %difference = arith.subf %x, %first : f32
    linalg.yield %difference : f32
  } -> tensor<5xf32>
  return %0 : tensor<5xf32>
}

// The write covers the slice and no more, since the destination has other values around it.
// CHECK-LABEL: func.func @insertion
//       CHECK:   vector.mask %{{.+}} { vector.transfer_write {{.*}}permutation_map
func.func @insertion(%part: tensor<2x3xf32>, %whole: tensor<5x2x5xf32>) -> tensor<5x2x5xf32> {
  %0 = tensor.insert_slice %part into %whole[1, 1, 1] [2, 1, 3] [1, 1, 1] {two_loops}
      : tensor<2x3xf32> into tensor<5x2x5xf32>
  return %0 : tensor<5x2x5xf32>
}

// CHECK-LABEL: func.func @padding
//   CHECK-NOT:   tensor.pad
//       CHECK:   vector.transfer_read %arg0[%{{.+}}, %{{.+}}], %arg1
func.func @padding(%a: tensor<2x1xf32>, %x: f32) -> tensor<3x4xf32> {
  %0 = tensor.pad %a low[0, 0] high[1, 3] {
  ^bb0(%i: index, %j: index):
    tensor.yield %x : f32
  } {two_loops} : tensor<2x1xf32> to tensor<3x4xf32>
  return %0 : tensor<3x4xf32>
}

module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op) {
    %one = transform.structured.match attributes {one_loop} in %root : (!transform.any_op) -> !transform.any_op
    transform.structured.vectorize %one vector_sizes [8] {vectorize_nd_extract} : !transform.any_op
    %two = transform.structured.match attributes {two_loops} in %root : (!transform.any_op) -> !transform.any_op
    transform.structured.vectorize %two vector_sizes [4, 4] {vectorize_nd_extract} : !transform.any_op
    %three = transform.structured.match attributes {three_loops} in %root : (!transform.any_op) -> !transform.any_op
    transform.structured.vectorize %three vector_sizes [4, 4, 4] : !transform.any_op
    %product = transform.structured.match attributes {contraction} in %root : (!transform.any_op) -> !transform.any_op
    transform.structured.vectorize %product vector_sizes [4, 4, 4] {create_named_contraction} : !transform.any_op
    transform.yield
  }
}

// -----

// CHECK-LABEL: func.func @matmul
//       CHECK:   %[[A:.+]] = vector.transfer_read %arg0{{.*}} vector<2x3xf32>
//       CHECK:   %[[B:.+]] = vector.transfer_read %arg1{{.*}} vector<3x2xf32>
//       CHECK:   %[[C:.+]] = vector.transfer_read %arg2
//       CHECK:   vector.contract {{.*}} %[[A]], %[[B]], %[[C]]
func.func @matmul(%a: memref<2x3xf32>, %b: memref<3x2xf32>, %c: memref<2x2xf32>) {
  linalg.matmul ins(%a, %b : memref<2x3xf32>, memref<3x2xf32>) outs(%c : memref<2x2xf32>)
  return
}

// CHECK-LABEL: func.func @convolutions
//   CHECK-NOT:   linalg.
//       CHECK:   vector.contract
//   CHECK-NOT:   linalg.
//       CHECK:   return
func.func @convolutions(%image: tensor<1x2x7xi8>, %filter: tensor<3x2x2xi8>, %out: tensor<1x3x2xi32>,
                        %weights: tensor<3x1xi32>, %row: tensor<4xi32>, %taps: tensor<2xi32>, %sums: tensor<3xi32>)
    -> (tensor<1x3x2xi32>, tensor<3xi32>) {
  %0 = linalg.conv_1d_ncw_fcw {strides = dense<3> : tensor<1xi64>, dilations = dense<2> : tensor<1xi64>}
      ins(%image, %filter : tensor<1x2x7xi8>, tensor<3x2x2xi8>) outs(%out : tensor<1x3x2xi32>) -> tensor<1x3x2xi32>
  %1 = linalg.depthwise_conv_1d_ncw_cw ins(%0, %weights : tensor<1x3x2xi32>, tensor<3x1xi32>)
      outs(%out : tensor<1x3x2xi32>) -> tensor<1x3x2xi32>
  %2 = linalg.conv_1d ins(%row, %taps : tensor<4xi32>, tensor<2xi32>) outs(%sums : tensor<3xi32>) -> tensor<3xi32>
  return %1, %2 : tensor<1x3x2xi32>, tensor<3xi32>
}

// CHECK-LABEL: func.func @unsigned_pooling
//       CHECK:   arith.extui
//       CHECK:   arith.maxui
func.func @unsigned_pooling(%image: tensor<1x4x2xi8>, %window: tensor<2xi8>, %out: tensor<1x3x2xi16>)
    -> tensor<1x3x2xi16> {
  %0 = linalg.pooling_nwc_max_unsigned ins(%image, %window : tensor<1x4x2xi8>, tensor<2xi8>)
      outs(%out : tensor<1x3x2xi16>) -> tensor<1x3x2xi16>
  return %0 : tensor<1x3x2xi16>
}

// CHECK-LABEL: func.func @packing
//       CHECK:   vector.shape_cast %{{.+}} : vector<4x6xf32> to vector<2x2x2x3xf32>
//       CHECK:   vector.transpose %{{.+}}, [2, 0, 3, 1]
//   CHECK-NOT:   linalg.
//       CHECK:   return
func.func @packing(%a: tensor<3x5xf32>, %x: f32, %tiles: tensor<2x2x3x2xf32>) -> (tensor<2x2x3x2xf32>, tensor<3x5xf32>) {
  %0 = linalg.pack %a padding_value(%x : f32) outer_dims_perm = [1, 0] inner_dims_pos = [1, 0] inner_tiles = [3, 2]
      into %tiles : tensor<3x5xf32> -> tensor<2x2x3x2xf32>
  %1 = linalg.unpack %tiles outer_dims_perm = [1, 0] inner_dims_pos = [1, 0] inner_tiles = [3, 2]
      into %a : tensor<2x2x3x2xf32> -> tensor<3x5xf32>
  return %0, %1 : tensor<2x2x3x2xf32>, tensor<3x5xf32>
}

// CHECK-LABEL: func.func @padded_operand
//   CHECK-NOT:   tensor.pad
//       CHECK:   vector.transfer_read %{{.+}}, %arg2 : tensor<?xf32>, vector<4xf32>
func.func @padded_operand(%a: tensor<4xf32>, %n: i2, %x: f32) -> tensor<4xf32> {
  %size = arith.index_castui %n : i2 to index
  %rest = affine.apply affine_map<()[size] -> (4 - size)>()[%size]
  %part = tensor.extract_slice %a[0] [%size] [1] : tensor<4xf32> to tensor<?xf32>
  %padded = tensor.pad %part low[0] high[%rest] {
  ^bb0(%i: index):
    tensor.yield %x : f32
  } : tensor<?xf32> to tensor<4xf32>
  %0 = linalg.negf ins(%padded : tensor<4xf32>) outs(%a : tensor<4xf32>) -> tensor<4xf32>
  return %0 : tensor<4xf32>
}

// The second output sees the running sum, which lanes don't have.
// CHECK-LABEL: func.func @prefix_sums_stay
//       CHECK:   linalg.generic
func.func @prefix_sums_stay(%a: tensor<4xi32>, %total: tensor<i32>) -> tensor<4xi32> {
  %0:2 = linalg.generic {indexing_maps = [affine_map<(i) -> ()>, affine_map<(i) -> (i)>], iterator_types = ["reduction"]}
      outs(%total, %a : tensor<i32>, tensor<4xi32>) {
  ^bb0(%sum: i32, %x: i32):
    %new = arith.addi %sum, %x : i32
    linalg.yield %new, %new : i32, i32
  } -> (tensor<i32>, tensor<4xi32>)
  return %0#1 : tensor<4xi32>
}

module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op) {
    %functions = transform.structured.match ops{["func.func"]} in %root : (!transform.any_op) -> !transform.any_op
    %0 = transform.structured.vectorize_children_and_apply_patterns %functions {vectorize_padding}
        : (!transform.any_op) -> !transform.any_op
    transform.yield
  }
}
