// RUN: pyopt %s --split-input-file --iree-codegen-convert-to-gpu --canonicalize | FileCheck %s

// 3 x 50 points need 5 workgroups, whose last 10 invocations do nothing.
// CHECK-LABEL: func.func @copy
//  CHECK-SAME:     pyopt.workgroup_count = array<i64: 5, 1, 1>
//  CHECK-SAME:     #spirv.entry_point_abi<workgroup_size = [32, 1, 1]>
//   CHECK-DAG:   %[[POINTS:.+]] = arith.constant 150 : index
//   CHECK-DAG:   %[[WIDTH:.+]] = arith.constant 50 : index
//       CHECK:   %[[FIRST:.+]] = arith.muli %block_id_x, %block_dim_x
//  CHECK-NEXT:   %[[ID:.+]] = arith.addi %[[FIRST]], %thread_id_x
//  CHECK-NEXT:   %[[INSIDE:.+]] = arith.cmpi slt, %[[ID]], %[[POINTS]]
//  CHECK-NEXT:   scf.if %[[INSIDE]] {
//  CHECK-NEXT:     %[[ROW:.+]] = arith.divsi %[[ID]], %[[WIDTH]]
//  CHECK-NEXT:     %[[COLUMN:.+]] = arith.remsi %[[ID]], %[[WIDTH]]
//  CHECK-NEXT:     %[[ELEMENT:.+]] = memref.load %arg0[%[[ROW]], %[[COLUMN]]]
//  CHECK-NEXT:     memref.store %[[ELEMENT]], %arg1[%[[ROW]], %[[COLUMN]]]
func.func @copy(%from: memref<3x50xf32>, %to: memref<3x50xf32>) {
  linalg.copy ins(%from : memref<3x50xf32>) outs(%to : memref<3x50xf32>)
  return
}

// -----

//       CHECK: #[[$COUNT:.+]] = affine_map<()[s0, s1] -> (((s0 * s1) * 3) ceildiv 32, 1, 1)>
// CHECK-LABEL: func.func @dynamic_sizes
//  CHECK-SAME:     pyopt.workgroup_count = #[[$COUNT]]
func.func @dynamic_sizes(%value: f32, %out: memref<?x3x?xf32>) {
  linalg.fill ins(%value : f32) outs(%out : memref<?x3x?xf32>)
  return
}

// -----

// CHECK-LABEL: func.func @row_sums
//  CHECK-SAME:     pyopt.workgroup_count = array<i64: 2, 1, 1>
//       CHECK:   %[[ROW:.+]] = arith.addi %{{.+}}, %thread_id_x
//       CHECK:   scf.if
//  CHECK-NEXT:     scf.for %[[COLUMN:.+]] = %c0 to %c7 step %c1
//  CHECK-NEXT:       memref.load %arg0[%[[ROW]], %[[COLUMN]]]
func.func @row_sums(%matrix: memref<40x7xi32>, %sums: memref<40xi32>) {
  linalg.generic {indexing_maps = [affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (i)>],
                  iterator_types = ["parallel", "reduction"]}
      ins(%matrix : memref<40x7xi32>) outs(%sums : memref<40xi32>) {
  ^bb0(%element: i32, %sum: i32):
    %next = arith.addi %sum, %element : i32
    linalg.yield %next : i32
  }
  return
}

// -----

// With no outer parallel loop, one invocation does it all. The inner parallel loop is serialized.
// CHECK-LABEL: func.func @reduction_outermost
//  CHECK-SAME:     pyopt.workgroup_count = array<i64: 1, 1, 1>
//  CHECK-SAME:     workgroup_size = [1, 1, 1]
//   CHECK-NOT:   gpu.
//       CHECK:   scf.for %{{.+}} = %c0 to %c5
//  CHECK-NEXT:     scf.for %{{.+}} = %c0 to %c7
func.func @reduction_outermost(%matrix: memref<5x7xi32>, %sums: memref<7xi32>) {
  linalg.generic {indexing_maps = [affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (j)>],
                  iterator_types = ["reduction", "parallel"]}
      ins(%matrix : memref<5x7xi32>) outs(%sums : memref<7xi32>) {
  ^bb0(%element: i32, %sum: i32):
    %next = arith.addi %sum, %element : i32
    linalg.yield %next : i32
  }
  return
}

// -----

// CHECK-LABEL: func.func private @left_alone
//  CHECK-NEXT:   linalg.fill
func.func private @left_alone(%value: f32, %out: memref<4xf32>) {
  linalg.fill ins(%value : f32) outs(%out : memref<4xf32>)
  return
}

// -----

// CHECK-LABEL: func.func @leftover_parallel_loop
//       CHECK:   %[[TOTAL:.+]] = scf.for %[[I:.+]] = {{.*}} iter_args(%[[OUTER:.+]] = %arg1)
//  CHECK-NEXT:     scf.for %[[J:.+]] = {{.*}} iter_args(%[[SUM:.+]] = %[[OUTER]])
//  CHECK-NEXT:       %[[ELEMENT:.+]] = memref.load %arg0[%[[I]], %[[J]]]
//  CHECK-NEXT:       %[[NEXT:.+]] = arith.addi %[[SUM]], %[[ELEMENT]]
//  CHECK-NEXT:       scf.yield %[[NEXT]]
//       CHECK:   return %[[TOTAL]]
func.func @leftover_parallel_loop(%matrix: memref<4x4xi32>, %start: i32) -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %total = scf.parallel (%i, %j) = (%c0, %c0) to (%c4, %c4) step (%c1, %c1) init (%start) -> i32 {
    %element = memref.load %matrix[%i, %j] : memref<4x4xi32>
    scf.reduce(%element : i32) {
    ^bb0(%left: i32, %right: i32):
      %sum = arith.addi %left, %right : i32
      scf.reduce.return %sum : i32
    }
  }
  return %total : i32
}
