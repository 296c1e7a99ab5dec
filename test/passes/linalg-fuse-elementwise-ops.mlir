// RUN: pyopt %s --linalg-fuse-elementwise-ops --check-semantics --mlir-print-local-scope | FileCheck %s

#each = affine_map<(i) -> (i)>
#same = affine_map<(i, j) -> (i, j)>
#flipped = affine_map<(i, j) -> (j, i)>
#row = affine_map<(i, j) -> (i)>
#unary = {indexing_maps = [#each, #each], iterator_types = ["parallel"]}
#binary = {indexing_maps = [#each, #each, #each], iterator_types = ["parallel"]}
#row_sum = {indexing_maps = [#same, #row], iterator_types = ["parallel", "reduction"]}
!four = tensor<4xf32>

// CHECK-LABEL: func.func @diamond_is_computed_once(
//  CHECK-SAME:     %[[A:.+]]: tensor<4xf32>)
//       CHECK:   %[[FUSED:.+]] = linalg.generic {{.+}} ins(%[[A]] : tensor<4xf32>)
//  CHECK-NEXT:   ^bb0(%[[X:.+]]: f32, %{{.+}}: f32):
//  CHECK-NEXT:     %[[EXP:.+]] = math.exp %[[X]]
//  CHECK-NEXT:     %[[LESS:.+]] = arith.negf %[[EXP]]
//  CHECK-NEXT:     %[[RATIO:.+]] = arith.divf %[[LESS]], %[[EXP]]
//  CHECK-NEXT:     linalg.yield %[[RATIO]]
//  CHECK-NEXT:   }
//  CHECK-NEXT:   return %[[FUSED]]
func.func @diamond_is_computed_once(%a: !four) -> !four {
  %top = linalg.generic #unary ins(%a : !four) outs(%a : !four) {
  ^bb0(%x: f32, %old: f32):
    %y = math.exp %x : f32
    linalg.yield %y : f32
  } -> !four
  %side = linalg.generic #unary ins(%top : !four) outs(%top : !four) {
  ^bb0(%x: f32, %old: f32):
    %y = arith.negf %x : f32
    linalg.yield %y : f32
  } -> !four
  %bottom = linalg.generic #binary ins(%side, %top : !four, !four) outs(%a : !four) {
  ^bb0(%x: f32, %y: f32, %old: f32):
    %z = arith.divf %x, %y : f32
    linalg.yield %z : f32
  } -> !four
  return %bottom : !four
}

// The producer's first loop is the consumer's second, and the output that it reads becomes an input.
// CHECK-LABEL: func.func @indices_follow_a_transposition(
//  CHECK-SAME:     %[[A:.+]]: tensor<?x?xindex>, %[[SUMS:.+]]: tensor<?xindex>)
//  CHECK-NEXT:   linalg.generic {indexing_maps = [affine_map<(d0, d1) -> (d1, d0)>, affine_map<(d0, d1) -> (d0)>]
//  CHECK-SAME:       ins(%[[A]] : tensor<?x?xindex>) outs(%[[SUMS]] :
//  CHECK-NEXT:   ^bb0(%[[X:.+]]: index, %[[TOTAL:.+]]: index):
//  CHECK-NEXT:     %[[I:.+]] = linalg.index 1
//  CHECK-NEXT:     %[[TERM:.+]] = arith.muli %[[X]], %[[I]]
//  CHECK-NEXT:     arith.addi %[[TOTAL]], %[[TERM]]
func.func @indices_follow_a_transposition(%a: tensor<?x?xindex>, %sums: tensor<?xindex>) -> tensor<?xindex> {
  %scaled = linalg.generic {indexing_maps = [#same], iterator_types = ["parallel", "parallel"]} outs(%a : tensor<?x?xindex>) {
  ^bb0(%x: index):
    %i = linalg.index 0 : index
    %y = arith.muli %x, %i : index
    linalg.yield %y : index
  } -> tensor<?x?xindex>
  %0 = linalg.generic {indexing_maps = [#flipped, #row], iterator_types = ["parallel", "reduction"]}
      ins(%scaled : tensor<?x?xindex>) outs(%sums : tensor<?xindex>) {
  ^bb0(%x: index, %total: index):
    %y = arith.addi %total, %x : index
    linalg.yield %y : index
  } -> tensor<?xindex>
  return %0 : tensor<?xindex>
}

// Only the broadcast tells how long the sum is.
// CHECK-LABEL: func.func @reduction_keeps_its_bound(
//       CHECK:   %[[WIDE:.+]] = linalg.generic
//       CHECK:   linalg.generic {{.+}} ins(%[[WIDE]] :
func.func @reduction_keeps_its_bound(%a: !four) -> !four {
  %empty = tensor.empty() : tensor<4x3xf32>
  %wide = linalg.generic {indexing_maps = [#row, #same], iterator_types = ["parallel", "parallel"]}
      ins(%a : !four) outs(%empty : tensor<4x3xf32>) {
  ^bb0(%x: f32, %old: f32):
    linalg.yield %x : f32
  } -> tensor<4x3xf32>
  %0 = linalg.generic #row_sum ins(%wide : tensor<4x3xf32>) outs(%a : !four) {
  ^bb0(%x: f32, %total: f32):
    %y = arith.addf %total, %x : f32
    linalg.yield %y : f32
  } -> !four
  return %0 : !four
}

// With no columns, the output keeps its contents.
// CHECK-LABEL: func.func @unread_output_may_show_through(
//  CHECK-SAME:     %{{.+}}: tensor<4x?xf32>, %[[START:.+]]: tensor<4xf32>)
//  CHECK-NEXT:   linalg.generic {{.+}} outs(%[[START]] :
func.func @unread_output_may_show_through(%a: tensor<4x?xf32>, %start: !four) -> !four {
  %last = linalg.generic #row_sum ins(%a : tensor<4x?xf32>) outs(%start : !four) {
  ^bb0(%x: f32, %old: f32):
    linalg.yield %x : f32
  } -> !four
  return %last : !four
}

// CHECK-LABEL: func.func @memory_is_read_where_it_was(
//       CHECK:   memref.load
//       CHECK:   memref.store
//       CHECK:   arith.negf
func.func @memory_is_read_where_it_was(%a: !four, %cell: memref<f32>, %new: f32) -> !four {
  %loaded = linalg.generic #unary ins(%a : !four) outs(%a : !four) {
  ^bb0(%x: f32, %old: f32):
    %y = memref.load %cell[] : memref<f32>
    %z = arith.addf %x, %y : f32
    linalg.yield %z : f32
  } -> !four
  memref.store %new, %cell[] : memref<f32>
  %0 = linalg.generic #unary ins(%loaded : !four) outs(%a : !four) {
  ^bb0(%x: f32, %old: f32):
    %y = arith.negf %x : f32
    linalg.yield %y : f32
  } -> !four
  return %0 : !four
}

// CHECK-LABEL: func.func @reshape_moves_out_of_the_way(
//  CHECK-SAME:     %[[A:.+]]: tensor<2x2xindex>)
//       CHECK:   %[[FUSED:.+]] = linalg.generic {{.+}} ins(%[[A]] :
//       CHECK:     arith.muli
//  CHECK-NEXT:     %[[I:.+]] = linalg.index 0
//  CHECK-NEXT:     %[[J:.+]] = linalg.index 1
//  CHECK-NEXT:     affine.apply affine_map<()[s0, s1] -> (s0 * 2 + s1)>()[%[[I]], %[[J]]]
//       CHECK:   tensor.collapse_shape %[[FUSED]]
func.func @reshape_moves_out_of_the_way(%a: tensor<2x2xindex>) -> tensor<4xindex> {
  %squares = linalg.generic {indexing_maps = [#same], iterator_types = ["parallel", "parallel"]} outs(%a : tensor<2x2xindex>) {
  ^bb0(%x: index):
    %y = arith.muli %x, %x : index
    linalg.yield %y : index
  } -> tensor<2x2xindex>
  %flat = tensor.collapse_shape %squares [[0, 1]] : tensor<2x2xindex> into tensor<4xindex>
  %empty = tensor.empty() : tensor<4xindex>
  %0 = linalg.generic #unary ins(%flat : tensor<4xindex>) outs(%empty : tensor<4xindex>) {
  ^bb0(%x: index, %old: index):
    %i = linalg.index 0 : index
    %y = arith.subi %x, %i : index
    linalg.yield %y : index
  } -> tensor<4xindex>
  return %0 : tensor<4xindex>
}

// CHECK-LABEL: func.func @splats_become_scalars(
//  CHECK-SAME:     %[[A:.+]]: tensor<4xf32>, %[[S:.+]]: f32)
//       CHECK:   %[[TWO:.+]] = arith.constant 2.000000e+00 : f32
//   CHECK-NOT:   linalg.fill
//       CHECK:   linalg.generic {indexing_maps = [affine_map<(d0) -> (d0)>],
//       CHECK:     arith.divf %[[S]], %[[TWO]]
func.func @splats_become_scalars(%a: !four, %s: f32) -> !four {
  %twos = arith.constant dense<2.0> : !four
  %filled = linalg.fill ins(%s : f32) outs(%a : !four) -> !four
  %0 = linalg.generic #binary ins(%filled, %twos : !four, !four) outs(%a : !four) {
  ^bb0(%x: f32, %y: f32, %old: f32):
    %z = arith.divf %x, %y : f32
    linalg.yield %z : f32
  } -> !four
  return %0 : !four
}

// CHECK-LABEL: func.func @transposed_constant(
//  CHECK-NEXT:   %[[C:.+]] = arith.constant dense<{{\[\[}}1, 4], [2, 5], [3, 6]]> : tensor<3x2xi8>
//  CHECK-NEXT:   return %[[C]]
func.func @transposed_constant(%out: tensor<3x2xi8>) -> tensor<3x2xi8> {
  %c = arith.constant dense<[[1, 2, 3], [4, 5, 6]]> : tensor<2x3xi8>
  %0 = linalg.transpose ins(%c : tensor<2x3xi8>) outs(%out : tensor<3x2xi8>) permutation = [1, 0]
  return %0 : tensor<3x2xi8>
}
