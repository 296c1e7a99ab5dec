// RUN: pyopt %s --split-input-file --verify-diagnostics --transform-preload-library=transform-library-paths=%S/Inputs/map.mlir --transform-interpreter --canonicalize --cse --check-semantics=strict | FileCheck %s

// The block has more threads than the loop has trips. The fill beside the loops must happen once, and first.
// CHECK-LABEL: func.func @blocks_and_threads
//       CHECK:   gpu.launch blocks({{.*}}) in (%{{.*}} = %c3, %{{.*}} = %c1, %{{.*}} = %c1) threads({{.*}}) in (%{{.*}} = %c8, %{{.*}} = %c2, %{{.*}} = %c1)
//       CHECK:     %[[BLOCK:.+]] = gpu.block_id x
//       CHECK:     %[[X:.+]] = gpu.thread_id x
//       CHECK:     %[[Y:.+]] = gpu.thread_id y
//       CHECK:     %[[ID:.+]] = affine.apply #{{.*}}[%[[X]], %[[Y]]]
//       CHECK:     %[[FIRST:.+]] = arith.cmpi ult, %[[ID]], %c1
//  CHECK-NEXT:     scf.if %[[FIRST]] {
//  CHECK-NEXT:       linalg.fill
//  CHECK-NEXT:     }
//  CHECK-NEXT:     gpu.barrier
//       CHECK:     arith.cmpi ult, %[[X]], %c5
//       CHECK:     scf.if
//       CHECK:       memref.store %{{.*}}[%[[X]]]
//       CHECK:     gpu.barrier
func.func @blocks_and_threads(%a: memref<3x5xf32>, %x: f32) {
  scf.forall (%i) in (3) {
    %row = memref.subview %a[%i, 0] [1, 5] [1, 1] : memref<3x5xf32> to memref<5xf32, strided<[1], offset: ?>>
    linalg.fill ins(%x : f32) outs(%row : memref<5xf32, strided<[1], offset: ?>>)
    scf.forall (%j) in (5) {
      %old = memref.load %row[%j] : memref<5xf32, strided<[1], offset: ?>>
      %new = arith.addf %old, %old : f32
      memref.store %new, %row[%j] : memref<5xf32, strided<[1], offset: ?>>
    } {mapping = [#gpu.thread<x>]}
  } {mapping = [#gpu.block<x>]}
  return
}

// -----

// All threads read an element that one then writes, so they wait in between.
// CHECK-LABEL: func.func @dynamic_grid
//       CHECK:   scf.if
//  CHECK-NEXT:     gpu.launch
//       CHECK:       memref.load
//  CHECK-NEXT:       gpu.barrier
//       CHECK:       memref.store
func.func @dynamic_grid(%a: memref<?x3x4xf32>) {
  %c0 = arith.constant 0 : index
  %n = memref.dim %a, %c0 : memref<?x3x4xf32>
  scf.forall (%i) = (1) to (%n) step (2) {
    %corner = memref.load %a[%i, %c0, %c0] : memref<?x3x4xf32>
    scf.forall (%j, %k) in (3, 4) {
      %old = memref.load %a[%i, %j, %k] : memref<?x3x4xf32>
      %new = arith.addf %old, %corner : f32
      memref.store %new, %a[%i, %j, %k] : memref<?x3x4xf32>
    } {mapping = [#gpu.thread<linear_dim_1>, #gpu.thread<linear_dim_0>]}
  } {mapping = [#gpu.block<y>]}
  return
}

// -----

// Nothing in the body needs the lanes of a warp, so one of them does the addition.
// CHECK-LABEL: func.func @warps
//       CHECK:   arith.cmpi ult, %{{.*}}, %c12
//       CHECK:   scf.if
//       CHECK:     arith.cmpi ult, %{{.*}}, %c1 :
//  CHECK-NEXT:     scf.if
//  CHECK-NEXT:       memref.load
func.func @warps(%a: memref<3xf32>) {
  scf.forall (%i) in (1) {
    scf.forall (%j) in (3) {
      %old = memref.load %a[%j] : memref<3xf32>
      %new = arith.addf %old, %old : f32
      memref.store %new, %a[%j] : memref<3xf32>
    } {mapping = [#gpu.warp<linear_dim_0>]}
  } {mapping = [#gpu.block<x>]}
  return
}
