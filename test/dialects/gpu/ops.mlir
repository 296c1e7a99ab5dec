// RUN: pyopt %s | FileCheck %s
// RUN: pyopt %s --mlir-print-op-generic | pyopt | FileCheck %s

// CHECK: gpu.module @kernels [#nvvm.target<chip = "sm_80">] {
gpu.module @kernels [#nvvm.target<chip = "sm_80">] {
  // CHECK: gpu.func @buffers(%arg0: f32) workgroup(%arg1 : memref<4xf32, #gpu.address_space<workgroup>> {llvm.align = 16 : i64}) private(%arg2 : memref<2xf32, 5>) kernel attributes {known_block_size = array<i32: 32, 1, 1>} {
  // CHECK-NEXT: gpu.barrier
  gpu.func @buffers(%x: f32) workgroup(%shared : memref<4xf32, #gpu.address_space<workgroup>> {llvm.align = 16})
      private(%own : memref<2xf32, 5>) kernel attributes {known_block_size = array<i32: 32, 1, 1>} {
    gpu.barrier
    gpu.return
  }

  // CHECK-LABEL: gpu.func @ids() -> index
  //  CHECK-NEXT:   %thread_id_x = gpu.thread_id x
  //  CHECK-NEXT:   %cluster_dim_blocks_z = gpu.cluster_dim_blocks z upper_bound 8
  //  CHECK-NEXT:   %0 = gpu.lane_id upper_bound 32
  //  CHECK-NEXT:   %1 = gpu.subgroup_id : index
  //  CHECK-NEXT:   gpu.return %thread_id_x : index
  gpu.func @ids() -> index {
    %thread = gpu.thread_id x
    %blocks = gpu.cluster_dim_blocks z upper_bound 8
    %lane = gpu.lane_id upper_bound 32
    %warp = gpu.subgroup_id : index
    gpu.return %thread : index
  }
}

!A = !gpu.mma_matrix<16x16xf16, "AOp">
!B = !gpu.mma_matrix<16x16xf16, "BOp">
!C = !gpu.mma_matrix<16x16xf16, "COp">

// CHECK-LABEL: func.func @matrices
//       CHECK:   %[[A:.+]] = gpu.subgroup_mma_load_matrix %arg0[%arg1] {leadDimension = 16 : index, transpose} : memref<?xf16> -> !gpu.mma_matrix<16x16xf16, "AOp">
//       CHECK:   %[[C:.+]] = gpu.subgroup_mma_constant_matrix %arg2 : !gpu.mma_matrix<16x16xf16, "COp">
//       CHECK:   %[[D:.+]] = gpu.subgroup_mma_compute %[[A]], %arg3, %[[C]] {a_transpose} :
//       CHECK:   %[[SUM:.+]] = gpu.subgroup_mma_elementwise addf %[[D]], %[[C]] : (
//       CHECK:   %[[OWN:.+]] = gpu.subgroup_mma_extract_thread_local %[[SUM]][%arg1] : {{.*}} -> f16
//       CHECK:   %[[CHANGED:.+]] = gpu.subgroup_mma_insert_thread_local %[[OWN]], %[[C]][%arg1] : f16,
//       CHECK:   gpu.subgroup_mma_store_matrix %[[CHANGED]], %arg0[%arg1] {leadDimension = 16 : index} :
func.func @matrices(%m: memref<?xf16>, %i: index, %x: f16, %b: !B) {
  %a = gpu.subgroup_mma_load_matrix %m[%i] {leadDimension = 16 : index, transpose} : memref<?xf16> -> !A
  %c = gpu.subgroup_mma_constant_matrix %x : !C
  %d = gpu.subgroup_mma_compute %a, %b, %c {a_transpose} : !A, !B -> !C
  %sum = gpu.subgroup_mma_elementwise addf %d, %c : (!C, !C) -> !C
  %own = gpu.subgroup_mma_extract_thread_local %sum[%i] : !C -> f16
  %changed = gpu.subgroup_mma_insert_thread_local %own, %c[%i] : f16, !C -> !C
  gpu.subgroup_mma_store_matrix %changed, %m[%i] {leadDimension = 16 : index} : !C, memref<?xf16>
  return
}
