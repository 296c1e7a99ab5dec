// RUN: pyopt %s --split-input-file --verify-diagnostics

// expected-error @+1 {{dialect-prefixed names}}
module @bare_attribute attributes {size = 4} {}

// -----

// expected-error @+1 {{region should have no arguments}}
module @with_argument {
^bb0(%n: i32):
}

// -----

func.func @cast_to_nothing(%n: i32) {
  // expected-error @+1 {{at least one result}}
  "builtin.unrealized_conversion_cast"(%n) : (i32) -> ()
  return
}
