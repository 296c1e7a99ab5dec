func.func @parabola(%x: i32) -> (i32, i32) {
  %c2 = arith.constant 2 : i32
  %at_x = poly.eval [5, 4, 3] at %x : i32
  %at_2 = poly.eval [5, 4, 3] at %c2 : i32
  return %at_x, %at_2 : i32, i32
}
