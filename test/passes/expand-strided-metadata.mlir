// RUN: pyopt %s --split-input-file --expand-strided-metadata | FileCheck %s

//       CHECK: #[[$START:.+]] = affine_map<()[s0] -> (s0 * 4)>
//       CHECK: #[[$NEXT:.+]] = affine_map<()[s0] -> (s0 + 1)>
// CHECK-LABEL: func.func @nested_subviews
//  CHECK-SAME:   (%[[IN:.+]]: memref<8x4xf32>, %[[I:.+]]: index)
//       CHECK:   %[[BASE:[a-z_]+]], {{.+}} = memref.extract_strided_metadata %[[IN]]
//       CHECK:   %[[ROW:.+]] = affine.apply #[[$START]]()[%[[I]]]
//       CHECK:   %[[START:.+]] = affine.apply #[[$NEXT]]()[%[[ROW]]]
//       CHECK:   memref.reinterpret_cast %[[BASE]] to offset: [%[[START]]], sizes: [2], strides: [2]
//   CHECK-NOT:   memref.subview
func.func @nested_subviews(%in: memref<8x4xf32>, %i: index) -> f32 {
  %c1 = arith.constant 1 : index
  %row = memref.subview %in[%i, 0] [1, 4] [1, 1] : memref<8x4xf32> to memref<4xf32, strided<[1], offset: ?>>
  %odd = memref.subview %row[1] [2] [2] : memref<4xf32, strided<[1], offset: ?>> to memref<2xf32, strided<[2], offset: ?>>
  %last = memref.load %odd[%c1] : memref<2xf32, strided<[2], offset: ?>>
  return %last : f32
}

// -----

// CHECK-LABEL: func.func @two_dynamic_sizes_in_a_group
//  CHECK-SAME:   %[[N:[a-z0-9]+]]: index, %[[M:.+]]: index)
//       CHECK:   memref.reinterpret_cast %{{.+}} to offset: [0], sizes: [%[[N]], %[[M]]], strides: [%[[M]], 1]
func.func @two_dynamic_sizes_in_a_group(%in: memref<?xf32>, %n: index, %m: index) -> memref<?x?xf32> {
  %matrix = memref.expand_shape %in [[0, 1]] output_shape [%n, %m] : memref<?xf32> into memref<?x?xf32>
  return %matrix : memref<?x?xf32>
}

// -----

// With one column, the elements of the result lie a row apart.
// CHECK-LABEL: func.func @collapsed_column
//       CHECK:   %[[IS_COLUMN:.+]] = arith.cmpi eq, %{{.+}}, %c1
//       CHECK:   %[[STRIDE:.+]] = arith.select %[[IS_COLUMN]], %c4, %c1
//       CHECK:   memref.reinterpret_cast {{.+}} strides: [%[[STRIDE]]]
func.func @collapsed_column(%in: memref<4x4xf32>, %is_column: i1) -> f32 {
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %width = arith.select %is_column, %c1, %c4 : index
  %part = memref.subview %in[0, 0] [4, %width] [1, 1] : memref<4x4xf32> to memref<4x?xf32, strided<[4, 1]>>
  %flat = memref.collapse_shape %part [[0, 1]] : memref<4x?xf32, strided<[4, 1]>> into memref<?xf32, strided<[?]>>
  %second = memref.load %flat[%c1] : memref<?xf32, strided<[?]>>
  return %second : f32
}

// -----

// CHECK-LABEL: func.func @metadata_of_allocation
//  CHECK-SAME:   (%[[N:.+]]: index)
//   CHECK-NOT:   memref.extract_strided_metadata
//       CHECK:   return %[[N]], %c3
func.func @metadata_of_allocation(%n: index) -> (index, index) {
  %buffer = memref.alloc(%n) : memref<?x3xf32>
  %base, %offset, %sizes:2, %strides:2 = memref.extract_strided_metadata %buffer
    : memref<?x3xf32> -> memref<f32>, index, index, index, index, index
  return %sizes#0, %strides#0 : index, index
}
