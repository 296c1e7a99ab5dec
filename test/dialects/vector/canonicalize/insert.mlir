// RUN: pyopt %s --split-input-file --canonicalize --mlir-print-local-scope | FileCheck %s

// CHECK-LABEL: func.func @insert_of_everything(
//  CHECK-SAME:     %[[A:[a-z0-9]+]]:{{.*}}%[[B:[a-z0-9]+]]:
//  CHECK-NEXT:   return %[[A]] : vector<4xf32>
func.func @insert_of_everything(%a: vector<4xf32>, %b: vector<4xf32>) -> vector<4xf32> {
  %0 = vector.insert %a, %b [] : vector<4xf32> into vector<4xf32>
  return %0 : vector<4xf32>
}

// -----

// CHECK-LABEL: func.func @overwritten_insert(
//  CHECK-SAME:     %[[V:[a-z0-9]+]]:{{.*}}%[[A:[a-z0-9]+]]:{{.*}}%[[B:[a-z0-9]+]]:{{.*}}%[[I:[a-z0-9]+]]:
//  CHECK-NEXT:   %[[INSERT:.+]] = vector.insert %[[B]], %[[V]] [%[[I]]] : f32 into vector<4xf32>
//  CHECK-NEXT:   return %[[INSERT]] : vector<4xf32>
func.func @overwritten_insert(%v: vector<4xf32>, %a: f32, %b: f32, %i: index) -> vector<4xf32> {
  %0 = vector.insert %a, %v [%i] : f32 into vector<4xf32>
  %1 = vector.insert %b, %0 [%i] : f32 into vector<4xf32>
  return %1 : vector<4xf32>
}

// -----

// CHECK-LABEL: func.func @insert_into_constant(
//   CHECK-DAG:   %[[CST:.+]] = arith.constant dense<[0, 7, 0]> : vector<3xi32>
//       CHECK:   return %[[CST]] : vector<3xi32>
func.func @insert_into_constant() -> vector<3xi32> {
  %zeros = arith.constant dense<0> : vector<3xi32>
  %seven = arith.constant 7 : i32
  %0 = vector.insert %seven, %zeros [1] : i32 into vector<3xi32>
  return %0 : vector<3xi32>
}

// -----

// CHECK-LABEL: func.func @huge_splat_is_not_spelled_out(
//   CHECK-DAG:   %[[CST:.+]] = arith.constant dense<0> : vector<100000xi32>
//   CHECK-DAG:   %[[CST2:.+]] = arith.constant 7 : i32
//       CHECK:   %[[INSERT:.+]] = vector.insert %[[CST2]], %[[CST]] [1] : i32 into vector<100000xi32>
//  CHECK-NEXT:   return %[[INSERT]] : vector<100000xi32>
func.func @huge_splat_is_not_spelled_out() -> vector<100000xi32> {
  %zeros = arith.constant dense<0> : vector<100000xi32>
  %seven = arith.constant 7 : i32
  %0 = vector.insert %seven, %zeros [1] : i32 into vector<100000xi32>
  return %0 : vector<100000xi32>
}

// -----

// CHECK-LABEL: func.func @insert_under_unit_dims(
//  CHECK-SAME:     %[[ROW:[a-z0-9]+]]:{{.*}}%[[V:[a-z0-9]+]]:
//  CHECK-NEXT:   %[[BROADCAST:.+]] = vector.broadcast %[[ROW]] : vector<4xf32> to vector<1x4xf32>
//  CHECK-NEXT:   return %[[BROADCAST]] : vector<1x4xf32>
func.func @insert_under_unit_dims(%row: vector<4xf32>, %v: vector<1x4xf32>) -> vector<1x4xf32> {
  %0 = vector.insert %row, %v [0] : vector<4xf32> into vector<1x4xf32>
  return %0 : vector<1x4xf32>
}

// -----

// CHECK-LABEL: func.func @splat_into_same_splat(
//  CHECK-SAME:     %[[X:[a-z0-9]+]]:
//  CHECK-NEXT:   %[[BROADCAST:.+]] = vector.broadcast %[[X]] : f32 to vector<2x4xf32>
//  CHECK-NEXT:   return %[[BROADCAST]] : vector<2x4xf32>
func.func @splat_into_same_splat(%x: f32) -> vector<2x4xf32> {
  %row = vector.broadcast %x : f32 to vector<4xf32>
  %all = vector.broadcast %x : f32 to vector<2x4xf32>
  %0 = vector.insert %row, %all [1] : vector<4xf32> into vector<2x4xf32>
  return %0 : vector<2x4xf32>
}

// -----

// CHECK-LABEL: func.func @inserts_that_fill_a_vector(
//  CHECK-SAME:     %[[V:[a-z0-9]+]]:{{.*}}%[[ROW:[a-z0-9]+]]:{{.*}}%[[A:[a-z0-9]+]]:{{.*}}%[[B:[a-z0-9]+]]:
//  CHECK-NEXT:   %[[TO_ELEMENTS:.+]]:2 = vector.to_elements %[[ROW]] : vector<2xf32>
//  CHECK-NEXT:   %[[FROM_ELEMENTS:.+]] = vector.from_elements %[[TO_ELEMENTS]]#0, %[[TO_ELEMENTS]]#1, %[[B]], %[[A]] : vector<2x2xf32>
//  CHECK-NEXT:   return %[[FROM_ELEMENTS]] : vector<2x2xf32>
func.func @inserts_that_fill_a_vector(%v: vector<2x2xf32>, %row: vector<2xf32>, %a: f32, %b: f32) -> vector<2x2xf32> {
  %0 = vector.insert %row, %v [0] : vector<2xf32> into vector<2x2xf32>
  %1 = vector.insert %a, %0 [1, 1] : f32 into vector<2x2xf32>
  %2 = vector.insert %b, %1 [1, 0] : f32 into vector<2x2xf32>
  return %2 : vector<2x2xf32>
}
