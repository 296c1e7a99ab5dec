// RUN: pyopt %s --canonicalize --check-semantics=strict | FileCheck %s

// Without the maximum, a size near the least index would wrap around.
// CHECK-LABEL: func.func @slice_of_created_mask(
//  CHECK-SAME:     %[[N:[a-z0-9]+]]:
//   CHECK-DAG:   %[[CST:.+]] = arith.constant 3 : index
//       CHECK:   %[[SIZE:.+]] = arith.maxsi %[[N]], %c0
//  CHECK-NEXT:   %[[SUBI:.+]] = arith.subi %[[SIZE]], %[[CST]] : index
//  CHECK-NEXT:   %[[MASK:.+]] = vector.create_mask %[[SUBI]] : vector<4xi1>
//  CHECK-NEXT:   return %[[MASK]] : vector<4xi1>
func.func @slice_of_created_mask(%n: index) -> vector<4xi1> {
  %mask = vector.create_mask %n : vector<8xi1>
  %0 = vector.extract_strided_slice %mask {offsets = [3], sizes = [4], strides = [1]} : vector<8xi1> to vector<4xi1>
  return %0 : vector<4xi1>
}

// CHECK-LABEL: func.func @size_that_cannot_wrap(
//   CHECK-NOT:   arith.maxsi
//       CHECK:   vector.create_mask %{{.+}} : vector<4xi1>
func.func @size_that_cannot_wrap(%t: tensor<?xf32>) -> vector<4xi1> {
  %c0 = arith.constant 0 : index
  %n = tensor.dim %t, %c0 : tensor<?xf32>
  %mask = vector.create_mask %n : vector<8xi1>
  %0 = vector.extract_strided_slice %mask {offsets = [3], sizes = [4], strides = [1]} : vector<8xi1> to vector<4xi1>
  return %0 : vector<4xi1>
}
