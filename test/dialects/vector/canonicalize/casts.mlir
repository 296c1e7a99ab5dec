// RUN: pyopt %s --split-input-file --canonicalize --mlir-print-local-scope | FileCheck %s

// CHECK-LABEL: func.func @casts_to_own_type(
//  CHECK-SAME:     %[[V:[a-z0-9]+]]:
//  CHECK-NEXT:   return %[[V]] : vector<4xf32>
func.func @casts_to_own_type(%v: vector<4xf32>) -> vector<4xf32> {
  %0 = vector.broadcast %v : vector<4xf32> to vector<4xf32>
  %1 = vector.shape_cast %0 : vector<4xf32> to vector<4xf32>
  %2 = vector.bitcast %1 : vector<4xf32> to vector<4xf32>
  %3 = vector.transpose %2, [0] : vector<4xf32> to vector<4xf32>
  return %3 : vector<4xf32>
}

// -----

// CHECK-LABEL: func.func @rearranged_splat_constant(
//   CHECK-DAG:   %[[CST:.+]] = arith.constant dense<1.000000e+00> : vector<3x2xf32>
//       CHECK:   return %[[CST]] : vector<3x2xf32>
func.func @rearranged_splat_constant() -> vector<3x2xf32> {
  %one = arith.constant 1.0 : f32
  %0 = vector.broadcast %one : f32 to vector<6xf32>
  %1 = vector.shape_cast %0 : vector<6xf32> to vector<2x3xf32>
  %2 = vector.transpose %1, [1, 0] : vector<2x3xf32> to vector<3x2xf32>
  return %2 : vector<3x2xf32>
}

// -----

// CHECK-LABEL: func.func @broadcast_of_poison(
//   CHECK-DAG:   %[[POISON:.+]] = ub.poison : vector<4xf32>
//       CHECK:   return %[[POISON]] : vector<4xf32>
func.func @broadcast_of_poison() -> vector<4xf32> {
  %poison = ub.poison : f32
  %0 = vector.broadcast %poison : f32 to vector<4xf32>
  return %0 : vector<4xf32>
}

// -----

// CHECK-LABEL: func.func @broadcast_of_shape_cast(
//  CHECK-SAME:     %[[V:[a-z0-9]+]]:
//  CHECK-NEXT:   %[[BROADCAST:.+]] = vector.broadcast %[[V]] : vector<1x4xf32> to vector<2x4xf32>
//  CHECK-NEXT:   return %[[BROADCAST]] : vector<2x4xf32>
func.func @broadcast_of_shape_cast(%v: vector<1x4xf32>) -> vector<2x4xf32> {
  %0 = vector.shape_cast %v : vector<1x4xf32> to vector<4xf32>
  %1 = vector.broadcast %0 : vector<4xf32> to vector<2x4xf32>
  return %1 : vector<2x4xf32>
}

// -----

// CHECK-LABEL: func.func @broadcast_of_broadcast(
//  CHECK-SAME:     %[[X:[a-z0-9]+]]:
//  CHECK-NEXT:   %[[BROADCAST:.+]] = vector.broadcast %[[X]] : f32 to vector<2x4xf32>
//  CHECK-NEXT:   return %[[BROADCAST]] : vector<2x4xf32>
func.func @broadcast_of_broadcast(%x: f32) -> vector<2x4xf32> {
  %0 = vector.broadcast %x : f32 to vector<4xf32>
  %1 = vector.broadcast %0 : vector<4xf32> to vector<2x4xf32>
  return %1 : vector<2x4xf32>
}

// -----

// CHECK-LABEL: func.func @shape_cast_of_reshaped(
//  CHECK-SAME:     %[[V:[a-z0-9]+]]:
//  CHECK-NEXT:   %[[SHAPE_CAST:.+]] = vector.shape_cast %[[V]] : vector<1x6xf32> to vector<3x2xf32>
//  CHECK-NEXT:   return %[[SHAPE_CAST]] : vector<3x2xf32>
func.func @shape_cast_of_reshaped(%v: vector<1x6xf32>) -> vector<3x2xf32> {
  %0 = vector.transpose %v, [1, 0] : vector<1x6xf32> to vector<6x1xf32>
  %1 = vector.shape_cast %0 : vector<6x1xf32> to vector<2x3xf32>
  %2 = vector.shape_cast %1 : vector<2x3xf32> to vector<3x2xf32>
  return %2 : vector<3x2xf32>
}

// -----

// CHECK-LABEL: func.func @shape_cast_of_constant(
//   CHECK-DAG:   %[[CST:.+]] = arith.constant dense<[{{\[}}1, 2]]> : vector<1x2xi32>
//       CHECK:   return %[[CST]] : vector<1x2xi32>
func.func @shape_cast_of_constant() -> vector<1x2xi32> {
  %list = arith.constant dense<[1, 2]> : vector<2xi32>
  %0 = vector.shape_cast %list : vector<2xi32> to vector<1x2xi32>
  return %0 : vector<1x2xi32>
}

// -----

// CHECK-LABEL: func.func @shape_cast_of_broadcast(
//  CHECK-SAME:     %[[V:[a-z0-9]+]]:
//  CHECK-NEXT:   %[[BROADCAST:.+]] = vector.broadcast %[[V]] : vector<3xf32> to vector<8x3xf32>
//  CHECK-NEXT:   return %[[BROADCAST]] : vector<8x3xf32>
func.func @shape_cast_of_broadcast(%v: vector<3xf32>) -> vector<8x3xf32> {
  %0 = vector.broadcast %v : vector<3xf32> to vector<2x4x3xf32>
  %1 = vector.shape_cast %0 : vector<2x4x3xf32> to vector<8x3xf32>
  return %1 : vector<8x3xf32>
}

// -----

// The lanes are a, b, a, b. One broadcast to the last type would give a, a, b, b.
// CHECK-LABEL: func.func @shape_cast_that_would_turn_copies_into_stretching(
//  CHECK-SAME:     %[[V:[a-z0-9]+]]:
//  CHECK-NEXT:   %[[BROADCAST:.+]] = vector.broadcast %[[V]] : vector<2x1xf32> to vector<2x2x1xf32>
//  CHECK-NEXT:   %[[SHAPE_CAST:.+]] = vector.shape_cast %[[BROADCAST]] : vector<2x2x1xf32> to vector<2x2xf32>
//  CHECK-NEXT:   return %[[SHAPE_CAST]] : vector<2x2xf32>
func.func @shape_cast_that_would_turn_copies_into_stretching(%v: vector<2x1xf32>) -> vector<2x2xf32> {
  %0 = vector.broadcast %v : vector<2x1xf32> to vector<2x2x1xf32>
  %1 = vector.shape_cast %0 : vector<2x2x1xf32> to vector<2x2xf32>
  return %1 : vector<2x2xf32>
}

// -----

// CHECK-LABEL: func.func @bitcast_of_bitcast(
//  CHECK-SAME:     %[[V:[a-z0-9]+]]:
//  CHECK-NEXT:   %[[BITCAST:.+]] = vector.bitcast %[[V]] : vector<4xf32> to vector<4xi32>
//  CHECK-NEXT:   return %[[BITCAST]] : vector<4xi32>
func.func @bitcast_of_bitcast(%v: vector<4xf32>) -> vector<4xi32> {
  %0 = vector.bitcast %v : vector<4xf32> to vector<8xf16>
  %1 = vector.bitcast %0 : vector<8xf16> to vector<4xi32>
  return %1 : vector<4xi32>
}

// -----

// CHECK-LABEL: func.func @widening_bitcast_of_splat(
//   CHECK-DAG:   %[[CST:.+]] = arith.constant dense<-32383> : vector<2xi16>
//       CHECK:   return %[[CST]] : vector<2xi16>
func.func @widening_bitcast_of_splat() -> vector<2xi16> {
  %bytes = arith.constant dense<-127> : vector<4xi8>
  %0 = vector.bitcast %bytes : vector<4xi8> to vector<2xi16>
  return %0 : vector<2xi16>
}

// -----

// CHECK-LABEL: func.func @transpose_of_shape_cast(
//  CHECK-SAME:     %[[V:[a-z0-9]+]]:
//  CHECK-NEXT:   %[[SHAPE_CAST:.+]] = vector.shape_cast %[[V]] : vector<6xf32> to vector<2x1x3xf32>
//  CHECK-NEXT:   return %[[SHAPE_CAST]] : vector<2x1x3xf32>
func.func @transpose_of_shape_cast(%v: vector<6xf32>) -> vector<2x1x3xf32> {
  %0 = vector.shape_cast %v : vector<6xf32> to vector<1x2x3xf32>
  %1 = vector.transpose %0, [1, 0, 2] : vector<1x2x3xf32> to vector<2x1x3xf32>
  return %1 : vector<2x1x3xf32>
}

// -----

// CHECK-LABEL: func.func @transpose_of_transpose(
//  CHECK-SAME:     %[[V:[a-z0-9]+]]:
//  CHECK-NEXT:   %[[TRANSPOSE:.+]] = vector.transpose %[[V]], [1, 2, 0] : vector<2x3x4xf32> to vector<3x4x2xf32>
//  CHECK-NEXT:   return %[[TRANSPOSE]] : vector<3x4x2xf32>
func.func @transpose_of_transpose(%v: vector<2x3x4xf32>) -> vector<3x4x2xf32> {
  %0 = vector.transpose %v, [1, 0, 2] : vector<2x3x4xf32> to vector<3x2x4xf32>
  %1 = vector.transpose %0, [0, 2, 1] : vector<3x2x4xf32> to vector<3x4x2xf32>
  return %1 : vector<3x4x2xf32>
}

// -----

// CHECK-LABEL: func.func @transpose_of_broadcast(
//  CHECK-SAME:     %[[V:[a-z0-9]+]]:
//  CHECK-NEXT:   %[[BROADCAST:.+]] = vector.broadcast %[[V]] : vector<4xf32> to vector<3x2x4xf32>
//  CHECK-NEXT:   return %[[BROADCAST]] : vector<3x2x4xf32>
func.func @transpose_of_broadcast(%v: vector<4xf32>) -> vector<3x2x4xf32> {
  %0 = vector.broadcast %v : vector<4xf32> to vector<2x3x4xf32>
  %1 = vector.transpose %0, [1, 0, 2] : vector<2x3x4xf32> to vector<3x2x4xf32>
  return %1 : vector<3x2x4xf32>
}
