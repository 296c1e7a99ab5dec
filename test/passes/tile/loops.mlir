// RUN: pyopt %s --split-input-file --tile=sizes=4,0,8 | FileCheck %s

// 4 doesn't divide the rows, so their count is a value. The reduction reads the carried tensor.
// CHECK-LABEL: func.func @matmul
//       CHECK:   scf.for %[[I:.+]] = %c0 to %c10 step %c4 iter_args(%[[OUTER:.+]] = %arg2)
//       CHECK:     %[[ROWS:.+]] = affine.min
//       CHECK:     scf.for %[[K:.+]] = %c0 to %c16 step %c8 iter_args(%[[SUMS:.+]] = %[[OUTER]])
//       CHECK:       %[[A:.+]] = tensor.extract_slice %arg0[%[[I]], %[[K]]] [%[[ROWS]], 8]
//       CHECK:       %[[B:.+]] = tensor.extract_slice %arg1[%[[K]], 0] [8, 6]
//       CHECK:       %[[C:.+]] = tensor.extract_slice %[[SUMS]][%[[I]], 0] [%[[ROWS]], 6]
//       CHECK:       %[[TILE:.+]] = linalg.matmul ins(%[[A]], %[[B]] : {{.*}}) outs(%[[C]] :
//       CHECK:       tensor.insert_slice %[[TILE]] into %[[SUMS]][%[[I]], 0]
func.func @matmul(%a: tensor<10x16xf32>, %b: tensor<16x6xf32>, %c: tensor<10x6xf32>) -> tensor<10x6xf32> {
  %0 = linalg.matmul ins(%a, %b : tensor<10x16xf32>, tensor<16x6xf32>) outs(%c : tensor<10x6xf32>) -> tensor<10x6xf32>
  return %0 : tensor<10x6xf32>
}

// -----

// The payload still sees the index of the whole op.
// CHECK-LABEL: func.func @iota
//       CHECK:   scf.for %[[I:.+]] = %c0
//       CHECK:     %[[LOCAL:.+]] = linalg.index 0
//       CHECK:     %[[WHOLE:.+]] = affine.apply #{{.+}}(%[[LOCAL]], %[[I]])
//       CHECK:     linalg.yield %[[WHOLE]]
func.func @iota(%out: memref<?xindex>) {
  linalg.generic {indexing_maps = [affine_map<(i) -> (i)>], iterator_types = ["parallel"]} outs(%out : memref<?xindex>) {
  ^bb0(%old: index):
    %i = linalg.index 0 : index
    linalg.yield %i : index
  }
  return
}

// -----

// CHECK-LABEL: func.func @nothing_to_do
//  CHECK-NEXT:   linalg.fill
func.func @nothing_to_do(%zero: f32, %out: memref<8x0xf32>) {
  linalg.fill ins(%zero : f32) outs(%out : memref<8x0xf32>)
  return
}
