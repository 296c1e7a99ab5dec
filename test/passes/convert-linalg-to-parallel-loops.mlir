// RUN: pyopt %s --convert-linalg-to-parallel-loops | FileCheck %s

// The iterators are parallel, parallel, reduction, parallel, parallel, reduction.
// CHECK-LABEL: func.func @each_run_is_one_loop
//       CHECK:   scf.parallel (%[[M:.+]], %[[N:.+]]) = (%c0, %c0) to (%c2, %c3)
//  CHECK-NEXT:     scf.for %[[K:.+]] = %c0 to %c4
//  CHECK-NEXT:       scf.parallel (%[[ROW:.+]], %[[COLUMN:.+]]) = (%c0, %c0) to (%c5, %c6)
//  CHECK-NEXT:         scf.for %[[INNER:.+]] = %c0 to %c7
//  CHECK-NEXT:           memref.load %arg0[%[[M]], %[[K]], %[[ROW]], %[[INNER]]]
//  CHECK-NEXT:           memref.load %arg1[%[[N]], %[[K]], %[[COLUMN]], %[[INNER]]]
//       CHECK:           memref.store %{{.+}}, %arg2[%[[M]], %[[N]], %[[ROW]], %[[COLUMN]]]
func.func @each_run_is_one_loop(%a: memref<2x4x5x7xf32>, %b: memref<3x4x6x7xf32>, %c: memref<2x3x5x6xf32>) {
  linalg.mmt4d ins(%a, %b : memref<2x4x5x7xf32>, memref<3x4x6x7xf32>) outs(%c : memref<2x3x5x6xf32>)
  return
}
