// RUN: pyopt %s --split-input-file --map-parallel-loops-to-workgroups --canonicalize | FileCheck %s
// RUN: pyopt %s --split-input-file --map-parallel-loops-to-workgroups=cyclic --canonicalize | FileCheck %s --check-prefix=CYCLIC

// From 1 to 10 by 4 is three trips, not two.
// CHECK-LABEL: func.func @partial_last_step
//  CHECK-SAME:     pyopt.workgroup_count = array<i64: 3, 2, 1>
//       CHECK:   %[[OFFSET:.+]] = arith.muli %block_id_x, %c4
//  CHECK-NEXT:   %[[J:.+]] = arith.addi %[[OFFSET]], %c1
//  CHECK-NEXT:   memref.store %arg0, %arg1[%block_id_y, %[[J]]]

// CYCLIC-LABEL: func.func @partial_last_step
//       CYCLIC:   %[[STEP:.+]] = arith.muli %grid_dim_x, %c4
//       CYCLIC:   scf.for %{{.+}} = %block_id_y to %c2 step %grid_dim_y
//  CYCLIC-NEXT:     scf.for %{{.+}} = %{{.+}} to %c10 step %[[STEP]]
func.func @partial_last_step(%value: f32, %out: memref<2x10xf32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c4 = arith.constant 4 : index
  %c10 = arith.constant 10 : index
  scf.parallel (%i, %j) = (%c0, %c1) to (%c2, %c10) step (%c1, %c4) {
    memref.store %value, %out[%i, %j] : memref<2x10xf32>
  }
  return
}

// -----

//       CHECK: #[[$COUNT:.+]] = affine_map<()[s0] -> (2, 2, s0)>
// CHECK-LABEL: func.func @four_dimensions
//  CHECK-SAME:     pyopt.workgroup_count = #[[$COUNT]]
//       CHECK:   scf.for %[[L:.+]] = %c0 to %c2
//  CHECK-NEXT:     memref.store %arg0, %arg1[%block_id_z, %block_id_y, %block_id_x, %[[L]]]
func.func @four_dimensions(%value: f32, %out: memref<?x2x2x2xf32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %n = memref.dim %out, %c0 : memref<?x2x2x2xf32>
  scf.parallel (%i, %j, %k, %l) = (%c0, %c0, %c0, %c0) to (%n, %c2, %c2, %c2) step (%c1, %c1, %c1, %c1) {
    memref.store %value, %out[%i, %j, %k, %l] : memref<?x2x2x2xf32>
  }
  return
}

// -----

// CHECK-LABEL: func.func @another_count_is_recorded
//  CHECK-SAME:     pyopt.workgroup_count = array<i64: 3, 1, 1>
//       CHECK:   scf.for %{{.+}} = %block_id_x to %c8 step %grid_dim_x
func.func @another_count_is_recorded(%value: f32, %out: memref<8xf32>) attributes {pyopt.workgroup_count = array<i64: 3, 1, 1>} {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c8 = arith.constant 8 : index
  scf.parallel (%i) = (%c0) to (%c8) step (%c1) {
    memref.store %value, %out[%i] : memref<8xf32>
  }
  return
}
