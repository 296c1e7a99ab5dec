// RUN: pyopt %s --split-input-file --verify-diagnostics

func.func @too_many_weights(%c: i1) {
  // expected-error @+1 {{one branch weight for each}}
  cf.cond_br %c weights([1, 2, 3]), ^end, ^end
^end:
  return
}

// -----

func.func @zero_weights(%c: i1) {
  // expected-error @+1 {{cannot all be zero}}
  cf.cond_br %c weights([0, 0]), ^end, ^end
^end:
  return
}

// -----

func.func @switch_on_float(%x: f32) {
  // expected-error @+1 {{an integer type}}
  cf.switch %x : f32, [default: ^end]
^end:
  return
}

// -----

func.func @case_without_value(%n: i32) {
  // expected-error @+1 {{expected an integer}}
  cf.switch %n : i32, [default: ^end, other: ^end]
^end:
  return
}

// -----

func.func @target_without_value(%n: i32) {
  // expected-error @+1 {{a value and a list of operands for each}}
  "cf.switch"(%n)[^end, ^end] <{case_operand_segments = array<i32: 0>, operandSegmentSizes = array<i32: 1, 0, 0>}> : (i32) -> ()
^end:
  return
}

// -----

func.func @missing_operands(%n: i32) {
  // expected-error @+1 {{doesn't add up}}
  "cf.switch"(%n)[^end] <{case_operand_segments = array<i32: 1>, operandSegmentSizes = array<i32: 1, 0, 0>}> : (i32) -> ()
^end:
  return
}

// -----

func.func @values_of_other_type(%n: i32) {
  // expected-error @+1 {{should match case value type}}
  "cf.switch"(%n)[^end, ^end] <{case_operand_segments = array<i32: 0>, case_values = dense<1> : vector<1xi8>, operandSegmentSizes = array<i32: 1, 0, 0>}> : (i32) -> ()
^end:
  return
}
