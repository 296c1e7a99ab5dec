// RUN: pyopt %s --outline-dispatches --tile-to-workgroups=tall-tiles | FileCheck %s

// Only a contraction that is large along both sides, with whole tiles, gets the larger tile.
// CHECK-LABEL: gpu.func @large_0
//       CHECK:   pyopt.invocation_tile = array<i64: 16, 16, 0>
func.func @large(%a: memref<256x4xf32>, %b: memref<4x256xf32>, %c: memref<256x256xf32>) {
  linalg.matmul ins(%a, %b : memref<256x4xf32>, memref<4x256xf32>) outs(%c : memref<256x256xf32>)
  return
}

// CHECK-LABEL: gpu.func @narrow_0
//       CHECK:   pyopt.invocation_tile = array<i64: 8, 8, 0>
func.func @narrow(%a: memref<256x4xf32>, %b: memref<4x128xf32>, %c: memref<256x128xf32>) {
  linalg.matmul ins(%a, %b : memref<256x4xf32>, memref<4x128xf32>) outs(%c : memref<256x128xf32>)
  return
}

// CHECK-LABEL: gpu.func @ragged_0
//       CHECK:   pyopt.invocation_tile = array<i64: 8, 16, 0>
func.func @ragged(%a: memref<256x4xf32>, %b: memref<4x264xf32>, %c: memref<256x264xf32>) {
  linalg.matmul ins(%a, %b : memref<256x4xf32>, memref<4x264xf32>) outs(%c : memref<256x264xf32>)
  return
}
