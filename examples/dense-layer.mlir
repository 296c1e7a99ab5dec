// One layer of a network: a matmul, then a bias for each column and a ReLU.
func.func @layer(%x: tensor<16x8xf32>, %weights: tensor<8x16xf32>, %bias: tensor<16xf32>) -> tensor<16x16xf32> {
  %zero = arith.constant 0.0 : f32
  %empty = tensor.empty() : tensor<16x16xf32>
  %zeros = linalg.fill ins(%zero : f32) outs(%empty : tensor<16x16xf32>) -> tensor<16x16xf32>
  %product = linalg.matmul ins(%x, %weights : tensor<16x8xf32>, tensor<8x16xf32>)
      outs(%zeros : tensor<16x16xf32>) -> tensor<16x16xf32>
  %y = linalg.generic {
      indexing_maps = [affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (j)>, affine_map<(i, j) -> (i, j)>],
      iterator_types = ["parallel", "parallel"]}
      ins(%product, %bias : tensor<16x16xf32>, tensor<16xf32>) outs(%empty : tensor<16x16xf32>) {
  ^bb0(%sum: f32, %b: f32, %unused: f32):
    %biased = arith.addf %sum, %b : f32
    %positive = arith.maximumf %biased, %zero : f32
    linalg.yield %positive : f32
  } -> tensor<16x16xf32>
  return %y : tensor<16x16xf32>
}
