// RUN: pyopt %s --split-input-file --canonicalize --mlir-print-local-scope | FileCheck %s

// CHECK-LABEL: func.func @mask_of_constant_sizes(
//  CHECK-NEXT:   %[[MASK:.+]] = vector.constant_mask [2, 4] : vector<4x4xi1>
//  CHECK-NEXT:   return %[[MASK]] : vector<4x4xi1>
func.func @mask_of_constant_sizes() -> vector<4x4xi1> {
  %c2 = arith.constant 2 : index
  %c9 = arith.constant 9 : index
  %0 = vector.create_mask %c2, %c9 : vector<4x4xi1>
  return %0 : vector<4x4xi1>
}

// -----

// CHECK-LABEL: func.func @mask_of_whole_scalable_dimension(
//   CHECK-DAG:   %[[CST:.+]] = arith.constant dense<true> : vector<[4]xi1>
//       CHECK:   return %[[CST]] : vector<[4]xi1>
func.func @mask_of_whole_scalable_dimension() -> vector<[4]xi1> {
  %c4 = arith.constant 4 : index
  %scale = vector.vscale
  %size = arith.muli %scale, %c4 : index
  %0 = vector.create_mask %size : vector<[4]xi1>
  return %0 : vector<[4]xi1>
}

// -----

// CHECK-LABEL: func.func @rows_inside_and_outside_a_mask(
//  CHECK-SAME:     %[[N:[a-z0-9]+]]:
//   CHECK-DAG:   %[[CST:.+]] = arith.constant dense<false> : vector<4xi1>
//       CHECK:   %[[MASK:.+]] = vector.create_mask %[[N]] : vector<4xi1>
//  CHECK-NEXT:   return %[[MASK]], %[[CST]] : vector<4xi1>, vector<4xi1>
func.func @rows_inside_and_outside_a_mask(%n: index) -> (vector<4xi1>, vector<4xi1>) {
  %c2 = arith.constant 2 : index
  %mask = vector.create_mask %c2, %n : vector<4x4xi1>
  %0 = vector.extract %mask[1] : vector<4xi1> from vector<4x4xi1>
  %1 = vector.extract %mask[2] : vector<4xi1> from vector<4x4xi1>
  return %0, %1 : vector<4xi1>, vector<4xi1>
}

// -----

// CHECK-LABEL: func.func @slice_of_constant_mask(
//  CHECK-NEXT:   %[[MASK:.+]] = vector.constant_mask [2] : vector<4xi1>
//  CHECK-NEXT:   return %[[MASK]] : vector<4xi1>
func.func @slice_of_constant_mask() -> vector<4xi1> {
  %mask = vector.constant_mask [5] : vector<8xi1>
  %0 = vector.extract_strided_slice %mask {offsets = [3], sizes = [4], strides = [1]} : vector<8xi1> to vector<4xi1>
  return %0 : vector<4xi1>
}

// -----

// CHECK-LABEL: func.func @transpose_of_mask(
//  CHECK-SAME:     %[[M:[a-z0-9]+]]:{{.*}}%[[N:[a-z0-9]+]]:
//  CHECK-NEXT:   %[[MASK:.+]] = vector.create_mask %[[N]], %[[M]] : vector<4x2xi1>
//  CHECK-NEXT:   return %[[MASK]] : vector<4x2xi1>
func.func @transpose_of_mask(%m: index, %n: index) -> vector<4x2xi1> {
  %mask = vector.create_mask %m, %n : vector<2x4xi1>
  %0 = vector.transpose %mask, [1, 0] : vector<2x4xi1> to vector<4x2xi1>
  return %0 : vector<4x2xi1>
}

// -----

// CHECK-LABEL: func.func @mask_without_trailing_unit_dims(
//  CHECK-NEXT:   %[[MASK:.+]] = vector.constant_mask [3] : vector<4xi1>
//  CHECK-NEXT:   return %[[MASK]] : vector<4xi1>
func.func @mask_without_trailing_unit_dims() -> vector<4xi1> {
  %mask = vector.constant_mask [3, 1] : vector<4x1xi1>
  %0 = vector.shape_cast %mask : vector<4x1xi1> to vector<4xi1>
  return %0 : vector<4xi1>
}

// -----

// CHECK-LABEL: func.func @mask_around_nothing(
//  CHECK-SAME:     %[[MASK:[a-z0-9]+]]:{{.*}}%[[V:[a-z0-9]+]]:
//  CHECK-NEXT:   return %[[V]] : vector<4xf32>
func.func @mask_around_nothing(%mask: vector<4xi1>, %v: vector<4xf32>) -> vector<4xf32> {
  %0 = vector.mask %mask { vector.yield %v : vector<4xf32> } : vector<4xi1> -> vector<4xf32>
  return %0 : vector<4xf32>
}

// -----

// CHECK-LABEL: func.func @mask_that_only_selects(
//  CHECK-SAME:     %[[MASK:[a-z0-9]+]]:{{.*}}%[[V:[a-z0-9]+]]:{{.*}}%[[OTHER:[a-z0-9]+]]:
//  CHECK-NEXT:   %[[SELECT:.+]] = arith.select %[[MASK]], %[[V]], %[[OTHER]] : vector<4xi1>, vector<4xf32>
//  CHECK-NEXT:   return %[[SELECT]] : vector<4xf32>
func.func @mask_that_only_selects(%mask: vector<4xi1>, %v: vector<4xf32>, %other: vector<4xf32>) -> vector<4xf32> {
  %0 = vector.mask %mask, %other { vector.yield %v : vector<4xf32> } : vector<4xi1> -> vector<4xf32>
  return %0 : vector<4xf32>
}

// -----

// CHECK-LABEL: func.func @mask_that_is_all_set(
//  CHECK-SAME:     %[[V:[a-z0-9]+]]:
//  CHECK-NEXT:   %[[REDUCTION:.+]] = vector.reduction <add>, %[[V]] : vector<4xf32> into f32
//  CHECK-NEXT:   return %[[REDUCTION]] : f32
func.func @mask_that_is_all_set(%v: vector<4xf32>) -> f32 {
  %mask = vector.constant_mask [4] : vector<4xi1>
  %0 = vector.mask %mask { vector.reduction <add>, %v : vector<4xf32> into f32 } : vector<4xi1> -> f32
  return %0 : f32
}
