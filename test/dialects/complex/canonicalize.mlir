// RUN: pyopt %s --split-input-file --canonicalize | FileCheck %s

// CHECK-LABEL: func.func @parts
//  CHECK-SAME:   (%[[Z:.+]]: complex<f32>)
//       CHECK:   %[[TWO:.+]] = arith.constant 2.0
//       CHECK:   return %[[Z]], %[[TWO]]
func.func @parts(%z: complex<f32>) -> (complex<f32>, f32) {
  %real = complex.re %z : complex<f32>
  %imaginary = complex.im %z : complex<f32>
  %same = complex.create %real, %imaginary : complex<f32>
  %known = complex.constant [1.0 : f32, 2.0 : f32] : complex<f32>
  %two = complex.im %known : complex<f32>
  return %same, %two : complex<f32>, f32
}

// -----

// An infinite part times the 0 of 1 + 0i is NaN.
// CHECK-LABEL: func.func @times_one
//  CHECK-SAME:   (%[[Z:.+]]: complex<f32>)
//       CHECK:   %[[KEPT:.+]] = complex.mul
//       CHECK:   return %[[KEPT]], %[[Z]]
func.func @times_one(%z: complex<f32>) -> (complex<f32>, complex<f32>) {
  %one = complex.constant [1.0 : f32, 0.0 : f32] : complex<f32>
  %strict = complex.mul %z, %one : complex<f32>
  %fast = complex.mul %z, %one fastmath<nnan,ninf,nsz> : complex<f32>
  return %strict, %fast : complex<f32>, complex<f32>
}

// -----

// CHECK-LABEL: func.func @bitcasts
//  CHECK-SAME:   (%[[X:.+]]: f64)
//       CHECK:   arith.bitcast %[[X]] : f64 to i64
func.func @bitcasts(%x: f64) -> i64 {
  %z = complex.bitcast %x : f64 to complex<f32>
  %bits = complex.bitcast %z : complex<f32> to i64
  return %bits : i64
}
