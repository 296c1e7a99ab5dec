// RUN: pyopt %s --buffer-hoisting --buffer-loop-hoisting | FileCheck %s
// RUN: pyopt %s --promote-buffers-to-stack=max-alloc-size-in-bytes=8 | FileCheck %s --check-prefix=STACK

// CHECK-LABEL: func @yielded_from_a_branch
//  CHECK-NEXT:   memref.alloc
//  CHECK-NEXT:   scf.if
// STACK-LABEL: func @yielded_from_a_branch
//       STACK:   memref.alloca() : memref<2xf32>
func.func @yielded_from_a_branch(%c: i1, %given: memref<2xf32>, %x: f32) {
  %m = scf.if %c -> memref<2xf32> {
    %new = memref.alloc() : memref<2xf32>
    scf.yield %new : memref<2xf32>
  } else {
    scf.yield %given : memref<2xf32>
  }
  linalg.fill ins(%x : f32) outs(%m : memref<2xf32>)
  return
}

// Only the first buffer is neither passed on, nor sized by the loop, nor freed.
// CHECK-LABEL: func @in_a_loop
//       CHECK:   memref.alloc() : memref<1xf32>
//  CHECK-NEXT:   scf.for
//  CHECK-NEXT:     memref.alloc() : memref<2xf32>
//  CHECK-NEXT:     memref.alloc(%{{.+}}) : memref<?xf32>
//  CHECK-NEXT:     memref.alloc() : memref<f32>
// STACK-LABEL: func @in_a_loop
//   STACK-NOT:   memref.alloca
func.func @in_a_loop(%given: memref<2xf32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %0 = scf.for %i = %c0 to %c3 step %c1 iter_args(%m = %given) -> memref<2xf32> {
    %scratch = memref.alloc() : memref<1xf32>
    %passed = memref.alloc() : memref<2xf32>
    %sized = memref.alloc(%i) : memref<?xf32>
    %freed = memref.alloc() : memref<f32>
    memref.dealloc %freed : memref<f32>
    scf.yield %passed : memref<2xf32>
  }
  return
}

// STACK-LABEL: func @large_or_returned
//   STACK-NOT:   memref.alloca
func.func @large_or_returned(%x: f32) -> memref<?xf32> {
  %large = memref.alloc() : memref<3xf32>
  %small = memref.alloc() : memref<1xf32>
  linalg.fill ins(%x : f32) outs(%small : memref<1xf32>)
  %view = memref.cast %small : memref<1xf32> to memref<?xf32>
  return %view : memref<?xf32>
}

// Three indices of 16 bits fit in 8 bytes.
// STACK-LABEL: func @narrow_indices
//  STACK-NEXT:   memref.alloca
module attributes {dlti.dl_spec = #dlti.dl_spec<index = 16 : i32>} {
  func.func @narrow_indices() {
    %0 = memref.alloc() : memref<3xindex>
    return
  }
}

// Only the loop keeps a negative size from being allocated. A dimension is never negative.
// CHECK-LABEL: func.func @guarded_size
//       CHECK:   %[[DIM:.+]] = memref.dim
//  CHECK-NEXT:   memref.alloc(%[[DIM]])
//  CHECK-NEXT:   scf.for
//  CHECK-NEXT:     memref.alloc(%arg0)
func.func @guarded_size(%size: index, %like: memref<?xf32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %dim = memref.dim %like, %c0 : memref<?xf32>
  scf.for %i = %c0 to %size step %c1 {
    %guarded = memref.alloc(%size) : memref<?xf32>
    %safe = memref.alloc(%dim) : memref<?xf32>
  }
  return
}
