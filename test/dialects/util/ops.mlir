// RUN: pyopt %s --canonicalize | FileCheck %s

// CHECK-LABEL: func.func @nothing_looks_through(
//  CHECK-NEXT:   %[[ZERO:.+]] = arith.constant 0 : index
//  CHECK-NEXT:   %[[T:.+]] = util.dynamic_shape_constant dense<[1, 2]> : tensor<2xi32> -> tensor<?xi32>
//  CHECK-NEXT:   %[[AXIS:.+]] = util.do_not_optimize(%[[ZERO]]) : index
//  CHECK-NEXT:   tensor.dim %[[T]], %[[AXIS]]
func.func @nothing_looks_through() -> index {
  %zero = arith.constant 0 : index
  %t = util.dynamic_shape_constant dense<[1, 2]> : tensor<2xi32> -> tensor<?xi32>
  %axis = util.do_not_optimize(%zero) : index
  %size = tensor.dim %t, %axis : tensor<?xi32>
  return %size : index
}
