// RUN: pyopt %s --split-input-file --convert-elementwise-to-linalg | FileCheck %s

// The tensors may differ in size, so no loop can run over both.
// CHECK-LABEL: func.func @either_size
//  CHECK-SAME:     (%[[C:.+]]: i1, %[[A:.+]]: tensor<?x2xf32>, %[[B:.+]]: tensor<?x2xf32>)
//       CHECK:   %[[SIZE:.+]] = arith.select %[[C]], {{.*}} : index
//       CHECK:   %[[EMPTY:.+]] = tensor.empty(%[[SIZE]])
//       CHECK:   %[[OF_A:.+]] = tensor.extract_slice %[[A]]
//       CHECK:   %[[FIRST:.+]] = tensor.insert_slice %[[OF_A]] into %[[EMPTY]]
//       CHECK:   %[[OF_B:.+]] = tensor.extract_slice %[[B]]
//       CHECK:   %[[BOTH:.+]] = tensor.insert_slice %[[OF_B]] into %[[FIRST]]
//       CHECK:   return %[[BOTH]]
func.func @either_size(%c: i1, %a: tensor<?x2xf32>, %b: tensor<?x2xf32>) -> tensor<?x2xf32> {
  %r = arith.select %c, %a, %b : tensor<?x2xf32>
  return %r : tensor<?x2xf32>
}

// -----

// CHECK-LABEL: func.func @same_size
//   CHECK-NOT:   tensor.insert_slice
//       CHECK:   arith.select {{.*}} : f32
func.func @same_size(%c: i1, %x: tensor<9xf32>, %n: index) -> tensor<?xf32> {
  %a = tensor.extract_slice %x[0] [%n] [1] : tensor<9xf32> to tensor<?xf32>
  %b = tensor.extract_slice %x[1] [%n] [1] : tensor<9xf32> to tensor<?xf32>
  %r = arith.select %c, %a, %b : tensor<?xf32>
  return %r : tensor<?xf32>
}
