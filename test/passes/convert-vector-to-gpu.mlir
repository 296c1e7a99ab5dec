// RUN: pyopt %s --convert-vector-to-gpu --explain --check-semantics 2>%t | FileCheck %s
// RUN: FileCheck %s --check-prefix=WHY < %t
// RUN: pyopt %s --convert-vector-to-gpu=for-nvvm | FileCheck %s --check-prefix=NVVM

#matmul = {
  indexing_maps = [affine_map<(m, n, k) -> (m, k)>, affine_map<(m, n, k) -> (k, n)>, affine_map<(m, n, k) -> (m, n)>],
  iterator_types = ["parallel", "parallel", "reduction"]
}
!halves = vector<16x16xf16>
!singles = vector<16x16xf32>

// One thread becomes a warp. B is read transposed, and the sums start as a splat.
// CHECK-LABEL: func @one_thread
//       CHECK:   %[[WARP:.+]] = arith.constant 32 : index
//       CHECK:   gpu.launch {{.*}} threads({{.+}}) in (%{{.+}} = %[[WARP]],
//   CHECK-DAG:     gpu.subgroup_mma_constant_matrix
//   CHECK-DAG:     gpu.subgroup_mma_load_matrix {{.+}} {leadDimension = 32 : index} {{.+}} "AOp">
//   CHECK-DAG:     gpu.subgroup_mma_load_matrix {{.+}} {leadDimension = 32 : index, transpose} {{.+}} "BOp">
//       CHECK:     gpu.subgroup_mma_compute
//       CHECK:     gpu.subgroup_mma_elementwise addf
//       CHECK:     gpu.subgroup_mma_store_matrix
//  NVVM-LABEL: func @one_thread
//        NVVM:   gpu.subgroup_mma_compute
func.func @one_thread(%A: memref<16x32xf16>, %C: memref<16x16xf32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c16 = arith.constant 16 : index
  %pad = arith.constant 0.0 : f16
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
             threads(%tx, %ty, %tz) in (%sx = %c1, %sy = %c1, %sz = %c1) {
    %ones = arith.constant dense<1.0> : !singles
    %a = vector.transfer_read %A[%c0, %c0], %pad {in_bounds = [true, true]} : memref<16x32xf16>, !halves
    %b = vector.transfer_read %A[%c0, %c16], %pad
        {in_bounds = [true, true], permutation_map = affine_map<(i, j) -> (j, i)>} : memref<16x32xf16>, !halves
    %d = vector.contract #matmul %a, %b, %ones : !halves, !halves into !singles
    %e = arith.addf %d, %ones : !singles
    vector.transfer_write %e, %C[%c0, %c0] {in_bounds = [true, true]} : !singles, memref<16x16xf32>
    gpu.terminator
  }
  return
}

// CHECK-LABEL: func @each_thread_has_its_own_matrix
//       CHECK:   vector.contract
//         WHY: was not converted
//         WHY: note: {{.*}}threads
func.func @each_thread_has_its_own_matrix(%A: memref<48x16xf16>, %C: memref<32x16x16xf16>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c32 = arith.constant 32 : index
  %pad = arith.constant 0.0 : f16
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
             threads(%tx, %ty, %tz) in (%sx = %c32, %sy = %c1, %sz = %c1) {
    %a = vector.transfer_read %A[%tx, %c0], %pad {in_bounds = [true, true]} : memref<48x16xf16>, !halves
    %b = vector.transfer_read %A[%c0, %c0], %pad {in_bounds = [true, true]} : memref<48x16xf16>, !halves
    %zeros = arith.constant dense<0.0> : !halves
    %d = vector.contract #matmul %a, %b, %zeros : !halves, !halves into !halves
    vector.transfer_write %d, %C[%tx, %c0, %c0] {in_bounds = [true, true]} : !halves, memref<32x16x16xf16>
    gpu.terminator
  }
  return
}

// CHECK-LABEL: func @single_precision
//       CHECK:   vector.contract
//         WHY: was not converted
//         WHY: note: {{.*}}f32 only with exact=false
func.func @single_precision(%A: memref<16x16xf32>) {
  %c0 = arith.constant 0 : index
  %pad = arith.constant 0.0 : f32
  %a = vector.transfer_read %A[%c0, %c0], %pad {in_bounds = [true, true]} : memref<16x16xf32>, !singles
  %b = vector.transfer_read %A[%c0, %c0], %pad {in_bounds = [true, true]} : memref<16x16xf32>, !singles
  %zeros = arith.constant dense<0.0> : !singles
  %d = vector.contract #matmul %a, %b, %zeros : !singles, !singles into !singles
  vector.transfer_write %d, %A[%c0, %c0] {in_bounds = [true, true]} : !singles, memref<16x16xf32>
  return
}

// CHECK-LABEL: func @may_cross_the_edge
//       CHECK:   vector.contract
//         WHY: was not converted
//         WHY: note: {{.*}}bounds
func.func @may_cross_the_edge(%A: memref<?x16xf16>, %C: memref<16x16xf16>) {
  %c0 = arith.constant 0 : index
  %pad = arith.constant 0.0 : f16
  %a = vector.transfer_read %A[%c0, %c0], %pad : memref<?x16xf16>, !halves
  %b = vector.transfer_read %C[%c0, %c0], %pad {in_bounds = [true, true]} : memref<16x16xf16>, !halves
  %zeros = arith.constant dense<0.0> : !halves
  %d = vector.contract #matmul %a, %b, %zeros : !halves, !halves into !halves
  vector.transfer_write %d, %C[%c0, %c0] {in_bounds = [true, true]} : !halves, memref<16x16xf16>
  return
}

// Tensor cores would fault on a matrix that starts at byte 16.
// CHECK-LABEL: func @misaligned
//       CHECK:   gpu.subgroup_mma_compute
//  NVVM-LABEL: func @misaligned
//        NVVM:   vector.contract
func.func @misaligned(%A: memref<16x32xf16>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c8 = arith.constant 8 : index
  %pad = arith.constant 0.0 : f16
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
             threads(%tx, %ty, %tz) in (%sx = %c1, %sy = %c1, %sz = %c1) {
    %a = vector.transfer_read %A[%c0, %c8], %pad {in_bounds = [true, true]} : memref<16x32xf16>, !halves
    %d = vector.contract #matmul %a, %a, %a : !halves, !halves into !halves
    vector.transfer_write %d, %A[%c0, %c0] {in_bounds = [true, true]} : !halves, memref<16x32xf16>
    gpu.terminator
  }
  return
}

// CHECK-LABEL: func @read_by_the_host
//       CHECK:   vector.contract
//         WHY: note: {{.*}}between a launch and its host
func.func @read_by_the_host(%A: memref<16x16xf16>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %pad = arith.constant 0.0 : f16
  %a = vector.transfer_read %A[%c0, %c0], %pad {in_bounds = [true, true]} : memref<16x16xf16>, !halves
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
             threads(%tx, %ty, %tz) in (%sx = %c1, %sy = %c1, %sz = %c1) {
    %d = vector.contract #matmul %a, %a, %a : !halves, !halves into !halves
    vector.transfer_write %d, %A[%c0, %c0] {in_bounds = [true, true]} : !halves, memref<16x16xf16>
    gpu.terminator
  }
  return
}
