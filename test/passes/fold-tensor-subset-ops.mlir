// RUN: pyopt %s --fold-tensor-subset-ops --check-semantics --mlir-print-local-scope | FileCheck %s

// CHECK-LABEL: func.func @read_of_a_column(
//  CHECK-SAME:     %[[T:.+]]: tensor<8x8xf32>, %{{.+}}: f32)
//   CHECK-NOT:   tensor.extract_slice
//       CHECK:   vector.transfer_read %[[T]][%c3, %c5], {{.+}} permutation_map = affine_map<(d0, d1) -> (d0)>}
func.func @read_of_a_column(%t: tensor<8x8xf32>, %pad: f32) -> vector<2xf32> {
  %c1 = arith.constant 1 : index
  %column = tensor.extract_slice %t[2, 5] [4, 1] [1, 1] : tensor<8x8xf32> to tensor<4xf32>
  %0 = vector.transfer_read %column[%c1], %pad {in_bounds = [true]} : tensor<4xf32>, vector<2xf32>
  return %0 : vector<2xf32>
}

// CHECK-LABEL: func.func @read_that_overhangs(
//       CHECK:   %[[PART:.+]] = tensor.extract_slice
//  CHECK-NEXT:   vector.transfer_read %[[PART]]
func.func @read_that_overhangs(%t: tensor<8xf32>, %pad: f32) -> vector<4xf32> {
  %c0 = arith.constant 0 : index
  %part = tensor.extract_slice %t[2] [3] [1] : tensor<8xf32> to tensor<3xf32>
  %0 = vector.transfer_read %part[%c0], %pad : tensor<3xf32>, vector<4xf32>
  return %0 : vector<4xf32>
}

// CHECK-LABEL: func.func @only_a_whole_write(
//  CHECK-SAME:     %[[T:.+]]: tensor<8xf32>, %[[V:.+]]: vector<2xf32>, %{{.+}}: tensor<2xf32>, %[[THREE:.+]]: tensor<3xf32>)
//       CHECK:   %[[DIRECT:.+]] = vector.transfer_write %[[V]], %[[T]][%c6]
//  CHECK-NEXT:   %[[PARTLY:.+]] = vector.transfer_write %[[V]], %[[THREE]]
//  CHECK-NEXT:   tensor.insert_slice %[[PARTLY]] into %[[DIRECT]]
func.func @only_a_whole_write(%t: tensor<8xf32>, %v: vector<2xf32>, %two: tensor<2xf32>, %three: tensor<3xf32>) -> tensor<8xf32> {
  %c0 = arith.constant 0 : index
  %wholly = vector.transfer_write %v, %two[%c0] {in_bounds = [true]} : vector<2xf32>, tensor<2xf32>
  %0 = tensor.insert_slice %wholly into %t[6] [2] [1] : tensor<2xf32> into tensor<8xf32>
  %partly = vector.transfer_write %v, %three[%c0] {in_bounds = [true]} : vector<2xf32>, tensor<3xf32>
  %1 = tensor.insert_slice %partly into %0[1] [3] [1] : tensor<3xf32> into tensor<8xf32>
  return %1 : tensor<8xf32>
}

// CHECK-LABEL: func.func @insertion_in_a_parallel_loop(
//  CHECK-SAME:     %[[ROW:.+]]: tensor<4xf32>, %{{.+}}: tensor<3x4xf32>)
//       CHECK:   scf.forall.in_parallel {
//  CHECK-NEXT:     tensor.parallel_insert_slice %[[ROW]] into {{.+}} : tensor<4xf32> into tensor<3x4xf32>
func.func @insertion_in_a_parallel_loop(%row: tensor<4xf32>, %t: tensor<3x4xf32>) -> tensor<3x4xf32> {
  %0 = scf.forall (%i) in (3) shared_outs(%shared = %t) -> tensor<3x4xf32> {
    %empty = tensor.empty() : tensor<1x4xf32>
    %boxed = tensor.insert_slice %row into %empty[0, 0] [1, 4] [1, 1] : tensor<4xf32> into tensor<1x4xf32>
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %boxed into %shared[%i, 0] [1, 4] [1, 1] : tensor<1x4xf32> into tensor<3x4xf32>
    }
  }
  return %0 : tensor<3x4xf32>
}
