// Transposes a matrix through tiles in workgroup memory, so that neighbouring threads both read and write neighbouring
// elements of global memory. The sizes needn't be multiples of the tile's.

!tile = memref<16x17xf32, #gpu.address_space<workgroup>>  // the spare column spreads a column over all banks

func.func @transpose(%input: memref<?x?xf32>, %output: memref<?x?xf32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c16 = arith.constant 16 : index
  %rows = memref.dim %input, %c0 : memref<?x?xf32>
  %columns = memref.dim %input, %c1 : memref<?x?xf32>
  %down = arith.ceildivui %rows, %c16 : index
  %across = arith.ceildivui %columns, %c16 : index
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %across, %gy = %down, %gz = %c1)
             threads(%tx, %ty, %tz) in (%sx = %c16, %sy = %c16, %sz = %c1)
             workgroup(%tile : !tile) {
    %top = arith.muli %by, %c16 : index
    %left = arith.muli %bx, %c16 : index

    %row = arith.addi %top, %ty : index
    %column = arith.addi %left, %tx : index
    %has_row = arith.cmpi ult, %row, %rows : index
    %has_column = arith.cmpi ult, %column, %columns : index
    %reads = arith.andi %has_row, %has_column : i1
    scf.if %reads {
      %element = memref.load %input[%row, %column] : memref<?x?xf32>
      memref.store %element, %tile[%ty, %tx] : !tile
    }

    gpu.barrier

    %new_row = arith.addi %left, %ty : index
    %new_column = arith.addi %top, %tx : index
    %has_new_row = arith.cmpi ult, %new_row, %columns : index
    %has_new_column = arith.cmpi ult, %new_column, %rows : index
    %writes = arith.andi %has_new_row, %has_new_column : i1
    scf.if %writes {
      %element = memref.load %tile[%tx, %ty] : !tile
      memref.store %element, %output[%new_row, %new_column] : memref<?x?xf32>
    }
    gpu.terminator
  }
  return
}
