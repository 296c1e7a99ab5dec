// RUN: pyopt %s --lower-vector-mask | FileCheck %s

// CHECK-LABEL: func.func @other_lanes_pass_through
//  CHECK-SAME:   %[[MASK:[a-z0-9]+]]: vector<4xi1>, %[[OTHERS:.+]]: vector<4xf32>)
//       CHECK:   %[[ROW:.+]] = vector.transfer_read %{{.+}}, %[[MASK]]
//       CHECK:   arith.select %[[MASK]], %[[ROW]], %[[OTHERS]]
func.func @other_lanes_pass_through(%in: memref<4xf32>, %mask: vector<4xi1>, %others: vector<4xf32>) -> vector<4xf32> {
  %c0 = arith.constant 0 : index
  %zero = arith.constant 0.0 : f32
  %row = vector.mask %mask, %others { vector.transfer_read %in[%c0], %zero : memref<4xf32>, vector<4xf32> }
    : vector<4xi1> -> vector<4xf32>
  return %row : vector<4xf32>
}
