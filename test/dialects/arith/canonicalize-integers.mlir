// RUN: pyopt %s --split-input-file --canonicalize | FileCheck %s

// CHECK-LABEL: func.func @neutral_operands(
//  CHECK-SAME:   %[[X:[^:]+]]: i32)
//  CHECK-NEXT:   return %[[X]]
func.func @neutral_operands(%x: i32) -> i32 {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %ones = arith.constant -1 : i32
  %0 = arith.addi %c0, %x : i32
  %1 = arith.subi %0, %c0 : i32
  %2 = arith.muli %c1, %1 : i32
  %3 = arith.divsi %2, %c1 : i32
  %4 = arith.ceildivui %3, %c1 : i32
  %5 = arith.andi %4, %ones : i32
  %6 = arith.ori %5, %c0 : i32
  %7 = arith.xori %6, %c0 : i32
  %8 = arith.shrui %7, %c0 : i32
  %9 = arith.minui %8, %ones : i32
  return %9 : i32
}

// -----

// CHECK-LABEL: func.func @always_zero(
//  CHECK-SAME:   %[[X:[^:]+]]: i8)
//   CHECK-DAG:   %[[C0:.+]] = arith.constant 0
//       CHECK:   return %[[C0]], %[[C0]], %[[C0]], %[[C0]], %[[C0]], %[[C0]]
func.func @always_zero(%x: i8) -> (i8, i8, i8, i8, i8, i8) {
  %c0 = arith.constant 0 : i8
  %c1 = arith.constant 1 : i8
  %ones = arith.constant -1 : i8
  %0 = arith.subi %x, %x : i8
  %1 = arith.muli %x, %c0 : i8
  %2 = arith.remsi %x, %c1 : i8
  %3 = arith.xori %x, %x : i8
  %not = arith.xori %x, %ones : i8
  %4 = arith.andi %not, %x : i8
  %5 = arith.minui %x, %c0 : i8
  return %0, %1, %2, %3, %4, %5 : i8, i8, i8, i8, i8, i8
}

// -----

// No constant can have a dynamic shape.
// CHECK-LABEL: func.func @zero_of_unknown_size(
//  CHECK-SAME:   %[[T:[^:]+]]: tensor<?xi8>)
//  CHECK-NEXT:   arith.subi %[[T]], %[[T]]
func.func @zero_of_unknown_size(%t: tensor<?xi8>) -> tensor<?xi8> {
  %0 = arith.subi %t, %t : tensor<?xi8>
  return %0 : tensor<?xi8>
}

// -----

// CHECK-LABEL: func.func @undone_steps(
//  CHECK-SAME:   %[[A:[^:]+]]: i32, %[[B:[^:]+]]: i32)
//  CHECK-NEXT:   return %[[A]], %[[B]], %[[A]], %[[B]]
func.func @undone_steps(%a: i32, %b: i32) -> (i32, i32, i32, i32) {
  %difference = arith.subi %a, %b : i32
  %0 = arith.addi %b, %difference : i32
  %sum = arith.addi %a, %b : i32
  %1 = arith.subi %sum, %a : i32
  %mixed = arith.xori %a, %b : i32
  %2 = arith.xori %mixed, %b : i32
  %product = arith.muli %a, %b overflow<nuw> : i32
  %3 = arith.divui %product, %a : i32
  return %0, %1, %2, %3 : i32, i32, i32, i32
}

// -----

// CHECK-LABEL: func.func @repeated_bits(
//  CHECK-SAME:   %[[A:[^:]+]]: i8, %[[B:[^:]+]]: i8)
//   CHECK-DAG:   %[[ONES:.+]] = arith.constant -1
//       CHECK:   %[[BOTH:.+]] = arith.andi %[[A]], %[[B]]
//  CHECK-NEXT:   return %[[BOTH]], %[[ONES]]
func.func @repeated_bits(%a: i8, %b: i8) -> (i8, i8) {
  %ones = arith.constant -1 : i8
  %both = arith.andi %a, %b : i8
  %0 = arith.andi %a, %both : i8
  %not = arith.xori %a, %ones : i8
  %1 = arith.ori %a, %not : i8
  return %0, %1 : i8, i8
}

// -----

// CHECK-LABEL: func.func @dense_with_splat(
//  CHECK-NEXT:   arith.constant dense<[3, -127, -126]>
func.func @dense_with_splat() -> vector<3xi8> {
  %list = arith.constant dense<[1, 127, -128]> : vector<3xi8>
  %two = arith.constant dense<2> : vector<3xi8>
  %0 = arith.addi %list, %two : vector<3xi8>
  return %0 : vector<3xi8>
}

// -----

// CHECK-LABEL: func.func @vast_splat(
//  CHECK-NEXT:   arith.constant dense<9>
func.func @vast_splat() -> tensor<1000000x1000000xi8> {
  %three = arith.constant dense<3> : tensor<1000000x1000000xi8>
  %0 = arith.muli %three, %three : tensor<1000000x1000000xi8>
  return %0 : tensor<1000000x1000000xi8>
}

// -----

// CHECK-LABEL: func.func @undefined_results_stay(
//       CHECK:   arith.divui
//  CHECK-NEXT:   arith.divsi
//  CHECK-NEXT:   arith.shli
func.func @undefined_results_stay() -> (i8, i8, i8) {
  %c0 = arith.constant 0 : i8
  %c8 = arith.constant 8 : i8
  %least = arith.constant -128 : i8
  %minus = arith.constant -1 : i8
  %0 = arith.divui %c8, %c0 : i8
  %1 = arith.divsi %least, %minus : i8
  %2 = arith.shli %minus, %c8 : i8
  return %0, %1, %2 : i8, i8, i8
}

// -----

// CHECK-LABEL: func.func @poison_spreads(
//  CHECK-SAME:   %[[X:[^:]+]]: i8)
//  CHECK-NEXT:   %[[BAD:.+]] = ub.poison : i32
//  CHECK-NEXT:   return %[[BAD]]
func.func @poison_spreads(%x: i8) -> i32 {
  %bad = ub.poison : i8
  %0 = arith.addi %x, %bad : i8
  %1 = arith.extsi %0 : i8 to i32
  return %1 : i32
}

// -----

// CHECK-LABEL: func.func @nested_constants(
//  CHECK-SAME:   %[[X:[^:]+]]: i32)
//   CHECK-DAG:   %[[C7:.+]] = arith.constant 7 :
//   CHECK-DAG:   %[[C13:.+]] = arith.constant 13 :
//   CHECK-DAG:   %[[C30:.+]] = arith.constant 30 :
//       CHECK:   arith.subi %[[C7]], %[[X]]
//  CHECK-NEXT:   arith.subi %[[X]], %[[C13]]
//  CHECK-NEXT:   arith.muli %[[X]], %[[C30]]
func.func @nested_constants(%x: i32) -> (i32, i32, i32) {
  %c3 = arith.constant 3 : i32
  %c10 = arith.constant 10 : i32
  %more = arith.addi %x, %c3 : i32
  %0 = arith.subi %c10, %more : i32
  %less = arith.subi %x, %c3 : i32
  %1 = arith.subi %less, %c10 : i32
  %triple = arith.muli %x, %c3 : i32
  %2 = arith.muli %triple, %c10 : i32
  return %0, %1, %2 : i32, i32, i32
}

// -----

// 100 + 100 wraps as a signed byte, so `nsw` would make x = -100 poison.
// CHECK-LABEL: func.func @flag_lost_with_wrapped_constant(
//  CHECK-SAME:   %[[X:[^:]+]]: i8)
//   CHECK-DAG:   %[[SUM:.+]] = arith.constant -56
//       CHECK:   arith.addi %[[X]], %[[SUM]] overflow<nuw> : i8
func.func @flag_lost_with_wrapped_constant(%x: i8) -> i8 {
  %c100 = arith.constant 100 : i8
  %0 = arith.addi %x, %c100 overflow<nsw, nuw> : i8
  %1 = arith.addi %0, %c100 overflow<nsw, nuw> : i8
  return %1 : i8
}

// -----

// CHECK-LABEL: func.func @negations(
//  CHECK-SAME:   %[[A:[^:]+]]: i32, %[[B:[^:]+]]: i32)
//   CHECK-DAG:   %[[C0:.+]] = arith.constant 0
//       CHECK:   arith.subi %[[A]], %[[B]]
//  CHECK-NEXT:   arith.subi %[[C0]], %[[B]]
func.func @negations(%a: i32, %b: i32) -> (i32, i32) {
  %minus = arith.constant -1 : i32
  %negated = arith.muli %b, %minus : i32
  %0 = arith.addi %negated, %a : i32
  %1 = arith.subi %0, %a : i32
  return %0, %1 : i32, i32
}

// -----

// CHECK-LABEL: func.func @trivial_extended_ops(
//  CHECK-SAME:   %[[X:[^:]+]]: i8)
//   CHECK-DAG:   %[[NO:.+]] = arith.constant false
//   CHECK-DAG:   %[[C0:.+]] = arith.constant 0 :
//       CHECK:   %[[NEGATIVE:.+]] = arith.cmpi slt, %[[X]], %[[C0]]
//  CHECK-NEXT:   %[[SIGN:.+]] = arith.extsi %[[NEGATIVE]]
//  CHECK-NEXT:   return %[[X]], %[[NO]], %[[X]], %[[C0]], %[[X]], %[[SIGN]]
func.func @trivial_extended_ops(%x: i8) -> (i8, i1, i8, i8, i8, i8) {
  %c0 = arith.constant 0 : i8
  %c1 = arith.constant 1 : i8
  %sum, %carry = arith.addui_extended %c0, %x : i8, i1
  %unsigned:2 = arith.mului_extended %x, %c1 : i8
  %signed:2 = arith.mulsi_extended %x, %c1 : i8
  return %sum, %carry, %unsigned#0, %unsigned#1, %signed#0, %signed#1 : i8, i1, i8, i8, i8, i8
}

// -----

// CHECK-LABEL: func.func @unused_upper_parts(
//  CHECK-SAME:   %[[A:[^:]+]]: i8, %[[B:[^:]+]]: i8)
//  CHECK-NEXT:   %[[SUM:.+]] = arith.addi %[[A]], %[[B]]
//  CHECK-NEXT:   arith.muli %[[SUM]], %[[B]]
func.func @unused_upper_parts(%a: i8, %b: i8) -> i8 {
  %sum, %carry = arith.addui_extended %a, %b : i8, i1
  %low, %high = arith.mulsi_extended %sum, %b : i8
  return %low : i8
}

// -----

// CHECK-LABEL: func.func @remainder_of_the_least_number
//       CHECK:   %[[ZERO:.+]] = arith.constant 0 : i8
//  CHECK-NEXT:   return %[[ZERO]]
func.func @remainder_of_the_least_number() -> i8 {
  %least = arith.constant -128 : i8
  %minus_one = arith.constant -1 : i8
  %rest = arith.remsi %least, %minus_one : i8
  return %rest : i8
}
