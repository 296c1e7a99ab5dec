// RUN: pyopt %s --split-input-file --gpu-kernel-outlining | FileCheck %s

// Values from outside become arguments, and what the kernel calls goes with it.
//       CHECK: module attributes {gpu.container_module} {
//       CHECK: func.func @twice(%[[ARG0:.+]]: f32) -> f32 {
//       CHECK: %[[V0:.+]] = arith.addf %[[ARG0]], %[[ARG0]] : f32
//       CHECK: return %[[V0]] : f32
//       CHECK: func.func @fill(%[[ARG0:.+]]: memref<8xf32>, %[[ARG1:.+]]: f32) {
//       CHECK: %[[C1:.+]] = arith.constant 1 : index
//       CHECK: %[[C8:.+]] = arith.constant 8 : index
//       CHECK: gpu.launch_func @fill_kernel::@fill_kernel blocks in (%[[C1]], %[[C1]], %[[C1]]) threads in (%[[C8]], %[[C1]], %[[C1]]) args(%[[ARG1]] : f32, %[[ARG0]] : memref<8xf32>)
//       CHECK: gpu.module @fill_kernel {
//       CHECK: gpu.func @fill_kernel(%[[ARG0:.+]]: f32, %[[ARG1:.+]]: memref<8xf32>) kernel attributes {known_block_size = array<i32: 8, 1, 1>, known_grid_size = array<i32: 1, 1, 1>} {
//       CHECK: %[[THREAD_ID_X:.+]] = gpu.thread_id x
//       CHECK: %[[BLOCK_DIM_X:.+]] = gpu.block_dim x
//       CHECK: %[[V0:.+]] = func.call @twice(%[[ARG0:.+]]) : (f32) -> f32
//       CHECK: memref.store %[[V0]], %[[ARG1:.+]][%[[THREAD_ID_X:.+]]] : memref<8xf32>
//       CHECK: gpu.return
//       CHECK: func.func @twice(%[[ARG0:.+]]: f32) -> f32 {
//       CHECK: %[[V0:.+]] = arith.addf %[[ARG0]], %[[ARG0]] : f32
//       CHECK: return %[[V0]] : f32
func.func @twice(%x: f32) -> f32 {
  %sum = arith.addf %x, %x : f32
  return %sum : f32
}
func.func @fill(%out: memref<8xf32>, %x: f32) {
  %c1 = arith.constant 1 : index
  %c8 = arith.constant 8 : index
  gpu.launch blocks(%bx, %by, %bz) in (%a = %c1, %b = %c1, %c = %c1) threads(%tx, %ty, %tz) in (%d = %c8, %e = %c1, %f = %c1) {
    %y = func.call @twice(%x) : (f32) -> f32
    memref.store %y, %out[%tx] : memref<8xf32>
    gpu.terminator
  }
  return
}

// -----

// Two launches that name one module share it. Tokens, buffers and branches carry over.
//       CHECK: module attributes {gpu.container_module} {
//       CHECK: func.func @named(%[[ARG0:.+]]: index) {
//       CHECK: %[[V0:.+]] = gpu.launch_func async @kernels::@step blocks in (%[[ARG0]], %[[ARG0]], %[[ARG0]]) threads in (%[[ARG0]], %[[ARG0]], %[[ARG0]])
//       CHECK: gpu.launch_func @kernels::@step_0 blocks in (%[[ARG0]], %[[ARG0]], %[[ARG0]]) threads in (%[[ARG0]], %[[ARG0]], %[[ARG0]])
//       CHECK: gpu.module @kernels {
//       CHECK: gpu.func @step() workgroup(%[[ARG0:.+]] : memref<4xindex, 3>) kernel {
//       CHECK: %[[THREAD_ID_X:.+]] = gpu.thread_id x
//       CHECK: %[[BLOCK_DIM_X:.+]] = gpu.block_dim x
//       CHECK: cf.br ^bb1
//       CHECK: ^bb1:
//       CHECK: memref.store %[[BLOCK_DIM_X]], %[[ARG0]][%[[THREAD_ID_X]]] : memref<4xindex, 3>
//       CHECK: gpu.return
//       CHECK: gpu.func @step_0() kernel {
//       CHECK: %[[THREAD_ID_X:.+]] = gpu.thread_id x
//       CHECK: %[[BLOCK_DIM_X:.+]] = gpu.block_dim x
//       CHECK: gpu.return
func.func @named(%n: index) {
  %done = gpu.launch async blocks(%bx, %by, %bz) in (%a = %n, %b = %n, %c = %n) threads(%tx, %ty, %tz) in (%d = %n, %e = %n, %f = %n)
      module(@kernels) function(@step) workgroup(%shared: memref<4xindex, 3>) {
    cf.br ^store
  ^store:
    memref.store %d, %shared[%tx] : memref<4xindex, 3>
    gpu.terminator
  }
  gpu.launch blocks(%bx, %by, %bz) in (%a = %n, %b = %n, %c = %n) threads(%tx, %ty, %tz) in (%d = %n, %e = %n, %f = %n)
      module(@kernels) function(@step) {
    gpu.terminator
  }
  return
}

// -----

// A cluster's size is its number of blocks.
// CHECK-LABEL: gpu.func @cluster_size_kernel
//       CHECK: %[[SIZE:.+]] = gpu.cluster_dim_blocks x
//       CHECK: memref.store %[[SIZE]]
func.func @cluster_size(%n: index, %out: memref<index>) {
  gpu.launch clusters(%cx, %cy, %cz) in (%g = %n, %h = %n, %i = %n)
      blocks(%bx, %by, %bz) in (%a = %n, %b = %n, %c = %n) threads(%tx, %ty, %tz) in (%d = %n, %e = %n, %f = %n) {
    memref.store %g, %out[] : memref<index>
    gpu.terminator
  }
  return
}
