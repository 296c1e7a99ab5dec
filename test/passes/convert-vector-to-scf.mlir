// RUN: pyopt %s --split-input-file --convert-vector-to-scf | FileCheck %s
// RUN: pyopt %s --split-input-file --convert-vector-to-scf=full-unroll | FileCheck %s --check-prefix=UNROLLED

// CHECK-LABEL: func.func @overhanging_rows_are_padded
//  CHECK-SAME:   (%[[IN:.+]]: memref<?x?xf32>, %[[PAD:.+]]: f32)
//       CHECK:   %[[SLOT:.+]] = memref.alloca() : memref<vector<2x3xf32>>
//       CHECK:   %[[ROWS:.+]] = vector.type_cast %[[SLOT]]
//       CHECK:   scf.for %[[I:.+]] = %c0 to %c2
//       CHECK:     scf.if
//       CHECK:       %[[ROW:.+]] = vector.transfer_read %[[IN]]{{.+}} vector<3xf32>
//       CHECK:       memref.store %[[ROW]], %[[ROWS]][%[[I]]]
//       CHECK:     else
//       CHECK:       %[[PADDING:.+]] = vector.broadcast %[[PAD]]
//       CHECK:       memref.store %[[PADDING]], %[[ROWS]][%[[I]]]
//       CHECK:   memref.load %[[SLOT]][]

// UNROLLED-LABEL: func.func @overhanging_rows_are_padded
//   UNROLLED-NOT:   memref.alloca
//       UNROLLED:   vector.insert %{{.+}} [0]
//       UNROLLED:   vector.insert %{{.+}} [1]
func.func @overhanging_rows_are_padded(%in: memref<?x?xf32>, %pad: f32) -> vector<2x3xf32> {
  %c1 = arith.constant 1 : index
  %tile = vector.transfer_read %in[%c1, %c1], %pad : memref<?x?xf32>, vector<2x3xf32>
  return %tile : vector<2x3xf32>
}

// -----

// Inside the loop, each trip would take more of the stack.
// CHECK-LABEL: func.func @buffer_is_made_once
//       CHECK:   memref.alloca
//       CHECK:   scf.for
//   CHECK-NOT:     memref.alloca
func.func @buffer_is_made_once(%out: memref<4x4xi32>, %tile: vector<2x4xi32>) {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %c4 = arith.constant 4 : index
  scf.for %i = %c0 to %c4 step %c2 {
    vector.transfer_write %tile, %out[%i, %c0] : vector<2x4xi32>, memref<4x4xi32>
  }
  return
}

// -----

// CHECK-LABEL: func.func @column_moves_lane_by_lane
//       CHECK:   scf.for %[[LANE:.+]] = %c0 to %c4
//       CHECK:     memref.load %{{.+}}[%[[LANE]], %c0]
//       CHECK:     vector.insert %{{.+}} [%[[LANE]]]
func.func @column_moves_lane_by_lane(%in: memref<4x4xi32>, %pad: i32) -> vector<4xi32> {
  %c0 = arith.constant 0 : index
  %column = vector.transfer_read %in[%c0, %c0], %pad {permutation_map = affine_map<(i, j) -> (i)>}
    : memref<4x4xi32>, vector<4xi32>
  return %column : vector<4xi32>
}

// -----

// CHECK-LABEL: func.func @print
//       CHECK:   %[[LANES:.+]] = arith.extui %{{.+}} to vector<3xi8>
//       CHECK:   vector.print punctuation <open>
//       CHECK:   scf.for %[[I:.+]] =
//       CHECK:     %[[LANE:.+]] = vector.extract %[[LANES]][%[[I]]]
//       CHECK:     vector.print %[[LANE]] : i8 punctuation <no_punctuation>
//       CHECK:       vector.print punctuation <comma>
//       CHECK:   vector.print punctuation <close>
func.func @print(%mask: vector<3xi1>) {
  vector.print %mask : vector<3xi1>
  return
}
