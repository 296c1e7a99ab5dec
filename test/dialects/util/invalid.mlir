// RUN: pyopt %s --split-input-file --verify-diagnostics

func.func @constant_of_another_rank() {
  // expected-error @+1 {{can't give a constant of type 'tensor<2xi32>' as 'tensor<?x?xi32>'}}
  %0 = util.dynamic_shape_constant dense<1> : tensor<2xi32> -> tensor<?x?xi32>
  return
}

// -----

func.func @copy_of_another_type(%n: index) {
  // expected-error @+1 {{expected its results to have the types of its operands}}
  %0 = "util.do_not_optimize"(%n) : (index) -> i32
  return
}
