// RUN: pyopt %s --split-input-file --verify-diagnostics --tile='sizes=4 promote=1'

func.func @tensor(%scalar: f32, %value: tensor<8xf32>) {
  // expected-error @+1 {{has no memref as operand #1}}
  %0 = linalg.fill ins(%scalar : f32) outs(%value : tensor<8xf32>) -> tensor<8xf32>
  return
}

// -----

func.func @no_bound(%scalar: f32, %dynamic: memref<?x?xf32>) {
  // expected-error @+1 {{dimension #1 has no known bound; tile the loops over it}}
  linalg.fill ins(%scalar : f32) outs(%dynamic : memref<?x?xf32>)
  return
}

// -----

func.func @part_with_gaps(%short: memref<6xf32>, %other: memref<8xf32>) {
  // expected-error @+1 {{a tile writes only some of its part}}
  linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i + 2)>], iterator_types = ["parallel"]}
      ins(%short : memref<6xf32>) outs(%other : memref<8xf32>) {
  ^bb0(%in: f32, %out: f32):
    linalg.yield %in : f32
  }
  return
}
