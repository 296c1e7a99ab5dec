// RUN: pyopt %s --split-input-file --canonicalize --mlir-print-local-scope --verify-diagnostics | FileCheck %s

// CHECK-LABEL: func @init_tensor_lists_all_sizes(
//  CHECK-SAME:   %[[N:[^ ,:]+]]:
//  CHECK-NEXT:   %0 = linalg.init_tensor [%[[N]], 4] : tensor<?x4xf32>
func @init_tensor_lists_all_sizes(%n: index) -> tensor<?x4xf32> {
  %empty = linalg.init_tensor[%n, 4] : tensor<?x4xf32>
  return %empty : tensor<?x4xf32>
}

// -----

func @listed_sizes_contradict_the_type() {
  // expected-error @+1 {{the listed sizes don't match 'tensor<5xf32>'}}
  %empty = linalg.init_tensor [4] : tensor<5xf32>
  return
}

// -----

// CHECK-LABEL: func @slice_of_empty(
//  CHECK-SAME:   %[[N:[^ ,:]+]]:
//  CHECK-NEXT:   %[[SMALL:.+]] = linalg.init_tensor [%[[N]]] : tensor<?xf32>
//  CHECK-NEXT:   return %[[SMALL]]
func @slice_of_empty(%n: index) -> tensor<?xf32> {
  %empty = linalg.init_tensor [8, 8] : tensor<8x8xf32>
  %row = tensor.extract_slice %empty[0, 0] [1, %n] [1, 1] : tensor<8x8xf32> to tensor<?xf32>
  return %row : tensor<?xf32>
}

// -----

// CHECK-LABEL: func @reshape_of_empty(
//  CHECK-SAME:   %[[N:[^ ,:]+]]:
//  CHECK-NEXT:   %[[ROWS:.+]] = affine.apply affine_map<()[s0] -> (s0 floordiv 4)>()[%[[N]]]
//  CHECK-NEXT:   linalg.init_tensor [%[[ROWS]], 4] : tensor<?x4xf32>
func @reshape_of_empty(%n: index) -> tensor<?x4xf32> {
  %empty = linalg.init_tensor [%n] : tensor<?xf32>
  %grid = linalg.tensor_expand_shape %empty [[0, 1]] : tensor<?xf32> into tensor<?x4xf32>
  return %grid : tensor<?x4xf32>
}

// -----

// CHECK-LABEL: func @expansion_has_no_output_shape(
//  CHECK-SAME:   %[[T:[^ ,:]+]]:
//  CHECK-NEXT:   linalg.tensor_expand_shape %[[T]] {{\[\[}}0, 1]] : tensor<?xf32> into tensor<?x4xf32>
func @expansion_has_no_output_shape(%t: tensor<?xf32>) -> tensor<?x4xf32> {
  %cube = linalg.tensor_expand_shape %t [[0, 1, 2]] : tensor<?xf32> into tensor<?x2x2xf32>
  %grid = linalg.tensor_collapse_shape %cube [[0], [1, 2]] : tensor<?x2x2xf32> into tensor<?x4xf32>
  return %grid : tensor<?x4xf32>
}

// -----

func @two_implied_sizes(%t: tensor<?xf32>) {
  // expected-error @+1 {{requires attribute 'static_output_shape'}}
  %grid = linalg.tensor_expand_shape %t [[0, 1]] : tensor<?xf32> into tensor<?x?xf32>
  return
}

// -----

// CHECK-LABEL: func @padding_ends_with_linalg_yield(
//  CHECK-SAME:   %[[T:[^ ,:]+]]: {{.*}}%[[X:[^ ,:]+]]: f32
//  CHECK-NEXT:   linalg.pad_tensor %[[T]] low[0] high[4]
//       CHECK:     linalg.yield %[[X]] : f32
func @padding_ends_with_linalg_yield(%t: tensor<4xf32>, %x: f32) -> tensor<8xf32> {
  %padded = linalg.pad_tensor %t low[0] high[4]  {
  ^bb0(%i: index):  // no predecessors
    linalg.yield %x : f32
  } : tensor<4xf32> to tensor<8xf32>
  return %padded : tensor<8xf32>
}

// -----

// CHECK-LABEL: func @generic_init_tensor(
//  CHECK-NEXT:   linalg.init_tensor [4] : tensor<4xf32>
func @generic_init_tensor() -> tensor<4xf32> {
  %empty = "linalg.init_tensor"() {static_sizes = [4]} : () -> tensor<4xf32>
  return %empty : tensor<4xf32>
}
