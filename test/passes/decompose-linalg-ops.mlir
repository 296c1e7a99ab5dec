// RUN: pyopt %s --decompose-linalg-ops --check-semantics | FileCheck %s

// CHECK-LABEL: func.func @softmax(
//       CHECK:   %[[PEAK:.+]] = linalg.generic {{.*}}["reduction", "parallel"]} ins(%arg0
//       CHECK:     arith.maxnumf
//       CHECK:   %[[POWERS:.+]] = linalg.generic {{.*}} ins(%arg0, %[[PEAK]]
//       CHECK:     math.exp
//       CHECK:   %[[SUMS:.+]] = linalg.generic {{.*}}["reduction", "parallel"]} ins(%[[POWERS]]
//       CHECK:   linalg.generic {{.*}} ins(%[[POWERS]], %[[SUMS]]
//       CHECK:     arith.divf
func.func @softmax(%scores: tensor<3x?xf32>) -> tensor<3x?xf32> {
  %0 = linalg.softmax dimension(0) ins(%scores : tensor<3x?xf32>) outs(%scores : tensor<3x?xf32>) -> tensor<3x?xf32>
  return %0 : tensor<3x?xf32>
}

//   CHECK-LABEL: func.func @softmax_in_place
// CHECK-COUNT-2:   memref.alloc() : memref<f32>
// CHECK-COUNT-2:   memref.dealloc
func.func @softmax_in_place(%scores: memref<5xf32>) {
  linalg.softmax dimension(0) ins(%scores : memref<5xf32>) outs(%scores : memref<5xf32>)
  return
}

// Nothing past the end is read.
// CHECK-LABEL: func.func @padded_tiles
//       CHECK:   scf.if
//  CHECK-NEXT:     tensor.extract %arg0
//       CHECK:   } else {
//  CHECK-NEXT:     scf.yield %arg1
func.func @padded_tiles(%plain: tensor<5x2x7xi32>, %padding: i32) -> tensor<2x2x3x4x2xi32> {
  %empty = tensor.empty() : tensor<2x2x3x4x2xi32>
  %0 = linalg.pack %plain padding_value(%padding : i32) outer_dims_perm = [1, 2, 0] inner_dims_pos = [2, 0]
      inner_tiles = [4, 2] into %empty : tensor<5x2x7xi32> -> tensor<2x2x3x4x2xi32>
  return %0 : tensor<2x2x3x4x2xi32>
}

// CHECK-LABEL: func.func @dynamic_tiles
//       CHECK:   %[[TILE:.+]] = tensor.dim
//       CHECK:   arith.divui %{{.+}}, %[[TILE]]
//       CHECK:   arith.remui %{{.+}}, %[[TILE]]
func.func @dynamic_tiles(%tiles: tensor<3x1x2x?xi32>) -> tensor<2x3x?xi32> {
  %c3 = arith.constant 3 : index
  %tile = tensor.dim %tiles, %c3 : tensor<3x1x2x?xi32>
  %empty = tensor.empty(%tile) : tensor<2x3x?xi32>
  %0 = linalg.unpack %tiles outer_dims_perm = [1, 2, 0] inner_dims_pos = [2] inner_tiles = [%tile]
      into %empty : tensor<3x1x2x?xi32> -> tensor<2x3x?xi32>
  return %0 : tensor<2x3x?xi32>
}
