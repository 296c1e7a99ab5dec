// RUN: pyopt %s --convert-gpu-to-spirv --spirv-lower-abi-attrs --spirv-update-vce --check-semantics -o %t.mlir
// RUN: FileCheck %s < %t.mlir
// RUN: pyopt-translate %t.mlir --serialize-spirv -o %t.spv

!a = !gpu.mma_matrix<16x16xf16, "AOp">
!b = !gpu.mma_matrix<16x16xf16, "BOp">
!c = !gpu.mma_matrix<16x16xf32, "COp">

// Without push-constants, a scalar has a buffer of its own.
// CHECK-LABEL: spirv.module @__spv__kernels {{.*}}CooperativeMatrixKHR
//       CHECK:   spirv.GlobalVariable @product_arg_2 bind(0, 2) : !spirv.ptr<!spirv.struct<(f32 [0])>, StorageBuffer>
//       CHECK:   spirv.KHR.CooperativeMatrixLoad {{.+}} <RowMajor> {{.+}} !spirv.coopmatrix<16x16xf16, Subgroup, MatrixA>
//       CHECK:   spirv.KHR.CooperativeMatrixLoad {{.+}} <ColumnMajor> {{.+}} MatrixB>
//       CHECK:   spirv.CompositeConstruct
//       CHECK:   spirv.KHR.CooperativeMatrixMulAdd
//       CHECK:   spirv.FNegate
//       CHECK:   spirv.KHR.CooperativeMatrixStore
gpu.module @kernels attributes {spirv.target_env = #spirv.target_env<
    #spirv.vce<v1.6, [Shader, Float16, StorageBuffer16BitAccess, CooperativeMatrixKHR],
               [SPV_KHR_cooperative_matrix]>, #spirv.resource_limits<>>} {
  gpu.func @product(%A: memref<16x32xf16>, %C: memref<16x16xf32> {llvm.noalias}, %start: f32) kernel
      attributes {known_block_size = array<i32: 32, 1, 1>} {
    %c0 = arith.constant 0 : index
    %c16 = arith.constant 16 : index
    %a = gpu.subgroup_mma_load_matrix %A[%c0, %c0] {leadDimension = 32 : index} : memref<16x32xf16> -> !a
    %b = gpu.subgroup_mma_load_matrix %A[%c0, %c16] {leadDimension = 32 : index, transpose} : memref<16x32xf16> -> !b
    %c = gpu.subgroup_mma_constant_matrix %start : !c
    %d = gpu.subgroup_mma_compute %a, %b, %c {b_transpose} : !a, !b -> !c
    %e = gpu.subgroup_mma_elementwise negatef %d : (!c) -> !c
    gpu.subgroup_mma_store_matrix %e, %C[%c0, %c0] {leadDimension = 16 : index} : !c, memref<16x16xf32>
    gpu.return
  }
}
