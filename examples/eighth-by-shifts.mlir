// Rewrites of the functions in eighth.mlir. The second is wrong for one number in four billion.
func.func @eighth(%x: i32) -> i32 {
  %c3 = arith.constant 3 : i32
  %c29 = arith.constant 29 : i32
  %c31 = arith.constant 31 : i32
  %sign = arith.shrsi %x, %c31 : i32
  %bias = arith.shrui %sign, %c29 : i32
  %biased = arith.addi %x, %bias : i32
  %result = arith.shrsi %biased, %c3 : i32
  return %result : i32
}

func.func @hash(%x: i32) -> i32 {
  %factor = arith.constant 1664525 : i32
  %reserved = arith.constant 123456789 : i32
  %product = arith.muli %x, %factor : i32
  %is_reserved = arith.cmpi eq, %product, %reserved : i32
  %result = arith.select %is_reserved, %x, %product : i32
  return %result : i32
}
