// RUN: pyopt %s --split-input-file --verify-diagnostics --iree-codegen-convert-to-gpu | FileCheck %s

// The columns go to invocations. Each takes the rows in order, since indices may repeat.
// CHECK-LABEL: func.func @scatter
//  CHECK-SAME:     workgroup_size = [3, 1, 1]
//       CHECK:   scf.if
//       CHECK:     scf.for %[[ROW:.+]] = %{{.+}} to %c5
//       CHECK:       memref.load %arg0[%[[ROW]], %thread_id_x]
func.func @scatter(%updates: memref<5x3xf32>, %places: memref<5x1xi32>, %table: memref<4x3xf32>) {
  linalg_ext.scatter {__internal_linalg_transform__ = "workgroup"}
      ins(%updates, %places : memref<5x3xf32>, memref<5x1xi32>) outs(%table : memref<4x3xf32>) {
  ^bb0(%update: f32, %current: f32):
    linalg_ext.yield %update : f32
  }
  return
}

// -----

// Each trip reads the row that other invocations wrote in the last one.
// CHECK-LABEL: func.func @row_feeds_the_next
//       CHECK:   scf.for
//       CHECK:     memref.store
//  CHECK-NEXT:     }
//  CHECK-NEXT:     gpu.barrier
!row = memref<8xf32, strided<[1], offset: ?>>
func.func @row_feeds_the_next(%table: memref<?x8xf32>, %count: index) {
  %zero = arith.constant 0 : index
  %one = arith.constant 1 : index
  scf.for %i = %zero to %count step %one {
    %next = arith.addi %i, %one : index
    %from = memref.subview %table[%i, 0] [1, 8] [1, 1] : memref<?x8xf32> to !row
    %to = memref.subview %table[%next, 0] [1, 8] [1, 1] : memref<?x8xf32> to !row
    linalg_ext.reverse dimensions(dense<0> : tensor<1xi64>) {__internal_linalg_transform__ = "workgroup"}
        ins(%from : !row) outs(%to : !row)
  }
  return
}

// -----

func.func @unmarked(%in: memref<8xf32>, %out: memref<8xf32>) {
  // expected-error @+1 {{tile it, or mark it}}
  linalg_ext.reverse dimensions(dense<0> : tensor<1xi64>) ins(%in : memref<8xf32>) outs(%out : memref<8xf32>)
  return
}
