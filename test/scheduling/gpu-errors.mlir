// RUN: not pyopt %s --split-input-file --transform-preload-library=transform-library-paths=%S/Inputs/map.mlir --transform-interpreter 2>&1 | FileCheck %s

// CHECK: map.mlir:5:5: error: {{.*}} 'memref.alloc' op would give each invocation a buffer of its own
func.func @private_temporary(%a: memref<4xf32>, %x: f32) {
  scf.forall (%i) in (1) {
    %temporary = memref.alloc() : memref<4xf32>
    scf.forall (%j) in (4) {
      memref.store %x, %temporary[%j] : memref<4xf32>
    } {mapping = [#gpu.thread<x>]}
    memref.copy %temporary, %a : memref<4xf32> to memref<4xf32>
  } {mapping = [#gpu.block<x>]}
  return
}

// -----

// CHECK: error: {{.*}} 'scf.forall' op needs [9, 1, 1] threads, but has [8, 2, 1]
func.func @too_few_threads() {
  scf.forall (%i) in (1) {
    scf.forall (%j) in (9) {
    } {mapping = [#gpu.thread<x>]}
  } {mapping = [#gpu.block<x>]}
  return
}

// -----

// CHECK: error: {{.*}} works on tensors; bufferize it before it is mapped
func.func @tensors(%t: tensor<4xf32>) -> tensor<4xf32> {
  %0 = scf.forall (%i) in (1) shared_outs(%out = %t) -> tensor<4xf32> {
  } {mapping = [#gpu.block<x>]}
  return %0 : tensor<4xf32>
}

// -----

// CHECK: error: {{.*}} must hold one scf.forall with a mapping to #gpu.block, but holds 0
func.func @nothing() { return }
