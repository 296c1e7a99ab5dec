// RUN: pyopt %s --split-input-file --arith-expand='include-bf16 include-f8e8m0 include-f4e2m1' --verify-diagnostics \
// RUN:   --check-semantics | FileCheck %s

// CHECK-LABEL: func.func @divisions
//   CHECK-NOT:   {{ceildiv|floordiv}}
func.func @divisions(%a: i8, %b: i8) -> (i8, i8, i8) {
  %0 = arith.ceildivsi %a, %b : i8
  %1 = arith.floordivsi %a, %b : i8
  %2 = arith.ceildivui %a, %b : i8
  return %0, %1, %2 : i8, i8, i8
}

// -----

// CHECK-LABEL: func.func @signed_zeros
//       CHECK:   %[[BITS:.+]] = arith.andi
//       CHECK:   %[[TIE:.+]] = arith.bitcast %[[BITS]] : i32 to f32
//       CHECK:   %[[EQUAL:.+]] = arith.cmpf oeq, %arg0, %arg1
//       CHECK:   arith.select %[[EQUAL]], %[[TIE]]
//       CHECK:   arith.ori
func.func @signed_zeros(%a: f32, %b: f32) -> (f32, f32) {
  %0 = arith.maximumf %a, %b : f32
  %1 = arith.minimumf %a, %b : f32
  return %0, %1 : f32, f32
}

// -----

// CHECK-LABEL: func.func @zeros_may_be_mixed_up
//   CHECK-NOT:   arith.{{bitcast|max|min}}
func.func @zeros_may_be_mixed_up(%a: f32, %b: f32, %i: i8, %j: i8) -> (f32, f32, i8) {
  %0 = arith.maximumf %a, %b fastmath<nsz> : f32
  %1 = arith.minnumf %a, %b : f32
  %2 = arith.maxui %i, %j : i8
  return %0, %1, %2 : f32, f32, i8
}

// -----

// CHECK-LABEL: func.func @truncations
//   CHECK-NOT:   arith.truncf
func.func @truncations(%x: f32, %half: vector<4xf16>) -> (bf16, f8E8M0FNU, vector<4xf4E2M1FN>) {
  %0 = arith.truncf %x : f32 to bf16
  %1 = arith.truncf %x : f32 to f8E8M0FNU
  %2 = arith.truncf %half : vector<4xf16> to vector<4xf4E2M1FN>
  return %0, %1, %2 : bf16, f8E8M0FNU, vector<4xf4E2M1FN>
}

// -----

// CHECK-LABEL: func.func @extensions
//   CHECK-NOT:   arith.extf %arg
func.func @extensions(%x: bf16, %scale: f8E8M0FNU, %small: f4E2M1FN) -> (f64, f32, f16) {
  %0 = arith.extf %x : bf16 to f64
  %1 = arith.extf %scale : f8E8M0FNU to f32
  %2 = arith.extf %small : f4E2M1FN to f16
  return %0, %1, %2 : f64, f32, f16
}

// -----

// CHECK-LABEL: func.func @scaled
//   CHECK-NOT:   scaling
func.func @scaled(%small: f4E2M1FN, %x: f32, %scale: f32) -> (f32, f4E2M1FN) {
  %0 = arith.scaling_extf %small, %scale : f4E2M1FN, f32 to f32
  %1 = arith.scaling_truncf %x, %scale : f32, f32 to f4E2M1FN
  return %0, %1 : f32, f4E2M1FN
}

// -----

func.func @dynamic_shape(%t: tensor<?xi8>) -> tensor<?xi8> {
  // expected-error @+2 {{failed to legalize operation 'arith.ceildivui'}}
  // expected-note @+1 {{it needs a constant of type 'tensor<?xi8>', whose shape is not static}}
  %0 = arith.ceildivui %t, %t : tensor<?xi8>
  return %0 : tensor<?xi8>
}
