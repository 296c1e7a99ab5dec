// RUN: pyopt %s --unroll-long-loops=budget=8 --check-semantics=strict | FileCheck %s

gpu.module @kernels {
  // An odd trip follows the loop.
  // CHECK-LABEL: gpu.func @long
  //   CHECK-DAG:   %[[END:.+]] = arith.constant 25 : index
  //   CHECK-DAG:   %[[STEP:.+]] = arith.constant 4 : index
  //       CHECK:   %[[MOST:.+]] = scf.for %{{.+}} = %{{.+}} to %[[END]] step %[[STEP]]
  //       CHECK:     %[[FIRST:.+]] = arith.subf
  //       CHECK:     %[[SECOND:.+]] = arith.subf %{{.+}}, %[[FIRST]]
  //       CHECK:     scf.yield %[[SECOND]]
  //       CHECK:   %[[ALL:.+]] = arith.subf %{{.+}}, %[[MOST]]
  //       CHECK:   memref.store %[[ALL]]
  gpu.func @long(%data: memref<32xf32>, %x: f32) kernel
      attributes {known_block_size = array<i32: 1, 1, 1>, known_grid_size = array<i32: 1, 1, 1>} {
    %c1 = arith.constant 1 : index
    %c2 = arith.constant 2 : index
    %c26 = arith.constant 26 : index
    %r = scf.for %i = %c1 to %c26 step %c2 iter_args(%partial = %x) -> f32 {
      %y = memref.load %data[%i] : memref<32xf32>
      %next = arith.subf %y, %partial : f32
      scf.yield %next : f32
    }
    memref.store %r, %data[%c1] : memref<32xf32>
    gpu.return
  }

  // A short inner loop goes altogether, and then the kernel is within the budget.
  // CHECK-LABEL: gpu.func @nested
  //       CHECK:   scf.for
  //   CHECK-NOT:     scf.for
  // CHECK-COUNT-3:   memref.store
  //   CHECK-NOT:     memref.store
  gpu.func @nested(%data: memref<5x3xf32>, %x: f32) kernel
      attributes {known_block_size = array<i32: 1, 1, 1>, known_grid_size = array<i32: 1, 1, 1>} {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c3 = arith.constant 3 : index
    %c5 = arith.constant 5 : index
    scf.for %i = %c0 to %c5 step %c1 {
      scf.for %j = %c0 to %c3 step %c1 {
        memref.store %x, %data[%i, %j] : memref<5x3xf32>
      }
    }
    gpu.return
  }
}
