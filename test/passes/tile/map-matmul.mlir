// RUN: pyopt %s --tile='sizes=8,32,4 op=linalg.matmul distribute=workgroups promote=0,1' \
// RUN:   --iree-codegen-convert-to-gpu | FileCheck %s

// The barrier after the product keeps the next trip from overwriting the staged tiles too early.
//       CHECK: #[[$COUNT:.+]] = affine_map<()[s0, s1] -> (3, s1 ceildiv 8, 1)>
// CHECK-LABEL: func.func @matmul
//  CHECK-SAME:     pyopt.workgroup_count = #[[$COUNT]]
//  CHECK-SAME:     workgroup_size = [32, 8, 1]
//       CHECK:   %[[A:.+]] = memref.alloc() : memref<8x4xf32, #gpu.address_space<workgroup>>
//       CHECK:   %[[B:.+]] = memref.alloc() : memref<4x32xf32, #gpu.address_space<workgroup>>
//       CHECK:   scf.for %{{.+}} = %{{.+}} to %c16 step %c4
//       CHECK:     %[[ROWS:.+]] = memref.subview %[[A]][0, 0]
//       CHECK:     memref.store %{{.+}}, %[[ROWS]]
//       CHECK:     gpu.barrier
//       CHECK:     memref.store %{{.+}}, %[[B]]
//       CHECK:     gpu.barrier
//       CHECK:     scf.if
//       CHECK:       memref.load %[[ROWS]]
//       CHECK:       memref.load %[[B]]
//       CHECK:       memref.store
//       CHECK:     gpu.barrier
func.func @matmul(%a: memref<?x16xf32>, %b: memref<16x96xf32>, %c: memref<?x96xf32>) {
  linalg.matmul ins(%a, %b : memref<?x16xf32>, memref<16x96xf32>) outs(%c : memref<?x96xf32>)
  return
}
