// Only the layout of the result shows that this is from MLIR 15.
// RUN: pyopt %s 2>&1 | FileCheck %s
// RUN: pyopt %s --mlir-print-op-generic | pyopt 2>&1 | FileCheck %s
// RUN: pyopt %s --upgrade | FileCheck %s --check-prefix=NEW

// CHECK-NOT: warning
// CHECK: memref.collapse_shape {{.+}} into memref<3xf32, #map{{[0-9]*}}>
//   NEW: memref.collapse_shape {{.+}} into memref<3xf32, strided<[2]>>
func.func @column(%m: memref<3x1xf32, affine_map<(i, j) -> (i * 2 + j)>>) {
  %0 = memref.collapse_shape %m [[0, 1]]
      : memref<3x1xf32, affine_map<(i, j) -> (i * 2 + j)>> into memref<3xf32, affine_map<(i) -> (i * 2)>>
  return
}
