// Multiplies each element of a matrix by a factor.
#each = affine_map<(row, column) -> (row, column)>

func.func @scale(%matrix: memref<4x100xf32>, %factor: f32) {
  linalg.generic {indexing_maps = [#each], iterator_types = ["parallel", "parallel"]}
      outs(%matrix : memref<4x100xf32>) {
  ^bb0(%element: f32):
    %scaled = arith.mulf %element, %factor : f32
    linalg.yield %scaled : f32
  }
  return
}
