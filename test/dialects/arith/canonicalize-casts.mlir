// RUN: pyopt %s --split-input-file --canonicalize | FileCheck %s

// CHECK-LABEL: func.func @constants(
//   CHECK-DAG:   %[[WIDE:.+]] = arith.constant 254 :
//   CHECK-DAG:   %[[FLOAT:.+]] = arith.constant -2.000000e+00
//   CHECK-DAG:   %[[BITS:.+]] = arith.constant 1069547520
//   CHECK-DAG:   %[[INDEX:.+]] = arith.constant -2 : index
//       CHECK:   return %[[WIDE]], %[[FLOAT]], %[[BITS]], %[[INDEX]]
func.func @constants() -> (i32, f32, i32, index) {
  %byte = arith.constant -2 : i8
  %half = arith.constant 1.5 : f32
  %0 = arith.extui %byte : i8 to i32
  %1 = arith.sitofp %byte : i8 to f32
  %2 = arith.bitcast %half : f32 to i32
  %3 = arith.index_cast %byte : i8 to index
  return %0, %1, %2, %3 : i32, f32, i32, index
}

// -----

// CHECK-LABEL: func.func @only_exact_constants_narrow(
//   CHECK-DAG:   %[[HALF:.+]] = arith.constant 5.000000e-01 : f16
//       CHECK:   %[[ROUNDED:.+]] = arith.truncf
//  CHECK-NEXT:   %[[POISON:.+]] = arith.fptosi
//  CHECK-NEXT:   return %[[HALF]], %[[ROUNDED]], %[[POISON]]
func.func @only_exact_constants_narrow() -> (f16, f16, i8) {
  %exact = arith.constant 0.5 : f32
  %inexact = arith.constant 300.1 : f32
  %0 = arith.truncf %exact : f32 to f16
  %1 = arith.truncf %inexact : f32 to f16
  %2 = arith.fptosi %inexact : f32 to i8
  return %0, %1, %2 : f16, f16, i8
}

// -----

// CHECK-LABEL: func.func @chain_of_extensions(
//  CHECK-SAME:   %[[X:[^:]+]]: i8)
//  CHECK-NEXT:   %[[WIDE:.+]] = arith.extui %[[X]] : i8 to i32
//  CHECK-NEXT:   return %[[WIDE]]
func.func @chain_of_extensions(%x: i8) -> i32 {
  %0 = arith.extui %x : i8 to i16
  %1 = arith.extui %0 : i16 to i32
  %2 = arith.extsi %1 : i32 to i64
  %3 = arith.trunci %2 : i64 to i32
  return %3 : i32
}

// -----

// The promise was about the low half only.
// CHECK-LABEL: func.func @chain_of_truncations(
//  CHECK-SAME:   %[[X:[^:]+]]: i64)
//  CHECK-NEXT:   arith.trunci %[[X]] : i64 to i8
func.func @chain_of_truncations(%x: i64) -> i8 {
  %0 = arith.trunci %x : i64 to i32
  %1 = arith.trunci %0 overflow<nuw> : i32 to i8
  return %1 : i8
}

// -----

// CHECK-LABEL: func.func @high_half(
//  CHECK-SAME:   %[[X:[^:]+]]: i64)
//       CHECK:   %[[HIGH:.+]] = arith.shrui %[[X]]
//  CHECK-NEXT:   arith.trunci %[[HIGH]] : i64 to i32
func.func @high_half(%x: i64) -> i32 {
  %c32 = arith.constant 32 : i64
  %0 = arith.shrsi %x, %c32 : i64
  %1 = arith.trunci %0 overflow<nsw> : i64 to i32
  return %1 : i32
}

// -----

// CHECK-LABEL: func.func @float_round_trips(
//  CHECK-SAME:   %[[X:[^:]+]]: f32)
//  CHECK-NEXT:   return %[[X]], %[[X]]
func.func @float_round_trips(%x: f32) -> (f32, f32) {
  %wide = arith.extf %x : f32 to f64
  %0 = arith.truncf %wide : f64 to f32
  %narrow = arith.truncf %x fastmath<contract> : f32 to f16
  %1 = arith.extf %narrow fastmath<contract> : f16 to f32
  return %0, %1 : f32, f32
}

// -----

// An i64 is rounded twice on its way through f64, which can give another f32.
// CHECK-LABEL: func.func @integer_through_double(
//  CHECK-SAME:   %[[SMALL:[^:]+]]: i32, %[[LARGE:[^:]+]]: i64)
//  CHECK-NEXT:   arith.sitofp %[[SMALL]] : i32 to f32
//  CHECK-NEXT:   %[[DOUBLE:.+]] = arith.sitofp %[[LARGE]] : i64 to f64
//  CHECK-NEXT:   arith.truncf %[[DOUBLE]]
func.func @integer_through_double(%small: i32, %large: i64) -> (f32, f32) {
  %0 = arith.sitofp %small : i32 to f64
  %1 = arith.truncf %0 : f64 to f32
  %2 = arith.sitofp %large : i64 to f64
  %3 = arith.truncf %2 : f64 to f32
  return %1, %3 : f32, f32
}

// -----

// CHECK-LABEL: func.func @index_round_trips(
//  CHECK-SAME:   %[[BYTE:[^:]+]]: i8, %[[SIZE:[^:]+]]: index)
//  CHECK-NEXT:   %[[LOW:.+]] = arith.index_cast %[[SIZE]] : index to i32
//  CHECK-NEXT:   %[[BACK:.+]] = arith.index_cast %[[LOW]]
//  CHECK-NEXT:   return %[[BYTE]], %[[BACK]]
func.func @index_round_trips(%byte: i8, %size: index) -> (i8, index) {
  %0 = arith.extsi %byte : i8 to i32
  %1 = arith.index_cast %0 : i32 to index
  %2 = arith.index_cast %1 : index to i8
  %3 = arith.index_cast %size : index to i32
  %4 = arith.index_cast %3 : i32 to index
  return %2, %4 : i8, index
}

// -----

// CHECK-LABEL: func.func @bitcast_round_trip(
//  CHECK-SAME:   %[[X:[^:]+]]: f16)
//  CHECK-NEXT:   return %[[X]]
func.func @bitcast_round_trip(%x: f16) -> f16 {
  %0 = arith.bitcast %x : f16 to i16
  %1 = arith.bitcast %0 : i16 to f16
  return %1 : f16
}

// -----

// CHECK-LABEL: func.func @work_in_the_narrow_type(
//  CHECK-SAME:   %[[A:[^:]+]]: i8, %[[B:[^:]+]]: i8)
//  CHECK-NEXT:   %[[EITHER:.+]] = arith.ori %[[A]], %[[B]] : i8
//  CHECK-NEXT:   arith.extsi %[[EITHER]]
//  CHECK-NEXT:   arith.cmpi eq, %[[A]], %[[B]] : i8
func.func @work_in_the_narrow_type(%a: i8, %b: i8) -> (i32, i1) {
  %0 = arith.extsi %a : i8 to i32
  %1 = arith.extsi %b : i8 to i32
  %2 = arith.ori %0, %1 : i32
  %3 = arith.cmpi eq, %0, %1 : i32
  return %2, %3 : i32, i1
}
