// RUN: pyopt %s --split-input-file --canonicalize --mlir-print-local-scope | FileCheck %s

// The index 9 is out of bounds, and would be invalid as a number.
// CHECK-LABEL: func.func @constant_position(
//  CHECK-SAME:     %[[V:[a-z0-9]+]]:
//   CHECK-DAG:   %[[CST:.+]] = arith.constant 9 : index
//       CHECK:   %[[EXTRACT:.+]] = vector.extract %[[V]][1, %[[CST]]] : f32 from vector<2x4xf32>
//  CHECK-NEXT:   return %[[EXTRACT]] : f32
func.func @constant_position(%v: vector<2x4xf32>) -> f32 {
  %c1 = arith.constant 1 : index
  %c9 = arith.constant 9 : index
  %0 = vector.extract %v[%c1, %c9] : f32 from vector<2x4xf32>
  return %0 : f32
}

// -----

// CHECK-LABEL: func.func @poison_position(
//  CHECK-SAME:     %[[V:[a-z0-9]+]]:
//   CHECK-DAG:   %[[POISON:.+]] = ub.poison : f32
//       CHECK:   return %[[POISON]] : f32
func.func @poison_position(%v: vector<4xf32>) -> f32 {
  %0 = vector.extract %v[-1] : f32 from vector<4xf32>
  return %0 : f32
}

// -----

// CHECK-LABEL: func.func @extract_of_constant(
//   CHECK-DAG:   %[[CST:.+]] = arith.constant dense<[3, 4]> : vector<2xi32>
//       CHECK:   return %[[CST]] : vector<2xi32>
func.func @extract_of_constant() -> vector<2xi32> {
  %table = arith.constant dense<[[1, 2], [3, 4]]> : vector<2x2xi32>
  %0 = vector.extract %table[1] : vector<2xi32> from vector<2x2xi32>
  return %0 : vector<2xi32>
}

// -----

// CHECK-LABEL: func.func @extract_of_extract(
//  CHECK-SAME:     %[[V:[a-z0-9]+]]:
//  CHECK-NEXT:   %[[EXTRACT:.+]] = vector.extract %[[V]][1, 3] : f32 from vector<2x4xf32>
//  CHECK-NEXT:   return %[[EXTRACT]] : f32
func.func @extract_of_extract(%v: vector<2x4xf32>) -> f32 {
  %0 = vector.extract %v[] : vector<2x4xf32> from vector<2x4xf32>
  %1 = vector.extract %0[1] : vector<4xf32> from vector<2x4xf32>
  %2 = vector.extract %1[3] : f32 from vector<4xf32>
  return %2 : f32
}

// -----

// CHECK-LABEL: func.func @extract_through_inserts_and_transposes(
//  CHECK-SAME:     %[[V:[a-z0-9]+]]:{{.*}}%[[ROW:[a-z0-9]+]]:{{.*}}%[[X:[a-z0-9]+]]:
//  CHECK-NEXT:   %[[EXTRACT:.+]] = vector.extract %[[ROW]][2] : f32 from vector<4xf32>
//  CHECK-NEXT:   return %[[EXTRACT]] : f32
func.func @extract_through_inserts_and_transposes(%v: vector<2x4xf32>, %row: vector<4xf32>, %x: f32) -> f32 {
  %0 = vector.insert %row, %v [1] : vector<4xf32> into vector<2x4xf32>
  %1 = vector.insert %x, %0 [0, 2] : f32 into vector<2x4xf32>
  %2 = vector.transpose %1, [1, 0] : vector<2x4xf32> to vector<4x2xf32>
  %3 = vector.extract %2[2, 1] : f32 from vector<4x2xf32>
  return %3 : f32
}

// -----

// CHECK-LABEL: func.func @extract_stops_at_a_dynamic_insert(
//  CHECK-SAME:     %[[V:[a-z0-9]+]]:{{.*}}%[[X:[a-z0-9]+]]:{{.*}}%[[I:[a-z0-9]+]]:
//  CHECK-NEXT:   %[[INSERT:.+]] = vector.insert %[[X]], %[[V]] [%[[I]]] : f32 into vector<4xf32>
//  CHECK-NEXT:   %[[EXTRACT:.+]] = vector.extract %[[INSERT]][0] : f32 from vector<4xf32>
//  CHECK-NEXT:   return %[[EXTRACT]] : f32
func.func @extract_stops_at_a_dynamic_insert(%v: vector<4xf32>, %x: f32, %i: index) -> f32 {
  %0 = vector.insert %x, %v [%i] : f32 into vector<4xf32>
  %1 = vector.extract %0[0] : f32 from vector<4xf32>
  return %1 : f32
}

// -----

// CHECK-LABEL: func.func @extract_of_broadcast(
//  CHECK-SAME:     %[[V:[a-z0-9]+]]:{{.*}}%[[I:[a-z0-9]+]]:
//  CHECK-NEXT:   %[[EXTRACT:.+]] = vector.extract %[[V]][0, %[[I]]] : f32 from vector<1x4xf32>
//  CHECK-NEXT:   return %[[EXTRACT]] : f32
func.func @extract_of_broadcast(%v: vector<1x4xf32>, %i: index) -> f32 {
  %0 = vector.broadcast %v : vector<1x4xf32> to vector<2x3x4xf32>
  %1 = vector.extract %0[1, 2, %i] : f32 from vector<2x3x4xf32>
  return %1 : f32
}

// -----

// CHECK-LABEL: func.func @smaller_broadcast(
//  CHECK-SAME:     %[[X:[a-z0-9]+]]:
//  CHECK-NEXT:   %[[BROADCAST:.+]] = vector.broadcast %[[X]] : f32 to vector<4xf32>
//  CHECK-NEXT:   return %[[BROADCAST]] : vector<4xf32>
func.func @smaller_broadcast(%x: f32) -> vector<4xf32> {
  %0 = vector.broadcast %x : f32 to vector<2x4xf32>
  %1 = vector.extract %0[1] : vector<4xf32> from vector<2x4xf32>
  return %1 : vector<4xf32>
}

// -----

// CHECK-LABEL: func.func @extract_of_shuffle(
//  CHECK-SAME:     %[[A:[a-z0-9]+]]:{{.*}}%[[B:[a-z0-9]+]]:
//  CHECK-NEXT:   %[[EXTRACT:.+]] = vector.extract %[[B]][3] : f32 from vector<4xf32>
//  CHECK-NEXT:   return %[[EXTRACT]] : f32
func.func @extract_of_shuffle(%a: vector<2xf32>, %b: vector<4xf32>) -> f32 {
  %0 = vector.shuffle %a, %b [0, 5] : vector<2xf32>, vector<4xf32>
  %1 = vector.extract %0[1] : f32 from vector<2xf32>
  return %1 : f32
}

// -----

// CHECK-LABEL: func.func @extract_of_shape_cast(
//  CHECK-SAME:     %[[V:[a-z0-9]+]]:
//  CHECK-NEXT:   %[[EXTRACT:.+]] = vector.extract %[[V]][1, 1] : f32 from vector<2x3xf32>
//  CHECK-NEXT:   return %[[EXTRACT]] : f32
func.func @extract_of_shape_cast(%v: vector<2x3xf32>) -> f32 {
  %0 = vector.shape_cast %v : vector<2x3xf32> to vector<3x2xf32>
  %1 = vector.extract %0[2, 0] : f32 from vector<3x2xf32>
  return %1 : f32
}

// -----

// CHECK-LABEL: func.func @extract_of_all_reshaped_lanes(
//  CHECK-SAME:     %[[V:[a-z0-9]+]]:
//  CHECK-NEXT:   %[[SHAPE_CAST:.+]] = vector.shape_cast %[[V]] : vector<6xf32> to vector<2x3xf32>
//  CHECK-NEXT:   return %[[SHAPE_CAST]] : vector<2x3xf32>
func.func @extract_of_all_reshaped_lanes(%v: vector<6xf32>) -> vector<2x3xf32> {
  %0 = vector.shape_cast %v : vector<6xf32> to vector<1x2x3xf32>
  %1 = vector.extract %0[0] : vector<2x3xf32> from vector<1x2x3xf32>
  return %1 : vector<2x3xf32>
}

// -----

// CHECK-LABEL: func.func @extract_of_slice(
//  CHECK-SAME:     %[[V:[a-z0-9]+]]:
//  CHECK-NEXT:   %[[EXTRACT:.+]] = vector.extract %[[V]][5] : f32 from vector<8xf32>
//  CHECK-NEXT:   return %[[EXTRACT]] : f32
func.func @extract_of_slice(%v: vector<8xf32>) -> f32 {
  %0 = vector.extract_strided_slice %v {offsets = [3], sizes = [4], strides = [1]} : vector<8xf32> to vector<4xf32>
  %1 = vector.extract %0[2] : f32 from vector<4xf32>
  return %1 : f32
}

// -----

// CHECK-LABEL: func.func @extract_of_inserted_slice(
//  CHECK-SAME:     %[[V:[a-z0-9]+]]:{{.*}}%[[PART:[a-z0-9]+]]:
//  CHECK-NEXT:   %[[EXTRACT:.+]] = vector.extract %[[PART]][2] : f32 from vector<4xf32>
//  CHECK-NEXT:   return %[[EXTRACT]] : f32
func.func @extract_of_inserted_slice(%v: vector<2x8xf32>, %part: vector<4xf32>) -> f32 {
  %0 = vector.insert_strided_slice %part, %v {offsets = [1, 3], strides = [1]} : vector<4xf32> into vector<2x8xf32>
  %1 = vector.extract %0[1, 5] : f32 from vector<2x8xf32>
  return %1 : f32
}

// -----

// CHECK-LABEL: func.func @extract_of_elements(
//  CHECK-SAME:     %[[A:[a-z0-9]+]]:{{.*}}%[[B:[a-z0-9]+]]:
//  CHECK-NEXT:   %[[FROM_ELEMENTS:.+]] = vector.from_elements %[[B]], %[[A]] : vector<2xf32>
//  CHECK-NEXT:   return %[[B]], %[[FROM_ELEMENTS]] : f32, vector<2xf32>
func.func @extract_of_elements(%a: f32, %b: f32) -> (f32, vector<2xf32>) {
  %0 = vector.from_elements %a, %a, %b, %a : vector<2x2xf32>
  %1 = vector.extract %0[1, 0] : f32 from vector<2x2xf32>
  %2 = vector.extract %0[1] : vector<2xf32> from vector<2x2xf32>
  return %1, %2 : f32, vector<2xf32>
}
