// The sum of the squared distances of each row from its centre.
!rows = tensor<4x8xf32>

func.func @spread(%x: !rows, %centres: tensor<4xf32>) -> tensor<4xf32> {
  %empty = tensor.empty() : !rows
  %wide = linalg.broadcast ins(%centres : tensor<4xf32>) outs(%empty : !rows) dimensions = [1]
  %distances = linalg.sub ins(%x, %wide : !rows, !rows) outs(%empty : !rows) -> !rows
  %squares = linalg.square ins(%distances : !rows) outs(%empty : !rows) -> !rows
  %zero = arith.constant 0.0 : f32
  %zeros = linalg.fill ins(%zero : f32) outs(%centres : tensor<4xf32>) -> tensor<4xf32>
  %sums = linalg.reduce { arith.addf } ins(%squares : !rows) outs(%zeros : tensor<4xf32>) dimensions = [1]
  return %sums : tensor<4xf32>
}
