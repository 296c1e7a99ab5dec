// RUN: pyopt %s --split-input-file --canonicalize --mlir-print-local-scope | FileCheck %s

// CHECK-LABEL: func.func @shuffle_that_picks_one_operand(
//  CHECK-SAME:     %[[A:[a-z0-9]+]]:{{.*}}%[[B:[a-z0-9]+]]:
//  CHECK-NEXT:   return %[[B]] : vector<2xf32>
func.func @shuffle_that_picks_one_operand(%a: vector<3xf32>, %b: vector<2xf32>) -> vector<2xf32> {
  %0 = vector.shuffle %a, %b [3, 4] : vector<3xf32>, vector<2xf32>
  return %0 : vector<2xf32>
}

// -----

// CHECK-LABEL: func.func @shuffle_of_constants(
//   CHECK-DAG:   %[[CST:.+]] = arith.constant dense<[4, 1, 2]> : vector<3xi32>
//       CHECK:   return %[[CST]] : vector<3xi32>
func.func @shuffle_of_constants() -> vector<3xi32> {
  %a = arith.constant dense<[1, 2]> : vector<2xi32>
  %b = arith.constant dense<[3, 4]> : vector<2xi32>
  %0 = vector.shuffle %a, %b [3, -1, 1] : vector<2xi32>, vector<2xi32>
  return %0 : vector<3xi32>
}

// -----

// CHECK-LABEL: func.func @shuffle_of_one_splat(
//  CHECK-SAME:     %[[X:[a-z0-9]+]]:
//  CHECK-NEXT:   %[[BROADCAST:.+]] = vector.broadcast %[[X]] : f32 to vector<3xf32>
//  CHECK-NEXT:   return %[[BROADCAST]] : vector<3xf32>
func.func @shuffle_of_one_splat(%x: f32) -> vector<3xf32> {
  %a = vector.broadcast %x : f32 to vector<2xf32>
  %0 = vector.shuffle %a, %a [3, 0, 1] : vector<2xf32>, vector<2xf32>
  return %0 : vector<3xf32>
}

// -----

// CHECK-LABEL: func.func @shuffle_that_interleaves(
//  CHECK-SAME:     %[[A:[a-z0-9]+]]:{{.*}}%[[B:[a-z0-9]+]]:
//  CHECK-NEXT:   %[[INTERLEAVE:.+]] = vector.interleave %[[A]], %[[B]] : vector<2xf32> -> vector<4xf32>
//  CHECK-NEXT:   return %[[INTERLEAVE]] : vector<4xf32>
func.func @shuffle_that_interleaves(%a: vector<2xf32>, %b: vector<2xf32>) -> vector<4xf32> {
  %0 = vector.shuffle %a, %b [0, 2, 1, 3] : vector<2xf32>, vector<2xf32>
  return %0 : vector<4xf32>
}

// -----

// CHECK-LABEL: func.func @shuffle_of_one_scalar_vector(
//  CHECK-SAME:     %[[A:[a-z0-9]+]]:{{.*}}%[[B:[a-z0-9]+]]:
//  CHECK-NEXT:   %[[BROADCAST:.+]] = vector.broadcast %[[B]] : vector<f32> to vector<1xf32>
//  CHECK-NEXT:   return %[[BROADCAST]] : vector<1xf32>
func.func @shuffle_of_one_scalar_vector(%a: vector<f32>, %b: vector<f32>) -> vector<1xf32> {
  %0 = vector.shuffle %a, %b [1] : vector<f32>, vector<f32>
  return %0 : vector<1xf32>
}

// -----

// CHECK-LABEL: func.func @known_elements(
//  CHECK-SAME:     %[[A:[a-z0-9]+]]:{{.*}}%[[B:[a-z0-9]+]]:
//  CHECK-NEXT:   return %[[B]] : f32
func.func @known_elements(%a: f32, %b: f32) -> f32 {
  %0 = vector.from_elements %a, %b : vector<2xf32>
  %1:2 = vector.to_elements %0 : vector<2xf32>
  return %1#1 : f32
}

// -----

// CHECK-LABEL: func.func @elements_of_broadcast(
//  CHECK-SAME:     %[[V:[a-z0-9]+]]:
//  CHECK-NEXT:   %[[TO_ELEMENTS:.+]]:2 = vector.to_elements %[[V]] : vector<2x1xf32>
//  CHECK-NEXT:   return %[[TO_ELEMENTS]]#0, %[[TO_ELEMENTS]]#1 : f32, f32
func.func @elements_of_broadcast(%v: vector<2x1xf32>) -> (f32, f32) {
  %0 = vector.broadcast %v : vector<2x1xf32> to vector<2x2xf32>
  %1:4 = vector.to_elements %0 : vector<2x2xf32>
  return %1#1, %1#2 : f32, f32
}

// -----

// CHECK-LABEL: func.func @reassembled_vector(
//  CHECK-SAME:     %[[V:[a-z0-9]+]]:
//  CHECK-NEXT:   return %[[V]] : vector<2xf32>
func.func @reassembled_vector(%v: vector<2xf32>) -> vector<2xf32> {
  %0:2 = vector.to_elements %v : vector<2xf32>
  %1 = vector.from_elements %0#0, %0#1 : vector<2xf32>
  return %1 : vector<2xf32>
}

// -----

// CHECK-LABEL: func.func @constant_elements(
//   CHECK-DAG:   %[[CST:.+]] = arith.constant dense<[1, 2]> : vector<2xi32>
//       CHECK:   return %[[CST]] : vector<2xi32>
func.func @constant_elements() -> vector<2xi32> {
  %a = arith.constant 1 : i32
  %b = arith.constant 2 : i32
  %0 = vector.from_elements %a, %b : vector<2xi32>
  return %0 : vector<2xi32>
}

// -----

// CHECK-LABEL: func.func @equal_elements(
//  CHECK-SAME:     %[[X:[a-z0-9]+]]:
//  CHECK-NEXT:   %[[BROADCAST:.+]] = vector.broadcast %[[X]] : f32 to vector<2xf32>
//  CHECK-NEXT:   return %[[BROADCAST]] : vector<2xf32>
func.func @equal_elements(%x: f32) -> vector<2xf32> {
  %0 = vector.from_elements %x, %x : vector<2xf32>
  return %0 : vector<2xf32>
}

// -----

// CHECK-LABEL: func.func @elements_that_are_a_part(
//  CHECK-SAME:     %[[V:[a-z0-9]+]]:
//  CHECK-NEXT:   %[[EXTRACT:.+]] = vector.extract %[[V]][1] : vector<2xf32> from vector<3x2xf32>
//  CHECK-NEXT:   %[[SHAPE_CAST:.+]] = vector.shape_cast %[[EXTRACT]] : vector<2xf32> to vector<2x1xf32>
//  CHECK-NEXT:   return %[[SHAPE_CAST]] : vector<2x1xf32>
func.func @elements_that_are_a_part(%v: vector<3x2xf32>) -> vector<2x1xf32> {
  %a = vector.extract %v[1, 0] : f32 from vector<3x2xf32>
  %b = vector.extract %v[1, 1] : f32 from vector<3x2xf32>
  %0 = vector.from_elements %a, %b : vector<2x1xf32>
  return %0 : vector<2x1xf32>
}

// -----

// CHECK-LABEL: func.func @transpose_of_elements(
//  CHECK-SAME:     %[[A:[a-z0-9]+]]:{{.*}}%[[B:[a-z0-9]+]]:{{.*}}%[[C:[a-z0-9]+]]:{{.*}}%[[D:[a-z0-9]+]]:
//  CHECK-NEXT:   %[[FROM_ELEMENTS:.+]] = vector.from_elements %[[A]], %[[C]], %[[B]], %[[D]] : vector<2x2xf32>
//  CHECK-NEXT:   return %[[FROM_ELEMENTS]] : vector<2x2xf32>
func.func @transpose_of_elements(%a: f32, %b: f32, %c: f32, %d: f32) -> vector<2x2xf32> {
  %0 = vector.from_elements %a, %b, %c, %d : vector<2x2xf32>
  %1 = vector.transpose %0, [1, 0] : vector<2x2xf32> to vector<2x2xf32>
  return %1 : vector<2x2xf32>
}

// -----

// No lane is above 3, but the last one isn't below it.
// CHECK-LABEL: func.func @step_compared_with_large_bound(
//   CHECK-DAG:   %[[CST:.+]] = arith.constant dense<3> : vector<4xindex>
//   CHECK-DAG:   %[[CST2:.+]] = arith.constant dense<false> : vector<4xi1>
//       CHECK:   %[[STEP:.+]] = vector.step : vector<4xindex>
//  CHECK-NEXT:   %[[CMPI:.+]] = arith.cmpi ult, %[[STEP]], %[[CST]] : vector<4xindex>
//  CHECK-NEXT:   return %[[CST2]], %[[CMPI]] : vector<4xi1>, vector<4xi1>
func.func @step_compared_with_large_bound() -> (vector<4xi1>, vector<4xi1>) {
  %step = vector.step : vector<4xindex>
  %three = arith.constant dense<3> : vector<4xindex>
  %0 = arith.cmpi ugt, %step, %three : vector<4xindex>
  %1 = arith.cmpi ult, %step, %three : vector<4xindex>
  return %0, %1 : vector<4xi1>, vector<4xi1>
}
