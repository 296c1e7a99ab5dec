// RUN: pyopt %s --split-input-file --canonicalize | FileCheck %s

// CHECK-LABEL: func.func @neutral_operands(
//  CHECK-SAME:   %[[X:[^:]+]]: f32)
//  CHECK-NEXT:   return %[[X]]
func.func @neutral_operands(%x: f32) -> f32 {
  %zero = arith.constant 0.0 : f32
  %minus_zero = arith.constant -0.0 : f32
  %one = arith.constant 1.0 : f32
  %nan = arith.constant 0x7FC00000 : f32
  %infinity = arith.constant 0x7F800000 : f32
  %0 = arith.addf %minus_zero, %x : f32
  %1 = arith.subf %0, %zero : f32
  %2 = arith.mulf %1, %one : f32
  %3 = arith.divf %2, %one : f32
  %4 = arith.maxnumf %3, %nan : f32
  %5 = arith.minimumf %4, %infinity : f32
  %6 = arith.maximumf %5, %5 : f32
  %7 = arith.negf %6 : f32
  %8 = arith.negf %7 : f32
  return %8 : f32
}

// -----

// Adding +0 changes -0, and a product with zero may be NaN.
// CHECK-LABEL: func.func @zero_needs_flags(
//  CHECK-SAME:   %[[X:[^:]+]]: f32)
//   CHECK-DAG:   %[[ZERO:.+]] = arith.constant 0.0
//       CHECK:   %[[SUM:.+]] = arith.addf %[[X]], %[[ZERO]]
//  CHECK-NEXT:   %[[PRODUCT:.+]] = arith.mulf %[[X]], %[[ZERO]]
//  CHECK-NEXT:   return %[[SUM]], %[[PRODUCT]], %[[ZERO]]
func.func @zero_needs_flags(%x: f32) -> (f32, f32, f32) {
  %zero = arith.constant 0.0 : f32
  %0 = arith.addf %x, %zero : f32
  %1 = arith.mulf %x, %zero : f32
  %2 = arith.mulf %x, %zero fastmath<nnan,nsz> : f32
  return %0, %1, %2 : f32, f32, f32
}

// -----

// CHECK-LABEL: func.func @constants_round_to_their_type(
//  CHECK-NEXT:   %[[LARGE:.+]] = arith.constant 2.048000e+03
//  CHECK-NEXT:   return %[[LARGE]]
func.func @constants_round_to_their_type() -> f16 {
  %large = arith.constant 2048.0 : f16
  %one = arith.constant 1.0 : f16
  %0 = arith.addf %large, %one : f16
  return %0 : f16
}

// -----

// CHECK-LABEL: func.func @cancelling_signs(
//  CHECK-SAME:   %[[A:[^:]+]]: f32, %[[B:[^:]+]]: f32)
//  CHECK-NEXT:   arith.divf %[[A]], %[[B]]
func.func @cancelling_signs(%a: f32, %b: f32) -> f32 {
  %0 = arith.negf %a : f32
  %1 = arith.negf %b : f32
  %2 = arith.divf %0, %1 : f32
  return %2 : f32
}
