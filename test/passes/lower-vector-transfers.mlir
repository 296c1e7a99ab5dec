// RUN: pyopt %s --lower-vector-transfers --canonicalize --cse | FileCheck %s

// CHECK-LABEL: func.func @neighbours(
//       CHECK:   %[[ROW:.+]] = vector.load %{{.+}}[%c0, %c0] : memref<4x4xf32>, vector<4xf32>
//       CHECK:   vector.store %[[ROW]], %{{.+}}[%c0, %c0]
func.func @neighbours(%in: memref<4x4xf32>, %out: memref<4x4xf32>, %padding: f32) {
  %c0 = arith.constant 0 : index
  %row = vector.transfer_read %in[%c0, %c0], %padding {in_bounds = [true, true]} : memref<4x4xf32>, vector<1x4xf32>
  vector.transfer_write %row, %out[%c0, %c0] {in_bounds = [true, true]} : vector<1x4xf32>, memref<4x4xf32>
  return
}

// CHECK-LABEL: func.func @broadcast(
//       CHECK:   %[[ONE:.+]] = memref.load
//  CHECK-NEXT:   vector.broadcast %[[ONE]] : f32 to vector<4xf32>
func.func @broadcast(%in: memref<4xf32>, %padding: f32) -> vector<4xf32> {
  %c0 = arith.constant 0 : index
  %row = vector.transfer_read %in[%c0], %padding {in_bounds = [true], permutation_map = affine_map<(i) -> (0)>}
      : memref<4xf32>, vector<4xf32>
  return %row : vector<4xf32>
}

// CHECK-LABEL: func.func @strided(
//       CHECK:   %[[FIRST:.+]] = memref.load %{{.+}}[%c0]
//       CHECK:   %[[SECOND:.+]] = memref.load %{{.+}}[%c1]
//       CHECK:   vector.from_elements %[[FIRST]], %[[SECOND]]
func.func @strided(%in: memref<2xf32, strided<[2]>>, %padding: f32) -> vector<2xf32> {
  %c0 = arith.constant 0 : index
  %row = vector.transfer_read %in[%c0], %padding {in_bounds = [true]} : memref<2xf32, strided<[2]>>, vector<2xf32>
  return %row : vector<2xf32>
}

// CHECK-LABEL: func.func @row_may_be_outside(
//       CHECK:   %[[PADDING:.+]] = vector.broadcast
//       CHECK:   %[[INSIDE:.+]] = arith.cmpi slt, %{{.+}}, %c3
//  CHECK-NEXT:   scf.if %[[INSIDE]]
//  CHECK-NEXT:     vector.load
//       CHECK:     scf.yield %[[PADDING]]
func.func @row_may_be_outside(%in: memref<3x4xf32>, %i: index, %padding: f32) -> vector<1x4xf32> {
  %c0 = arith.constant 0 : index
  %row = vector.transfer_read %in[%i, %c0], %padding {in_bounds = [false, true]} : memref<3x4xf32>, vector<1x4xf32>
  return %row : vector<1x4xf32>
}

// CHECK-LABEL: func.func @lanes_may_be_outside(
//       CHECK:   %[[NEXT:.+]] = arith.addi %[[I:.+]], %c1
//       CHECK:   scf.if
//       CHECK:     memref.store %{{.+}}[%[[I]]]
//       CHECK:   %[[INSIDE:.+]] = arith.cmpi slt, %[[NEXT]], %c3
//  CHECK-NEXT:   scf.if %[[INSIDE]]
//       CHECK:     memref.store %{{.+}}[%[[NEXT]]]
func.func @lanes_may_be_outside(%row: vector<2xf32>, %out: memref<3xf32>, %i: index) {
  vector.transfer_write %row, %out[%i] : vector<2xf32>, memref<3xf32>
  return
}

// CHECK-LABEL: func.func @several_rows(
//       CHECK:   vector.transfer_write
func.func @several_rows(%rows: vector<2x2xf32>, %out: memref<3x3xf32>, %i: index) {
  vector.transfer_write %rows, %out[%i, %i] : vector<2x2xf32>, memref<3x3xf32>
  return
}
