// RUN: pyopt %s --assert-linalg-sizes --check-semantics | FileCheck %s

// Only the inner sizes are compared, since the rows of the result are those of %a.
//   CHECK-LABEL: func.func @product
//         CHECK:   cf.assert %{{.+}}, "dimension 0 of operand #1 of 'linalg.matmul' doesn't fit the other operands"
//     CHECK-NOT:   cf.assert
//         CHECK:   return
func.func @product(%a: tensor<?x?xi32>, %b: tensor<?x3xi32>) -> tensor<?x3xi32> {
  %c0 = arith.constant 0 : index
  %zero = arith.constant 0 : i32
  %rows = tensor.dim %a, %c0 : tensor<?x?xi32>
  %empty = tensor.empty(%rows) : tensor<?x3xi32>
  %zeros = linalg.fill ins(%zero : i32) outs(%empty : tensor<?x3xi32>) -> tensor<?x3xi32>
  %0 = linalg.matmul ins(%a, %b : tensor<?x?xi32>, tensor<?x3xi32>) outs(%zeros : tensor<?x3xi32>) -> tensor<?x3xi32>
  return %0 : tensor<?x3xi32>
}

// CHECK-LABEL: func.func @window
//       CHECK:   %[[LAST:.+]] = affine.apply
//       CHECK:   arith.cmpi ult, %[[LAST]]
//       CHECK:   cf.assert %{{.+}}, "dimension 0 of operand #0 of 'linalg.conv_1d' doesn't fit the other operands"
func.func @window(%signal: memref<?xi32>, %filter: memref<2xi32>, %out: memref<?xi32>) {
  linalg.conv_1d ins(%signal, %filter : memref<?xi32>, memref<2xi32>) outs(%out : memref<?xi32>)
  return
}
