// RUN: pyopt %s --remove-single-iteration-loops | FileCheck %s

gpu.module @kernels {
  // CHECK-LABEL: gpu.func @fewer_as_many_and_more(
  //       CHECK:   %[[ID:.+]] = gpu.thread_id x
  //       CHECK:   %[[RUNS:.+]] = arith.cmpi slt, %[[ID]], %c7
  //  CHECK-NEXT:   scf.if %[[RUNS]] {
  //  CHECK-NEXT:     memref.store %{{.+}}[%[[ID]]]
  //  CHECK-NEXT:   }
  //  CHECK-NEXT:   memref.store %{{.+}}[%[[ID]]]
  //  CHECK-NEXT:   scf.for %{{.+}} = %[[ID]] to %c9 step %c8
  gpu.func @fewer_as_many_and_more(%value: f32, %out: memref<9xf32>) kernel
      attributes {known_block_size = array<i32: 8, 1, 1>} {
    %c7 = arith.constant 7 : index
    %c8 = arith.constant 8 : index
    %c9 = arith.constant 9 : index
    %id = gpu.thread_id x
    %count = gpu.block_dim x
    scf.for %i = %id to %c7 step %count {
      memref.store %value, %out[%i] : memref<9xf32>
    }
    scf.for %i = %id to %c8 step %count {
      memref.store %value, %out[%i] : memref<9xf32>
    }
    scf.for %i = %id to %c9 step %count {
      memref.store %value, %out[%i] : memref<9xf32>
    }
    gpu.return
  }

  // CHECK-LABEL: gpu.func @unknown_grid(
  //       CHECK:   scf.for
  gpu.func @unknown_grid(%value: f32, %out: memref<2xf32>) kernel attributes {known_block_size = array<i32: 1, 1, 1>} {
    %c2 = arith.constant 2 : index
    %id = gpu.block_id x
    %count = gpu.grid_dim x
    scf.for %i = %id to %c2 step %count {
      memref.store %value, %out[%i] : memref<2xf32>
    }
    gpu.return
  }
}
