// RUN: pyopt %s | pyopt | FileCheck %s
// RUN: pyopt %s --mlir-print-op-generic | pyopt | FileCheck %s
// RUN: sed 's/ linalg_ext\./ iree_linalg_ext./' %s | pyopt | FileCheck %s --check-prefix=LATER

// CHECK-LABEL: func.func @scatter
//       CHECK:   linalg_ext.scatter {note} ins(%arg0, %arg1 : tensor<3xf32>, tensor<3x1xi32>) outs(%arg2 : tensor<8xf32>) {
//       CHECK:     linalg_ext.yield %arg3 : f32
//  CHECK-NEXT:   } -> tensor<8xf32>
//       LATER:   iree_linalg_ext.scatter
//       LATER:     iree_linalg_ext.yield
func.func @scatter(%updates: tensor<3xf32>, %places: tensor<3x1xi32>, %table: tensor<8xf32>) -> tensor<8xf32> {
  %new = linalg_ext.scatter {note} ins(%updates, %places : tensor<3xf32>, tensor<3x1xi32>) outs(%table : tensor<8xf32>) {
  ^bb0(%update: f32, %current: f32):
    linalg_ext.yield %update : f32
  } -> tensor<8xf32>
  return %new : tensor<8xf32>
}

// CHECK-LABEL: func.func @sort
//       CHECK:   linalg_ext.sort dimension(1) outs(%arg0 : memref<2x?xi32>) {
func.func @sort(%keys: memref<2x?xi32>) {
  linalg_ext.sort dimension(1) outs(%keys : memref<2x?xi32>) {
  ^bb0(%left: i32, %right: i32):
    %in_order = arith.cmpi sle, %left, %right : i32
    linalg_ext.yield %in_order : i1
  }
  return
}

// CHECK-LABEL: func.func @fft
//       CHECK:   linalg_ext.fft ins(%{{.+}} : index) outs(%arg0, %arg1 : tensor<8xf32>, tensor<8xf32>) : tensor<8xf32>, tensor<8xf32>
func.func @fft(%real: tensor<8xf32>, %imaginary: tensor<8xf32>) -> tensor<8xf32> {
  %stage = arith.constant 1 : index
  %new:2 = linalg_ext.fft ins(%stage : index) outs(%real, %imaginary : tensor<8xf32>, tensor<8xf32>) : tensor<8xf32>, tensor<8xf32>
  return %new#0 : tensor<8xf32>
}

// CHECK-LABEL: func.func @reverse
//       CHECK:   linalg_ext.reverse dimensions(dense<0> : tensor<1xi64>) ins(%arg0 : memref<4xf32>) outs(%arg1 : memref<4xf32, 3>)
func.func @reverse(%in: memref<4xf32>, %out: memref<4xf32, 3>) {
  linalg_ext.reverse dimensions(dense<0> : tensor<1xi64>) ins(%in : memref<4xf32>) outs(%out : memref<4xf32, 3>)
  return
}
