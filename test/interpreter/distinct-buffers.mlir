// RUN: pyopt-run %s --function apart | FileCheck %s
// RUN: not pyopt-run %s --function together 2>&1 | FileCheck %s --check-prefix=OVERLAP

// A launch checks that a buffer with `llvm.noalias`, which its kernel writes, overlaps no other.
// CHECK: i32 = 7
// OVERLAP: error: 'gpu.launch_func' op has buffers that overlap as arguments 0 and 1 of @copy, which must be distinct
module attributes {gpu.container_module} {
  gpu.module @kernels {
    gpu.func @copy(%in: memref<i32>, %out: memref<i32> {llvm.noalias}) kernel {
      %x = memref.load %in[] : memref<i32>
      memref.store %x, %out[] : memref<i32>
      gpu.return
    }
  }
  func.func private @launch(%in: memref<i32>, %out: memref<i32>) -> i32 {
    %c1 = arith.constant 1 : index
    %seven = arith.constant 7 : i32
    memref.store %seven, %in[] : memref<i32>
    gpu.launch_func @kernels::@copy blocks in (%c1, %c1, %c1) threads in (%c1, %c1, %c1) args(%in : memref<i32>, %out : memref<i32>)
    %copied = memref.load %out[] : memref<i32>
    return %copied : i32
  }
  func.func @apart() -> i32 {
    %in = memref.alloc() : memref<i32>
    %out = memref.alloc() : memref<i32>
    %copied = call @launch(%in, %out) : (memref<i32>, memref<i32>) -> i32
    return %copied : i32
  }
  func.func @together() -> i32 {
    %both = memref.alloc() : memref<i32>
    %copied = call @launch(%both, %both) : (memref<i32>, memref<i32>) -> i32
    return %copied : i32
  }
}
