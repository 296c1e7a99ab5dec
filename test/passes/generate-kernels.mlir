// RUN: pyopt %s --split-input-file --outline-dispatches --generate-kernels | FileCheck %s --check-prefixes=CHECK,GPU
// RUN: pyopt %s --split-input-file --outline-dispatches --generate-kernels='cpu subgroup-size=8' \
// RUN:   | FileCheck %s --check-prefixes=CHECK,CPU
// RUN: pyopt %s --split-input-file --outline-dispatches --generate-kernels=keep-order \
// RUN:   | FileCheck %s --check-prefixes=CHECK,ORDER

// On a GPU a workgroup shares a row, and on a CPU the lanes of a vector do.
// CHECK-LABEL: gpu.func @row_sums_0(%{{.+}}: memref<192xf32>, %{{.+}}: memref<3xf32> {llvm.noalias})
//    GPU-SAME:     known_block_size = array<i32: 16, 1, 1>, known_grid_size = array<i32: 3, 1, 1>
//         GPU:   gpu.all_reduce add
//    CPU-SAME:     known_block_size = array<i32: 3, 1, 1>, known_grid_size = array<i32: 1, 1, 1>
//         CPU:   scf.for {{.*}} -> (vector<4xf32>)
//     CPU-NOT:   gpu.all_reduce
//       ORDER:   scf.for {{.*}} to %c64 step %c1 {{.*}} -> (f32)
//   ORDER-NOT:   gpu.all_reduce
func.func @row_sums(%x: memref<3x64xf32>, %sums: memref<3xf32>) {
  linalg.reduce { arith.addf } ins(%x : memref<3x64xf32>) outs(%sums : memref<3xf32>) dimensions = [1]
  return
}

// -----

// The device decides the tile: 4 by 4 sums leave a GPU enough invocations, and a CPU takes 8 by 8.
// CHECK-LABEL: gpu.func @product_0
//         GPU:   %{{.+}}:4 = scf.for {{.*}} -> (vector<4xf32>,
//         CPU:   %{{.+}}:16 = scf.for {{.*}} -> (vector<4xf32>,
//   CHECK-NOT:   memref.load
func.func @product(%a: memref<128x128xf32>, %c: memref<128x128xf32>) {
  linalg.matmul ins(%a, %a : memref<128x128xf32>, memref<128x128xf32>) outs(%c : memref<128x128xf32>)
  return
}

// -----

// The host computes the grid, which the kernel steps over.
// CHECK-LABEL: func.func @any_size(
//       CHECK:   %[[GROUPS:.+]] = arith.minsi %{{.+}}, %c65535
//       CHECK:   gpu.launch_func {{.*}} blocks in (%[[GROUPS]],
//       CHECK: gpu.func @any_size_0(%[[X:.+]]: f32, %[[OUT:.+]]: memref<?xf32>, %[[N:.+]]: index)
//       CHECK:   scf.for %[[I:.+]] = %{{.+}} to %[[N]]
//  CHECK-NEXT:     memref.store %[[X]], %[[OUT]][%[[I]]]
func.func @any_size(%x: f32, %out: memref<?xf32>) {
  linalg.fill ins(%x : f32) outs(%out : memref<?xf32>)
  return
}

// -----

// Every invocation would repeat the atomic op, and the transposition would race. So these stay as they are.
// CHECK-LABEL: gpu.func @counts(
//       CHECK:   linalg.fill
// CHECK-LABEL: gpu.func @in_place(
//       CHECK:   linalg.transpose
gpu.module @by_hand {
  gpu.func @counts(%x: i32, %count: memref<i32>, %out: memref<8xi32>) kernel {
    %old = memref.atomic_rmw addi %x, %count[] : (i32, memref<i32>) -> i32
    linalg.fill ins(%old : i32) outs(%out : memref<8xi32>)
    gpu.return
  }
  gpu.func @in_place(%a: memref<4x4xf32>) kernel {
    %old = bufferization.to_tensor %a : memref<4x4xf32> to tensor<4x4xf32>
    %new = linalg.transpose ins(%old : tensor<4x4xf32>) outs(%old : tensor<4x4xf32>) permutation = [1, 0]
    bufferization.materialize_in_destination %new in writable %a : (tensor<4x4xf32>, memref<4x4xf32>) -> ()
    gpu.return
  }
}
