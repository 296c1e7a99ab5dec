// Two functions, for --prove to compare with those of eighth-by-shifts.mlir.
func.func @eighth(%x: i32) -> i32 {
  %c8 = arith.constant 8 : i32
  %result = arith.divsi %x, %c8 : i32
  return %result : i32
}

func.func @hash(%x: i32) -> i32 {
  %factor = arith.constant 1664525 : i32
  %result = arith.muli %x, %factor : i32
  return %result : i32
}
