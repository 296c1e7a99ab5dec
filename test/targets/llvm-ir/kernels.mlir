// RUN: pyopt %s --convert-gpu-to-nvvm=use-bare-ptr-memref-call-conv | pyopt-translate --mlir-to-llvmir > %t.ll
// RUN: FileCheck %s < %t.ll
// RUN: %if llvm-tools %{ llc-22 -mcpu=sm_80 %t.ll -o %t.ptx %}

// The host is left out, and the modules become one.
//     CHECK: target triple = "nvptx64-nvidia-cuda"
// CHECK-NOT: host
func.func @host() {
  return
}

gpu.module @first {
  //      CHECK: @"__wg_halves_0" = internal addrspace(3) global [256 x half] undef
  //      CHECK: define ptx_kernel void @"halves"(ptr %{{.+}}) "nvvm.maxntid"="32,1,1" {
  //      CHECK:   call void @llvm.nvvm.barrier0()
  //      CHECK:   @llvm.nvvm.wmma.m16n16k16.load.a.col.stride.f16.p3(ptr addrspace(3) %{{.+}}, i32 16)
  //      CHECK:   call { float, {{.*}} } @llvm.nvvm.wmma.m16n16k16.mma.col.row.f32.f32(<2 x half>
  //      CHECK:   call void @llvm.nvvm.wmma.m16n16k16.store.d.row.stride.f32.p0(ptr %{{.+}}, i32 16)
  gpu.func @halves(%out: memref<16x16xf32>) workgroup(%tile : memref<16x16xf16, 3>) kernel
      attributes {known_block_size = array<i32: 32, 1, 1>} {
    %c0 = arith.constant 0 : index
    gpu.barrier
    %a = gpu.subgroup_mma_load_matrix %tile[%c0, %c0] {leadDimension = 16 : index, transpose}
      : memref<16x16xf16, 3> -> !gpu.mma_matrix<16x16xf16, "AOp">
    %b = gpu.subgroup_mma_load_matrix %tile[%c0, %c0] {leadDimension = 16 : index}
      : memref<16x16xf16, 3> -> !gpu.mma_matrix<16x16xf16, "BOp">
    %c = gpu.subgroup_mma_load_matrix %out[%c0, %c0] {leadDimension = 16 : index}
      : memref<16x16xf32> -> !gpu.mma_matrix<16x16xf32, "COp">
    %d = gpu.subgroup_mma_compute %a, %b, %c {a_transpose}
      : !gpu.mma_matrix<16x16xf16, "AOp">, !gpu.mma_matrix<16x16xf16, "BOp"> -> !gpu.mma_matrix<16x16xf32, "COp">
    gpu.subgroup_mma_store_matrix %d, %out[%c0, %c0] {leadDimension = 16 : index}
      : !gpu.mma_matrix<16x16xf32, "COp">, memref<16x16xf32>
    gpu.return
  }
}

gpu.module @second {
  // The intrinsic gives a single register bare.
  // CHECK: define { i32 } @"bytes"(
  // CHECK:   %[[BARE:.+]] = call i32 @llvm.nvvm.wmma.m32n8k16.load.b.row.stride.s8.p0(
  // CHECK:   insertvalue { i32 } poison, i32 %[[BARE]], 0
  gpu.func @bytes(%in: memref<16x16xi8>) -> !gpu.mma_matrix<16x8xsi8, "BOp"> {
    %c0 = arith.constant 0 : index
    %b = gpu.subgroup_mma_load_matrix %in[%c0, %c0] {leadDimension = 16 : index}
      : memref<16x16xi8> -> !gpu.mma_matrix<16x8xsi8, "BOp">
    gpu.return %b : !gpu.mma_matrix<16x8xsi8, "BOp">
  }

  // CHECK: define i64 @"lane"()
  // CHECK:   call range(i32 0, 32) i32 @llvm.nvvm.read.ptx.sreg.laneid()
  gpu.func @lane() -> index {
    %lane = gpu.lane_id
    gpu.return %lane : index
  }
}
