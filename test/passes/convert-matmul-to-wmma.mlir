// RUN: pyopt %s --split-input-file --convert-matmul-to-wmma | FileCheck %s
// RUN: pyopt %s --split-input-file --convert-matmul-to-wmma='tile=16,16,16 buffers=1 padding=0' \
// RUN:   | FileCheck %s --check-prefix=SINGLE
// RUN: not pyopt %s --split-input-file --convert-matmul-to-wmma=tile=48,16,16 2>&1 | FileCheck %s --check-prefix=SIZES
// RUN: not pyopt %s --split-input-file --convert-matmul-to-wmma=warp-tile=16,16 2>&1 | FileCheck %s --check-prefix=WARPS
// RUN: not pyopt %s --split-input-file --convert-matmul-to-wmma=buffers=3 2>&1 | FileCheck %s --check-prefix=BUFFERS
// RUN: not pyopt %s --split-input-file --convert-matmul-to-wmma=padding=4 2>&1 | FileCheck %s --check-prefix=PADDING

// SIZES: tile takes 3 powers of two from 16 to 512, but got [48, 16, 16]
// WARPS: these tiles need 8 by 8 warps
// BUFFERS: buffers must be 1 or 2, but is 3
// PADDING: padding must be a multiple of 8 from 0 to 64, but is 4

// The tile shrinks to one fragment. Each step multiplies the fragments that the step before it loaded.
// CHECK-LABEL: gpu.func @pipelined(
//  CHECK-SAME:   %[[A:[^:]+]]: memref<16x64xf16>, %[[B:[^:]+]]: memref<64x16xf16>, %[[C:[^:]+]]: memref<16x16xf32> {llvm.noalias})
//  CHECK-SAME:   workgroup(%[[A_TILES:[^ ]+]] : memref<2x16x40xf16, #gpu.address_space<workgroup>> {llvm.align = 32 : i64},
//  CHECK-SAME:   memref<2x32x24xf16, #gpu.address_space<workgroup>>
//  CHECK-SAME:   known_block_size = array<i32: 32, 1, 1>, known_grid_size = array<i32: 1, 1, 1>
//       CHECK:   %[[PIECE:.+]] = vector.load %[[A]][{{.*}}] {alignment = 16 : i64} : memref<16x64xf16>, vector<8xf16>
//       CHECK:   %[[FIRST:.+]] = gpu.subgroup_mma_load_matrix %[[C]][
//       CHECK:   vector.store %[[PIECE]], %[[A_TILES]][
//       CHECK:   gpu.barrier
//       CHECK:   %[[LOOP:.+]]:7 = scf.for {{.*}} iter_args(%[[SUM:[^ ]+]] = %[[FIRST]], %[[LHS:[^ ]+]] = {{[^,]+}}, %[[RHS:[^ ]+]] =
//       CHECK:     %[[NEXT_LHS:.+]] = gpu.subgroup_mma_load_matrix %[[A_TILES]][{{.*}}] {leadDimension = 40 : index}
//       CHECK:     %[[HALFWAY:.+]] = gpu.subgroup_mma_compute %[[LHS]], %[[RHS]], %[[SUM]]
//       CHECK:     vector.store
//       CHECK:     vector.load %[[B]][
//       CHECK:     gpu.barrier
//   CHECK-NOT:     gpu.barrier
//       CHECK:     %[[TOTAL:.+]] = gpu.subgroup_mma_compute %[[NEXT_LHS]], %{{.+}}, %[[HALFWAY]]
//       CHECK:     scf.yield %[[TOTAL]],
//       CHECK:   gpu.subgroup_mma_store_matrix %[[LOOP]]#0, %[[C]][{{.*}}] {leadDimension = 16 : index}

// With one buffer, a second barrier keeps a warp from overwriting what another still loads.
// SINGLE-LABEL: gpu.func @pipelined(
//  SINGLE-SAME:   memref<1x16x16xf16, #gpu.address_space<workgroup>>
//       SINGLE:   scf.for
//       SINGLE:     gpu.barrier
//       SINGLE:     vector.store
//       SINGLE:     gpu.barrier
//       SINGLE:     scf.yield
gpu.module @m {
  gpu.func @pipelined(%a: memref<16x64xf16>, %b: memref<64x16xf16>, %c: memref<16x16xf32>) kernel {
    linalg.matmul ins(%a, %b : memref<16x64xf16>, memref<64x16xf16>) outs(%c : memref<16x16xf32>)
    gpu.return
  }
}

// -----

// Pieces divide the rows, and read as zeros beyond an edge. The sums reach C through workgroup memory.
// CHECK-LABEL: gpu.func @ragged(
//  CHECK-SAME:   %[[A:[^:]+]]: memref<5x6xf16>, %[[B:[^:]+]]: memref<6x7xf16>, %[[C:[^:]+]]: memref<5x7xf16> {llvm.noalias})
//  CHECK-SAME:   , %[[SCRATCH:[^ ]+]] : memref<1x16x16xf16, #gpu.address_space<workgroup>>
//       CHECK:   %[[ZEROS:.+]] = arith.constant dense<0.000000e+00> : vector<2xf16>
//       CHECK:   scf.if
//  CHECK-NEXT:     vector.load %[[A]][{{.*}}] {alignment = 4 : i64} : memref<5x6xf16>, vector<2xf16>
//       CHECK:     scf.yield %[[ZEROS]]
//       CHECK:   vector.load %[[B]][{{.*}}] {alignment = 2 : i64} : memref<6x7xf16>, vector<1xf16>
//       CHECK:   gpu.subgroup_mma_constant_matrix
//       CHECK:   gpu.subgroup_mma_store_matrix %{{.+}}, %[[SCRATCH]][
//       CHECK:   scf.if
//       CHECK:     %[[ADDEND:.+]] = memref.load %[[SCRATCH]][
//       CHECK:     %[[OLD:.+]] = memref.load %[[C]][
//       CHECK:     %[[NEW:.+]] = arith.addf %[[OLD]], %[[ADDEND]]
//       CHECK:     memref.store %[[NEW]], %[[C]][
gpu.module @m {
  gpu.func @ragged(%a: memref<5x6xf16>, %b: memref<6x7xf16>, %c: memref<5x7xf16>) kernel {
    linalg.matmul ins(%a, %b : memref<5x6xf16>, memref<6x7xf16>) outs(%c : memref<5x7xf16>)
    gpu.return
  }
}

// -----

// The batch is the grid's z. A transposed factor is staged as it lies.
// CHECK-LABEL: gpu.func @batch_of_transposed(
//  CHECK-SAME:   memref<2x128x40xf16, #gpu.address_space<workgroup>>
//  CHECK-SAME:   memref<2x128x40xf16, #gpu.address_space<workgroup>>
//  CHECK-SAME:   known_block_size = array<i32: 128, 1, 1>, known_grid_size = array<i32: 4, 2, 3>
//       CHECK:   gpu.subgroup_mma_load_matrix {{.*}} transpose} {{.*}} "BOp">
//       CHECK:   gpu.subgroup_mma_compute {{.*}} {b_transpose}
gpu.module @m {
  gpu.func @batch_of_transposed(%a: memref<3x256x64xf16>, %b: memref<3x512x64xf16>, %c: memref<3x256x512xf32>) kernel {
    linalg.batch_matmul indexing_maps = [affine_map<(b, m, n, k) -> (b, m, k)>, affine_map<(b, m, n, k) -> (b, n, k)>,
                                         affine_map<(b, m, n, k) -> (b, m, n)>]
      ins(%a, %b : memref<3x256x64xf16>, memref<3x512x64xf16>) outs(%c : memref<3x256x512xf32>)
    gpu.return
  }
}

// -----

// CHECK-LABEL: gpu.module @left_alone
//   CHECK-NOT:   subgroup_mma
gpu.module @left_alone {
  gpu.func @singles(%a: memref<16x16xf32>, %c: memref<16x16xf32>) kernel {
    linalg.matmul ins(%a, %a : memref<16x16xf32>, memref<16x16xf32>) outs(%c : memref<16x16xf32>)
    gpu.return
  }
  gpu.func @in_place(%a: memref<16x16xf16>, %c: memref<16x16xf16>) kernel {
    linalg.matmul ins(%a, %c : memref<16x16xf16>, memref<16x16xf16>) outs(%c : memref<16x16xf16>)
    gpu.return
  }
  gpu.func @dynamic(%a: memref<?x?xf16>, %c: memref<?x?xf32>) kernel {
    linalg.matmul ins(%a, %a : memref<?x?xf16>, memref<?x?xf16>) outs(%c : memref<?x?xf32>)
    gpu.return
  }
  gpu.func @strided(%a: memref<16x16xf16>, %c: memref<16x16xf32, strided<[17, 1]>>) kernel {
    linalg.matmul ins(%a, %a : memref<16x16xf16>, memref<16x16xf16>) outs(%c : memref<16x16xf32, strided<[17, 1]>>)
    gpu.return
  }
  gpu.func @broadcast(%a: memref<16xf16>, %b: memref<16x16xf16>, %c: memref<16x16xf32>) kernel {
    linalg.matmul indexing_maps = [affine_map<(m, n, k) -> (k)>, affine_map<(m, n, k) -> (k, n)>,
                                   affine_map<(m, n, k) -> (m, n)>]
      ins(%a, %b : memref<16xf16>, memref<16x16xf16>) outs(%c : memref<16x16xf32>)
    gpu.return
  }
  gpu.func @beyond_the_grid(%a: memref<70000x1x1xf16>, %c: memref<70000x1x1xf32>) kernel {
    linalg.batch_matmul ins(%a, %a : memref<70000x1x1xf16>, memref<70000x1x1xf16>) outs(%c : memref<70000x1x1xf32>)
    gpu.return
  }
}
