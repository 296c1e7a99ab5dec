// RUN: pyopt %s --canonicalize --mlir-print-local-scope | FileCheck %s

// CHECK-LABEL: func.func @constants
//   CHECK-DAG:   %[[HIGH:.+]] = arith.constant -2 : index
//   CHECK-DAG:   %[[LOW:.+]] = arith.constant 3 : index
//   CHECK-DAG:   %[[JOINED:.+]] = arith.constant -17 : index
//       CHECK:   return %[[HIGH]], %[[LOW]], %[[JOINED]]
func.func @constants() -> (index, index, index) {
  %x = arith.constant -7 : index
  %c5 = arith.constant 5 : index
  %d:2 = affine.delinearize_index %x into (%c5) : index, index
  %l = affine.linearize_index [%d#0, %d#1] by (10) : index
  return %d#0, %d#1, %l : index, index, index
}

// CHECK-LABEL: func.func @unit_digit
//  CHECK-NEXT:   %[[ZERO:.+]] = arith.constant 0 : index
//  CHECK-NEXT:   %[[D:.+]]:2 = affine.delinearize_index %{{.+}} into (4, 8)
//  CHECK-NEXT:   return %[[D]]#0, %[[ZERO]], %[[D]]#1
func.func @unit_digit(%x: index) -> (index, index, index) {
  %d:3 = affine.delinearize_index %x into (4, 1, 8) : index, index, index
  return %d#0, %d#1, %d#2 : index, index, index
}

// CHECK-LABEL: func.func @split_of_disjoint_join
//  CHECK-SAME:     (%[[X:.+]]: index, %[[Y:.+]]: index)
//  CHECK-NEXT:   %[[D:.+]]:2 = affine.delinearize_index %[[Y]] into (2, 4)
//  CHECK-NEXT:   return %[[X]], %[[D]]#0, %[[D]]#1
func.func @split_of_disjoint_join(%x: index, %y: index) -> (index, index, index) {
  %l = affine.linearize_index disjoint [%x, %y] by (3, 8) : index
  %d:3 = affine.delinearize_index %l into (3, 2, 4) : index, index, index
  return %d#0, %d#1, %d#2 : index, index, index
}

// CHECK-LABEL: func.func @common_tail
//  CHECK-SAME:     (%[[X:.+]]: index, %[[Y:.+]]: index)
//  CHECK-NEXT:   %[[D:.+]]:2 = affine.delinearize_index %[[X]] into (2, 3)
//  CHECK-NEXT:   return %[[D]]#0, %[[D]]#1, %[[Y]]
func.func @common_tail(%x: index, %y: index) -> (index, index, index) {
  %l = affine.linearize_index disjoint [%x, %y] by (6, 8) : index
  %d:3 = affine.delinearize_index %l into (2, 3, 8) : index, index, index
  return %d#0, %d#1, %d#2 : index, index, index
}

// Without the promise, the last digit may spill into the first.
// CHECK-LABEL: func.func @split_of_overlapping_join_stays
//  CHECK-NEXT:   %[[L:.+]] = affine.linearize_index
//  CHECK-NEXT:   affine.delinearize_index %[[L]]
func.func @split_of_overlapping_join_stays(%x: index, %y: index) -> (index, index) {
  %l = affine.linearize_index [%x, %y] by (3, 8) : index
  %d:2 = affine.delinearize_index %l into (3, 8) : index, index
  return %d#0, %d#1 : index, index
}

// CHECK-LABEL: func.func @run_of_digits
//  CHECK-SAME:     (%[[X:.+]]: index, %[[Y:.+]]: index)
//  CHECK-NEXT:   %[[D:.+]]:2 = affine.delinearize_index %[[X]] into (2, 12)
//  CHECK-NEXT:   affine.linearize_index [%[[Y]], %[[D]]#1] by (5, 12)
func.func @run_of_digits(%x: index, %y: index) -> index {
  %d:3 = affine.delinearize_index %x into (2, 3, 4) : index, index, index
  %l = affine.linearize_index [%y, %d#1, %d#2] by (5, 3, 4) : index
  return %l : index
}

// CHECK-LABEL: func.func @digits_that_add_nothing
//  CHECK-SAME:     (%[[X:.+]]: index, %[[Y:.+]]: index)
//  CHECK-NEXT:   affine.linearize_index [%[[X]], %[[Y]]] by (3, 4)
func.func @digits_that_add_nothing(%x: index, %y: index) -> index {
  %c0 = arith.constant 0 : index
  %l = affine.linearize_index [%c0, %x, %c0, %y] by (2, 3, 1, 4) : index
  return %l : index
}

// CHECK-LABEL: func.func @map_rejoins_digits
//  CHECK-SAME:     (%[[X:.+]]: index)
//  CHECK-NEXT:   affine.apply affine_map<()[s0] -> (s0 + 1)>()[%[[X]]]
func.func @map_rejoins_digits(%x: index) -> index {
  %d:2 = affine.delinearize_index %x into (8) : index, index
  %r = affine.apply affine_map<()[s0, s1] -> (s0 * 8 + s1 + 1)>()[%d#0, %d#1]
  return %r : index
}
