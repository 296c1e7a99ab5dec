// RUN: pyopt %s --split-input-file --upgrade | FileCheck %s

// Only the return needs the old type.
// CHECK-LABEL: func.func @subviews
//       CHECK:   %[[ROWS:.+]] = memref.subview {{.*}} to memref<2x4xf32, strided<[4, 1], offset: 8>>
//       CHECK:   %[[OLD:.+]] = memref.cast %[[ROWS]]
//       CHECK:   %[[ROW:.+]] = memref.subview %[[ROWS]]{{.*}} to memref<4xf32, strided<[1], offset: 12>>
//       CHECK:   memref.store %{{.+}}, %[[ROW]]
//       CHECK:   return %[[OLD]]
#rows = affine_map<(i, j)[offset] -> (i * 4 + offset + j)>
#row = affine_map<(i)[offset] -> (i + offset)>
func @subviews(%m: memref<8x4xf32>, %x: f32) -> memref<2x4xf32, #rows> {
  %c1 = constant 1 : index
  %rows = memref.subview %m[2, 0] [2, 4] [1, 1] : memref<8x4xf32> to memref<2x4xf32, #rows>
  %row = memref.subview %rows[1, 0] [1, 4] [1, 1] : memref<2x4xf32, #rows> to memref<4xf32, #row>
  memref.store %x, %row[%c1] : memref<4xf32, #row>
  return %rows : memref<2x4xf32, #rows>
}

// -----

// CHECK-LABEL: func.func @reshaped_views
//       CHECK:   memref.expand_shape {{.*}} output_shape [2, 3] {{.*}} into memref<2x3xf32, strided<[6, 2]>>
//       CHECK:   memref.collapse_shape {{.*}} into memref<6xf32, strided<[2]>>
#even = affine_map<(i) -> (i * 2)>
#grid = affine_map<(i, j) -> (i * 6 + j * 2)>
func @reshaped_views(%m: memref<6xf32, #even>) -> memref<6xf32, #even> {
  %0 = memref.expand_shape %m [[0, 1]] : memref<6xf32, #even> into memref<2x3xf32, #grid>
  %1 = memref.collapse_shape %0 [[0, 1]] : memref<2x3xf32, #grid> into memref<6xf32, #even>
  return %1 : memref<6xf32, #even>
}

// -----

// CHECK-LABEL: func.func @empty_slice_at_the_end
//       CHECK:   %[[END:.+]] = arith.constant 4 : index
//       CHECK:   tensor.extract_slice %{{.+}}[%[[END]]] [0] [1]
func @empty_slice_at_the_end(%t: tensor<4xf32>) -> tensor<0xf32> {
  %0 = tensor.extract_slice %t[4] [0] [1] : tensor<4xf32> to tensor<0xf32>
  return %0 : tensor<0xf32>
}

// -----

// CHECK-LABEL: func.func @between_tensors_and_buffers
//  CHECK-SAME:   (%[[T:.+]]: tensor<4xf32>, %[[M:.+]]: memref<4xf32>)
//       CHECK:   %[[BUFFER:.+]] = bufferization.to_buffer %[[T]] : tensor<4xf32> to memref<4xf32>
//       CHECK:   %[[CLONE:.+]] = bufferization.clone %[[BUFFER]]
//       CHECK:   %[[TENSOR:.+]] = bufferization.to_tensor %[[CLONE]] : memref<4xf32> to tensor<4xf32>
//       CHECK:   %[[STORED:.+]] = bufferization.to_buffer %[[TENSOR]] read_only
//       CHECK:   memref.copy %[[STORED]], %[[M]]
func @between_tensors_and_buffers(%t: tensor<4xf32>, %m: memref<4xf32>) {
  %0 = memref.buffer_cast %t : memref<4xf32>
  %1 = memref.clone %0 : memref<4xf32> to memref<4xf32>
  %2 = memref.tensor_load %1 : memref<4xf32>
  memref.tensor_store %2, %m : memref<4xf32>
  return
}

// -----

// CHECK-LABEL: func.func @alignment
//  CHECK-SAME:   (%[[M:.+]]: memref<f32>)
//       CHECK:   memref.load %[[M]]
//       CHECK:   %[[ALIGNED:.+]] = memref.assume_alignment %[[M]], 16
//       CHECK:   memref.store %{{.+}}, %[[ALIGNED]]
func @alignment(%m: memref<f32>) {
  %x = memref.load %m[] : memref<f32>
  memref.assume_alignment %m, 16 : memref<f32>
  memref.store %x, %m[] : memref<f32>
  return
}

// -----

// CHECK-LABEL: func.func @loop_index_as_symbol
//       CHECK:   affine.for %[[I:.+]] = 0 to 4
//       CHECK:     affine.apply #{{.+}}(%[[I]])
//       CHECK:     affine.store %{{.+}}, %{{.+}}[%[[I]] + 1]
func @loop_index_as_symbol(%m: memref<5xindex>) {
  affine.for %i = 0 to 4 {
    %twice = affine.apply affine_map<()[n] -> (n * 2)>()[%i]
    affine.store %twice, %m[symbol(%i) + 1] : memref<5xindex>
  }
  return
}

// -----

// CHECK-LABEL: func.func @static_tensor_in_dynamic_slice
//       CHECK:   %[[LOOSE:.+]] = tensor.cast %{{.+}} : tensor<1xf32> to tensor<?xf32>
//       CHECK:   tensor.insert_slice %[[LOOSE]] into
func @static_tensor_in_dynamic_slice(%part: tensor<1xf32>, %t: tensor<4xf32>) -> tensor<4xf32> {
  %c1 = constant 1 : index
  %0 = tensor.insert_slice %part into %t[0] [%c1] [1] : tensor<1xf32> into tensor<4xf32>
  return %0 : tensor<4xf32>
}
