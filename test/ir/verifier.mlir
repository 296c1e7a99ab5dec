// RUN: pyopt %s --split-input-file --verify-diagnostics --allow-unregistered-dialect

func.func @use_before_definition() {
  // expected-error @below {{operand #0 does not dominate this use}}
  %early = arith.addi %late, %late : i32
  // expected-note @below {{operand defined here}}
  %late = arith.constant 1 : i32
  return
}

// -----

func.func @defined_on_one_path(%c: i1) -> i32 {
  cf.cond_br %c, ^side, ^join
^side:
  // expected-note @below {{operand defined here}}
  %x = arith.constant 1 : i32
  cf.br ^join
^join:
  // expected-error @below {{operand #0 does not dominate this use}}
  return %x : i32
}

// -----

%outside = arith.constant 1 : i32
// expected-note @below {{required by region isolation}}
func.func @isolated() -> i32 {
  // expected-error @below {{using value defined outside the region}}
  return %outside : i32
}

// -----

func.func @no_terminator() {
  // expected-error @below {{block with no terminator}}
  %x = arith.constant 1 : i32
}

// -----

func.func @early_terminator() {
  // expected-error @below {{must be the last operation in the parent block}}
  return
  return
}

// -----

// expected-error @below {{entry block of region may not have predecessors}}
func.func @back_to_entry() {
^entry:
  cf.br ^entry
}

// -----

func.func @branch_types(%x: i32) {
  // expected-error @below {{passes 1 operand (i32) to successor #0, which takes (f32)}}
  cf.br ^next(%x : i32)
^next(%y: f32):
  return
}

// -----

func.func @operand_type(%x: f32) {
  // expected-error @below {{operand #0 must be signless-integer-like, but got 'f32'}}
  %y = arith.addi %x, %x : f32
  return
}

// -----

func.func @operand_count(%x: i32) {
  // expected-error @below {{expected 2 operands, but found 1}}
  %y = "arith.addi"(%x) : (i32) -> i32
  return
}

// -----

// expected-error @below {{requires attribute 'value'}}
%x = "arith.constant"() : () -> i32

// -----

// expected-error @below {{attribute 'value' failed to satisfy constraint}}
%x = "arith.constant"() <{value = "one"}> : () -> i32

// -----

func.func @inferred_type(%v: vector<2xf32>) {
  // expected-error @below {{result types (vector<2xf32>) differ from the inferred (vector<3xf32>)}}
  %x = "vector.shuffle"(%v, %v) <{mask = array<i64: 0, 1, 2>}> : (vector<2xf32>, vector<2xf32>) -> vector<2xf32>
  return
}

// -----

func.func @unknown_callee() {
  // expected-error @below {{'missing' does not reference a valid function}}
  call @missing() : () -> ()
  return
}

// -----

// expected-error @below {{expects parent op 'func.func'}}
func.return

// -----

// In a module, and in unreachable blocks, order doesn't matter.
%early = arith.addi %late, %late : i32
%late = arith.constant 1 : i32
