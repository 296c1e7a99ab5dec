// RUN: pyopt %s --split-input-file --verify-diagnostics

func.func @root_of_integer(%n: i32) {
  // expected-error @+1 {{must be floating-point-like}}
  %0 = math.sqrt %n : i32
  return
}

// -----

func.func @bits_of_float(%x: f32) {
  // expected-error @+1 {{must be signless-integer-like}}
  %0 = math.ctpop %x : f32
  return
}

// -----

func.func @one_exponent_for_a_vector(%v: vector<4xf32>, %n: i32) {
  // expected-error @+1 {{same shape}}
  %0 = math.fpowi %v, %n : vector<4xf32>, i32
  return
}
