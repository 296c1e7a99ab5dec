// A tiny model, as an exporter would write it. It reads digits of 3 by 5 pixels, any number at a time, and gives each
// one's value and how sure it is. The weights of a digit are +1 where it has ink, and -1 elsewhere.
//
//   pyopt-run examples/digits.mlir --device vulkan --input examples/digits.npy
#each = affine_map<(image, digit) -> (image, digit)>
#row = affine_map<(image, digit) -> (image)>

func.func @main(%images: tensor<?x5x3xf32>) -> (tensor<?xi32>, tensor<?xf32>) {
  %weights = arith.constant dense<[
    [ 1.0,  1.0,  1.0,  1.0, -1.0,  1.0,  1.0, -1.0,  1.0,  1.0, -1.0,  1.0,  1.0,  1.0,  1.0],
    [-1.0,  1.0, -1.0,  1.0,  1.0, -1.0, -1.0,  1.0, -1.0, -1.0,  1.0, -1.0,  1.0,  1.0,  1.0],
    [ 1.0,  1.0,  1.0, -1.0, -1.0,  1.0,  1.0,  1.0,  1.0,  1.0, -1.0, -1.0,  1.0,  1.0,  1.0],
    [ 1.0,  1.0,  1.0, -1.0, -1.0,  1.0,  1.0,  1.0,  1.0, -1.0, -1.0,  1.0,  1.0,  1.0,  1.0],
    [ 1.0, -1.0,  1.0,  1.0, -1.0,  1.0,  1.0,  1.0,  1.0, -1.0, -1.0,  1.0, -1.0, -1.0,  1.0],
    [ 1.0,  1.0,  1.0,  1.0, -1.0, -1.0,  1.0,  1.0,  1.0, -1.0, -1.0,  1.0,  1.0,  1.0,  1.0],
    [ 1.0,  1.0,  1.0,  1.0, -1.0, -1.0,  1.0,  1.0,  1.0,  1.0, -1.0,  1.0,  1.0,  1.0,  1.0],
    [ 1.0,  1.0,  1.0, -1.0, -1.0,  1.0, -1.0, -1.0,  1.0, -1.0, -1.0,  1.0, -1.0, -1.0,  1.0],
    [ 1.0,  1.0,  1.0,  1.0, -1.0,  1.0,  1.0,  1.0,  1.0,  1.0, -1.0,  1.0,  1.0,  1.0,  1.0],
    [ 1.0,  1.0,  1.0,  1.0, -1.0,  1.0,  1.0,  1.0,  1.0, -1.0, -1.0,  1.0,  1.0,  1.0,  1.0]
  ]> : tensor<10x15xf32>
  %c0 = arith.constant 0 : index
  %zero = arith.constant 0.0 : f32
  %none = arith.constant -1 : i32
  %count = tensor.dim %images, %c0 : tensor<?x5x3xf32>

  // A linear layer.
  %pixels = tensor.collapse_shape %images [[0], [1, 2]] : tensor<?x5x3xf32> into tensor<?x15xf32>
  %room = tensor.empty() : tensor<15x10xf32>
  %columns = linalg.transpose ins(%weights : tensor<10x15xf32>) outs(%room : tensor<15x10xf32>) permutation = [1, 0]
  %table = tensor.empty(%count) : tensor<?x10xf32>
  %zeros = linalg.fill ins(%zero : f32) outs(%table : tensor<?x10xf32>) -> tensor<?x10xf32>
  %scores = linalg.matmul ins(%pixels, %columns : tensor<?x15xf32>, tensor<15x10xf32>)
                          outs(%zeros : tensor<?x10xf32>) -> tensor<?x10xf32>

  // A softmax, and its argmax.
  %odds = linalg.softmax dimension(1) ins(%scores : tensor<?x10xf32>) outs(%table : tensor<?x10xf32>) -> tensor<?x10xf32>
  %no_digits = tensor.splat %none[%count] : tensor<?xi32>
  %no_odds = tensor.splat %zero[%count] : tensor<?xf32>
  %best:2 = linalg.generic {indexing_maps = [#each, #row, #row], iterator_types = ["parallel", "reduction"]}
      ins(%odds : tensor<?x10xf32>) outs(%no_digits, %no_odds : tensor<?xi32>, tensor<?xf32>) {
  ^bb0(%chance: f32, %leader: i32, %greatest: f32):
    %index = linalg.index 1 : index
    %digit = arith.index_cast %index : index to i32
    %wins = arith.cmpf ogt, %chance, %greatest : f32
    %new_leader = arith.select %wins, %digit, %leader : i32
    %new_greatest = arith.maximumf %chance, %greatest : f32
    linalg.yield %new_leader, %new_greatest : i32, f32
  } -> (tensor<?xi32>, tensor<?xf32>)
  return %best#0, %best#1 : tensor<?xi32>, tensor<?xf32>
}
