// RUN: pyopt %s --unroll-vectors --cse | FileCheck %s
// RUN: pyopt %s --unroll-vectors=lanes=8 | FileCheck %s --check-prefix=WIDE
// RUN: not pyopt %s --unroll-vectors=lanes=0 2>&1 | FileCheck %s --check-prefix=NONE

// NONE: must be positive

// CHECK-LABEL: func.func @last_piece_is_shorter(
//       CHECK:   %[[HEAD:.+]] = vector.transfer_read %{{.+}}[%c0], {{.*}} vector<4xf32>
//       CHECK:   %[[TAIL:.+]] = vector.transfer_read %{{.+}}[%c4], {{.*}} vector<2xf32>
//       CHECK:   %[[NEW_HEAD:.+]] = arith.negf %[[HEAD]]
//       CHECK:   %[[NEW_TAIL:.+]] = arith.negf %[[TAIL]]
//       CHECK:   vector.transfer_write %[[NEW_HEAD]], %{{.+}}[%c0]
//       CHECK:   vector.transfer_write %[[NEW_TAIL]], %{{.+}}[%c4]
//  WIDE-LABEL: func.func @last_piece_is_shorter(
//        WIDE:   arith.negf %{{.+}} : vector<6xf32>
func.func @last_piece_is_shorter(%buffer: memref<6xf32>, %padding: f32) {
  %c0 = arith.constant 0 : index
  %old = vector.transfer_read %buffer[%c0], %padding : memref<6xf32>, vector<6xf32>
  %new = arith.negf %old : vector<6xf32>
  vector.transfer_write %new, %buffer[%c0] : vector<6xf32>, memref<6xf32>
  return
}

// CHECK-LABEL: func.func @transposed_write(
//       CHECK:   %[[ROW:.+]] = vector.broadcast %{{.+}} : f32 to vector<3xf32>
//       CHECK:   %[[PIECE:.+]] = vector.shape_cast %[[ROW]] : vector<3xf32> to vector<1x3xf32>
//       CHECK:   vector.transfer_write %[[PIECE]], %{{.+}}[%c0, %c0]
//       CHECK:   vector.transfer_write %[[PIECE]], %{{.+}}[%c0, %c1]
func.func @transposed_write(%out: memref<3x2xf32>, %value: f32) {
  %c0 = arith.constant 0 : index
  %all = vector.broadcast %value : f32 to vector<2x3xf32>
  vector.transfer_write %all, %out[%c0, %c0] {permutation_map = affine_map<(i, j) -> (j, i)>} : vector<2x3xf32>, memref<3x2xf32>
  return
}

// CHECK-LABEL: func.func @taken_apart_and_put_together(
//       CHECK:   %[[ROW:.+]] = vector.extract %{{.+}}[0]
//       CHECK:   %[[HEAD:.+]] = vector.extract_strided_slice %[[ROW]] {offsets = [0], sizes = [4]
//       CHECK:   %[[TWOS:.+]] = arith.constant dense<2> : vector<4xi32>
//       CHECK:   %[[PRODUCT:.+]] = arith.muli %[[HEAD]], %[[TWOS]]
//       CHECK:   %[[HALF:.+]] = vector.insert_strided_slice %[[PRODUCT]], %{{.+}} {offsets = [0, 0]
//       CHECK:   %[[WHOLE:.+]] = vector.insert_strided_slice %{{.+}}, %[[HALF]] {offsets = [0, 4]
//       CHECK:   return %[[WHOLE]]
func.func @taken_apart_and_put_together(%in: vector<1x8xi32>) -> vector<1x8xi32> {
  %twos = arith.constant dense<2> : vector<1x8xi32>
  %doubled = arith.muli %in, %twos : vector<1x8xi32>
  return %doubled : vector<1x8xi32>
}

// CHECK-LABEL: func.func @masked(
//       CHECK:   vector.transfer_write {{.*}} : vector<8xf32>
func.func @masked(%value: vector<8xf32>, %mask: vector<8xi1>, %out: memref<8xf32>) {
  %c0 = arith.constant 0 : index
  vector.transfer_write %value, %out[%c0], %mask : vector<8xf32>, memref<8xf32>
  return
}

// CHECK-LABEL: func.func @pointers_stay_whole
//  CHECK-NEXT:   arith.select {{.*}} : vector<8xi1>, vector<8x!llvm.ptr>
func.func @pointers_stay_whole(%pick: vector<8xi1>, %a: vector<8x!llvm.ptr>, %b: vector<8x!llvm.ptr>) -> vector<8x!llvm.ptr> {
  %picked = arith.select %pick, %a, %b : vector<8xi1>, vector<8x!llvm.ptr>
  return %picked : vector<8x!llvm.ptr>
}
