// The first run is not checked for meaning: its accumulator saturates where the original wraps.
// RUN: pyopt %s --split-input-file --convert-vector-reduction-to-spirv-dot-prod=exact=false \
// RUN:   --check-semantics=off | FileCheck %s --check-prefixes=CHECK,SAT
// RUN: pyopt %s --split-input-file --test-vector-reduction-to-spirv-dot-prod --explain --verify-diagnostics \
// RUN:   | FileCheck %s --check-prefixes=CHECK,EXACT

// CHECK-LABEL: func.func @signed_with_accumulator
//  CHECK-SAME:   (%[[A:.+]]: vector<4xi8>, %[[B:.+]]: vector<4xi8>, %[[ACC:.+]]: i32)
//    SAT-NEXT:   %[[R:.+]] = spirv.SDotAccSat %[[A]], %[[B]], %[[ACC]] : vector<4xi8> -> i32
//  EXACT-NEXT:   %[[DOT:.+]] = spirv.SDot %[[A]], %[[B]] : vector<4xi8> -> i32
//  EXACT-NEXT:   %[[R:.+]] = spirv.IAdd %[[DOT]], %[[ACC]]
//  CHECK-NEXT:   return %[[R]]
func.func @signed_with_accumulator(%a: vector<4xi8>, %b: vector<4xi8>, %acc: i32) -> i32 {
  %x = arith.extsi %a : vector<4xi8> to vector<4xi32>
  %y = arith.extsi %b : vector<4xi8> to vector<4xi32>
  %products = arith.muli %x, %y : vector<4xi32>
  %r = vector.reduction <add>, %products, %acc : vector<4xi32> into i32
  return %r : i32
}

// -----

// CHECK-LABEL: func.func @signed_factor_goes_first
//  CHECK-SAME:   (%[[A:.+]]: vector<4xi8>, %[[B:.+]]: vector<4xi8>)
//  CHECK-NEXT:   spirv.SUDot %[[B]], %[[A]] : vector<4xi8> -> i64
func.func @signed_factor_goes_first(%a: vector<4xi8>, %b: vector<4xi8>) -> i64 {
  %x = arith.extui %a : vector<4xi8> to vector<4xi64>
  %y = arith.extsi %b : vector<4xi8> to vector<4xi64>
  %products = arith.muli %x, %y : vector<4xi64>
  %r = vector.reduction <add>, %products : vector<4xi64> into i64
  return %r : i64
}

// -----

// CHECK-LABEL: func.func @three_unsigned_lanes
//  CHECK-SAME:   (%[[A:.+]]: vector<3xi8>, %[[B:.+]]: vector<3xi8>)
//  CHECK-NEXT:   %[[ZERO:.+]] = spirv.Constant 0 : i8
//  CHECK-NEXT:   %[[X:.+]] = spirv.CompositeConstruct %[[A]], %[[ZERO]] : (vector<3xi8>, i8) -> vector<4xi8>
//  CHECK-NEXT:   %[[Y:.+]] = spirv.CompositeConstruct %[[B]], %[[ZERO]]
//  CHECK-NEXT:   spirv.UDot %[[X]], %[[Y]]
func.func @three_unsigned_lanes(%a: vector<3xi8>, %b: vector<3xi8>) -> i32 {
  %x = arith.extui %a : vector<3xi8> to vector<3xi32>
  %y = arith.extui %b : vector<3xi8> to vector<3xi32>
  %products = arith.muli %x, %y : vector<3xi32>
  %r = vector.reduction <add>, %products : vector<3xi32> into i32
  return %r : i32
}

// -----

// CHECK-LABEL: func.func @refusals
//   CHECK-NOT:   spirv.
func.func @refusals(%a: vector<4xi8>, %b: vector<4xi16>, %mask: vector<4xi1>) -> (i32, i32, i32, i32) {
  %x = arith.extsi %a : vector<4xi8> to vector<4xi32>
  %y = arith.extsi %b : vector<4xi16> to vector<4xi32>
  %squares = arith.muli %x, %x : vector<4xi32>
  %mixed = arith.muli %x, %y : vector<4xi32>
  // expected-remark @+2 {{was not converted}}
  // expected-note @+1 {{it is no sum in i32 or i64}}
  %0 = vector.reduction <mul>, %squares : vector<4xi32> into i32
  // expected-remark @+2 {{was not converted}}
  // expected-note @+1 {{the source is no arith.muli}}
  %1 = vector.reduction <add>, %x : vector<4xi32> into i32
  // expected-remark @+2 {{was not converted}}
  // expected-note @+1 {{the factors are not both extended from three or four lanes of i8}}
  %2 = vector.reduction <add>, %mixed : vector<4xi32> into i32
  // expected-remark @+2 {{was not converted}}
  // expected-note @+1 {{it is masked}}
  %3 = vector.mask %mask { vector.reduction <add>, %squares : vector<4xi32> into i32 } : vector<4xi1> -> i32
  return %0, %1, %2, %3 : i32, i32, i32, i32
}

// -----

// An unsigned sum saturates on a negative accumulator, which `nsw` allows.
// CHECK-LABEL: func.func @sums_that_cannot_overflow
//  CHECK-SAME:   (%[[A:.+]]: vector<4xi8>, %[[ACC:.+]]: i32)
//  CHECK-NEXT:   spirv.SDotAccSat %[[A]], %[[A]], %[[ACC]]
//  CHECK-NEXT:   %[[DOT:.+]] = spirv.UDot %[[A]], %[[A]]
//  CHECK-NEXT:   arith.addi %[[DOT]], %[[ACC]] overflow<nsw>
func.func @sums_that_cannot_overflow(%a: vector<4xi8>, %acc: i32) -> (i32, i32) {
  %x = arith.extsi %a : vector<4xi8> to vector<4xi32>
  %y = arith.extui %a : vector<4xi8> to vector<4xi32>
  %xx = arith.muli %x, %x : vector<4xi32>
  %yy = arith.muli %y, %y : vector<4xi32>
  %signed = vector.reduction <add>, %xx : vector<4xi32> into i32
  %r = arith.addi %acc, %signed overflow<nsw> : i32
  %unsigned = vector.reduction <add>, %yy : vector<4xi32> into i32
  %s = arith.addi %unsigned, %acc overflow<nsw> : i32
  return %r, %s : i32, i32
}
