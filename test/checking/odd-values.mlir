// RUN: pyopt %s --canonicalize --check-semantics --verify-diagnostics | FileCheck %s

// Each run has its own copy of the global, so the two pointers are never the same object.
// CHECK-LABEL: llvm.func @pointer_result
//   CHECK-NOT:   llvm.add
llvm.mlir.global @counter(0 : i32) : i32
llvm.func @pointer_result(%x: i32) -> !llvm.ptr {
  %unused = llvm.add %x, %x : i32
  %address = llvm.mlir.addressof @counter : !llvm.ptr
  llvm.return %address : !llvm.ptr
}

// The outer bound is a promise, so inputs that break it prove nothing.
// CHECK-LABEL: func.func @outer_bound_of_one
//       CHECK:   %[[ZERO:.+]] = arith.constant 0
//       CHECK:   return %[[ZERO]]
func.func @outer_bound_of_one(%x: index) -> (index, index) {
  %digits:2 = affine.delinearize_index %x into (1, 8) : index, index
  return %digits#0, %digits#1 : index, index
}

// CHECK-LABEL: func.func @view_of_any_size
// CHECK-COUNT-1: memref.reinterpret_cast
func.func @view_of_any_size(%m: memref<?xi8>, %first: index, %second: index) -> memref<?xi8> {
  %0 = memref.reinterpret_cast %m to offset: [0], sizes: [%first], strides: [1] : memref<?xi8> to memref<?xi8>
  %1 = memref.reinterpret_cast %0 to offset: [0], sizes: [%second], strides: [1] : memref<?xi8> to memref<?xi8>
  return %1 : memref<?xi8>
}

// CHECK-LABEL: func.func @empty_slice_far_away
//   CHECK-NOT:   arith.addi
func.func @empty_slice_far_away(%whole: tensor<4x8xf32>, %row: index) -> tensor<4x8xf32> {
  %unused = arith.addi %row, %row : index
  %part = tensor.empty() : tensor<0x8xf32>
  %0 = tensor.insert_slice %part into %whole[%row, 0] [0, 8] [1, 1] : tensor<0x8xf32> into tensor<4x8xf32>
  return %0 : tensor<4x8xf32>
}
