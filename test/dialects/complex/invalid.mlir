// RUN: pyopt %s --split-input-file --verify-diagnostics

// expected-error @+1 {{two numbers of type 'f32'}}
%0 = complex.constant [1.0, 2.0] : complex<f32>

// -----

func.func @too_few_bits(%x: i32) {
  // expected-error @+1 {{as many bits as the complex number}}
  %0 = complex.bitcast %x : i32 to complex<f32>
  return
}
