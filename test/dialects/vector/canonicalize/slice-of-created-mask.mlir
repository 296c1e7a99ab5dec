// Not checked for meaning: as in MLIR, the new size wraps if the old one is within 3 of the least index.
// RUN: pyopt %s --canonicalize --check-semantics=off | FileCheck %s

// CHECK-LABEL: func.func @slice_of_created_mask(
//  CHECK-SAME:     %[[N:[a-z0-9]+]]:
//   CHECK-DAG:   %[[CST:.+]] = arith.constant 3 : index
//       CHECK:   %[[SUBI:.+]] = arith.subi %[[N]], %[[CST]] : index
//  CHECK-NEXT:   %[[MASK:.+]] = vector.create_mask %[[SUBI]] : vector<4xi1>
//  CHECK-NEXT:   return %[[MASK]] : vector<4xi1>
func.func @slice_of_created_mask(%n: index) -> vector<4xi1> {
  %mask = vector.create_mask %n : vector<8xi1>
  %0 = vector.extract_strided_slice %mask {offsets = [3], sizes = [4], strides = [1]} : vector<8xi1> to vector<4xi1>
  return %0 : vector<4xi1>
}
