// RUN: pyopt %s --gpu-eliminate-barriers --check-semantics | FileCheck %s

!shared = memref<4xf32, #gpu.address_space<workgroup>>

// CHECK-LABEL: func @reverse
//   CHECK-NOT:   gpu.barrier
//       CHECK:   memref.store
//  CHECK-NEXT:   gpu.barrier
//  CHECK-NEXT:   arith.subi
//   CHECK-NOT:   gpu.barrier
func.func @reverse(%a: memref<4xf32>) {
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %c4 = arith.constant 4 : index
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
             threads(%tx, %ty, %tz) in (%sx = %c4, %sy = %c1, %sz = %c1) workgroup(%tile : !shared) {
    gpu.barrier
    %x = memref.load %a[%tx] : memref<4xf32>
    gpu.barrier
    memref.store %x, %tile[%tx] : !shared
    gpu.barrier
    gpu.barrier
    %other = arith.subi %c3, %tx : index
    %y = memref.load %tile[%other] : !shared
    memref.store %y, %a[%tx] : memref<4xf32>
    gpu.barrier
    gpu.terminator
  }
  return
}

// The second barrier keeps the next trip's store from this trip's load.
// CHECK-LABEL: func @across_trips
// CHECK-COUNT-2: gpu.barrier
func.func @across_trips(%a: memref<4xf32>) {
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
             threads(%tx, %ty, %tz) in (%sx = %c4, %sy = %c1, %sz = %c1) workgroup(%tile : !shared) {
    %first = memref.load %a[%tx] : memref<4xf32>
    %last = scf.for %i = %c1 to %c4 step %c1 iter_args(%x = %first) -> f32 {
      memref.store %x, %tile[%tx] : !shared
      gpu.barrier
      %other = arith.xori %i, %tx : index
      %y = memref.load %tile[%other] : !shared
      gpu.barrier
      scf.yield %y : f32
    }
    memref.store %last, %a[%tx] : memref<4xf32>
    gpu.terminator
  }
  return
}

// CHECK-LABEL: func @arguments_may_be_one_buffer
//       CHECK:   gpu.barrier
func.func @arguments_may_be_one_buffer(%a: memref<4xf32>, %b: memref<4xf32>) {
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
             threads(%tx, %ty, %tz) in (%sx = %c4, %sy = %c1, %sz = %c1) {
    %other = arith.xori %c1, %tx : index
    %x = memref.load %a[%other] : memref<4xf32>
    gpu.barrier
    memref.store %x, %b[%tx] : memref<4xf32>
    gpu.terminator
  }
  return
}

// The caller may have written the buffer.
// CHECK-LABEL: func private @outside_a_kernel
//       CHECK:   gpu.barrier
func.func private @outside_a_kernel(%tile: !shared, %i: index) -> f32 {
  gpu.barrier
  %x = memref.load %tile[%i] : !shared
  return %x : f32
}
