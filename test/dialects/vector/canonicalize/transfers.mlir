// RUN: pyopt %s --split-input-file --canonicalize --mlir-print-local-scope | FileCheck %s

// CHECK-LABEL: func.func @known_to_be_in_bounds(
//  CHECK-SAME:     %[[M:[a-z0-9]+]]:{{.*}}%[[PAD:[a-z0-9]+]]:
//   CHECK-DAG:   %[[CST:.+]] = arith.constant 2 : index
//       CHECK:   %[[READ:.+]] = vector.transfer_read %[[M]][%[[CST]], %[[CST]]], %[[PAD]] {in_bounds = [false, true]} : memref<4x8xf32>, vector<4x4xf32>
//  CHECK-NEXT:   return %[[READ]] : vector<4x4xf32>
func.func @known_to_be_in_bounds(%m: memref<4x8xf32>, %pad: f32) -> vector<4x4xf32> {
  %c2 = arith.constant 2 : index
  %0 = vector.transfer_read %m[%c2, %c2], %pad : memref<4x8xf32>, vector<4x4xf32>
  return %0 : vector<4x4xf32>
}

// -----

// CHECK-LABEL: func.func @scalable_vector_may_overhang(
//  CHECK-SAME:     %[[M:[a-z0-9]+]]:{{.*}}%[[PAD:[a-z0-9]+]]:
//   CHECK-DAG:   %[[CST:.+]] = arith.constant 0 : index
//       CHECK:   %[[READ:.+]] = vector.transfer_read %[[M]][%[[CST]]], %[[PAD]] : memref<8xf32>, vector<[4]xf32>
//  CHECK-NEXT:   return %[[READ]] : vector<[4]xf32>
func.func @scalable_vector_may_overhang(%m: memref<8xf32>, %pad: f32) -> vector<[4]xf32> {
  %c0 = arith.constant 0 : index
  %0 = vector.transfer_read %m[%c0], %pad : memref<8xf32>, vector<[4]xf32>
  return %0 : vector<[4]xf32>
}

// -----

// CHECK-LABEL: func.func @mask_that_is_all_set_and_tensor_cast(
//  CHECK-SAME:     %[[T:[a-z0-9]+]]:{{.*}}%[[I:[a-z0-9]+]]:{{.*}}%[[PAD:[a-z0-9]+]]:
//  CHECK-NEXT:   %[[READ:.+]] = vector.transfer_read %[[T]][%[[I]]], %[[PAD]] : tensor<8xf32>, vector<4xf32>
//  CHECK-NEXT:   return %[[READ]] : vector<4xf32>
func.func @mask_that_is_all_set_and_tensor_cast(%t: tensor<8xf32>, %i: index, %pad: f32) -> vector<4xf32> {
  %all = arith.constant dense<true> : vector<4xi1>
  %any = tensor.cast %t : tensor<8xf32> to tensor<?xf32>
  %0 = vector.transfer_read %any[%i], %pad, %all : tensor<?xf32>, vector<4xf32>
  return %0 : vector<4xf32>
}

// -----

// CHECK-LABEL: func.func @read_of_written_block(
//  CHECK-SAME:     %[[T:[a-z0-9]+]]:{{.*}}%[[A:[a-z0-9]+]]:{{.*}}%[[B:[a-z0-9]+]]:{{.*}}%[[PAD:[a-z0-9]+]]:
//  CHECK-NEXT:   return %[[A]] : vector<4xf32>
func.func @read_of_written_block(%t: tensor<8xf32>, %a: vector<4xf32>, %b: vector<4xf32>, %pad: f32) -> vector<4xf32> {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %0 = vector.transfer_write %a, %t[%c0] : vector<4xf32>, tensor<8xf32>
  %1 = vector.transfer_write %b, %0[%c4] : vector<4xf32>, tensor<8xf32>
  %2 = vector.transfer_read %1[%c0], %pad : tensor<8xf32>, vector<4xf32>
  return %2 : vector<4xf32>
}

// -----

// The second write runs down a column, and so crosses the row that is read.
// CHECK-LABEL: func.func @read_behind_a_crossing_write(
//  CHECK-SAME:     %[[T:[a-z0-9]+]]:{{.*}}%[[A:[a-z0-9]+]]:{{.*}}%[[B:[a-z0-9]+]]:{{.*}}%[[PAD:[a-z0-9]+]]:
//   CHECK-DAG:   %[[CST:.+]] = arith.constant 0 : index
//   CHECK-DAG:   %[[CST2:.+]] = arith.constant 1 : index
//       CHECK:   %[[WRITE:.+]] = vector.transfer_write %[[A]], %[[T]][%[[CST2]], %[[CST]]] {in_bounds = [true]} : vector<4xf32>, tensor<4x4xf32>
//  CHECK-NEXT:   %[[WRITE2:.+]] = vector.transfer_write %[[B]], %[[WRITE]][%[[CST]], %[[CST]]] {in_bounds = [true], permutation_map = affine_map<(d0, d1) -> (d0)>} : vector<4xf32>, tensor<4x4xf32>
//  CHECK-NEXT:   %[[READ:.+]] = vector.transfer_read %[[WRITE2]][%[[CST2]], %[[CST]]], %[[PAD]] {in_bounds = [true]} : tensor<4x4xf32>, vector<4xf32>
//  CHECK-NEXT:   return %[[READ]] : vector<4xf32>
func.func @read_behind_a_crossing_write(%t: tensor<4x4xf32>, %a: vector<4xf32>, %b: vector<4xf32>, %pad: f32) -> vector<4xf32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %0 = vector.transfer_write %a, %t[%c1, %c0] : vector<4xf32>, tensor<4x4xf32>
  %1 = vector.transfer_write %b, %0[%c0, %c0] {permutation_map = affine_map<(i, j) -> (i)>} : vector<4xf32>, tensor<4x4xf32>
  %2 = vector.transfer_read %1[%c1, %c0], %pad : tensor<4x4xf32>, vector<4xf32>
  return %2 : vector<4xf32>
}

// -----

// CHECK-LABEL: func.func @read_of_rearranged_block(
//  CHECK-SAME:     %[[T:[a-z0-9]+]]:{{.*}}%[[I:[a-z0-9]+]]:{{.*}}%[[V:[a-z0-9]+]]:{{.*}}%[[PAD:[a-z0-9]+]]:
//  CHECK-NEXT:   %[[BROADCAST:.+]] = vector.broadcast %[[V]] : vector<2x4xf32> to vector<3x2x4xf32>
//  CHECK-NEXT:   %[[TRANSPOSE:.+]] = vector.transpose %[[BROADCAST]], [2, 0, 1] : vector<3x2x4xf32> to vector<4x3x2xf32>
//  CHECK-NEXT:   return %[[TRANSPOSE]] : vector<4x3x2xf32>
func.func @read_of_rearranged_block(%t: tensor<?x?xf32>, %i: index, %v: vector<2x4xf32>, %pad: f32) -> vector<4x3x2xf32> {
  %0 = vector.transfer_write %v, %t[%i, %i] {in_bounds = [true, true]} : vector<2x4xf32>, tensor<?x?xf32>
  %1 = vector.transfer_read %0[%i, %i], %pad
      {in_bounds = [true, true, true], permutation_map = affine_map<(i, j) -> (j, 0, i)>} : tensor<?x?xf32>, vector<4x3x2xf32>
  return %1 : vector<4x3x2xf32>
}

// -----

// CHECK-LABEL: func.func @write_back(
//  CHECK-SAME:     %[[T:[a-z0-9]+]]:{{.*}}%[[I:[a-z0-9]+]]:{{.*}}%[[PAD:[a-z0-9]+]]:
//  CHECK-NEXT:   return %[[T]] : tensor<?xf32>
func.func @write_back(%t: tensor<?xf32>, %i: index, %pad: f32) -> tensor<?xf32> {
  %0 = vector.transfer_read %t[%i], %pad : tensor<?xf32>, vector<4xf32>
  %1 = vector.transfer_write %0, %t[%i] : vector<4xf32>, tensor<?xf32>
  return %1 : tensor<?xf32>
}

// -----

// CHECK-LABEL: func.func @copy_of_whole_tensor(
//  CHECK-SAME:     %[[FROM:[a-z0-9]+]]:{{.*}}%[[TO:[a-z0-9]+]]:{{.*}}%[[PAD:[a-z0-9]+]]:
//  CHECK-NEXT:   return %[[FROM]] : tensor<4xf32>
func.func @copy_of_whole_tensor(%from: tensor<4xf32>, %to: tensor<4xf32>, %pad: f32) -> tensor<4xf32> {
  %c0 = arith.constant 0 : index
  %0 = vector.transfer_read %from[%c0], %pad : tensor<4xf32>, vector<4xf32>
  %1 = vector.transfer_write %0, %to[%c0] : vector<4xf32>, tensor<4xf32>
  return %1 : tensor<4xf32>
}

// -----

// CHECK-LABEL: func.func @overwritten_write(
//  CHECK-SAME:     %[[T:[a-z0-9]+]]:{{.*}}%[[I:[a-z0-9]+]]:{{.*}}%[[A:[a-z0-9]+]]:{{.*}}%[[B:[a-z0-9]+]]:
//  CHECK-NEXT:   %[[WRITE:.+]] = vector.transfer_write %[[B]], %[[T]][%[[I]]] : vector<4xf32>, tensor<?xf32>
//  CHECK-NEXT:   return %[[WRITE]] : tensor<?xf32>
func.func @overwritten_write(%t: tensor<?xf32>, %i: index, %a: vector<4xf32>, %b: vector<4xf32>) -> tensor<?xf32> {
  %0 = vector.transfer_write %a, %t[%i] : vector<4xf32>, tensor<?xf32>
  %1 = vector.transfer_write %b, %0[%i] : vector<4xf32>, tensor<?xf32>
  return %1 : tensor<?xf32>
}

// -----

// CHECK-LABEL: func.func @masked_write_overwrites_only_in_part(
//  CHECK-SAME:     %[[T:[a-z0-9]+]]:{{.*}}%[[I:[a-z0-9]+]]:{{.*}}%[[A:[a-z0-9]+]]:{{.*}}%[[B:[a-z0-9]+]]:{{.*}}%[[MASK:[a-z0-9]+]]:
//  CHECK-NEXT:   %[[WRITE:.+]] = vector.transfer_write %[[A]], %[[T]][%[[I]]] : vector<4xf32>, tensor<?xf32>
//  CHECK-NEXT:   %[[MASK2:.+]] = vector.mask %[[MASK]] { vector.transfer_write %[[B]], %[[WRITE]][%[[I]]] : vector<4xf32>, tensor<?xf32> } : vector<4xi1> -> tensor<?xf32>
//  CHECK-NEXT:   return %[[MASK2]] : tensor<?xf32>
func.func @masked_write_overwrites_only_in_part(%t: tensor<?xf32>, %i: index, %a: vector<4xf32>, %b: vector<4xf32>, %mask: vector<4xi1>) -> tensor<?xf32> {
  %0 = vector.transfer_write %a, %t[%i] : vector<4xf32>, tensor<?xf32>
  %1 = vector.mask %mask { vector.transfer_write %b, %0[%i] : vector<4xf32>, tensor<?xf32> } : vector<4xi1> -> tensor<?xf32>
  return %1 : tensor<?xf32>
}

// -----

// CHECK-LABEL: func.func @write_that_is_sliced_and_inserted(
//  CHECK-SAME:     %[[SCRATCH:[a-z0-9]+]]:{{.*}}%[[T:[a-z0-9]+]]:{{.*}}%[[I:[a-z0-9]+]]:{{.*}}%[[N:[a-z0-9]+]]:{{.*}}%[[V:[a-z0-9]+]]:
//   CHECK-DAG:   %[[CST:.+]] = arith.constant 0 : index
//       CHECK:   %[[EXTRACT_SLICE:.+]] = tensor.extract_slice %[[T]][%[[I]]] [%[[N]]] [1] : tensor<?xf32> to tensor<?xf32>
//  CHECK-NEXT:   %[[WRITE:.+]] = vector.transfer_write %[[V]], %[[EXTRACT_SLICE]][%[[CST]]] : vector<4xf32>, tensor<?xf32>
//  CHECK-NEXT:   %[[INSERT_SLICE:.+]] = tensor.insert_slice %[[WRITE]] into %[[T]][%[[I]]] [%[[N]]] [1] : tensor<?xf32> into tensor<?xf32>
//  CHECK-NEXT:   return %[[INSERT_SLICE]] : tensor<?xf32>
func.func @write_that_is_sliced_and_inserted(%scratch: tensor<4xf32>, %t: tensor<?xf32>, %i: index, %n: index, %v: vector<4xf32>) -> tensor<?xf32> {
  %c0 = arith.constant 0 : index
  %0 = vector.transfer_write %v, %scratch[%c0] : vector<4xf32>, tensor<4xf32>
  %1 = tensor.extract_slice %0[0] [%n] [1] : tensor<4xf32> to tensor<?xf32>
  %2 = tensor.insert_slice %1 into %t[%i] [%n] [1] : tensor<?xf32> into tensor<?xf32>
  return %2 : tensor<?xf32>
}
