// RUN: pyopt %s --split-input-file --canonicalize | FileCheck %s

// Only the ids along dimensions of size 1 are known.
// CHECK-LABEL: func.func @id_below_one
//  CHECK-SAME: (%[[ARG0:.+]]: index, %[[ARG1:.+]]: memref<?x?xindex>) {
//       CHECK: %[[C0:.+]] = arith.constant 0 : index
//       CHECK: %[[C1:.+]] = arith.constant 1 : index
//       CHECK: gpu.launch blocks(%[[ARG2:.+]], %[[ARG3:.+]], %[[ARG4:.+]]) in (%[[ARG8:.+]] = %[[ARG0]], %[[ARG9:.+]] = %[[C1]], %[[ARG10:.+]] = %[[C1]]) threads(%[[ARG5:.+]], %[[ARG6:.+]], %[[ARG7:.+]]) in (%[[ARG11:.+]] = %[[C1]], %[[ARG12:.+]] = %[[ARG0]], %[[ARG13:.+]] = %[[ARG0]]) {
//       CHECK: memref.store %[[C0]], %[[ARG1]][%[[ARG2]], %[[C0]]] : memref<?x?xindex>
//       CHECK: gpu.terminator
func.func @id_below_one(%n: index, %out: memref<?x?xindex>) {
  %c1 = arith.constant 1 : index
  gpu.launch blocks(%bx, %by, %bz) in (%a = %n, %b = %c1, %c = %c1) threads(%tx, %ty, %tz) in (%d = %c1, %e = %n, %f = %n) {
    memref.store %tx, %out[%bx, %by] : memref<?x?xindex>
    gpu.terminator
  }
  return
}

// -----

// CHECK-LABEL: func.func @reduce_at_start_of_launch
//  CHECK-SAME: (%[[ARG0:.+]]: index, %[[ARG1:.+]]: f32, %[[ARG2:.+]]: memref<f32>) {
//       CHECK: gpu.launch blocks(%[[ARG3:.+]], %[[ARG4:.+]], %[[ARG5:.+]]) in (%[[ARG9:.+]] = %[[ARG0]], %[[ARG10:.+]] = %[[ARG0]], %[[ARG11:.+]] = %[[ARG0]]) threads(%[[ARG6:.+]], %[[ARG7:.+]], %[[ARG8:.+]]) in (%[[ARG12:.+]] = %[[ARG0]], %[[ARG13:.+]] = %[[ARG0]], %[[ARG14:.+]] = %[[ARG0]]) {
//       CHECK: %[[V0:.+]] = gpu.all_reduce add %[[ARG1]] uniform {
//       CHECK: } : (f32) -> f32
//       CHECK: memref.store %[[V0]], %[[ARG2]][] : memref<f32>
//       CHECK: gpu.terminator
func.func @reduce_at_start_of_launch(%n: index, %x: f32, %out: memref<f32>) {
  gpu.launch blocks(%bx, %by, %bz) in (%a = %n, %b = %n, %c = %n) threads(%tx, %ty, %tz) in (%d = %n, %e = %n, %f = %n) {
    %sum = gpu.all_reduce add %x {} : (f32) -> f32
    memref.store %sum, %out[] : memref<f32>
    gpu.terminator
  }
  return
}

// -----

// CHECK-LABEL: func.func @reduce_cluster_of_one
//  CHECK-SAME: (%[[ARG0:.+]]: f32) -> f32 {
//       CHECK: return %[[ARG0]] : f32
func.func @reduce_cluster_of_one(%x: f32) -> f32 {
  %sum = gpu.subgroup_reduce add %x cluster(size = 1) : (f32) -> f32
  return %sum : f32
}

// -----

// CHECK-LABEL: func.func @broadcast_of_broadcast
//  CHECK-SAME: (%[[ARG0:.+]]: f32, %[[ARG1:.+]]: i32) -> f32 {
//       CHECK: %[[V0:.+]] = gpu.subgroup_broadcast %[[ARG0]], first_active_lane : f32
//       CHECK: return %[[V0]] : f32
func.func @broadcast_of_broadcast(%x: f32, %lane: i32) -> f32 {
  %first = gpu.subgroup_broadcast %x, first_active_lane : f32
  %again = gpu.subgroup_broadcast %first, specific_lane %lane : f32
  return %again : f32
}

// -----

// CHECK-LABEL: func.func @barrier_before_barrier
//  CHECK-SAME: (%[[ARG0:.+]]: f32) -> f32 {
//       CHECK: gpu.barrier
//   CHECK-NOT: gpu.barrier
//       CHECK: return %[[ARG0]] : f32
func.func @barrier_before_barrier(%x: f32) -> f32 {
  gpu.barrier
  gpu.barrier
  return %x : f32
}

// -----

// CHECK-LABEL: func.func @needless_waits
//  CHECK-SAME: (%[[ARG0:.+]]: !gpu.async.token) -> !gpu.async.token {
//       CHECK: return %[[ARG0]] : !gpu.async.token
func.func @needless_waits(%pending: !gpu.async.token) -> !gpu.async.token {
  %fresh = gpu.wait async
  gpu.wait [%fresh]
  %joined = gpu.wait async [%fresh, %pending]
  return %joined : !gpu.async.token
}

// -----

// CHECK-LABEL: func.func @transfer_through_cast
//  CHECK-SAME: (%[[ARG0:.+]]: memref<4xf32>, %[[ARG1:.+]]: memref<?xf32>) {
//       CHECK: gpu.memcpy %[[ARG1]], %[[ARG0]] : memref<?xf32>, memref<4xf32>
func.func @transfer_through_cast(%source: memref<4xf32>, %target: memref<?xf32>) {
  %cast = memref.cast %source : memref<4xf32> to memref<?xf32>
  gpu.memcpy %target, %cast : memref<?xf32>, memref<?xf32>
  return
}

// -----

// CHECK-LABEL: func.func @copy_never_read
//  CHECK-SAME: (%[[ARG0:.+]]: memref<4xf32>) {
//       CHECK: %[[MEMREF:.+]] = gpu.alloc () : memref<4xf32>
//  CHECK-NEXT: gpu.dealloc %[[MEMREF]] : memref<4xf32>
func.func @copy_never_read(%source: memref<4xf32>) {
  %buffer = gpu.alloc () : memref<4xf32>
  gpu.memcpy %buffer, %source : memref<4xf32>, memref<4xf32>
  gpu.dealloc %buffer : memref<4xf32>
  return
}

// -----

// CHECK-LABEL: func.func @dim_of_allocation
//  CHECK-SAME: (%[[ARG0:.+]]: index, %[[ARG1:.+]]: index) -> index {
//       CHECK: return %[[ARG1]] : index
func.func @dim_of_allocation(%m: index, %n: index) -> index {
  %c2 = arith.constant 2 : index
  %buffer = gpu.alloc (%m, %n) : memref<?x4x?xf32>
  %size = memref.dim %buffer, %c2 : memref<?x4x?xf32>
  return %size : index
}
