// RUN: pyopt %s --split-input-file --resolve-shaped-type-result-dims | FileCheck %s

// CHECK-LABEL: func.func @sizes_come_from_inputs
//  CHECK-SAME:     (%[[A:.+]]: tensor<?x?xf32>, %[[B:.+]]: tensor<?x?xf32>, %{{.+}}: tensor<?x?xf32>)
//       CHECK:   %[[ROWS:.+]] = tensor.dim %[[A]], %c0
//       CHECK:   %[[COLUMNS:.+]] = tensor.dim %[[B]], %c1
//       CHECK:   return %[[ROWS]], %[[COLUMNS]]
func.func @sizes_come_from_inputs(%a: tensor<?x?xf32>, %b: tensor<?x?xf32>, %c: tensor<?x?xf32>) -> (index, index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %0 = linalg.matmul ins(%a, %b : tensor<?x?xf32>, tensor<?x?xf32>) outs(%c : tensor<?x?xf32>) -> tensor<?x?xf32>
  %rows = tensor.dim %0, %c0 : tensor<?x?xf32>
  %columns = tensor.dim %0, %c1 : tensor<?x?xf32>
  return %rows, %columns : index, index
}

// -----

// CHECK-LABEL: func.func @softmax_keeps_its_shape
//  CHECK-SAME:     (%[[X:.+]]: tensor<?xf32>, %{{.+}}: tensor<?xf32>)
//       CHECK:   %[[SIZE:.+]] = tensor.dim %[[X]]
//  CHECK-NEXT:   return %[[SIZE]]
func.func @softmax_keeps_its_shape(%x: tensor<?xf32>, %init: tensor<?xf32>) -> index {
  %c0 = arith.constant 0 : index
  %0 = linalg.softmax dimension(0) ins(%x : tensor<?xf32>) outs(%init : tensor<?xf32>) -> tensor<?xf32>
  %size = tensor.dim %0, %c0 : tensor<?xf32>
  return %size : index
}
