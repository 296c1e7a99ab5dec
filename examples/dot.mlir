// The dot product of two vectors. Its flags let a device fuse the products and regroup the sum.
func.func @dot(%left: vector<4xf32>, %right: vector<4xf32>) -> f32 {
  %products = arith.mulf %left, %right fastmath<contract> : vector<4xf32>
  %sum = vector.reduction <add>, %products fastmath<reassoc> : vector<4xf32> into f32
  return %sum : f32
}
