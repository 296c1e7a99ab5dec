// RUN: pyopt %s --split-input-file --hoist-redundant-transfers --check-semantics | FileCheck %s

// Two arguments may be one buffer.
// CHECK-LABEL: @arguments(
//       CHECK:   scf.for {{.*}} step %c1 {
func.func @arguments(%sum: memref<4xi32>, %terms: memref<4xi32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  scf.for %i = %c0 to %c4 step %c1 {
    %old = memref.load %sum[%c1] : memref<4xi32>
    %term = memref.load %terms[%i] : memref<4xi32>
    %new = arith.addi %old, %term : i32
    memref.store %new, %sum[%c1] : memref<4xi32>
  }
  return
}

// -----

// Not if one says so.
// CHECK-LABEL: @no_alias(
//       CHECK:   scf.for {{.*}} iter_args
func.func @no_alias(%sum: memref<4xi32> {llvm.noalias}, %terms: memref<4xi32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  scf.for %i = %c0 to %c4 step %c1 {
    %old = memref.load %sum[%c1] : memref<4xi32>
    %term = memref.load %terms[%i] : memref<4xi32>
    %new = arith.addi %old, %term : i32
    memref.store %new, %sum[%c1] : memref<4xi32>
  }
  return
}

// -----

// Nor if every caller passes distinct ones.
// CHECK-LABEL: @distinct_at_each_call(
//       CHECK:   scf.for {{.*}} iter_args
func.func private @distinct_at_each_call(%sum: memref<4xi32>, %terms: memref<4xi32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  scf.for %i = %c0 to %c4 step %c1 {
    %old = memref.load %sum[%c1] : memref<4xi32>
    %term = memref.load %terms[%i] : memref<4xi32>
    %new = arith.addi %old, %term : i32
    memref.store %new, %sum[%c1] : memref<4xi32>
  }
  return
}
func.func @caller(%sum: memref<4xi32>) {
  %terms = memref.alloc() : memref<4xi32>
  memref.copy %sum, %terms : memref<4xi32> to memref<4xi32>
  call @distinct_at_each_call(%sum, %terms) : (memref<4xi32>, memref<4xi32>) -> ()
  return
}

// -----

// With these strides, [0, 1] and [1, 0] are one element.
// CHECK-LABEL: @overlapping_strides(
//       CHECK:   scf.for {{.*}} step %c1 {
func.func @overlapping_strides(%all: memref<3xi32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %m = memref.reinterpret_cast %all to offset: [0], sizes: [2, 2], strides: [1, 1] : memref<3xi32> to memref<2x2xi32, strided<[1, 1]>>
  scf.for %i = %c0 to %c4 step %c1 {
    %old = memref.load %m[%c0, %c1] : memref<2x2xi32, strided<[1, 1]>>
    %same = memref.load %m[%c1, %c0] : memref<2x2xi32, strided<[1, 1]>>
    %new = arith.addi %old, %same : i32
    memref.store %new, %m[%c0, %c1] : memref<2x2xi32, strided<[1, 1]>>
  }
  return
}
