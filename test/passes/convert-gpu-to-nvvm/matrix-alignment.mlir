// RUN: pyopt %s --split-input-file --convert-gpu-to-nvvm --verify-diagnostics | FileCheck %s

!tile = memref<16x16xf16, 3>
!matrix = !gpu.mma_matrix<16x16xf16, "COp">

// The matrix op is in a callee. An alignment that is greater already stays.
// CHECK-DAG: llvm.mlir.global private @declared() {addr_space = 3 : i32, alignment = 32 : i64}
// CHECK-DAG: llvm.mlir.global internal @__wg_k_0() {addr_space = 3 : i32, alignment = 32 : i64}
// CHECK-DAG: llvm.mlir.global internal @__wg_k_1() {addr_space = 3 : i32, alignment = 128 : i64}
gpu.module @m {
  memref.global "private" @declared : !tile = uninitialized
  func.func private @clear(%tile: !tile) {
    %c0 = arith.constant 0 : index
    %zero = arith.constant 0.0 : f16
    %m = gpu.subgroup_mma_constant_matrix %zero : !matrix
    gpu.subgroup_mma_store_matrix %m, %tile[%c0, %c0] {leadDimension = 16 : index} : !matrix, !tile
    return
  }
  gpu.func @k() workgroup(%a: !tile {llvm.align = 2}, %b: !tile {llvm.align = 128}) kernel {
    %c = memref.get_global @declared : !tile
    func.call @clear(%a) : (!tile) -> ()
    func.call @clear(%c) : (!tile) -> ()
    gpu.return
  }
}

// -----

!matrix = !gpu.mma_matrix<16x16xf32, "COp">

gpu.module @m {
  func.func @rows_of_72_bytes(%m: !matrix, %out: memref<16x18xf32>, %i: index) {
    // expected-error @below {{has the leadDimension 18, but tensor cores fault unless rows lie a multiple of 16 bytes apart; pad them to a multiple of 4 elements}}
    gpu.subgroup_mma_store_matrix %m, %out[%i, %i] {leadDimension = 18 : index} : !matrix, memref<16x18xf32>
    return
  }
}
