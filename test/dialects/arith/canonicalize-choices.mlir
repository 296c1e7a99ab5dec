// RUN: pyopt %s --split-input-file --canonicalize | FileCheck %s

// CHECK-LABEL: func.func @known_comparisons(
//  CHECK-SAME:   %[[N:[^:]+]]: i8, %[[X:[^:]+]]: f32)
//   CHECK-DAG:   %[[YES:.+]] = arith.constant true
//   CHECK-DAG:   %[[NO:.+]] = arith.constant false
//       CHECK:   return %[[YES]], %[[NO]], %[[YES]]
func.func @known_comparisons(%n: i8, %x: f32) -> (i1, i1, i1) {
  %c1 = arith.constant 1 : i8
  %minus = arith.constant -1 : i8
  %nan = arith.constant 0x7FC00000 : f32
  %0 = arith.cmpi sle, %n, %n : i8
  %1 = arith.cmpi ult, %minus, %c1 : i8
  %2 = arith.cmpf ugt, %x, %nan : f32
  return %0, %1, %2 : i1, i1, i1
}

// -----

// CHECK-LABEL: func.func @mirrored_and_negated(
//  CHECK-SAME:   %[[N:[^:]+]]: i32)
//   CHECK-DAG:   %[[C5:.+]] = arith.constant 5
//       CHECK:   arith.cmpi sle, %[[N]], %[[C5]]
func.func @mirrored_and_negated(%n: i32) -> i1 {
  %c5 = arith.constant 5 : i32
  %true = arith.constant true
  %0 = arith.cmpi slt, %c5, %n : i32
  %1 = arith.xori %0, %true : i1
  return %1 : i1
}

// -----

// CHECK-LABEL: func.func @widened_boolean(
//  CHECK-SAME:   %[[B:[^:]+]]: i1)
//  CHECK-NEXT:   return %[[B]]
func.func @widened_boolean(%b: i1) -> i1 {
  %c0 = arith.constant 0 : i32
  %0 = arith.extui %b : i1 to i32
  %1 = arith.cmpi ne, %0, %c0 : i32
  return %1 : i1
}

// -----

// CHECK-LABEL: func.func @converted_integer(
//  CHECK-SAME:   %[[N:[^:]+]]: i8)
//   CHECK-DAG:   %[[BOUND:.+]] = arith.constant -4 : i8
//   CHECK-DAG:   %[[YES:.+]] = arith.constant true
//   CHECK-DAG:   %[[NO:.+]] = arith.constant false
//       CHECK:   %[[BELOW:.+]] = arith.cmpi slt, %[[N]], %[[BOUND]]
//  CHECK-NEXT:   return %[[BELOW]], %[[NO]], %[[YES]]
func.func @converted_integer(%n: i8) -> (i1, i1, i1) {
  %near = arith.constant -4.5 : f32
  %far = arith.constant 300.0 : f32
  %x = arith.sitofp %n : i8 to f32
  %0 = arith.cmpf ole, %x, %near : f32
  %1 = arith.cmpf oeq, %x, %near : f32
  %2 = arith.cmpf olt, %x, %far : f32
  return %0, %1, %2 : i1, i1, i1
}

// -----

// Two integers round to this bound.
// CHECK-LABEL: func.func @integer_that_rounds(
//  CHECK-SAME:   %[[N:[^:]+]]: i32)
//       CHECK:   arith.cmpf oeq
func.func @integer_that_rounds(%n: i32) -> i1 {
  %bound = arith.constant 16777216.0 : f32
  %x = arith.sitofp %n : i32 to f32
  %0 = arith.cmpf oeq, %x, %bound : f32
  return %0 : i1
}

// -----

// CHECK-LABEL: func.func @known_choices(
//  CHECK-SAME:   %[[C:[^:]+]]: i1, %[[A:[^:]+]]: i32, %[[B:[^:]+]]: i32)
//  CHECK-NEXT:   return %[[B]], %[[A]], %[[B]]
func.func @known_choices(%c: i1, %a: i32, %b: i32) -> (i32, i32, i32) {
  %false = arith.constant false
  %0 = arith.select %false, %a, %b : i32
  %bad = ub.poison : i32
  %1 = arith.select %c, %a, %bad : i32
  %same = arith.cmpi eq, %a, %b : i32
  %2 = arith.select %same, %a, %b : i32
  return %0, %1, %2 : i32, i32, i32
}

// -----

// CHECK-LABEL: func.func @constant_mask(
//  CHECK-NEXT:   arith.constant dense<[1, 9]>
func.func @constant_mask() -> vector<2xi8> {
  %mask = arith.constant dense<[true, false]> : vector<2xi1>
  %list = arith.constant dense<[1, 2]> : vector<2xi8>
  %nine = arith.constant dense<9> : vector<2xi8>
  %0 = arith.select %mask, %list, %nine : vector<2xi1>, vector<2xi8>
  return %0 : vector<2xi8>
}

// -----

// CHECK-LABEL: func.func @nested_and_negated(
//  CHECK-SAME:   %[[C:[^:]+]]: i1, %[[A:[^:]+]]: f32, %[[B:[^:]+]]: f32, %[[NEVER:[^:]+]]: f32)
//  CHECK-NEXT:   %[[PICKED:.+]] = arith.select %[[C]], %[[B]], %[[A]]
//  CHECK-NEXT:   return %[[PICKED]]
func.func @nested_and_negated(%c: i1, %a: f32, %b: f32, %never: f32) -> f32 {
  %true = arith.constant true
  %not = arith.xori %c, %true : i1
  %0 = arith.select %not, %a, %never : f32
  %1 = arith.select %not, %0, %b : f32
  return %1 : f32
}

// -----

// CHECK-LABEL: func.func @condition_as_number(
//  CHECK-SAME:   %[[C:[^:]+]]: i1)
//   CHECK-DAG:   %[[YES:.+]] = arith.constant true
//       CHECK:   %[[NOT:.+]] = arith.xori %[[C]], %[[YES]]
//  CHECK-NEXT:   %[[WIDE:.+]] = arith.extui %[[NOT]]
//  CHECK-NEXT:   return %[[C]], %[[WIDE]]
func.func @condition_as_number(%c: i1) -> (i1, i32) {
  %true = arith.constant true
  %false = arith.constant false
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %0 = arith.select %c, %true, %false : i1
  %1 = arith.select %c, %c0, %c1 : i32
  return %0, %1 : i1, i32
}
