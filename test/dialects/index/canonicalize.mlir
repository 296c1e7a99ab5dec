// RUN: pyopt %s --split-input-file --canonicalize | FileCheck %s

// CHECK-LABEL: func.func @constants
//   CHECK-DAG:   %[[QUOTIENT:.+]] = index.constant -3
//   CHECK-DAG:   %[[LESS:.+]] = index.bool.constant true
//       CHECK:   return %[[QUOTIENT]], %[[LESS]]
func.func @constants() -> (index, i1) {
  %a = index.constant -5
  %b = index.constant 2
  %quotient = index.floordivs %a, %b
  %less = index.cmp slt(%a, %b)
  return %quotient, %less : index, i1
}

// -----

// In 32 bits the dividend is 0.
// CHECK-LABEL: func.func @depends_on_the_width
//       CHECK:   index.divu
func.func @depends_on_the_width() -> index {
  %a = index.constant 0x100000000
  %b = index.constant 2
  %half = index.divu %a, %b
  return %half : index
}

// -----

// CHECK-LABEL: func.func @constants_merge
//  CHECK-SAME:   (%[[X:.+]]: index)
//       CHECK:   %[[PRODUCT:.+]] = index.mul %[[X]], %idx6
//       CHECK:   return %[[PRODUCT]], %true
func.func @constants_merge(%x: index) -> (index, i1) {
  %two = index.constant 2
  %three = index.constant 3
  %doubled = index.mul %two, %x
  %product = index.mul %doubled, %three
  %at_least_three = index.maxs %x, %three
  %holds = index.cmp sgt(%at_least_three, %two)
  return %product, %holds : index, i1
}

// -----

// A difference may wrap, so its sign doesn't order its operands.
// CHECK-LABEL: func.func @difference_and_zero
//  CHECK-SAME:   (%[[X:.+]]: index, %[[Y:.+]]: index)
//       CHECK:   %[[DIFFERENCE:.+]] = index.sub
//       CHECK:   index.cmp eq(%[[X]], %[[Y]])
//       CHECK:   index.cmp sgt(%[[DIFFERENCE]], %idx0)
func.func @difference_and_zero(%x: index, %y: index) -> (i1, i1) {
  %zero = index.constant 0
  %difference = index.sub %x, %y
  %same = index.cmp eq(%difference, %zero)
  %positive = index.cmp sgt(%difference, %zero)
  return %same, %positive : i1, i1
}
