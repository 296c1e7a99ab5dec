// RUN: pyopt %s --split-input-file --verify-diagnostics

func.func @unknown_callee() {
  // expected-error @+1 {{does not reference a valid function}}
  call @missing() : () -> ()
  return
}

// -----

func.func @call_with_other_types(%n: i32) {
  // expected-error @+1 {{calls a function of type}}
  call @call_with_other_types() : () -> ()
  return
}

// -----

func.func @constant_of_other_type() {
  // expected-error @+1 {{mismatched type}}
  %0 = constant @constant_of_other_type : () -> i32
  return
}

// -----

func.func @returns_too_much(%n: i32) {
  // expected-error @+1 {{has 1 operand}}
  return %n : i32
}

// -----

func.func @returns_other_type(%n: i32) -> i64 {
  // expected-error @+1 {{doesn't match function result type}}
  return %n : i32
}

// -----

// expected-error @+1 {{cannot have public visibility}}
func.func @public_declaration()
