// RUN: pyopt %s --split-input-file --verify-diagnostics --tile=sizes=4

func.func @falling_subscript(%row: memref<8xf32>, %other: memref<8xf32>) {
  // expected-error @+1 {{the subscript '-d0 + 7' of operand #0 falls as the loop advances}}
  linalg.generic {indexing_maps = [affine_map<(i) -> (7 - i)>, affine_map<(i) -> (i)>], iterator_types = ["parallel"]}
      ins(%row : memref<8xf32>) outs(%other : memref<8xf32>) {
  ^bb0(%in: f32, %out: f32):
    linalg.yield %in : f32
  }
  return
}

// -----

func.func @wrapping_subscript(%row: memref<8xf32>, %other: memref<8xf32>) {
  // expected-error @+1 {{the subscript 'd0 mod 3' of operand #0 is not linear}}
  linalg.generic {indexing_maps = [affine_map<(i) -> (i mod 3)>, affine_map<(i) -> (i)>], iterator_types = ["parallel"]}
      ins(%row : memref<8xf32>) outs(%other : memref<8xf32>) {
  ^bb0(%in: f32, %out: f32):
    linalg.yield %in : f32
  }
  return
}

// -----

func.func @strided_insertion(%value: tensor<8xf32>, %long: tensor<16xf32>) {
  // expected-error @+1 {{can be tiled only if all its strides are 1}}
  %0 = tensor.insert_slice %value into %long[0] [8] [2] : tensor<8xf32> into tensor<16xf32>
  return
}

// -----

func.func @unknown_stage(%stage: index, %row: memref<8xf32>, %other: memref<8xf32>) {
  // expected-error @+1 {{has no constant stage, so a tile of its last dimension might cut a butterfly}}
  linalg_ext.fft ins(%stage : index) outs(%row, %other : memref<8xf32>, memref<8xf32>)
  return
}

// -----

#blocked = affine_map<(i) -> (i floordiv 4 + (i mod 4) * 2)>
func.func @layout_without_strides(%zero: f32, %row: memref<8xf32, #blocked>) {
  // expected-error @+1 {{whose layout isn't strided}}
  linalg.fill ins(%zero : f32) outs(%row : memref<8xf32, #blocked>)
  return
}
