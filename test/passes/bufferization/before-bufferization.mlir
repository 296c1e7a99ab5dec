// RUN: pyopt %s --convert-elementwise-to-linalg --convert-tensor-to-linalg --eliminate-empty-tensors \
// RUN:   --empty-tensor-to-alloc-tensor | FileCheck %s

// CHECK-LABEL: func @elementwise
//  CHECK-SAME:     (%[[T:.+]]: tensor<?xf32>)
//       CHECK:   %[[SUM:.+]] = linalg.generic {{.*}} ins(%[[T]], %[[T]] : {{.*}}) outs(%[[T]] :
//       CHECK:     arith.addf %{{.+}}, %{{.+}} fastmath<nsz> : f32
//       CHECK:   %[[SIZE:.+]] = tensor.dim %[[T]]
//       CHECK:   %[[NEW:.+]] = bufferization.alloc_tensor(%[[SIZE]]) : tensor<?xi1>
//       CHECK:   linalg.generic {{.*}} ins(%[[T]], %[[SUM]] : {{.*}}) outs(%[[NEW]] :
func.func @elementwise(%t: tensor<?xf32>) -> tensor<?xi1> {
  %0 = arith.addf %t, %t fastmath<nsz> : tensor<?xf32>
  %1 = arith.cmpf olt, %t, %0 : tensor<?xf32>
  return %1 : tensor<?xi1>
}

// CHECK-LABEL: func @padding
//       CHECK:   %[[COUNTED:.+]] = tensor.generate
//       CHECK:   %[[SLOT:.+]] = tensor.extract_slice %[[COUNTED]][0] [4] [1]
//       CHECK:   %[[FILLED:.+]] = linalg.fill {{.*}} outs(%[[SLOT]] :
//       CHECK:   %[[INNER:.+]] = tensor.insert_slice %{{.+}} into %[[FILLED]][1] [2] [1]
//       CHECK:   tensor.insert_slice %[[INNER]] into %[[COUNTED]][0] [4] [1]
func.func @padding(%t: tensor<2xindex>, %x: index) -> tensor<5xindex> {
  %0 = tensor.pad %t low[1] high[1] {
  ^bb0(%i: index):
    tensor.yield %x : index
  } : tensor<2xindex> to tensor<4xindex>
  %1 = tensor.pad %0 low[0] high[1] {
  ^bb0(%i: index):
    tensor.yield %i : index
  } : tensor<4xindex> to tensor<5xindex>
  return %1 : tensor<5xindex>
}

// The offset is computed too late, and moves up.
// CHECK-LABEL: func @computed_in_its_slot
//       CHECK:   %[[OFFSET:.+]] = arith.andi
//  CHECK-NEXT:   %[[SLOT:.+]] = tensor.extract_slice %{{.+}}[%[[OFFSET]]] [2] [1]
//  CHECK-NEXT:   linalg.fill {{.*}} outs(%[[SLOT]] :
func.func @computed_in_its_slot(%t: tensor<8xf32>, %x: f32, %i: index) -> tensor<8xf32> {
  %c3 = arith.constant 3 : index
  %empty = tensor.empty() : tensor<2xf32>
  %part = linalg.fill ins(%x : f32) outs(%empty : tensor<2xf32>) -> tensor<2xf32>
  %offset = arith.andi %i, %c3 : index
  %0 = tensor.insert_slice %part into %t[%offset] [2] [1] : tensor<2xf32> into tensor<8xf32>
  return %0 : tensor<8xf32>
}

// CHECK-LABEL: func @computed_in_its_buffer
//       CHECK:   %[[SLOT:.+]] = bufferization.to_tensor %{{.+}} restrict writable
//       CHECK:   linalg.fill {{.*}} outs(%[[SLOT]] :
func.func @computed_in_its_buffer(%m: memref<2xf32>, %x: f32) {
  %empty = tensor.empty() : tensor<2xf32>
  %0 = linalg.fill ins(%x : f32) outs(%empty : tensor<2xf32>) -> tensor<2xf32>
  bufferization.materialize_in_destination %0 in restrict writable %m : (tensor<2xf32>, memref<2xf32>) -> ()
  return
}

// CHECK-LABEL: func @buffer_is_read_in_between
//   CHECK-NOT:   bufferization.to_tensor
func.func @buffer_is_read_in_between(%m: memref<f32>, %x: f32) -> f32 {
  %empty = tensor.empty() : tensor<f32>
  %0 = linalg.fill ins(%x : f32) outs(%empty : tensor<f32>) -> tensor<f32>
  %old = memref.load %m[] : memref<f32>
  bufferization.materialize_in_destination %0 in restrict writable %m : (tensor<f32>, memref<f32>) -> ()
  return %old : f32
}

// CHECK-LABEL: func @buffer_may_stay_as_it_is
//   CHECK-NOT:   bufferization.to_tensor
func.func @buffer_may_stay_as_it_is(%m: memref<f32>, %x: f32, %c: i1) {
  %empty = tensor.empty() : tensor<f32>
  %0 = linalg.fill ins(%x : f32) outs(%empty : tensor<f32>) -> tensor<f32>
  scf.if %c {
    bufferization.materialize_in_destination %0 in restrict writable %m : (tensor<f32>, memref<f32>) -> ()
  }
  return
}
