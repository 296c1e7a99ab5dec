// RUN: pyopt %s --split-input-file --canonicalize | FileCheck %s

// CHECK-LABEL: func.func @memref_cast_is_absorbed
//  CHECK-SAME:     (%[[BUFFER:.+]]: memref<4xf32>, %[[VALUE:.+]]: f32)
//  CHECK-NEXT:   linalg.fill ins(%[[VALUE]] : f32) outs(%[[BUFFER]] : memref<4xf32>)
func.func @memref_cast_is_absorbed(%buffer: memref<4xf32>, %value: f32) {
  %cast = memref.cast %buffer : memref<4xf32> to memref<?xf32>
  linalg.fill ins(%value : f32) outs(%cast : memref<?xf32>)
  return
}

// -----

// CHECK-LABEL: func.func @tensor_cast_is_absorbed
//  CHECK-SAME:     (%[[INIT:.+]]: tensor<4xf32>,
//  CHECK-NEXT:   %[[FILL:.+]] = linalg.fill {{.*}} outs(%[[INIT]] : tensor<4xf32>)
//  CHECK-NEXT:   %[[CAST:.+]] = tensor.cast %[[FILL]] : tensor<4xf32> to tensor<?xf32>
//  CHECK-NEXT:   return %[[CAST]]
func.func @tensor_cast_is_absorbed(%init: tensor<4xf32>, %value: f32) -> tensor<?xf32> {
  %cast = tensor.cast %init : tensor<4xf32> to tensor<?xf32>
  %0 = linalg.fill ins(%value : f32) outs(%cast : tensor<?xf32>) -> tensor<?xf32>
  return %0 : tensor<?xf32>
}

// -----

// CHECK-LABEL: func.func @cast_of_result_moves_to_output
//  CHECK-SAME:     (%[[INIT:.+]]: tensor<?xf32>,
//  CHECK-NEXT:   %[[CAST:.+]] = tensor.cast %[[INIT]] : tensor<?xf32> to tensor<4xf32>
//  CHECK-NEXT:   %[[FILL:.+]] = linalg.fill {{.*}} outs(%[[CAST]] : tensor<4xf32>)
//  CHECK-NEXT:   return %[[FILL]]
func.func @cast_of_result_moves_to_output(%init: tensor<?xf32>, %value: f32) -> tensor<4xf32> {
  %0 = linalg.fill ins(%value : f32) outs(%init : tensor<?xf32>) -> tensor<?xf32>
  %cast = tensor.cast %0 : tensor<?xf32> to tensor<4xf32>
  return %cast : tensor<4xf32>
}

// -----

// CHECK-LABEL: func.func @static_sizes_spread
//       CHECK:   linalg.matmul ins({{.*}} : tensor<2x3xf32>, tensor<3x?xf32>) outs({{.*}} : tensor<2x?xf32>)
func.func @static_sizes_spread(%a: tensor<2x3xf32>, %b: tensor<?x?xf32>, %c: tensor<?x?xf32>) -> tensor<?x?xf32> {
  %0 = linalg.matmul ins(%a, %b : tensor<2x3xf32>, tensor<?x?xf32>) outs(%c : tensor<?x?xf32>) -> tensor<?x?xf32>
  return %0 : tensor<?x?xf32>
}

// -----

// CHECK-LABEL: func.func @size_of_result
//  CHECK-SAME:     (%{{.+}}: tensor<?xf32>, %[[INIT:.+]]: tensor<?xf32>)
//       CHECK:   %[[SIZE:.+]] = tensor.dim %[[INIT]]
//  CHECK-NEXT:   return %[[SIZE]]
func.func @size_of_result(%x: tensor<?xf32>, %init: tensor<?xf32>) -> index {
  %c0 = arith.constant 0 : index
  %0 = linalg.exp ins(%x : tensor<?xf32>) outs(%init : tensor<?xf32>) -> tensor<?xf32>
  %size = tensor.dim %0, %c0 : tensor<?xf32>
  return %size : index
}

// -----

// CHECK-LABEL: func.func @no_elements_and_copy_to_itself
//  CHECK-NEXT:   return
func.func @no_elements_and_copy_to_itself(%empty: memref<0xf32>, %buffer: memref<4xf32>, %value: f32) {
  linalg.fill ins(%value : f32) outs(%empty : memref<0xf32>)
  linalg.copy ins(%buffer : memref<4xf32>) outs(%buffer : memref<4xf32>)
  return
}

// -----

#each = affine_map<(i) -> (i)>

// CHECK-LABEL: func.func @identity_payload
//  CHECK-SAME:     (%[[X:.+]]: tensor<4xf32>, %{{.+}}: tensor<4xf32>)
//  CHECK-NEXT:   return %[[X]]
func.func @identity_payload(%x: tensor<4xf32>, %init: tensor<4xf32>) -> tensor<4xf32> {
  %0 = linalg.generic {indexing_maps = [#each, #each], iterator_types = ["parallel"]}
      ins(%x : tensor<4xf32>) outs(%init : tensor<4xf32>) {
  ^bb0(%in: f32, %out: f32):
    linalg.yield %in : f32
  } -> tensor<4xf32>
  return %0 : tensor<4xf32>
}

// -----

#diagonal = affine_map<(i) -> (i, i)>

// The other elements come from the output.
// CHECK-LABEL: func.func @copy_of_diagonal_stays
//  CHECK-NEXT:   linalg.generic
func.func @copy_of_diagonal_stays(%x: tensor<4x4xf32>, %init: tensor<4x4xf32>) -> tensor<4x4xf32> {
  %0 = linalg.generic {indexing_maps = [#diagonal, #diagonal], iterator_types = ["parallel"]}
      ins(%x : tensor<4x4xf32>) outs(%init : tensor<4x4xf32>) {
  ^bb0(%in: f32, %out: f32):
    linalg.yield %in : f32
  } -> tensor<4x4xf32>
  return %0 : tensor<4x4xf32>
}

// -----

// CHECK-LABEL: func.func @index_of_single_trip
//       CHECK:   %[[ZERO:.+]] = arith.constant 0 : index
//       CHECK:   linalg.yield %[[ZERO]]
func.func @index_of_single_trip(%buffer: memref<1xindex>) {
  linalg.generic {indexing_maps = [affine_map<(i) -> (i)>], iterator_types = ["parallel"]}
      outs(%buffer : memref<1xindex>) {
  ^bb0(%out: index):
    %i = linalg.index 0 : index
    linalg.yield %i : index
  }
  return
}

// -----

// CHECK-LABEL: func.func @transposes_cancel
//  CHECK-SAME:     (%[[X:.+]]: tensor<2x3x4xf32>)
//  CHECK-NEXT:   return %[[X]]
func.func @transposes_cancel(%x: tensor<2x3x4xf32>) -> tensor<2x3x4xf32> {
  %init = tensor.empty() : tensor<3x4x2xf32>
  %0 = linalg.transpose ins(%x : tensor<2x3x4xf32>) outs(%init : tensor<3x4x2xf32>) permutation = [1, 2, 0]
  %1 = linalg.transpose ins(%0 : tensor<3x4x2xf32>) outs(%x : tensor<2x3x4xf32>) permutation = [2, 0, 1]
  return %1 : tensor<2x3x4xf32>
}

// -----

// CHECK-LABEL: func.func @transpose_before_broadcast
//       CHECK:   %[[SMALL:.+]] = linalg.transpose {{.*}} : tensor<4x2xf32>) permutation = [1, 0]
//  CHECK-NEXT:   linalg.broadcast ins(%[[SMALL]] : tensor<4x2xf32>) {{.*}} dimensions = [0]
func.func @transpose_before_broadcast(%x: tensor<2x4xf32>) -> tensor<3x4x2xf32> {
  %wide = tensor.empty() : tensor<2x3x4xf32>
  %init = tensor.empty() : tensor<3x4x2xf32>
  %0 = linalg.broadcast ins(%x : tensor<2x4xf32>) outs(%wide : tensor<2x3x4xf32>) dimensions = [1]
  %1 = linalg.transpose ins(%0 : tensor<2x3x4xf32>) outs(%init : tensor<3x4x2xf32>) permutation = [1, 2, 0]
  return %1 : tensor<3x4x2xf32>
}

// -----

// CHECK-LABEL: func.func @broadcasts_merge
//  CHECK-SAME:     (%[[X:.+]]: tensor<2xf32>,
//  CHECK-NEXT:   linalg.broadcast ins(%[[X]] : tensor<2xf32>) {{.*}} dimensions = [0, 2]
func.func @broadcasts_merge(%x: tensor<2xf32>, %init: tensor<3x2x4xf32>) -> tensor<3x2x4xf32> {
  %wide = tensor.empty() : tensor<2x4xf32>
  %0 = linalg.broadcast ins(%x : tensor<2xf32>) outs(%wide : tensor<2x4xf32>) dimensions = [1]
  %1 = linalg.broadcast ins(%0 : tensor<2x4xf32>) outs(%init : tensor<3x2x4xf32>) dimensions = [0]
  return %1 : tensor<3x2x4xf32>
}

// -----

// CHECK-LABEL: func.func @element_of_fill
//  CHECK-SAME:     (%[[VALUE:.+]]: f32,
//  CHECK-NEXT:   return %[[VALUE]]
func.func @element_of_fill(%value: f32, %init: tensor<4xf32>, %i: index) -> f32 {
  %0 = linalg.fill ins(%value : f32) outs(%init : tensor<4xf32>) -> tensor<4xf32>
  %1 = tensor.extract %0[%i] : tensor<4xf32>
  return %1 : f32
}

// -----

// CHECK-LABEL: func.func @reshape_of_fill
//  CHECK-NEXT:   %[[FLAT:.+]] = tensor.collapse_shape
//  CHECK-NEXT:   linalg.fill {{.*}} outs(%[[FLAT]] : tensor<6xf32>)
func.func @reshape_of_fill(%value: f32, %init: tensor<2x3xf32>) -> tensor<6xf32> {
  %0 = linalg.fill ins(%value : f32) outs(%init : tensor<2x3xf32>) -> tensor<2x3xf32>
  %1 = tensor.collapse_shape %0 [[0, 1]] : tensor<2x3xf32> into tensor<6xf32>
  return %1 : tensor<6xf32>
}

// -----

// CHECK-LABEL: func.func @moved_fill
//  CHECK-SAME:     (%[[VALUE:.+]]: f32, %[[TILES:.+]]: tensor<2x2x2xf32>)
//  CHECK-NEXT:   %[[FILL:.+]] = linalg.fill ins(%[[VALUE]] : f32) outs(%[[TILES]] : tensor<2x2x2xf32>)
//  CHECK-NEXT:   return %[[FILL]]
func.func @moved_fill(%value: f32, %tiles: tensor<2x2x2xf32>) -> tensor<2x2x2xf32> {
  %wide = tensor.empty() : tensor<2x4xf32>
  %tall = tensor.empty() : tensor<4x2xf32>
  %0 = linalg.fill ins(%value : f32) outs(%wide : tensor<2x4xf32>) -> tensor<2x4xf32>
  %1 = linalg.transpose ins(%0 : tensor<2x4xf32>) outs(%tall : tensor<4x2xf32>) permutation = [1, 0]
  %2 = linalg.copy ins(%1 : tensor<4x2xf32>) outs(%tall : tensor<4x2xf32>) -> tensor<4x2xf32>
  %3 = linalg.pack %2 inner_dims_pos = [0] inner_tiles = [2] into %tiles : tensor<4x2xf32> -> tensor<2x2x2xf32>
  return %3 : tensor<2x2x2xf32>
}

// -----

// CHECK-LABEL: func.func @copy_over_fill
//  CHECK-SAME:     (%[[X:.+]]: tensor<4xf32>, %[[INIT:.+]]: tensor<4xf32>,
//  CHECK-NEXT:   linalg.copy ins(%[[X]] : tensor<4xf32>) outs(%[[INIT]] : tensor<4xf32>)
func.func @copy_over_fill(%x: tensor<4xf32>, %init: tensor<4xf32>, %value: f32) -> tensor<4xf32> {
  %0 = linalg.fill ins(%value : f32) outs(%init : tensor<4xf32>) -> tensor<4xf32>
  %1 = linalg.copy ins(%x : tensor<4xf32>) outs(%0 : tensor<4xf32>) -> tensor<4xf32>
  return %1 : tensor<4xf32>
}

// -----

// CHECK-LABEL: func.func @concat_of_fills
//  CHECK-NEXT:   %[[BOTH:.+]] = tensor.concat
//  CHECK-NEXT:   linalg.fill {{.*}} outs(%[[BOTH]] : tensor<5xf32>)
func.func @concat_of_fills(%value: f32, %a: tensor<2xf32>, %b: tensor<3xf32>) -> tensor<5xf32> {
  %0 = linalg.fill ins(%value : f32) outs(%a : tensor<2xf32>) -> tensor<2xf32>
  %1 = linalg.fill ins(%value : f32) outs(%b : tensor<3xf32>) -> tensor<3xf32>
  %2 = tensor.concat dim(0) %0, %1 : (tensor<2xf32>, tensor<3xf32>) -> tensor<5xf32>
  return %2 : tensor<5xf32>
}

// -----

// CHECK-LABEL: func.func @pad_of_fill
//  CHECK-NEXT:   %[[EMPTY:.+]] = tensor.empty() : tensor<7xf32>
//  CHECK-NEXT:   linalg.fill {{.*}} outs(%[[EMPTY]] : tensor<7xf32>)
func.func @pad_of_fill(%value: f32, %init: tensor<4xf32>) -> tensor<7xf32> {
  %0 = linalg.fill ins(%value : f32) outs(%init : tensor<4xf32>) -> tensor<4xf32>
  %1 = tensor.pad %0 low[1] high[2] {
  ^bb0(%i: index):
    tensor.yield %value : f32
  } : tensor<4xf32> to tensor<7xf32>
  return %1 : tensor<7xf32>
}

// -----

// CHECK-LABEL: func.func @insert_unpadded_into_fill
//  CHECK-SAME:     (%[[X:.+]]: tensor<2xf32>,
//   CHECK-NOT:   tensor.pad
//       CHECK:   %[[FIRST:.+]] = tensor.insert_slice %[[X]] into %{{.+}}[0] [2] [1]
//  CHECK-NEXT:   tensor.insert_slice %[[X]] into %[[FIRST]][4] [2] [1]
func.func @insert_unpadded_into_fill(%x: tensor<2xf32>, %value: f32, %init: tensor<9xf32>) -> tensor<9xf32> {
  %0 = linalg.fill ins(%value : f32) outs(%init : tensor<9xf32>) -> tensor<9xf32>
  %1 = tensor.insert_slice %x into %0[0] [2] [1] : tensor<2xf32> into tensor<9xf32>
  %2 = tensor.pad %x low[1] high[2] {
  ^bb0(%i: index):
    tensor.yield %value : f32
  } : tensor<2xf32> to tensor<5xf32>
  %3 = tensor.insert_slice %2 into %1[3] [5] [1] : tensor<5xf32> into tensor<9xf32>
  return %3 : tensor<9xf32>
}

// -----

// CHECK-LABEL: func.func @pack_of_splat
//  CHECK-NEXT:   arith.constant dense<7> : tensor<2x4xi32>
func.func @pack_of_splat(%tiles: tensor<2x4xi32>) -> tensor<2x4xi32> {
  %x = arith.constant dense<7> : tensor<8xi32>
  %0 = linalg.pack %x inner_dims_pos = [0] inner_tiles = [4] into %tiles : tensor<8xi32> -> tensor<2x4xi32>
  return %0 : tensor<2x4xi32>
}

// -----

// The padding is never written, so the two cancel.
// CHECK-LABEL: func.func @round_trip
//  CHECK-SAME:     (%[[X:.+]]: tensor<8xi32>,
//  CHECK-NEXT:   return %[[X]]
func.func @round_trip(%x: tensor<8xi32>, %tiles: tensor<2x4xi32>, %padding: i32) -> tensor<8xi32> {
  %0 = linalg.pack %x padding_value(%padding : i32) inner_dims_pos = [0] inner_tiles = [4] into %tiles
      : tensor<8xi32> -> tensor<2x4xi32>
  %1 = linalg.unpack %0 inner_dims_pos = [0] inner_tiles = [4] into %x : tensor<2x4xi32> -> tensor<8xi32>
  return %1 : tensor<8xi32>
}

// -----

// CHECK-LABEL: func.func @unpack_over_fill
//  CHECK-SAME:     (%[[INIT:.+]]: tensor<8xi32>,
//  CHECK-NEXT:   linalg.unpack {{.*}} into %[[INIT]]
func.func @unpack_over_fill(%init: tensor<8xi32>, %tiles: tensor<2x4xi32>, %value: i32) -> tensor<8xi32> {
  %0 = linalg.fill ins(%value : i32) outs(%init : tensor<8xi32>) -> tensor<8xi32>
  %1 = linalg.unpack %tiles inner_dims_pos = [0] inner_tiles = [4] into %0 : tensor<2x4xi32> -> tensor<8xi32>
  return %1 : tensor<8xi32>
}

// -----

// CHECK-LABEL: func.func @untiled_size_is_shared
//       CHECK:   linalg.pack {{.*}} : tensor<3x8xi32> -> tensor<2x3x4xi32>
func.func @untiled_size_is_shared(%x: tensor<3x8xi32>, %tiles: tensor<2x?x4xi32>) -> tensor<2x?x4xi32> {
  %0 = linalg.pack %x outer_dims_perm = [1, 0] inner_dims_pos = [1] inner_tiles = [4] into %tiles
      : tensor<3x8xi32> -> tensor<2x?x4xi32>
  return %0 : tensor<2x?x4xi32>
}

// -----

// CHECK-LABEL: func.func @cast_tells_tile_size
//  CHECK-NEXT:   linalg.unpack {{.*}} inner_tiles = [4] {{.*}} : tensor<2x4xi32> -> tensor<8xi32>
func.func @cast_tells_tile_size(%init: tensor<8xi32>, %tiles: tensor<2x4xi32>) -> tensor<8xi32> {
  %c4 = arith.constant 4 : index
  %cast = tensor.cast %tiles : tensor<2x4xi32> to tensor<2x?xi32>
  %0 = linalg.unpack %cast inner_dims_pos = [0] inner_tiles = [%c4] into %init : tensor<2x?xi32> -> tensor<8xi32>
  return %0 : tensor<8xi32>
}

// -----

// Two tiles of 4 can't make up 3 elements. Without the cast, the op would be invalid.
// CHECK-LABEL: func.func @cast_hides_a_contradiction
//       CHECK:   %[[CAST:.+]] = tensor.cast
//       CHECK:   linalg.unpack %[[CAST]]
func.func @cast_hides_a_contradiction(%init: tensor<3xi32>, %tiles: tensor<2x4xi32>, %n: index) -> tensor<3xi32> {
  %cast = tensor.cast %tiles : tensor<2x4xi32> to tensor<2x?xi32>
  %0 = linalg.unpack %cast inner_dims_pos = [0] inner_tiles = [%n] into %init : tensor<2x?xi32> -> tensor<3xi32>
  return %0 : tensor<3xi32>
}

// -----

// The payload yields a scalar, which no cast makes a tensor of.
// CHECK-LABEL: func.func @scalar_is_no_copy
//       CHECK:   linalg.generic
func.func @scalar_is_no_copy(%x: i8, %out: tensor<i8>) -> tensor<i8> {
  %0 = linalg.generic {indexing_maps = [affine_map<() -> ()>, affine_map<() -> ()>], iterator_types = []}
      ins(%x : i8) outs(%out : tensor<i8>) {
  ^bb0(%in: i8, %old: i8):
    linalg.yield %in : i8
  } -> tensor<i8>
  return %0 : tensor<i8>
}

// -----

// Five elements still need both tiles, but four don't.
// CHECK-LABEL: func.func @slices_of_unpacked
//       CHECK:   linalg.unpack {{.*}} -> tensor<5xi8>
//       CHECK:   linalg.unpack {{.*}} -> tensor<7xi8>
func.func @slices_of_unpacked(%tiles: tensor<2x4xi8>, %out: tensor<7xi8>) -> (tensor<5xi8>, tensor<4xi8>) {
  %0 = linalg.unpack %tiles inner_dims_pos = [0] inner_tiles = [4] into %out : tensor<2x4xi8> -> tensor<7xi8>
  %1 = tensor.extract_slice %0[0] [5] [1] : tensor<7xi8> to tensor<5xi8>
  %2 = linalg.unpack %tiles inner_dims_pos = [0] inner_tiles = [4] into %out : tensor<2x4xi8> -> tensor<7xi8>
  %3 = tensor.extract_slice %2[0] [4] [1] : tensor<7xi8> to tensor<4xi8>
  return %1, %3 : tensor<5xi8>, tensor<4xi8>
}
