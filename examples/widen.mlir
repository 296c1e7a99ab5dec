func.func @widen(%byte: i8) -> i32 {
  %short = arith.extsi %byte : i8 to i16
  // The sign is kept.
  %word = arith.extsi %short : i16 to i32
  return %word : i32
}
