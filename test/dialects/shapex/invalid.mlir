// RUN: pyopt %s --split-input-file --verify-diagnostics

func.func @negative_size() {
  // expected-error @+1 {{a shape can't have a negative size}}
  %0 = shapex.make_ranked_shape : () -> !shapex.ranked_shape<[-1]>
  return
}

// -----

func.func @missing_size() {
  // expected-error @+1 {{expected 1 dynamic size, but got 0}}
  %0 = shapex.make_ranked_shape : () -> !shapex.ranked_shape<[?,4]>
  return
}

// -----

func.func @dimension_beyond_the_rank(%s: !shapex.ranked_shape<[?,4]>) {
  // expected-error @+1 {{asks for dimension 2}}
  %0 = shapex.ranked_dim %s[2] : !shapex.ranked_shape<[?,4]> -> index
  return
}

// -----

func.func @shape_of_another_tensor(%t: tensor<?xf32>) {
  // expected-error @+1 {{expected a shape of type '!shapex.ranked_shape<[?]>'}}
  %0 = shapex.get_ranked_shape %t : tensor<?xf32> -> !shapex.ranked_shape<[?,4]>
  return
}

// -----

func.func @tied_to_another_shape(%t: tensor<?xf32>, %s: !shapex.ranked_shape<[?,4]>) {
  // expected-error @+1 {{expected a shape of type '!shapex.ranked_shape<[?]>'}}
  %0 = shapex.tie_shape %t, %s : tensor<?xf32>, !shapex.ranked_shape<[?,4]>
  return
}
