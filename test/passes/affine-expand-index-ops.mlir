// RUN: pyopt %s --split-input-file --affine-expand-index-ops | FileCheck %s

// CHECK-LABEL: func.func @round_trip
//  CHECK-SAME:   (%[[INDEX:.+]]: index)
//       CHECK:   %[[ROW:.+]] = arith.floordivsi %[[INDEX]], %c8
//       CHECK:   %[[COLUMN:.+]] = arith.select
//       CHECK:   %[[START:.+]] = arith.muli %[[COLUMN]], %c4
//       CHECK:   arith.addi %[[START]], %[[ROW]]
func.func @round_trip(%index: index) -> index {
  %row, %column = affine.delinearize_index %index into (4, 8) : index, index
  %transposed = affine.linearize_index [%column, %row] by (8, 4) : index
  return %transposed : index
}

// -----

// CHECK-LABEL: func.func @subscripts_stay_affine
//       CHECK:   affine.delinearize_index
func.func @subscripts_stay_affine(%buffer: memref<4x8xf32>, %value: f32) {
  affine.for %i = 0 to 32 {
    %row, %column = affine.delinearize_index %i into (4, 8) : index, index
    affine.store %value, %buffer[%row, %column] : memref<4x8xf32>
  }
  return
}
