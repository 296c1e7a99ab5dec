// RUN: pyopt %s --assert-linalg-sizes --check-semantics | FileCheck %s

// The rows of the result are those of %a, so only the inner sizes are compared.
// CHECK-LABEL: func.func @product
//       CHECK:   cf.assert %{{.+}}, "dimension 0 of operand #1 of 'linalg.matmul' doesn't fit the other operands"
//   CHECK-NOT:   cf.assert
//       CHECK:   return
func.func @product(%a: memref<?x?xi32>, %b: memref<?x3xi32>) -> memref<?x3xi32> {
  %c0 = arith.constant 0 : index
  %zero = arith.constant 0 : i32
  %rows = memref.dim %a, %c0 : memref<?x?xi32>
  %c = memref.alloc(%rows) : memref<?x3xi32>
  linalg.fill ins(%zero : i32) outs(%c : memref<?x3xi32>)
  linalg.matmul ins(%a, %b : memref<?x?xi32>, memref<?x3xi32>) outs(%c : memref<?x3xi32>)
  return %c : memref<?x3xi32>
}

// CHECK-LABEL: func.func @window
//       CHECK:   %[[LAST:.+]] = affine.apply
//       CHECK:   arith.cmpi ult, %[[LAST]]
//       CHECK:   cf.assert %{{.+}}, "dimension 0 of operand #0 of 'linalg.conv_1d' doesn't fit the other operands"
func.func @window(%signal: memref<?xi32>, %filter: memref<2xi32>, %out: memref<?xi32>) {
  linalg.conv_1d ins(%signal, %filter : memref<?xi32>, memref<2xi32>) outs(%out : memref<?xi32>)
  return
}
