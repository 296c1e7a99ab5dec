// RUN: pyopt %s --outline-dispatches --tile-to-workgroups | FileCheck %s
// RUN: pyopt %s --outline-dispatches --tile-to-workgroups='workgroup-tile=16,32 invocation-tile=2,4 promote' \
// RUN:   | FileCheck %s --check-prefix=TUNED
// RUN: not pyopt %s --outline-dispatches --tile-to-workgroups=workgroup-tile=0 2>&1 | FileCheck %s --check-prefix=ZERO
// RUN: not pyopt %s --outline-dispatches --tile-to-workgroups=workgroup-tile=1,1,1,1 2>&1 | FileCheck %s --check-prefix=RANK
// RUN: not pyopt %s --outline-dispatches --tile-to-workgroups=invocation-tile=32,32 2>&1 | FileCheck %s --check-prefix=HUGE

// ZERO: must be positive
// RANK: at most three sizes
// HUGE: at most 256 results

// CHECK-LABEL: gpu.func @matmul_0(
//  CHECK-SAME:     pyopt.workgroup_count = array<i64: 2, 3, 1>
//  CHECK-SAME:     workgroup_size = [8, 8, 1]
//       CHECK:   linalg.matmul {{.*}}pyopt.invocation_loops = array<i64: 0, 1>, pyopt.invocation_tile = array<i64: 8, 8, 0>
//  CHECK-SAME:     outs(%{{.+}} : memref<64x64xf32,
// TUNED-LABEL: gpu.func @matmul_0(
//  TUNED-SAME:     pyopt.workgroup_count = array<i64: 4, 12, 1>
//       TUNED:   %[[ROWS:.+]] = memref.alloc() : memref<16x16xf32, #gpu.address_space<workgroup>>
//       TUNED:   %[[COLUMNS:.+]] = memref.alloc() : memref<16x32xf32, #gpu.address_space<workgroup>>
//       TUNED:   linalg.matmul {{.*}}pyopt.invocation_tile = array<i64: 2, 4, 0>} ins(%[[ROWS]], %[[COLUMNS]] :
func.func @matmul(%a: memref<192x32xf32>, %b: memref<32x128xf32>, %c: memref<192x128xf32>) {
  linalg.matmul ins(%a, %b : memref<192x32xf32>, memref<32x128xf32>) outs(%c : memref<192x128xf32>)
  return
}

// CHECK-LABEL: gpu.func @wide_matmul_0(
//       CHECK:   pyopt.invocation_tile = array<i64: 8, 16, 0>
func.func @wide_matmul(%a: memref<8x2xf32>, %b: memref<2x256xf32>, %c: memref<8x256xf32>) {
  linalg.matmul ins(%a, %b : memref<8x2xf32>, memref<2x256xf32>) outs(%c : memref<8x256xf32>)
  return
}

// The innermost loop and the two longest others are shared out.
// CHECK-LABEL: gpu.func @high_rank_0(
//  CHECK-SAME:     workgroup_size = [2, 20, 1]
//       CHECK:   pyopt.invocation_loops = array<i64: 0, 2, 3>, pyopt.invocation_tile = array<i64: 1, 1, 1, 4>
func.func @high_rank(%value: f32, %out: memref<30x2x20x8xf32>) {
  linalg.fill ins(%value : f32) outs(%out : memref<30x2x20x8xf32>)
  return
}

// An op that can't be vectorised needs no second level of tiles.
// CHECK-LABEL: gpu.func @scalar_0(
//  CHECK-SAME:     workgroup_size = [64, 1, 1]
//       CHECK:   linalg.fill {__internal_linalg_transform__ = "workgroup"} ins
func.func @scalar(%value: index, %out: memref<128xindex>) {
  linalg.fill ins(%value : index) outs(%out : memref<128xindex>)
  return
}
