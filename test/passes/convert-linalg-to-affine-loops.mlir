// RUN: pyopt %s --split-input-file --convert-linalg-to-affine-loops | FileCheck %s

// CHECK-LABEL: func.func @matvec
//  CHECK-SAME:   (%[[A:.+]]: memref<?x4xf32>, %[[X:.+]]: memref<4xf32>, %[[Y:.+]]: memref<?xf32>)
//       CHECK:   %[[ROWS:.+]] = memref.dim %[[A]]
//       CHECK:   affine.for %[[I:.+]] = 0 to %[[ROWS]] {
//       CHECK:     affine.for %[[J:.+]] = 0 to 4 {
//       CHECK:       affine.load %[[A]][%[[I]], %[[J]]]
//       CHECK:       affine.store %{{.+}}, %[[Y]][%[[I]]]
func.func @matvec(%a: memref<?x4xf32>, %x: memref<4xf32>, %y: memref<?xf32>) {
  linalg.matvec ins(%a, %x : memref<?x4xf32>, memref<4xf32>) outs(%y : memref<?xf32>)
  return
}

// -----

// The size changes from trip to trip, so it can't bound an affine loop.
// CHECK-LABEL: func.func @size_is_no_symbol
//       CHECK:   scf.for %[[N:.+]] =
//       CHECK:     scf.for %{{.+}} = %{{.+}} to %[[N]]
//       CHECK:       memref.store
func.func @size_is_no_symbol(%buffer: memref<4xf32>, %value: f32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  scf.for %n = %c0 to %c4 step %c1 {
    %head = memref.subview %buffer[0] [%n] [1] : memref<4xf32> to memref<?xf32, strided<[1]>>
    linalg.fill ins(%value : f32) outs(%head : memref<?xf32, strided<[1]>>)
  }
  return
}
