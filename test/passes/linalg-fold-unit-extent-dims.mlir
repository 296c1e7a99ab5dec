// RUN: pyopt %s --linalg-fold-unit-extent-dims --check-semantics | FileCheck %s
// RUN: pyopt %s --linalg-fold-unit-extent-dims=use-rank-reducing-slices --check-semantics | FileCheck %s --check-prefix=SLICES

#same = affine_map<(i, j) -> (i, j)>
#unary = {indexing_maps = [#same, #same], iterator_types = ["parallel", "parallel"]}
!row = tensor<1x?xf32>

// CHECK-LABEL: func.func @reshapes_between_ops_cancel(
//       CHECK:   %[[FLAT:.+]] = tensor.collapse_shape %{{.+}} {{\[\[}}0, 1]] : tensor<1x?xf32> into tensor<?xf32>
//       CHECK:   %[[FIRST:.+]] = linalg.generic {{.+}} iterator_types = ["parallel"]}
//       CHECK:   %[[SECOND:.+]] = linalg.generic {{.+}} ins(%[[FIRST]] : tensor<?xf32>)
//       CHECK:   tensor.expand_shape %[[SECOND]] {{\[\[}}0, 1]] output_shape [1, %{{.+}}]

// SLICES-LABEL: func.func @reshapes_between_ops_cancel(
//       SLICES:   tensor.extract_slice {{.+}} : tensor<1x?xf32> to tensor<?xf32>
//       SLICES:   tensor.insert_slice {{.+}} : tensor<?xf32> into tensor<1x?xf32>
func.func @reshapes_between_ops_cancel(%a: !row) -> !row {
  %0 = linalg.generic #unary ins(%a : !row) outs(%a : !row) {
  ^bb0(%x: f32, %old: f32):
    %y = math.exp %x : f32
    linalg.yield %y : f32
  } -> !row
  %1 = linalg.generic #unary ins(%0 : !row) outs(%a : !row) {
  ^bb0(%x: f32, %old: f32):
    %y = arith.negf %x : f32
    linalg.yield %y : f32
  } -> !row
  return %1 : !row
}

// Without the window's loop, the subscript is just `i`, which would claim all 6 elements.
// CHECK-LABEL: func.func @window_of_one_reads_a_part(
//  CHECK-SAME:     %[[IMAGE:.+]]: tensor<6xf32>, %{{.+}}: tensor<1xf32>, %[[SUMS:.+]]: tensor<4xf32>)
//       CHECK:   %[[PART:.+]] = tensor.extract_slice %[[IMAGE]][0] [4] [1]
//       CHECK:   linalg.generic {{.+}} ins(%[[PART]], %{{.+}}, %[[SUMS]] : tensor<4xf32>, tensor<f32>, tensor<4xf32>)
func.func @window_of_one_reads_a_part(%image: tensor<6xf32>, %filter: tensor<1xf32>, %sums: tensor<4xf32>) -> tensor<4xf32> {
  %0 = linalg.generic {
      indexing_maps = [affine_map<(i, k) -> (i + k)>, affine_map<(i, k) -> (k)>, affine_map<(i, k) -> (i)>],
      iterator_types = ["parallel", "reduction"]} ins(%image, %filter : tensor<6xf32>, tensor<1xf32>) outs(%sums : tensor<4xf32>) {
  ^bb0(%x: f32, %weight: f32, %total: f32):
    %term = arith.mulf %x, %weight : f32
    %sum = arith.addf %total, %term : f32
    linalg.yield %sum : f32
  } -> tensor<4xf32>
  return %0 : tensor<4xf32>
}

// The loop has one trip, which doesn't make the output's dynamic size 0.
// CHECK-LABEL: func.func @dynamic_size_of_a_dropped_loop(
//  CHECK-SAME:     %[[OUT:[^:]+]]: tensor<?x1xf32>)
//       CHECK:   %[[ROWS:.+]] = tensor.dim %[[OUT]], %c0
//       CHECK:   tensor.expand_shape {{.+}} output_shape [%[[ROWS]], 1]
func.func @dynamic_size_of_a_dropped_loop(%a: tensor<1x1xf32>, %out: tensor<?x1xf32>) -> tensor<?x1xf32> {
  %0 = linalg.generic #unary ins(%a : tensor<1x1xf32>) outs(%out : tensor<?x1xf32>) {
  ^bb0(%x: f32, %old: f32):
    linalg.yield %x : f32
  } -> tensor<?x1xf32>
  return %0 : tensor<?x1xf32>
}

// CHECK-LABEL: func.func @strided_memref(
//  CHECK-NEXT:   linalg.generic {{.+}} iterator_types = ["parallel", "parallel"]}

// SLICES-LABEL: func.func @strided_memref(
//       SLICES:   memref.subview {{.+}} to memref<4xindex, strided<[2]>>
//       SLICES:   linalg.generic {{.+}} iterator_types = ["parallel"]}
//       SLICES:     %[[J:.+]] = linalg.index 0
//  SLICES-NEXT:     linalg.yield %[[J]]
func.func @strided_memref(%out: memref<1x4xindex, strided<[9, 2]>>) {
  linalg.generic {indexing_maps = [#same], iterator_types = ["parallel", "parallel"]} outs(%out : memref<1x4xindex, strided<[9, 2]>>) {
  ^bb0(%old: index):
    %i = linalg.index 0 : index
    %j = linalg.index 1 : index
    %sum = arith.addi %i, %j : index
    linalg.yield %sum : index
  }
  return
}

// CHECK-LABEL: func.func @pad_and_slice(
//       CHECK:   %[[PART:.+]] = tensor.extract_slice %{{.+}}[2, 0] [1, 3] [1, 1] : tensor<4x3xf32> to tensor<3xf32>
//  CHECK-NEXT:   %[[PADDED:.+]] = tensor.pad %[[PART]] low[1] high[0]
//       CHECK:   tensor.expand_shape %[[PADDED]] {{.+}} into tensor<1x4xf32>
func.func @pad_and_slice(%a: tensor<4x3xf32>, %filler: f32) -> tensor<1x4xf32> {
  %row = tensor.extract_slice %a[2, 0] [1, 3] [1, 1] : tensor<4x3xf32> to tensor<1x3xf32>
  %0 = tensor.pad %row low[0, 1] high[0, 0] {
  ^bb0(%i: index, %j: index):
    tensor.yield %filler : f32
  } : tensor<1x3xf32> to tensor<1x4xf32>
  return %0 : tensor<1x4xf32>
}
