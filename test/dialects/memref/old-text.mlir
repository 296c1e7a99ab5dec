// RUN: pyopt %s --split-input-file --canonicalize --mlir-print-local-scope --verify-diagnostics | FileCheck %s

// CHECK-LABEL: func @results_are_numbered(
//  CHECK-NEXT:   %0 = memref.alloc(%arg0) : memref<?xf32>
//  CHECK-NEXT:   memref.assume_alignment %0, 16 : memref<?xf32>
func @results_are_numbered(%n: index) -> memref<?xf32> {
  %buffer = memref.alloc(%n) : memref<?xf32>
  memref.assume_alignment %buffer, 16 : memref<?xf32>
  return %buffer : memref<?xf32>
}

// -----

// CHECK-LABEL: func @inferred_layouts_are_maps(
//  CHECK-SAME:   %[[GRID:[^ ,:]+]]:
//       CHECK:   %[[ROW:.+]] = memref.subview %[[GRID]][2, 0] [1, 8] [1, 1]
//  CHECK-SAME:     to memref<8xf32, affine_map<(d0) -> (d0 + 16)>>
//  CHECK-NEXT:   memref.load %[[ROW]]
func @inferred_layouts_are_maps(%grid: memref<4x8xf32>, %i: index) -> f32 {
  %c2 = constant 2 : index
  %row = memref.subview %grid[%c2, 0] [1, 8] [1, 1] : memref<4x8xf32> to memref<8xf32, affine_map<(d0)[s0] -> (d0 + s0)>>
  %x = memref.load %row[%i] : memref<8xf32, affine_map<(d0)[s0] -> (d0 + s0)>>
  return %x : f32
}

// -----

// CHECK-LABEL: func @layout_may_say_less_than_is_known(
//  CHECK-NEXT:   memref.subview %{{.+}}[1] [2] [1] : memref<4xf32> to memref<2xf32, affine_map<(d0)[s0] -> (d0 + s0)>>
func @layout_may_say_less_than_is_known(%a: memref<4xf32>, %b: memref<2xf32>) {
  %part = memref.subview %a[1] [2] [1] : memref<4xf32> to memref<2xf32, affine_map<(d0)[s0] -> (d0 + s0)>>
  memref.copy %part, %b : memref<2xf32, affine_map<(d0)[s0] -> (d0 + s0)>> to memref<2xf32>
  return
}

// -----

// CHECK-LABEL: func @atomic_maximum(
//  CHECK-NEXT:   atomic_rmw maxf
func @atomic_maximum(%a: memref<f32>, %x: f32) {
  %old = atomic_rmw "maxf" %x, %a[] : (f32, memref<f32>) -> f32
  return
}

// -----

// CHECK-LABEL: func @between_tensors_and_buffers(
//  CHECK-SAME:   %[[T:[^ ,:]+]]: {{.*}}%[[OUT:[^ ,:]+]]: memref
//  CHECK-NEXT:   memref.tensor_store %[[T]], %[[OUT]] : memref<4xf32>
//  CHECK-NEXT:   %[[COPY:.+]] = memref.clone %[[OUT]] : memref<4xf32> to memref<4xf32>
//  CHECK-NEXT:   %[[LOADED:.+]] = memref.tensor_load %[[COPY]] : memref<4xf32>
//  CHECK-NEXT:   return %[[LOADED]], %[[COPY]]
func @between_tensors_and_buffers(%t: tensor<4xf32>, %out: memref<4xf32>) -> (tensor<4xf32>, memref<4xf32>) {
  %buffer = memref.buffer_cast %t : memref<4xf32>
  %same = memref.tensor_load %buffer : memref<4xf32>
  memref.tensor_store %same, %out : memref<4xf32>
  %copy = memref.clone %out : memref<4xf32> to memref<4xf32>
  %loaded = memref.tensor_load %copy : memref<4xf32>
  %again = memref.buffer_cast %loaded : memref<4xf32>
  return %loaded, %again : tensor<4xf32>, memref<4xf32>
}

// -----

// CHECK-LABEL: func @dim_of_buffer_cast(
//  CHECK-SAME:   %[[T:[^ ,:]+]]: {{.*}}%[[I:[^ ,:]+]]: index
//  CHECK-NEXT:   tensor.dim %[[T]], %[[I]]
func @dim_of_buffer_cast(%t: tensor<?xf32>, %i: index) -> index {
  %buffer = memref.buffer_cast %t : memref<?xf32>
  %size = memref.dim %buffer, %i : memref<?xf32>
  return %size : index
}

// -----

// CHECK-LABEL: func @constant_contradicts_the_layout(
//  CHECK-NEXT:   %[[TWO:.+]] = constant 2 : index
//  CHECK-NEXT:   memref.subview %{{.+}}[%[[TWO]]] [2] [1]
func @constant_contradicts_the_layout(%a: memref<4xf32>) -> memref<2xf32> {
  %c2 = constant 2 : index
  %part = memref.subview %a[%c2] [2] [1] : memref<4xf32> to memref<2xf32>
  return %part : memref<2xf32>
}
