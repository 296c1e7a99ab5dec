// The dot product of two vectors.
func.func @dot(%left: vector<4xf32>, %right: vector<4xf32>) -> f32 {
  %products = arith.mulf %left, %right : vector<4xf32>
  %sum = vector.reduction <add>, %products : vector<4xf32> into f32
  return %sum : f32
}
