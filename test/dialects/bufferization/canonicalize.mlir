// RUN: pyopt %s --cse --loop-invariant-code-motion --canonicalize | FileCheck %s

// CHECK-LABEL: func @only_read
//  CHECK-NEXT:   %[[X:.+]] = tensor.extract
//  CHECK-NEXT:   return %[[X]], %[[X]]
func.func @only_read(%t: tensor<f32>) -> (f32, f32) {
  %a = bufferization.to_buffer %t : tensor<f32> to memref<f32>
  %b = bufferization.to_buffer %t : tensor<f32> to memref<f32>
  %0 = memref.load %a[] : memref<f32>
  %1 = memref.load %b[] : memref<f32>
  return %0, %1 : f32, f32
}

// Each trip writes a buffer of its own, and the write must not reach the memref.
// CHECK-LABEL: func @written
//       CHECK:   scf.for
//  CHECK-NEXT:     %[[OWN:.+]] = bufferization.to_buffer
//  CHECK-NEXT:     memref.load %[[OWN]]
func.func @written(%m: memref<i32>, %x: i32) -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %t = bufferization.to_tensor %m : memref<i32> to tensor<i32>
  %sum = scf.for %i = %c0 to %c3 step %c1 iter_args(%total = %x) -> i32 {
    %own = bufferization.to_buffer %t : tensor<i32> to memref<i32>
    %old = memref.load %own[] : memref<i32>
    %new = arith.addi %old, %total : i32
    memref.store %new, %own[] : memref<i32>
    scf.yield %new : i32
  }
  return %sum : i32
}

// Rows that lie any distance apart are not contiguous.
// CHECK-LABEL: func @round_trip_needs_a_copy
//       CHECK:   memref.copy
func.func @round_trip_needs_a_copy(%m: memref<?x?xf32, strided<[?, 1]>>) -> memref<?x?xf32> {
  %t = bufferization.to_tensor %m : memref<?x?xf32, strided<[?, 1]>> to tensor<?x?xf32>
  %0 = bufferization.to_buffer %t read_only : tensor<?x?xf32> to memref<?x?xf32>
  return %0 : memref<?x?xf32>
}

// CHECK-LABEL: func @clones
//  CHECK-SAME:     (%[[M:.+]]: memref<f32>,
//  CHECK-NEXT:   memref.load %[[M]]
//  CHECK-NEXT:   %[[KEPT:.+]] = bufferization.clone %[[M]]
//  CHECK-NEXT:   memref.store %{{.+}}, %[[KEPT]]
func.func @clones(%m: memref<f32>, %x: f32) -> (f32, f32) {
  %read = bufferization.clone %m : memref<f32> to memref<f32>
  %0 = memref.load %read[] : memref<f32>
  memref.dealloc %read : memref<f32>
  %written = bufferization.clone %m : memref<f32> to memref<f32>
  memref.store %x, %written[] : memref<f32>
  %1 = memref.load %written[] : memref<f32>
  memref.dealloc %written : memref<f32>
  return %0, %1 : f32, f32
}

// CHECK-LABEL: func @deallocations
//       CHECK:   %[[EITHER:.+]] = arith.ori
//       CHECK:   %[[OWNED:.+]] = bufferization.dealloc (%{{[^,]+}} : memref<f32>) if (%[[EITHER]]) retain (%{{[^,]+}} : memref<f32>)
//       CHECK:   return %[[OWNED]], %[[OWNED]]
func.func @deallocations(%a: memref<f32>, %b: memref<f32>, %p: i1, %q: i1) -> (i1, i1) {
  %false = arith.constant false
  %0:2 = bufferization.dealloc (%a, %b, %a : memref<f32>, memref<f32>, memref<f32>) if (%p, %false, %q)
      retain (%b, %b : memref<f32>, memref<f32>)
  return %0#0, %0#1 : i1, i1
}

// -----

func.func private @overwrite(memref<f32>)

// CHECK-LABEL: func @clone_that_a_call_may_write
//       CHECK:   bufferization.clone
func.func @clone_that_a_call_may_write(%m: memref<f32>) {
  %0 = bufferization.clone %m : memref<f32> to memref<f32>
  call @overwrite(%0) : (memref<f32>) -> ()
  memref.dealloc %0 : memref<f32>
  return
}
