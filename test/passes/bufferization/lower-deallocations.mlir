// RUN: pyopt %s --bufferization-lower-deallocations | FileCheck %s --check-prefix=HELPER
// RUN: pyopt %s --pass-pipeline='builtin.module(func.func(bufferization-lower-deallocations),canonicalize)' | FileCheck %s

// The first entry isn't freed, so the second must be, though it has the same address.
//      HELPER: call @dealloc_helper
//      HELPER: func private @dealloc_helper(%{{.+}}: memref<?xindex>, %{{.+}}: memref<?xindex>, %[[CONDITIONS:[^:]+]]:
//      HELPER:   memref.load %[[CONDITIONS]]
//      HELPER:   %[[EARLIER:.+]] = memref.load %[[CONDITIONS]]
// HELPER-NEXT:   arith.xori %[[EARLIER]], %true
//   CHECK-NOT: call
//       CHECK: memref.dealloc
//   CHECK-NOT: memref.dealloc
func.func @listed_twice(%x: f32) -> f32 {
  %false = arith.constant false
  %true = arith.constant true
  %m = memref.alloc() : memref<1xf32>
  linalg.fill ins(%x : f32) outs(%m : memref<1xf32>)
  %same = memref.cast %m : memref<1xf32> to memref<?xf32>
  bufferization.dealloc (%m, %same : memref<1xf32>, memref<?xf32>) if (%false, %true)
  return %x : f32
}
