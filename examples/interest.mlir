// A balance after ten years at a fixed rate.
func.func @ten_years(%start: i32, %growth: i32) -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c10 = arith.constant 10 : index
  %first = fixed.from_bits %start : !fixed.number<16>
  %factor = fixed.from_bits %growth : !fixed.number<16>
  %last = scf.for %year = %c0 to %c10 step %c1 iter_args(%balance = %first) -> !fixed.number<16> {
    %next = fixed.mul %balance, %factor : !fixed.number<16>
    scf.yield %next : !fixed.number<16>
  }
  %bits = fixed.to_bits %last : !fixed.number<16>
  return %bits : i32
}
