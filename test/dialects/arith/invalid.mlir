// RUN: pyopt %s --split-input-file --verify-diagnostics

func.func @signed_constant() {
  // expected-error @+1 {{must be signless}}
  %0 = arith.constant 1 : si32
  return
}

// -----

func.func @constant_of_other_type() {
  // expected-error @+1 {{have same type}}
  %0 = "arith.constant"() <{value = 1 : i32}> : () -> i64
  return
}

// -----

func.func @scalable_list() {
  // expected-error @+1 {{must be a splat}}
  %0 = arith.constant dense<[1, 2]> : vector<[2]xi32>
  return
}

// -----

func.func @float_sum_of_integers(%n: i32) {
  // expected-error @+1 {{must be floating-point-like}}
  %0 = arith.addf %n, %n : i32
  return
}

// -----

func.func @extension_that_narrows(%n: i32) {
  // expected-error @+1 {{must be wider}}
  %0 = arith.extsi %n : i32 to i16
  return
}

// -----

func.func @truncation_to_same_width(%x: f16) {
  // expected-error @+1 {{must be shorter}}
  %0 = arith.truncf %x : f16 to bf16
  return
}

// -----

func.func @extension_of_index(%n: index) {
  // expected-error @+1 {{signless-fixed-width-integer-like}}
  %0 = arith.extui %n : index to i128
  return
}

// -----

func.func @index_cast_without_index(%n: i32) {
  // expected-error @+1 {{cast incompatible}}
  %0 = arith.index_cast %n : i32 to i64
  return
}

// -----

func.func @bitcast_to_other_width(%n: i32) {
  // expected-error @+1 {{cast incompatible}}
  %0 = arith.bitcast %n : i32 to f64
  return
}

// -----

func.func @cast_that_fixes_a_size(%t: tensor<?xi32>) {
  // expected-error @+1 {{cast incompatible}}
  %0 = arith.sitofp %t : tensor<?xi32> to tensor<4xf32>
  return
}

// -----

func.func @cast_of_memref_to_scalar(%m: memref<i32>) {
  // expected-error @+1 {{cast incompatible}}
  %0 = arith.index_cast %m : memref<i32> to index
  return
}

// -----

func.func @wide_carry(%n: i32) {
  // expected-error @+1 {{must be bool-like}}
  %0:2 = arith.addui_extended %n, %n : i32, i32
  return
}

// -----

func.func @mask_of_other_shape(%mask: tensor<?xi1>, %t: tensor<4xf32>) {
  // expected-error @+1 {{result's shape}}
  %0 = arith.select %mask, %t, %t : tensor<?xi1>, tensor<4xf32>
  return
}
