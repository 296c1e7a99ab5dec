// RUN: pyopt %s --split-input-file --canonicalize | FileCheck %s

// CHECK-LABEL: func.func @floats(
//   CHECK-DAG:   %[[ROOT:.+]] = arith.constant 2.500000e+00
//   CHECK-DAG:   %[[WHOLE:.+]] = arith.constant 7.000000e+00
//   CHECK-DAG:   %[[YES:.+]] = arith.constant true
//       CHECK:   return %[[ROOT]], %[[WHOLE]], %[[YES]]
func.func @floats() -> (f32, f32, i1) {
  %x = arith.constant 6.25 : f32
  %0 = math.sqrt %x : f32
  %1 = math.ceil %x : f32
  %2 = math.isnormal %x : f32
  return %0, %1, %2 : f32, f32, i1
}

// -----

// CHECK-LABEL: func.func @integers(
//  CHECK-NEXT:   arith.constant dense<[6, 8]>
func.func @integers() -> vector<2xi8> {
  %list = arith.constant dense<[3, 0]> : vector<2xi8>
  %0 = math.ctlz %list : vector<2xi8>
  return %0 : vector<2xi8>
}

// -----

// CHECK-LABEL: func.func @left_to_the_target(
//       CHECK:   math.log
//  CHECK-NEXT:   math.exp
func.func @left_to_the_target() -> (f32, f16) {
  %negative = arith.constant -1.0 : f32
  %half = arith.constant 1.0 : f16
  %0 = math.log %negative : f32
  %1 = math.exp %half : f16
  return %0, %1 : f32, f16
}
