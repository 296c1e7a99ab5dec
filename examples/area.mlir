func.func @area(%rows: i32) -> i32 {
  %c8 = arith.constant 8 : i32
  %area = arith.muli %c8, %rows : i32
  return %area : i32
}
