// RUN: pyopt %s --split-input-file --canonicalize --mlir-print-local-scope | FileCheck %s

// CHECK-LABEL: func.func @slices_of_everything(
//  CHECK-SAME:     %[[A:[a-z0-9]+]]:{{.*}}%[[B:[a-z0-9]+]]:
//  CHECK-NEXT:   return %[[A]] : vector<4xf32>
func.func @slices_of_everything(%a: vector<4xf32>, %b: vector<4xf32>) -> vector<4xf32> {
  %0 = vector.extract_strided_slice %a {offsets = [0], sizes = [4], strides = [1]} : vector<4xf32> to vector<4xf32>
  %1 = vector.insert_strided_slice %0, %b {offsets = [0], strides = [1]} : vector<4xf32> into vector<4xf32>
  return %1 : vector<4xf32>
}

// -----

// CHECK-LABEL: func.func @slice_of_inserted_slice(
//  CHECK-SAME:     %[[V:[a-z0-9]+]]:{{.*}}%[[A:[a-z0-9]+]]:{{.*}}%[[B:[a-z0-9]+]]:
//  CHECK-NEXT:   %[[SLICE:.+]] = vector.extract_strided_slice %[[A]] {offsets = [1], sizes = [2], strides = [1]} : vector<4xf32> to vector<2xf32>
//  CHECK-NEXT:   return %[[SLICE]] : vector<2xf32>
func.func @slice_of_inserted_slice(%v: vector<8xf32>, %a: vector<4xf32>, %b: vector<4xf32>) -> vector<2xf32> {
  %0 = vector.insert_strided_slice %a, %v {offsets = [4], strides = [1]} : vector<4xf32> into vector<8xf32>
  %1 = vector.insert_strided_slice %b, %0 {offsets = [0], strides = [1]} : vector<4xf32> into vector<8xf32>
  %2 = vector.extract_strided_slice %1 {offsets = [5], sizes = [2], strides = [1]} : vector<8xf32> to vector<2xf32>
  return %2 : vector<2xf32>
}

// -----

// The slice starts in front of the later insert, but reaches into it.
// CHECK-LABEL: func.func @slice_that_overlaps_an_insert_in_part(
//  CHECK-SAME:     %[[V:[a-z0-9]+]]:{{.*}}%[[A:[a-z0-9]+]]:{{.*}}%[[B:[a-z0-9]+]]:
//  CHECK-NEXT:   %[[INSERT:.+]] = vector.insert_strided_slice %[[A]], %[[V]] {offsets = [0], strides = [1]} : vector<4xf32> into vector<8xf32>
//  CHECK-NEXT:   %[[INSERT2:.+]] = vector.insert_strided_slice %[[B]], %[[INSERT]] {offsets = [2], strides = [1]} : vector<2xf32> into vector<8xf32>
//  CHECK-NEXT:   %[[SLICE:.+]] = vector.extract_strided_slice %[[INSERT2]] {offsets = [1], sizes = [2], strides = [1]} : vector<8xf32> to vector<2xf32>
//  CHECK-NEXT:   return %[[SLICE]] : vector<2xf32>
func.func @slice_that_overlaps_an_insert_in_part(%v: vector<8xf32>, %a: vector<4xf32>, %b: vector<2xf32>) -> vector<2xf32> {
  %0 = vector.insert_strided_slice %a, %v {offsets = [0], strides = [1]} : vector<4xf32> into vector<8xf32>
  %1 = vector.insert_strided_slice %b, %0 {offsets = [2], strides = [1]} : vector<2xf32> into vector<8xf32>
  %2 = vector.extract_strided_slice %1 {offsets = [1], sizes = [2], strides = [1]} : vector<8xf32> to vector<2xf32>
  return %2 : vector<2xf32>
}

// -----

// CHECK-LABEL: func.func @slice_of_constant(
//   CHECK-DAG:   %[[CST:.+]] = arith.constant dense<[{{\[}}5, 6]]> : vector<1x2xi32>
//       CHECK:   return %[[CST]] : vector<1x2xi32>
func.func @slice_of_constant() -> vector<1x2xi32> {
  %table = arith.constant dense<[[1, 2, 3], [4, 5, 6]]> : vector<2x3xi32>
  %0 = vector.extract_strided_slice %table {offsets = [1, 1], sizes = [1, 2], strides = [1, 1]} : vector<2x3xi32> to vector<1x2xi32>
  return %0 : vector<1x2xi32>
}

// -----

// CHECK-LABEL: func.func @slice_of_broadcast(
//  CHECK-SAME:     %[[V:[a-z0-9]+]]:
//  CHECK-NEXT:   %[[SLICE:.+]] = vector.extract_strided_slice %[[V]] {offsets = [2], sizes = [2], strides = [1]} : vector<4xf32> to vector<2xf32>
//  CHECK-NEXT:   %[[BROADCAST:.+]] = vector.broadcast %[[SLICE]] : vector<2xf32> to vector<2x2xf32>
//  CHECK-NEXT:   return %[[BROADCAST]] : vector<2x2xf32>
func.func @slice_of_broadcast(%v: vector<4xf32>) -> vector<2x2xf32> {
  %0 = vector.broadcast %v : vector<4xf32> to vector<3x4xf32>
  %1 = vector.extract_strided_slice %0 {offsets = [1, 2], sizes = [2, 2], strides = [1, 1]} : vector<3x4xf32> to vector<2x2xf32>
  return %1 : vector<2x2xf32>
}

// -----

// CHECK-LABEL: func.func @slice_of_whole_rows(
//  CHECK-SAME:     %[[V:[a-z0-9]+]]:
//  CHECK-NEXT:   %[[EXTRACT:.+]] = vector.extract %[[V]][2] : vector<4xf32> from vector<3x4xf32>
//  CHECK-NEXT:   %[[SHAPE_CAST:.+]] = vector.shape_cast %[[EXTRACT]] : vector<4xf32> to vector<1x4xf32>
//  CHECK-NEXT:   return %[[SHAPE_CAST]] : vector<1x4xf32>
func.func @slice_of_whole_rows(%v: vector<3x4xf32>) -> vector<1x4xf32> {
  %0 = vector.extract_strided_slice %v {offsets = [2], sizes = [1], strides = [1]} : vector<3x4xf32> to vector<1x4xf32>
  return %0 : vector<1x4xf32>
}

// -----

// CHECK-LABEL: func.func @insertion_that_changes_nothing(
//  CHECK-SAME:     %[[V:[a-z0-9]+]]:
//  CHECK-NEXT:   return %[[V]] : vector<8xf32>
func.func @insertion_that_changes_nothing(%v: vector<8xf32>) -> vector<8xf32> {
  %0 = vector.extract_strided_slice %v {offsets = [3], sizes = [2], strides = [1]} : vector<8xf32> to vector<2xf32>
  %1 = vector.insert_strided_slice %0, %v {offsets = [3], strides = [1]} : vector<2xf32> into vector<8xf32>
  return %1 : vector<8xf32>
}

// -----

// CHECK-LABEL: func.func @insertion_into_constant(
//   CHECK-DAG:   %[[CST:.+]] = arith.constant dense<[0, 1, 2, 0]> : vector<4xi32>
//       CHECK:   return %[[CST]] : vector<4xi32>
func.func @insertion_into_constant() -> vector<4xi32> {
  %zeros = arith.constant dense<0> : vector<4xi32>
  %part = arith.constant dense<[1, 2]> : vector<2xi32>
  %0 = vector.insert_strided_slice %part, %zeros {offsets = [1], strides = [1]} : vector<2xi32> into vector<4xi32>
  return %0 : vector<4xi32>
}
