// RUN: pyopt %s --split-input-file --verify-diagnostics --convert-complex-to-llvm | FileCheck %s

// CHECK-LABEL: func.func @quotient_is_scaled
//       CHECK:   llvm.mlir.constant([1.000000e+00 : f32, 2.000000e+00 : f32]) : !llvm.struct<(f32, f32)>
//   CHECK-NOT:   llvm.fmul
//       CHECK:   llvm.fdiv
func.func @quotient_is_scaled(%z: complex<f32>) -> complex<f32> {
  %known = complex.constant [1.0 : f32, 2.0 : f32] : complex<f32>
  %quotient = complex.div %known, %z : complex<f32>
  return %quotient : complex<f32>
}

// -----

// CHECK-LABEL: func.func @is_real
//       CHECK:   llvm.fneg
// CHECK-COUNT-2:   llvm.fcmp "oeq"
func.func @is_real(%z: complex<f32>) -> i1 {
  %mirrored = complex.conj %z : complex<f32>
  %same = complex.eq %z, %mirrored : complex<f32>
  return %same : i1
}

// -----

func.func @no_lowering(%z: complex<f32>) -> complex<f32> {
  // expected-error @+1 {{complex.exp}}
  %power = complex.exp %z : complex<f32>
  return %power : complex<f32>
}
