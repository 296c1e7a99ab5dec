// RUN: pyopt %s --split-input-file --resolve-shaped-type-result-dims --mlir-print-local-scope | FileCheck %s

// CHECK-LABEL: func.func @padded_size(
//  CHECK-SAME:   %[[T:[^ ,:]+]]: {{.*}}%[[N:[^ ,:]+]]: {{.*}}%[[X:[^ ,:]+]]:
//  CHECK-NEXT:   %[[C0:.+]] = arith.constant 0 : index
//  CHECK-NEXT:   %[[DIM:.+]] = tensor.dim %[[T]], %[[C0]] : tensor<?xf32>
//  CHECK-NEXT:   %[[APPLY:.+]] = affine.apply affine_map<()[s0, s1] -> (s0 + s1 + 1)>()[%[[DIM]], %[[N]]]
//  CHECK-NEXT:   return %[[APPLY]]
func.func @padded_size(%t: tensor<?xf32>, %n: index, %x: f32) -> index {
  %c0 = arith.constant 0 : index
  %padded = tensor.pad %t low[1] high[%n] {
  ^bb0(%i: index):
    tensor.yield %x : f32
  } : tensor<?xf32> to tensor<?xf32>
  %r = tensor.dim %padded, %c0 : tensor<?xf32>
  return %r : index
}

// -----

// CHECK-LABEL: func.func @collapsed_size(
//  CHECK-SAME:   %[[T:[^ ,:]+]]:
//  CHECK-NEXT:   %[[C0:.+]] = arith.constant 0 : index
//  CHECK-NEXT:   %[[DIM:.+]] = tensor.dim %[[T]], %[[C0]] : tensor<?x4xf32>
//  CHECK-NEXT:   %[[APPLY:.+]] = affine.apply affine_map<()[s0] -> (s0 * 4)>()[%[[DIM]]]
//  CHECK-NEXT:   return %[[APPLY]]
func.func @collapsed_size(%t: tensor<?x4xf32>) -> index {
  %c0 = arith.constant 0 : index
  %flat = tensor.collapse_shape %t [[0, 1]] : tensor<?x4xf32> into tensor<?xf32>
  %r = tensor.dim %flat, %c0 : tensor<?xf32>
  return %r : index
}

// -----

// CHECK-LABEL: func.func @expanded_size(
//  CHECK-SAME:   %[[A:[^ ,:]+]]: {{.*}}%[[N:[^ ,:]+]]:
//  CHECK-NEXT:   return %[[N]]
func.func @expanded_size(%a: memref<?xf32>, %n: index) -> index {
  %c1 = arith.constant 1 : index
  %grid = memref.expand_shape %a [[0, 1]] output_shape [2, %n] : memref<?xf32> into memref<2x?xf32>
  %r = memref.dim %grid, %c1 : memref<2x?xf32>
  return %r : index
}

// -----

// CHECK-LABEL: func.func @joined_size(
//  CHECK-SAME:   %[[A:[^ ,:]+]]: {{.*}}%[[B:[^ ,:]+]]:
//  CHECK-NEXT:   %[[C0:.+]] = arith.constant 0 : index
//  CHECK-NEXT:   %[[DIM:.+]] = tensor.dim %[[A]], %[[C0]] : tensor<?xf32>
//  CHECK-NEXT:   %[[APPLY:.+]] = affine.apply affine_map<()[s0] -> (s0 + 3)>()[%[[DIM]]]
//  CHECK-NEXT:   return %[[APPLY]]
func.func @joined_size(%a: tensor<?xf32>, %b: tensor<3xf32>) -> index {
  %c0 = arith.constant 0 : index
  %both = tensor.concat dim(0) %a, %b : (tensor<?xf32>, tensor<3xf32>) -> tensor<?xf32>
  %r = tensor.dim %both, %c0 : tensor<?xf32>
  return %r : index
}

// -----

// CHECK-LABEL: func.func @size_of_reduced_slice(
//  CHECK-SAME:   %[[T:[^ ,:]+]]: {{.*}}%[[N:[^ ,:]+]]:
//  CHECK-NEXT:   return %[[N]]
func.func @size_of_reduced_slice(%t: tensor<4x4xf32>, %n: index) -> index {
  %c0 = arith.constant 0 : index
  %row = tensor.extract_slice %t[0, 0] [1, %n] [1, 1] : tensor<4x4xf32> to tensor<?xf32>
  %r = tensor.dim %row, %c0 : tensor<?xf32>
  return %r : index
}

// -----

// CHECK-LABEL: func.func @size_through_a_chain(
//  CHECK-SAME:   %[[PART:[^ ,:]+]]: {{.*}}%[[N:[^ ,:]+]]:
//  CHECK-NEXT:   return %[[N]]
func.func @size_through_a_chain(%part: tensor<2xf32>, %n: index) -> index {
  %c0 = arith.constant 0 : index
  %empty = tensor.empty(%n) : tensor<?xf32>
  %updated = tensor.insert_slice %part into %empty[0] [2] [1] : tensor<2xf32> into tensor<?xf32>
  %r = tensor.dim %updated, %c0 : tensor<?xf32>
  return %r : index
}

// -----

// CHECK-LABEL: func.func @unknown_dimension_stays(
//  CHECK-SAME:   %[[N:[^ ,:]+]]: {{.*}}%[[DIM:[^ ,:]+]]:
//  CHECK-NEXT:   %[[EMPTY:.+]] = tensor.empty(%[[N]]) : tensor<?x2xf32>
//  CHECK-NEXT:   %[[DIM2:.+]] = tensor.dim %[[EMPTY]], %[[DIM]] : tensor<?x2xf32>
//  CHECK-NEXT:   return %[[DIM2]]
func.func @unknown_dimension_stays(%n: index, %dim: index) -> index {
  %empty = tensor.empty(%n) : tensor<?x2xf32>
  %r = tensor.dim %empty, %dim : tensor<?x2xf32>
  return %r : index
}

// -----

// CHECK-LABEL: func.func @size_of_shared_tensor(
//  CHECK-SAME:   %[[T:[^ ,:]+]]:
//  CHECK-NEXT:   %[[C0:.+]] = arith.constant 0 : index
//  CHECK-NEXT:   %[[FORALL:.+]] = scf.forall (%[[I:[^ ,:]+]]) in (4) shared_outs(%[[I2:[^ ,:]+]] = %[[T]]) -> (tensor<?xindex>) {
//  CHECK-NEXT:   %[[DIM:.+]] = tensor.dim %[[T]], %[[C0]] : tensor<?xindex>
//  CHECK-NEXT:   %[[SPLAT:.+]] = tensor.splat %[[DIM]] : tensor<1xindex>
//  CHECK-NEXT:   scf.forall.in_parallel {
//  CHECK-NEXT:   tensor.parallel_insert_slice %[[SPLAT]] into %[[I2]][%[[I]]] [1] [1] : tensor<1xindex> into tensor<?xindex>
//  CHECK-NEXT:   }
//  CHECK-NEXT:   }
//  CHECK-NEXT:   return %[[FORALL]]
func.func @size_of_shared_tensor(%t: tensor<?xindex>) -> tensor<?xindex> {
  %c0 = arith.constant 0 : index
  %r = scf.forall (%i) in (4) shared_outs(%out = %t) -> (tensor<?xindex>) {
    %size = tensor.dim %out, %c0 : tensor<?xindex>
    %one = tensor.splat %size : tensor<1xindex>
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %one into %out[%i] [1] [1] : tensor<1xindex> into tensor<?xindex>
    }
  }
  return %r : tensor<?xindex>
}
