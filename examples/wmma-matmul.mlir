// C = max(A * B, 0) on tensor cores, for a 256x128 matrix A and a 128x256 matrix B of halves.
//
// Launch 8x8 blocks of 32x2x2 threads. A block computes a 32x32 tile of C, and each of its four warps a 16x16
// quarter of that. The block walks along A and B in steps of 32, and stages each step's tiles in shared memory.
//
//   pyopt examples/wmma-matmul.mlir --lower-affine --convert-scf-to-cf --convert-gpu-to-nvvm

!A = !gpu.mma_matrix<16x16xf16, "AOp">
!B = !gpu.mma_matrix<16x16xf16, "BOp">
!C = !gpu.mma_matrix<16x16xf32, "COp">
!Tile = memref<32x32xf16, #gpu.address_space<workgroup>>

#times16 = affine_map<(i) -> (i * 16)>
#times32 = affine_map<(i) -> (i * 32)>
#sum = affine_map<(i, j) -> (i + j)>

gpu.module @kernels {
  // WMMA loads need 32-byte alignment.
  gpu.func @matmul(%a: memref<256x128xf16>, %b: memref<128x256xf16>, %c: memref<256x256xf32>)
      workgroup(%a_tile : !Tile {llvm.align = 32 : i64}, %b_tile : !Tile {llvm.align = 32 : i64})
      kernel attributes {known_block_size = array<i32: 32, 2, 2>} {
    %c0 = arith.constant 0 : index
    %c16 = arith.constant 16 : index
    %c32 = arith.constant 32 : index
    %c128 = arith.constant 128 : index
    %zero = arith.constant 0.0 : f32

    %block_x = gpu.block_id x
    %block_y = gpu.block_id y
    %tile_row = affine.apply #times32(%block_y)
    %tile_column = affine.apply #times32(%block_x)

    %lane = gpu.thread_id x
    %warp_x = gpu.thread_id y
    %warp_y = gpu.thread_id z
    %warp_row = affine.apply #times16(%warp_y)
    %warp_column = affine.apply #times16(%warp_x)

    // Each of the 128 threads copies eight neighbouring elements of a tile.
    %copy_row = affine.apply affine_map<(x, y, z) -> (z * 16 + y * 8 + x floordiv 4)>(%lane, %warp_x, %warp_y)
    %copy_column = affine.apply affine_map<(x) -> ((x mod 4) * 8)>(%lane)
    %a_row = affine.apply #sum(%tile_row, %copy_row)
    %b_column = affine.apply #sum(%tile_column, %copy_column)

    %zeros = gpu.subgroup_mma_constant_matrix %zero : !C
    %product = scf.for %k = %c0 to %c128 step %c32 iter_args(%outer = %zeros) -> !C {
      %a_column = arith.addi %k, %copy_column : index
      %b_row = arith.addi %k, %copy_row : index
      %a_part = vector.load %a[%a_row, %a_column] : memref<256x128xf16>, vector<8xf16>
      %b_part = vector.load %b[%b_row, %b_column] : memref<128x256xf16>, vector<8xf16>
      vector.store %a_part, %a_tile[%copy_row, %copy_column] : !Tile, vector<8xf16>
      vector.store %b_part, %b_tile[%copy_row, %copy_column] : !Tile, vector<8xf16>
      gpu.barrier

      %sum = scf.for %step = %c0 to %c32 step %c16 iter_args(%inner = %outer) -> !C {
        %lhs = gpu.subgroup_mma_load_matrix %a_tile[%warp_row, %step] {leadDimension = 32 : index} : !Tile -> !A
        %rhs = gpu.subgroup_mma_load_matrix %b_tile[%step, %warp_column] {leadDimension = 32 : index} : !Tile -> !B
        %next = gpu.subgroup_mma_compute %lhs, %rhs, %inner : !A, !B -> !C
        scf.yield %next : !C
      }

      // No warp may overwrite the tiles while another still reads them.
      gpu.barrier
      scf.yield %sum : !C
    }

    %clamped = gpu.subgroup_mma_elementwise maxf %product, %zeros : (!C, !C) -> !C
    %row = affine.apply #sum(%tile_row, %warp_row)
    %column = affine.apply #sum(%tile_column, %warp_column)
    gpu.subgroup_mma_store_matrix %clamped, %c[%row, %column] {leadDimension = 256 : index} : !C, memref<256x256xf32>
    gpu.return
  }
}
