// RUN: pyopt %s --split-input-file --verify-diagnostics --upgrade --mlir-print-local-scope | FileCheck %s

// The maps are those that mlir-opt 13 gives these ops.

// CHECK-LABEL: func.func @channels_last
//  CHECK-NEXT:   linalg.generic
//  CHECK-SAME:     -> (d0, d1 + d3, d4)>, {{.*}} -> (d2, d3, d4)>, {{.*}} -> (d0, d1, d2)>
//  CHECK-SAME:     ["parallel", "parallel", "parallel", "reduction", "reduction"]
func @channels_last(%image: memref<1x6x2xf32>, %filter: memref<5x3x2xf32>, %out: memref<1x4x5xf32>) {
  linalg.conv_1d_nwc ins(%image, %filter : memref<1x6x2xf32>, memref<5x3x2xf32>) outs(%out : memref<1x4x5xf32>)
  return
}

// -----

// CHECK-LABEL: func.func @channels_first
//  CHECK-NEXT:   -> (d0, d4, d2 + d3)>, {{.*}} -> (d1, d4, d3)>, {{.*}} -> (d0, d1, d2)>
func @channels_first(%image: memref<1x2x6xf32>, %filter: memref<5x2x3xf32>, %out: memref<1x5x4xf32>) {
  linalg.conv_1d_ncw ins(%image, %filter : memref<1x2x6xf32>, memref<5x2x3xf32>) outs(%out : memref<1x5x4xf32>)
  return
}

// -----

// CHECK-LABEL: func.func @with_strides
//  CHECK-NEXT:   -> (d0, d4, d2 * 2 + d5, d3 * 3 + d6)>, {{.*}} -> (d1, d4, d5, d6)>, {{.*}} -> (d0, d1, d2, d3)>
func @with_strides(%image: memref<?x?x?x?xf32>, %filter: memref<?x?x?x?xf32>, %out: memref<?x?x?x?xf32>) {
  linalg.conv_2d_nchw {strides = dense<[2, 3]> : tensor<2xi64>, dilations = dense<1> : tensor<2xi64>}
      ins(%image, %filter : memref<?x?x?x?xf32>, memref<?x?x?x?xf32>) outs(%out : memref<?x?x?x?xf32>)
  return
}

// -----

func @strides_that_it_never_had(%m: memref<?x?x?xf32>, %out: memref<?x?x?xf32>) {
  // expected-error @+1 {{takes no 'strides'}}
  linalg.conv_1d_nwc {strides = dense<2> : tensor<1xi64>}
      ins(%m, %m : memref<?x?x?xf32>, memref<?x?x?xf32>) outs(%out : memref<?x?x?xf32>)
  return
}

// -----

// CHECK-LABEL: func.func @column_major
//  CHECK-NEXT:   -> (d2, d1)>, {{.*}} -> (d0, d2)>, {{.*}} -> (d0, d1)>
func @column_major(%a: memref<2x3xf32>, %b: memref<4x2xf32>, %c: memref<4x3xf32>) {
  linalg.matmul_column_major ins(%a, %b : memref<2x3xf32>, memref<4x2xf32>) outs(%c : memref<4x3xf32>)
  return
}
