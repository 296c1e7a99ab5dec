// RUN: pyopt %s --split-input-file --iree-codegen-convert-to-gpu --canonicalize --cse | FileCheck %s
// RUN: pyopt %s --split-input-file --iree-codegen-convert-to-gpu=linalg-on-tensors --canonicalize | FileCheck %s --check-prefix=CYCLIC

// Both ops give an element of the result to the same invocation, so no barrier is between them.
// CHECK-LABEL: func.func @size_follows_the_tile
//  CHECK-SAME:     pyopt.workgroup_count = array<i64: 1, 1, 1>
//  CHECK-SAME:     workgroup_size = [4, 8, 1]
//       CHECK:   %[[IN_Y:.+]] = arith.cmpi slt, %thread_id_y, %c8
//  CHECK-NEXT:   %[[IN_X:.+]] = arith.cmpi slt, %thread_id_x, %c4
//  CHECK-NEXT:   %[[INSIDE:.+]] = arith.andi %[[IN_Y]], %[[IN_X]]
//  CHECK-NEXT:   scf.if %[[INSIDE]]
//  CHECK-NEXT:     memref.store %{{.+}}, %arg2[%thread_id_y, %thread_id_x]
//   CHECK-NOT:   gpu.barrier
//       CHECK:     scf.for %[[K:.+]] = %c0 to %c5
//  CHECK-NEXT:       memref.load %arg0[%thread_id_y, %[[K]]]

// CYCLIC-LABEL: func.func @size_follows_the_tile
//       CYCLIC:   scf.for %{{.+}} = %thread_id_y to %c8 step %block_dim_y
//  CYCLIC-NEXT:     scf.for %{{.+}} = %thread_id_x to %c4 step %block_dim_x
func.func @size_follows_the_tile(%a: memref<8x5xf32>, %b: memref<5x4xf32>, %c: memref<8x4xf32>) {
  %zero = arith.constant 0.0 : f32
  linalg.fill {__internal_linalg_transform__ = "workgroup"} ins(%zero : f32) outs(%c : memref<8x4xf32>)
  linalg.matmul {__internal_linalg_transform__ = "workgroup"}
      ins(%a, %b : memref<8x5xf32>, memref<5x4xf32>) outs(%c : memref<8x4xf32>)
  return
}

// -----

// CHECK-LABEL: func.func @workgroup_smaller_than_tile
//       CHECK:   scf.for %[[I:.+]] = %thread_id_x to %c10 step %block_dim_x
//  CHECK-NEXT:     memref.store %arg0, %arg1[%[[I]]]
func.func @workgroup_smaller_than_tile(%value: f32, %out: memref<10xf32>)
    attributes {spirv.entry_point_abi = #spirv.entry_point_abi<workgroup_size = [4, 1, 1]>} {
  linalg.fill {__internal_linalg_transform__ = "workgroup"} ins(%value : f32) outs(%out : memref<10xf32>)
  return
}

// -----

// CHECK-LABEL: func.func @tile_bounded_by_a_minimum
//       CHECK:   %[[SIZE:.+]] = affine.min
//       CHECK:   %[[INSIDE:.+]] = arith.cmpi slt, %thread_id_x, %[[SIZE]]
//  CHECK-NEXT:   scf.if %[[INSIDE]]
func.func @tile_bounded_by_a_minimum(%value: f32, %out: memref<?xf32>)
    attributes {spirv.entry_point_abi = #spirv.entry_point_abi<workgroup_size = [4, 1, 1]>} {
  %c0 = arith.constant 0 : index
  %length = memref.dim %out, %c0 : memref<?xf32>
  %size = affine.min affine_map<()[length] -> (4, length)>()[%length]
  %tile = memref.subview %out[0] [%size] [1] : memref<?xf32> to memref<?xf32, strided<[1]>>
  linalg.fill {__internal_linalg_transform__ = "workgroup"} ins(%value : f32) outs(%tile : memref<?xf32, strided<[1]>>)
  return
}

// -----

// Without the test on y, both rows of the workgroup would add to the result.
// CHECK-LABEL: func.func @tile_with_fewer_dimensions
//       CHECK:   %[[FIRST_ROW:.+]] = arith.cmpi slt, %thread_id_y, %c1
//  CHECK-NEXT:   %[[IN_X:.+]] = arith.cmpi slt, %thread_id_x, %c4
//  CHECK-NEXT:   arith.andi %[[FIRST_ROW]], %[[IN_X]]
func.func @tile_with_fewer_dimensions(%a: memref<4x3xi32>, %x: memref<3xi32>, %y: memref<4xi32>)
    attributes {spirv.entry_point_abi = #spirv.entry_point_abi<workgroup_size = [4, 2, 1]>} {
  linalg.matvec {__internal_linalg_transform__ = "workgroup"}
      ins(%a, %x : memref<4x3xi32>, memref<3xi32>) outs(%y : memref<4xi32>)
  return
}

// -----

// CHECK-LABEL: func.func @no_parallel_loop
//       CHECK:   arith.cmpi slt, %thread_id_z, %c1
//       CHECK:   arith.cmpi slt, %thread_id_y, %c1
//       CHECK:   arith.cmpi slt, %thread_id_x, %c1
//       CHECK:   scf.if
//  CHECK-NEXT:     scf.for %{{.+}} = %c0 to %c3
func.func @no_parallel_loop(%a: memref<3xi32>, %b: memref<3xi32>, %sum: memref<i32>)
    attributes {spirv.entry_point_abi = #spirv.entry_point_abi<workgroup_size = [4, 2, 1]>} {
  linalg.dot {__internal_linalg_transform__ = "workgroup"} ins(%a, %b : memref<3xi32>, memref<3xi32>) outs(%sum : memref<i32>)
  return
}

// -----

// CHECK-LABEL: func.func @fourth_parallel_loop_is_serialized
//  CHECK-SAME:     workgroup_size = [4, 3, 2]
//       CHECK:   scf.if
//  CHECK-NEXT:     scf.for %[[FILTER:.+]] = %c0 to %c5
//       CHECK:       memref.store %{{.+}}, %arg2[%thread_id_z, %thread_id_y, %thread_id_x, %[[FILTER]]]
func.func @fourth_parallel_loop_is_serialized(%image: memref<2x4x5x2xf32>, %filter: memref<2x2x2x5xf32>, %out: memref<2x3x4x5xf32>) {
  linalg.conv_2d_nhwc_hwcf {__internal_linalg_transform__ = "workgroup"}
      ins(%image, %filter : memref<2x4x5x2xf32>, memref<2x2x2x5xf32>) outs(%out : memref<2x3x4x5xf32>)
  return
}

// -----

// CHECK-LABEL: func.func @data_changes_hands
//       CHECK:   memref.store %arg0, %arg1[%thread_id_y, %thread_id_x]
//       CHECK:   gpu.barrier
//       CHECK:   memref.load %arg1[
func.func @data_changes_hands(%value: f32, %a: memref<4x4xf32>, %b: memref<4x4xf32>, %c: memref<4x4xf32>) {
  linalg.fill {__internal_linalg_transform__ = "workgroup"} ins(%value : f32) outs(%a : memref<4x4xf32>)
  linalg.matmul {__internal_linalg_transform__ = "workgroup"}
      ins(%a, %b : memref<4x4xf32>, memref<4x4xf32>) outs(%c : memref<4x4xf32>)
  return
}

// -----

// A view of a buffer that the workgroup covers needs no loop.
// CHECK-LABEL: func.func @copies_to_workgroup_memory
//       CHECK:   %[[ROWS:.+]] = arith.muli %thread_id_z, %block_dim_y
//  CHECK-NEXT:   %[[ROW:.+]] = arith.addi %[[ROWS]], %thread_id_y
//       CHECK:   %[[BEFORE:.+]] = arith.muli %[[ROW]], %block_dim_x
//  CHECK-NEXT:   %[[ID:.+]] = arith.addi %[[BEFORE]], %thread_id_x
//       CHECK:   arith.cmpi slt, %[[ID]], %c6
//  CHECK-NEXT:   scf.if
//       CHECK:   gpu.barrier
//       CHECK:   scf.for %{{.+}} = %[[ID]] to %c6
//       CHECK:   gpu.barrier
func.func @copies_to_workgroup_memory(%data: memref<2x3xf32>)
    attributes {spirv.entry_point_abi = #spirv.entry_point_abi<workgroup_size = [4, 2, 1]>} {
  %small = memref.alloc() : memref<2x4xf32, 3>
  %first = memref.subview %small[0, 0] [2, 3] [1, 1] : memref<2x4xf32, 3> to memref<2x3xf32, strided<[4, 1]>, 3>
  linalg.copy {__internal_linalg_transform__ = "copy_to_workgroup_memory"}
      ins(%data : memref<2x3xf32>) outs(%first : memref<2x3xf32, strided<[4, 1]>, 3>)
  %large = memref.alloc() : memref<2x3xf32, #gpu.address_space<workgroup>>
  linalg.copy {__internal_linalg_transform__ = "copy_to_workgroup_memory"}
      ins(%data : memref<2x3xf32>) outs(%large : memref<2x3xf32, #gpu.address_space<workgroup>>)
  linalg.copy {__internal_linalg_transform__ = "workgroup"}
      ins(%large : memref<2x3xf32, #gpu.address_space<workgroup>>) outs(%data : memref<2x3xf32>)
  return
}
