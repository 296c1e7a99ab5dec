// RUN: pyopt %s --split-input-file --fold-memref-alias-ops --mlir-print-local-scope | FileCheck %s

// CHECK-LABEL: func.func @load_through_subview(
//  CHECK-SAME:   %[[A:[^ ,:]+]]: {{.*}}%[[I:[^ ,:]+]]: {{.*}}%[[J:[^ ,:]+]]:
//  CHECK-NEXT:   %[[APPLY:.+]] = affine.apply affine_map<()[s0] -> (s0 + 2)>()[%[[J]]]
//  CHECK-NEXT:   %[[LOAD:.+]] = memref.load %[[A]][%[[I]], %[[APPLY]]] : memref<8x8xf32>
//  CHECK-NEXT:   return %[[LOAD]]
func.func @load_through_subview(%a: memref<8x8xf32>, %i: index, %j: index) -> f32 {
  %row = memref.subview %a[%i, 2] [1, 4] [1, 1] : memref<8x8xf32> to memref<4xf32, strided<[1], offset: ?>>
  %r = memref.load %row[%j] : memref<4xf32, strided<[1], offset: ?>>
  return %r : f32
}

// -----

// CHECK-LABEL: func.func @steps_scale_the_index(
//  CHECK-SAME:   %[[A:[^ ,:]+]]: {{.*}}%[[I:[^ ,:]+]]: {{.*}}%[[X:[^ ,:]+]]:
//  CHECK-NEXT:   %[[APPLY:.+]] = affine.apply affine_map<()[s0] -> (s0 * 2 + 1)>()[%[[I]]]
//  CHECK-NEXT:   memref.store %[[X]], %[[A]][%[[APPLY]]] : memref<8xf32>
//  CHECK-NEXT:   return
func.func @steps_scale_the_index(%a: memref<8xf32>, %i: index, %x: f32) {
  %odd = memref.subview %a[1] [4] [2] : memref<8xf32> to memref<4xf32, strided<[2], offset: 1>>
  memref.store %x, %odd[%i] : memref<4xf32, strided<[2], offset: 1>>
  return
}

// -----

// CHECK-LABEL: func.func @load_through_expansion(
//  CHECK-SAME:   %[[A:[^ ,:]+]]: {{.*}}%[[I:[^ ,:]+]]: {{.*}}%[[J:[^ ,:]+]]:
//  CHECK-NEXT:   %[[LINEARIZE:.+]] = affine.linearize_index disjoint [%[[I]], %[[J]]] by (2, 4) : index
//  CHECK-NEXT:   %[[LOAD:.+]] = memref.load %[[A]][%[[LINEARIZE]]] : memref<8xf32>
//  CHECK-NEXT:   return %[[LOAD]]
func.func @load_through_expansion(%a: memref<8xf32>, %i: index, %j: index) -> f32 {
  %grid = memref.expand_shape %a [[0, 1]] output_shape [2, 4] : memref<8xf32> into memref<2x4xf32>
  %r = memref.load %grid[%i, %j] : memref<2x4xf32>
  return %r : f32
}

// -----

// CHECK-LABEL: func.func @load_through_collapse(
//  CHECK-SAME:   %[[A:[^ ,:]+]]: {{.*}}%[[I:[^ ,:]+]]:
//  CHECK-NEXT:   %[[C0:.+]] = arith.constant 0 : index
//  CHECK-NEXT:   %[[DIM:.+]] = memref.dim %[[A]], %[[C0]] : memref<?x4xf32>
//  CHECK-NEXT:   %[[DELINEARIZE:.+]]:2 = affine.delinearize_index %[[I]] into (%[[DIM]], 4) : index, index
//  CHECK-NEXT:   %[[LOAD:.+]] = memref.load %[[A]][%[[DELINEARIZE]]#0, %[[DELINEARIZE]]#1] : memref<?x4xf32>
//  CHECK-NEXT:   return %[[LOAD]]
func.func @load_through_collapse(%a: memref<?x4xf32>, %i: index) -> f32 {
  %flat = memref.collapse_shape %a [[0, 1]] : memref<?x4xf32> into memref<?xf32>
  %r = memref.load %flat[%i] : memref<?xf32>
  return %r : f32
}

// -----

// CHECK-LABEL: func.func @affine_store_in_a_loop(
//  CHECK-SAME:   %[[A:[^ ,:]+]]: {{.*}}%[[I:[^ ,:]+]]: {{.*}}%[[X:[^ ,:]+]]:
//  CHECK-NEXT:   affine.for %[[I2:[^ ,:]+]] = 0 to 3 {
//  CHECK-NEXT:   %[[APPLY:.+]] = affine.apply affine_map<(d0) -> (d0 + 3)>(%[[I2]])
//  CHECK-NEXT:   affine.store %[[X]], %[[A]][%[[I]], %[[APPLY]]] : memref<8x8xf32>
//  CHECK-NEXT:   }
//  CHECK-NEXT:   return
func.func @affine_store_in_a_loop(%a: memref<8x8xf32>, %i: index, %x: f32) {
  %row = memref.subview %a[%i, 2] [1, 4] [1, 1] : memref<8x8xf32> to memref<4xf32, strided<[1], offset: ?>>
  affine.for %j = 0 to 3 {
    affine.store %x, %row[%j + 1] : memref<4xf32, strided<[1], offset: ?>>
  }
  return
}

// -----

// CHECK-LABEL: func.func @affine_load_through_collapse(
//  CHECK-SAME:   %[[A:[^ ,:]+]]: {{.*}}%[[I:[^ ,:]+]]:
//  CHECK-NEXT:   %[[APPLY:.+]] = affine.apply affine_map<()[s0] -> (s0 floordiv 4)>()[%[[I]]]
//  CHECK-NEXT:   %[[APPLY2:.+]] = affine.apply affine_map<()[s0] -> (s0 mod 4)>()[%[[I]]]
//  CHECK-NEXT:   %[[LOAD:.+]] = affine.load %[[A]][%[[APPLY]], %[[APPLY2]]] : memref<2x4xf32>
//  CHECK-NEXT:   return %[[LOAD]]
func.func @affine_load_through_collapse(%a: memref<2x4xf32>, %i: index) -> f32 {
  %flat = memref.collapse_shape %a [[0, 1]] : memref<2x4xf32> into memref<8xf32>
  %r = affine.load %flat[%i] : memref<8xf32>
  return %r : f32
}

// -----

// CHECK-LABEL: func.func @affine_load_with_a_dynamic_step_stays(
//  CHECK-SAME:   %[[A:[^ ,:]+]]: {{.*}}%[[STEP:[^ ,:]+]]:
//  CHECK-NEXT:   %[[SUBVIEW:.+]] = memref.subview %[[A]][0] [2] [%[[STEP]]] : memref<8xf32> to memref<2xf32, strided<[?]>>
//  CHECK-NEXT:   %[[LOAD:.+]] = affine.load %[[SUBVIEW]][1] : memref<2xf32, strided<[?]>>
//  CHECK-NEXT:   return %[[LOAD]]
func.func @affine_load_with_a_dynamic_step_stays(%a: memref<8xf32>, %step: index) -> f32 {
  %some = memref.subview %a[0] [2] [%step] : memref<8xf32> to memref<2xf32, strided<[?]>>
  %r = affine.load %some[1] : memref<2xf32, strided<[?]>>
  return %r : f32
}

// -----

// CHECK-LABEL: func.func @vector_load_of_a_row(
//  CHECK-SAME:   %[[A:[^ ,:]+]]: {{.*}}%[[I:[^ ,:]+]]:
//  CHECK-NEXT:   %[[C2:.+]] = arith.constant 2 : index
//  CHECK-NEXT:   %[[LOAD:.+]] = vector.load %[[A]][%[[I]], %[[C2]]] : memref<8x8xf32>, vector<4xf32>
//  CHECK-NEXT:   return %[[LOAD]]
func.func @vector_load_of_a_row(%a: memref<8x8xf32>, %i: index) -> vector<4xf32> {
  %c0 = arith.constant 0 : index
  %row = memref.subview %a[%i, 2] [1, 4] [1, 1] : memref<8x8xf32> to memref<4xf32, strided<[1], offset: ?>>
  %r = vector.load %row[%c0] : memref<4xf32, strided<[1], offset: ?>>, vector<4xf32>
  return %r : vector<4xf32>
}

// -----

// CHECK-LABEL: func.func @vector_load_across_rows_stays(
//  CHECK-SAME:   %[[A:[^ ,:]+]]:
//  CHECK-NEXT:   %[[C0:.+]] = arith.constant 0 : index
//  CHECK-NEXT:   %[[COLLAPSE_SHAPE:.+]] = memref.collapse_shape %[[A]] {{\[\[}}0, 1]] : memref<4x2xf32> into memref<8xf32>
//  CHECK-NEXT:   %[[LOAD:.+]] = vector.load %[[COLLAPSE_SHAPE]][%[[C0]]] : memref<8xf32>, vector<4xf32>
//  CHECK-NEXT:   return %[[LOAD]]
func.func @vector_load_across_rows_stays(%a: memref<4x2xf32>) -> vector<4xf32> {
  %c0 = arith.constant 0 : index
  %flat = memref.collapse_shape %a [[0, 1]] : memref<4x2xf32> into memref<8xf32>
  %r = vector.load %flat[%c0] : memref<8xf32>, vector<4xf32>
  return %r : vector<4xf32>
}

// -----

// CHECK-LABEL: func.func @transfer_of_a_column(
//  CHECK-SAME:   %[[A:[^ ,:]+]]: {{.*}}%[[I:[^ ,:]+]]: {{.*}}%[[V:[^ ,:]+]]:
//  CHECK-NEXT:   %[[C2:.+]] = arith.constant 2 : index
//  CHECK-NEXT:   vector.transfer_write %[[V]], %[[A]][%[[C2]], %[[I]]] {in_bounds = [true], permutation_map = affine_map<(d0, d1) -> (d0)>} : vector<4xf32>, memref<8x8xf32>
//  CHECK-NEXT:   return
func.func @transfer_of_a_column(%a: memref<8x8xf32>, %i: index, %v: vector<4xf32>) {
  %c0 = arith.constant 0 : index
  %column = memref.subview %a[2, %i] [4, 1] [1, 1] : memref<8x8xf32> to memref<4xf32, strided<[8], offset: ?>>
  vector.transfer_write %v, %column[%c0] {in_bounds = [true]} : vector<4xf32>, memref<4xf32, strided<[8], offset: ?>>
  return
}

// -----

// CHECK-LABEL: func.func @transfer_that_may_leave_the_view_stays(
//  CHECK-SAME:   %[[A:[^ ,:]+]]: {{.*}}%[[I:[^ ,:]+]]: {{.*}}%[[V:[^ ,:]+]]:
//  CHECK-NEXT:   %[[SUBVIEW:.+]] = memref.subview %[[A]][%[[I]], 2] [1, 4] [1, 1] : memref<8x8xf32> to memref<4xf32, strided<[1], offset: ?>>
//  CHECK-NEXT:   vector.transfer_write %[[V]], %[[SUBVIEW]][%[[I]]] : vector<4xf32>, memref<4xf32, strided<[1], offset: ?>>
//  CHECK-NEXT:   return
func.func @transfer_that_may_leave_the_view_stays(%a: memref<8x8xf32>, %i: index, %v: vector<4xf32>) {
  %row = memref.subview %a[%i, 2] [1, 4] [1, 1] : memref<8x8xf32> to memref<4xf32, strided<[1], offset: ?>>
  vector.transfer_write %v, %row[%i] : vector<4xf32>, memref<4xf32, strided<[1], offset: ?>>
  return
}

// -----

// CHECK-LABEL: func.func @matrix_load(
//  CHECK-SAME:   %[[A:[^ ,:]+]]: {{.*}}%[[I:[^ ,:]+]]:
//  CHECK-NEXT:   %[[C16:.+]] = arith.constant 16 : index
//  CHECK-NEXT:   %[[SUBGROUP:.+]] = gpu.subgroup_mma_load_matrix %[[A]][%[[I]], %[[C16]]] {leadDimension = 32 : index} : memref<32x32xf16> -> !gpu.mma_matrix<16x16xf16, "AOp">
//  CHECK-NEXT:   return %[[SUBGROUP]]
func.func @matrix_load(%a: memref<32x32xf16>, %i: index) -> !gpu.mma_matrix<16x16xf16, "AOp"> {
  %c0 = arith.constant 0 : index
  %tile = memref.subview %a[%i, 16] [16, 16] [1, 1] : memref<32x32xf16> to memref<16x16xf16, strided<[32, 1], offset: ?>>
  %r = gpu.subgroup_mma_load_matrix %tile[%c0, %c0] {leadDimension = 32 : index} : memref<16x16xf16, strided<[32, 1], offset: ?>> -> !gpu.mma_matrix<16x16xf16, "AOp">
  return %r : !gpu.mma_matrix<16x16xf16, "AOp">
}

// -----

// CHECK-LABEL: func.func @subview_of_subview(
//  CHECK-SAME:   %[[A:[^ ,:]+]]: {{.*}}%[[I:[^ ,:]+]]:
//  CHECK-NEXT:   %[[SUBVIEW:.+]] = memref.subview %[[A]][%[[I]], 3] [1, 2] [1, 1] : memref<8x8xf32> to memref<2xf32, strided<[1], offset: ?>>
//  CHECK-NEXT:   return %[[SUBVIEW]]
func.func @subview_of_subview(%a: memref<8x8xf32>, %i: index) -> memref<2xf32, strided<[1], offset: ?>> {
  %row = memref.subview %a[%i, 2] [1, 4] [1, 1] : memref<8x8xf32> to memref<4xf32, strided<[1], offset: ?>>
  %r = memref.subview %row[1] [2] [1] : memref<4xf32, strided<[1], offset: ?>> to memref<2xf32, strided<[1], offset: ?>>
  return %r : memref<2xf32, strided<[1], offset: ?>>
}

// -----

// A vector.mask holds just one op, so the new index is computed in front of it.
// CHECK-LABEL: func.func @transfer_under_a_mask
//  CHECK-SAME:   (%[[BUFFER:.+]]: memref<16xf32>,
//       CHECK:   %[[INDEX:.+]] = affine.apply
//  CHECK-NEXT:   vector.mask {{.*}} { vector.transfer_read %[[BUFFER]][%[[INDEX]]]
func.func @transfer_under_a_mask(%buffer: memref<16xf32>, %i: index, %mask: vector<4xi1>, %pad: f32) -> vector<4xf32> {
  %view = memref.subview %buffer[8] [8] [1] : memref<16xf32> to memref<8xf32, strided<[1], offset: 8>>
  %lanes = vector.mask %mask {
    vector.transfer_read %view[%i], %pad {in_bounds = [true]} : memref<8xf32, strided<[1], offset: 8>>, vector<4xf32>
  } : vector<4xi1> -> vector<4xf32>
  return %lanes : vector<4xf32>
}

// -----

// No affine.apply may multiply two induction variables, but the minimum of one result may.
// CHECK-LABEL: func.func @stride_is_an_induction_variable
//  CHECK-SAME:   (%[[BUFFER:.+]]: memref<64xf32>,
//       CHECK:   %[[INDEX:.+]] = affine.min affine_map<()[s0, s1] -> (s0 * s1)>
//  CHECK-NEXT:   memref.store %{{.+}}, %[[BUFFER]][%[[INDEX]]]
func.func @stride_is_an_induction_variable(%buffer: memref<64xf32>, %x: f32) {
  affine.for %stride = 1 to 4 {
    affine.for %i = 0 to 4 {
      %view = memref.subview %buffer[0] [8] [%stride] : memref<64xf32> to memref<8xf32, strided<[?]>>
      memref.store %x, %view[%i] : memref<8xf32, strided<[?]>>
    }
  }
  return
}
