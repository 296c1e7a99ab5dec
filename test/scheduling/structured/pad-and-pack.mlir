// RUN: pyopt %s --split-input-file --transform-interpreter --check-semantics=quick | FileCheck %s

#both = affine_map<(i, j) -> (i, j)>
#first = affine_map<(i, j) -> (i)>

// Products of zeros add nothing, so the op stays as it is.
// CHECK-LABEL: func.func @sum_of_products
//       CHECK:   %[[A:.+]] = tensor.pad %arg0 low[0, 0] high[1, 1]
//       CHECK:   %[[B:.+]] = tensor.pad %arg1 low[0] high[1]
//       CHECK:   %[[PADDED:.+]] = linalg.matvec {{.*}}ins(%[[A]], %[[B]] :
//       CHECK:   %[[CUT:.+]] = tensor.extract_slice %[[PADDED]][0] [3] [1]
//       CHECK:   bufferization.materialize_in_destination %[[CUT]] in %arg2
func.func @sum_of_products(%a: tensor<3x3xi32>, %b: tensor<3xi32>, %c: tensor<3xi32>) -> tensor<3xi32> {
  %0 = linalg.matvec {padded} ins(%a, %b : tensor<3x3xi32>, tensor<3xi32>) outs(%c : tensor<3xi32>) -> tensor<3xi32>
  return %0 : tensor<3xi32>
}

// A zero would win among negative numbers, so the new trips keep the old value.
// CHECK-LABEL: func.func @padded_maximum
//       CHECK:   ^bb0(%{{.+}}: i32, %[[OLD:.+]]: i32):
//       CHECK:     %[[NEW:.+]] = arith.maxsi
//       CHECK:     arith.select %{{.+}}, %[[NEW]], %[[OLD]]
func.func @padded_maximum(%a: tensor<2x3xi32>, %out: tensor<2xi32>) -> tensor<2xi32> {
  %0 = linalg.reduce { arith.maxsi } ins(%a : tensor<2x3xi32>) outs(%out : tensor<2xi32>) dimensions = [1] {padded}
  return %0 : tensor<2xi32>
}

// CHECK-LABEL: func.func @padded_division
//       CHECK:   scf.if
//  CHECK-NEXT:     arith.divui
func.func @padded_division(%a: tensor<1x3xi8>, %b: tensor<1x3xi8>) -> tensor<1x3xi8> {
  %0 = linalg.div_unsigned {padded} ins(%a, %b : tensor<1x3xi8>, tensor<1x3xi8>) outs(%a : tensor<1x3xi8>) -> tensor<1x3xi8>
  return %0 : tensor<1x3xi8>
}

// The image may be larger than the windows need.
// CHECK-LABEL: func.func @dynamic_convolution
//       CHECK:   affine.max
//       CHECK:   linalg.conv_1d
func.func @dynamic_convolution(%image: tensor<?xi32>, %taps: tensor<2xi32>, %out: tensor<?xi32>) -> tensor<?xi32> {
  %0 = linalg.conv_1d {rounded} ins(%image, %taps : tensor<?xi32>, tensor<2xi32>) outs(%out : tensor<?xi32>) -> tensor<?xi32>
  return %0 : tensor<?xi32>
}

// The payload still sees the indices of the plain op, and skips those past its end.
// CHECK-LABEL: func.func @packed_indices
//       CHECK:   linalg.pack %arg0 padding_value({{.+}}) inner_dims_pos = [0, 1] inner_tiles = [2, 4]
//       CHECK:   iterator_types = ["parallel", "reduction", "parallel", "reduction"]
//       CHECK:     arith.select
//       CHECK:   linalg.unpack %{{.+}} inner_dims_pos = [0] inner_tiles = [2] into %arg1
func.func @packed_indices(%a: tensor<?x?xindex>, %out: tensor<?xindex>) -> tensor<?xindex> {
  %0 = linalg.generic {indexing_maps = [#both, #first], iterator_types = ["parallel", "reduction"]}
      ins(%a : tensor<?x?xindex>) outs(%out : tensor<?xindex>) attrs = {packed} {
  ^bb0(%x: index, %old: index):
    %j = linalg.index 1 : index
    %term = arith.addi %x, %j : index
    %new = arith.addi %old, %term : index
    linalg.yield %new : index
  } -> tensor<?xindex>
  return %0 : tensor<?xindex>
}

module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op) {
    %padded = transform.structured.match attributes {padded} in %root : (!transform.any_op) -> !transform.any_op
    %0:3 = transform.structured.pad %padded pad_to_multiple_of [2, 2] {padding_dimensions = [0, 1]}
        : (!transform.any_op) -> (!transform.any_op, !transform.any_op, !transform.any_op)
    %rounded = transform.structured.match attributes {rounded} in %root : (!transform.any_op) -> !transform.any_op
    %1:2 = transform.structured.pad_tiling_interface %rounded to padding_sizes [4] pad_to_multiple_of
        : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
    %packed = transform.structured.match attributes {packed} in %root : (!transform.any_op) -> !transform.any_op
    %2 = transform.structured.pack %packed packed_sizes = [2, 4] : (!transform.any_op) -> !transform.any_op
    transform.yield
  }
}

// -----

// CHECK-LABEL: func.func @pack_and_lower
//   CHECK-NOT:   linalg.pack
//       CHECK:   tensor.expand_shape
//       CHECK:   linalg.generic {{.*}} outs(%{{.+}} : tensor<?x?x3x2xi32>)
//       CHECK:   tensor.collapse_shape
//   CHECK-NOT:   linalg.unpack
func.func @pack_and_lower(%a: tensor<?x3xi32>, %b: tensor<3x?xi32>, %c: tensor<?x?xi32>) -> tensor<?x?xi32> {
  %0 = linalg.matmul ins(%a, %b : tensor<?x3xi32>, tensor<3x?xi32>) outs(%c : tensor<?x?xi32>) -> tensor<?x?xi32>
  return %0 : tensor<?x?xi32>
}

// CHECK-LABEL: func.func @one_tile
//       CHECK:   %[[PADDED:.+]] = tensor.pad %arg0 low[0] high[1]
//       CHECK:   tensor.insert_slice %[[PADDED]] into %arg1
//       CHECK:   tensor.extract_slice %arg1[0, 0] [1, 3] [1, 1]
func.func @one_tile(%a: tensor<3xf32>, %tile: tensor<1x4xf32>, %x: f32) -> (tensor<1x4xf32>, tensor<3xf32>) {
  %0 = linalg.pack %a padding_value(%x : f32) inner_dims_pos = [0] inner_tiles = [4] into %tile
      : tensor<3xf32> -> tensor<1x4xf32>
  %1 = linalg.unpack %tile inner_dims_pos = [0] inner_tiles = [4] into %a : tensor<1x4xf32> -> tensor<3xf32>
  return %0, %1 : tensor<1x4xf32>, tensor<3xf32>
}

module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op) {
    %matmul = transform.structured.match ops{["linalg.matmul"]} in %root : (!transform.any_op) -> !transform.any_op
    %packed = transform.structured.pack_greedily %matmul matmul_packed_sizes = [2, 3, 2] matmul_inner_dims_order = [1, 2, 0]
        : (!transform.any_op) -> !transform.any_op
    %unpack = transform.get_consumers_of_result %packed[0] : (!transform.any_op) -> !transform.any_op
    %0:3 = transform.structured.pack_transpose %unpack with_compute_op(%packed) outer_perm = [1, 0] inner_perm = [1, 0]
        : (!transform.any_op, !transform.any_op) -> (!transform.any_op, !transform.any_op, !transform.any_op)
    %packs = transform.structured.match ops{["linalg.pack"]} in %root : (!transform.any_op) -> !transform.any_op
    %1:3 = transform.structured.lower_pack %packs
        : (!transform.any_op) -> (!transform.any_op, !transform.any_op, !transform.any_op)
    %unpacks = transform.structured.match ops{["linalg.unpack"]} in %root : (!transform.any_op) -> !transform.any_op
    %2:4 = transform.structured.lower_unpack %unpacks
        : (!transform.any_op) -> (!transform.any_op, !transform.any_op, !transform.any_op, !transform.any_op)
    transform.yield
  }
}

// -----

// The left factor doesn't change with the middle loop, which may have no trips.
// CHECK-LABEL: func.func @hoisted_padding
//       CHECK:   %[[PACKED:.+]] = scf.for
//       CHECK:     tensor.pad
//       CHECK:     linalg.transpose
//       CHECK:   scf.for
//       CHECK:     tensor.extract_slice %[[PACKED]][%{{.+}}, %{{.+}}, 0, 0] [1, 1, 3, 2]
//       CHECK:     linalg.matmul
func.func @hoisted_padding(%a: tensor<3x4xi32>, %b: tensor<4x?xi32>, %c: tensor<3x?xi32>) -> tensor<3x?xi32> {
  %0 = linalg.matmul ins(%a, %b : tensor<3x4xi32>, tensor<4x?xi32>) outs(%c : tensor<3x?xi32>) -> tensor<3x?xi32>
  return %0 : tensor<3x?xi32>
}

module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op) {
    %matmul = transform.structured.match ops{["linalg.matmul"]} in %root : (!transform.any_op) -> !transform.any_op
    %tile, %loops:3 = transform.structured.tile_using_for %matmul tile_sizes [2, 2, 3]
        : (!transform.any_op) -> (!transform.any_op, !transform.any_op, !transform.any_op, !transform.any_op)
    %padded:3 = transform.structured.pad %tile {padding_dimensions = [0, 1, 2], copy_back_op = "linalg.copy"}
        : (!transform.any_op) -> (!transform.any_op, !transform.any_op, !transform.any_op)
    %lhs = transform.get_producer_of_operand %padded#0[0] : (!transform.any_op) -> !transform.any_op
    %0 = transform.structured.hoist_pad %lhs by 3 loops, transpose by [1, 0] : (!transform.any_op) -> !transform.any_op
    transform.yield
  }
}
