// RUN: pyopt %s --split-long-reductions | FileCheck %s
// RUN: pyopt %s --split-long-reductions=keep-order | FileCheck %s --check-prefix=ORDER

// CHECK-LABEL: func.func @sum(
//       CHECK:   %[[ZEROS:.+]] = linalg.fill {{.*}} -> tensor<24xf32>
//       CHECK:   %[[ROWS:.+]] = tensor.expand_shape {{.*}} into tensor<24x4096xf32>
//       CHECK:   %[[PARTIAL:.+]] = linalg.generic {{.*}} ins(%[[ROWS]] : {{.*}} outs(%[[ZEROS]] :
//       CHECK:   %[[MOST:.+]] = linalg.generic {{.*}} ins(%[[PARTIAL]] : {{.*}} outs(%arg1 :
//       CHECK:   %[[REST:.+]] = tensor.extract_slice %arg0[98304] [1696]
//       CHECK:   linalg.reduce {{.*}} ins(%[[REST]] : {{.*}} outs(%[[MOST]] :
// ORDER-LABEL: func.func @sum(
//  ORDER-NEXT:   linalg.reduce
func.func @sum(%x: tensor<100000xf32>, %start: tensor<f32>) -> tensor<f32> {
  %sum = linalg.reduce { arith.addf } ins(%x : tensor<100000xf32>) outs(%start : tensor<f32>) dimensions = [0]
  return %sum : tensor<f32>
}

// The order of a maximum doesn't matter.
// ORDER-LABEL: func.func @greatest(
//       ORDER:   %[[PARTIAL:.+]] = memref.alloc(%{{.+}}) : memref<?xi32>
//       ORDER:   arith.constant -2147483648 : i32
//       ORDER:   memref.dealloc %[[PARTIAL]]
func.func @greatest(%x: memref<?xi32>, %most: memref<i32>) {
  linalg.reduce { arith.maxsi } ins(%x : memref<?xi32>) outs(%most : memref<i32>) dimensions = [0]
  return
}

// CHECK-LABEL: func.func @depends_on_order(
//  CHECK-NEXT:   linalg.reduce
func.func @depends_on_order(%x: memref<100000xi32>, %total: memref<i32>) {
  linalg.reduce ins(%x : memref<100000xi32>) outs(%total : memref<i32>) dimensions = [0] (%term: i32, %old: i32) {
    %scaled = arith.muli %term, %old : i32
    %new = arith.addi %scaled, %old : i32
    linalg.yield %new : i32
  }
  return
}
