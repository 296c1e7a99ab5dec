// RUN: pyopt %s --split-input-file | FileCheck %s

// CHECK-LABEL: llvm.func @warps
//  CHECK-SAME: (%[[ARG0:.+]]: i32, %[[ARG1:.+]]: f32, %[[ARG2:.+]]: i1) {
//       CHECK: %[[V0:.+]] = nvvm.shfl.sync bfly %[[ARG0]], %[[ARG1]], %[[ARG0]], %[[ARG0]] {return_value_and_is_valid} : f32 -> !llvm.struct<(f32, i1)>
//       CHECK: %[[V1:.+]] = nvvm.vote.sync ballot %[[ARG0]], %[[ARG2]] -> i32
//       CHECK: %[[V2:.+]] = nvvm.redux.sync add %[[V1]], %[[ARG0]] : i32 -> i32
//       CHECK: %[[V3:.+]] = nvvm.elect.sync -> i1
//       CHECK: nvvm.bar.warp.sync %[[V2]] : i32
//       CHECK: %[[V4:.+]] = nvvm.read.ptx.sreg.clock64 : i64
//       CHECK: %[[V5:.+]] = nvvm.read.ptx.sreg.warpid : i32
llvm.func @warps(%n: i32, %x: f32, %c: i1) {
  %0 = nvvm.shfl.sync bfly %n, %x, %n, %n {return_value_and_is_valid} : f32 -> !llvm.struct<(f32, i1)>
  %1 = nvvm.vote.sync ballot %n, %c -> i32
  %2 = nvvm.redux.sync add %1, %n : i32 -> i32
  %3 = nvvm.elect.sync -> i1
  nvvm.bar.warp.sync %2 : i32
  %4 = nvvm.read.ptx.sreg.clock64 : i64
  %5 = nvvm.read.ptx.sreg.warpid : i32
  llvm.return
}

// -----

// CHECK-LABEL: llvm.func @barriers
//  CHECK-SAME: (%[[ARG0:.+]]: i32) {
//       CHECK: nvvm.barrier
//       CHECK: nvvm.barrier id = %[[ARG0]] number_of_threads = %[[ARG0]]
//       CHECK: %[[V0:.+]] = nvvm.barrier #nvvm.reduction<popc> %[[ARG0]] -> i32
//       CHECK: nvvm.barrier.arrive number_of_threads = %[[V0]]
//       CHECK: nvvm.cluster.arrive {aligned}
//       CHECK: nvvm.cluster.wait
//       CHECK: nvvm.memory.barrier <gpu>
//       CHECK: nvvm.exit
llvm.func @barriers(%n: i32) {
  nvvm.barrier
  nvvm.barrier id = %n number_of_threads = %n
  %0 = nvvm.barrier #nvvm.reduction<popc> %n -> i32
  nvvm.barrier.arrive number_of_threads = %0
  nvvm.cluster.arrive {aligned}
  nvvm.cluster.wait
  nvvm.memory.barrier #nvvm.mem_scope<gpu>
  nvvm.exit
  llvm.return
}

// -----

// CHECK-LABEL: llvm.func @shared_memory
//  CHECK-SAME: (%[[ARG0:.+]]: !llvm.ptr<3>, %[[ARG1:.+]]: !llvm.ptr<1>, %[[ARG2:.+]]: i32) {
//       CHECK: nvvm.cp.async.shared.global %[[ARG0]], %[[ARG1]], 16, cache = cg, %[[ARG2]] : !llvm.ptr<3>, !llvm.ptr<1>, i32
//       CHECK: nvvm.cp.async.commit.group
//       CHECK: nvvm.cp.async.wait.group 0
//       CHECK: %[[V0:.+]] = nvvm.ldmatrix %[[ARG0]] {eltType = #nvvm.ld_st_matrix_elt_type<b16>, layout = #nvvm.mma_layout<row>, num = 2 : i32, shape = #nvvm.ld_st_matrix_shape<m = 8, n = 8>} : (!llvm.ptr<3>) -> !llvm.struct<(i32, i32)>
llvm.func @shared_memory(%shared: !llvm.ptr<3>, %global: !llvm.ptr<1>, %n: i32) {
  nvvm.cp.async.shared.global %shared, %global, 16, cache = cg, %n : !llvm.ptr<3>, !llvm.ptr<1>, i32
  nvvm.cp.async.commit.group
  nvvm.cp.async.wait.group 0
  %0 = nvvm.ldmatrix %shared {num = 2 : i32, layout = #nvvm.mma_layout<row>, shape = #nvvm.ld_st_matrix_shape<m = 8, n = 8>, eltType = #nvvm.ld_st_matrix_elt_type<b16>} : (!llvm.ptr<3>) -> !llvm.struct<(i32, i32)>
  llvm.return
}

// -----

// A target prints its parameters in order, less the defaults.
//       CHECK: gpu.module @targets [#nvvm.target<O = 3, chip = "sm_80">, #nvvm.target] {
gpu.module @targets [#nvvm.target<chip = "sm_80", O = 3>, #nvvm.target<O = 2>] {}
