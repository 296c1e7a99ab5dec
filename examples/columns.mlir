// Adds the rows of a matrix to `sums`, one column at a time.
func.func @add_rows(%matrix: memref<6x8xf32>, %sums: memref<8xf32> {llvm.noalias}) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %rows = arith.constant 6 : index
  %columns = arith.constant 8 : index
  scf.for %column = %c0 to %columns step %c1 {
    scf.for %row = %c0 to %rows step %c1 {
      %element = memref.load %matrix[%row, %column] : memref<6x8xf32>
      %sum = memref.load %sums[%column] : memref<8xf32>
      %next = arith.addf %sum, %element : f32
      memref.store %next, %sums[%column] : memref<8xf32>
    }
  }
  return
}
