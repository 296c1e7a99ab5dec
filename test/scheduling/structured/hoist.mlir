// RUN: pyopt %s --split-input-file --transform-interpreter --check-semantics=strict | FileCheck %s

// Without a trip, the read might be out of bounds.
// CHECK-LABEL: func.func @nest_that_may_not_run
//       CHECK:   %[[RUNS:.+]] = arith.cmpi slt
//       CHECK:   scf.if %[[RUNS]] {
//  CHECK-NEXT:     %[[FIRST:.+]] = vector.transfer_read %arg0
//  CHECK-NEXT:     %[[LAST:.+]] = scf.for {{.*}} iter_args(%[[OUTER:.+]] = %[[FIRST]])
//  CHECK-NEXT:       scf.for {{.*}} iter_args(%{{.+}} = %[[OUTER]])
//       CHECK:     vector.transfer_write %[[LAST]], %arg0
func.func @nest_that_may_not_run(%sums: memref<?xi32>, %n: i2) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %pad = arith.constant 0 : i32
  %end = arith.index_castui %n : i2 to index
  scf.for %i = %c0 to %end step %c1 {
    scf.for %j = %c0 to %end step %c1 {
      %old = vector.transfer_read %sums[%c0], %pad {in_bounds = [true]} : memref<?xi32>, vector<2xi32>
      %new = arith.addi %old, %old : vector<2xi32>
      vector.transfer_write %new, %sums[%c0] {in_bounds = [true]} : vector<2xi32>, memref<?xi32>
    }
  }
  return
}

// The sum sees the padding of each trip's read, so the old loop runs where there is any.
// CHECK-LABEL: func.func @padding_that_shows
//       CHECK:   arith.cmpi sle
//       CHECK:   scf.if
//  CHECK-NEXT:     vector.transfer_read
//       CHECK:   } else {
//  CHECK-NEXT:     scf.for
//  CHECK-NEXT:       vector.transfer_read
func.func @padding_that_shows(%row: memref<?xi32>, %pad: i32) -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %0 = scf.for %i = %c0 to %c3 step %c1 iter_args(%total = %pad) -> (i32) {
    %old = vector.transfer_read %row[%c0], %pad : memref<?xi32>, vector<4xi32>
    %sum = vector.reduction <add>, %old, %total : vector<4xi32> into i32
    %new = vector.broadcast %sum : i32 to vector<4xi32>
    vector.transfer_write %new, %row[%c0] : vector<4xi32>, memref<?xi32>
    scf.yield %sum : i32
  }
  return %0 : i32
}

// CHECK-LABEL: func.func @distinct_buffers
//       CHECK:   %[[TERM:.+]] = vector.transfer_read %arg0
//       CHECK:   %[[FIRST:.+]] = vector.transfer_read %arg1
//       CHECK:   affine.for %{{.+}} = 0 to 3 iter_args(%[[SUM:.+]] = %[[FIRST]])
//  CHECK-NEXT:     arith.addi %[[SUM]], %[[TERM]]
func.func @distinct_buffers(%terms: memref<2xi32>, %sums: memref<2xi32> {llvm.noalias}, %pad: i32) {
  %c0 = arith.constant 0 : index
  affine.for %i = 0 to 3 {
    %term = vector.transfer_read %terms[%c0], %pad : memref<2xi32>, vector<2xi32>
    %old = vector.transfer_read %sums[%c0], %pad : memref<2xi32>, vector<2xi32>
    %new = arith.addi %old, %term : vector<2xi32>
    vector.transfer_write %new, %sums[%c0] : vector<2xi32>, memref<2xi32>
  }
  return
}

// CHECK-LABEL: func.func @buffers_that_may_overlap
//   CHECK-NOT:   vector.transfer_read
//       CHECK:   affine.for %{{.+}} = 0 to 3 {
func.func @buffers_that_may_overlap(%terms: memref<2xi32>, %sums: memref<2xi32>, %pad: i32) {
  %c0 = arith.constant 0 : index
  affine.for %i = 0 to 3 {
    %term = vector.transfer_read %terms[%c0], %pad : memref<2xi32>, vector<2xi32>
    %old = vector.transfer_read %sums[%c0], %pad : memref<2xi32>, vector<2xi32>
    %new = arith.addi %old, %term : vector<2xi32>
    vector.transfer_write %new, %sums[%c0] : vector<2xi32>, memref<2xi32>
  }
  return
}

// Without a trip, the result is the first value, which is no broadcast.
// CHECK-LABEL: func.func @broadcast
//       CHECK:   %[[ROW:.+]] = vector.extract %arg0[1]
//       CHECK:   %[[LAST:.+]] = scf.for {{.*}} iter_args(%{{.+}} = %[[ROW]]) -> (vector<2xi32>)
//       CHECK:   %[[ROWS:.+]] = vector.broadcast %[[LAST]]
//       CHECK:   arith.select %{{.+}}, %[[ROWS]], %arg0
func.func @broadcast(%first: vector<3x2xi32>, %n: i2) -> vector<3x2xi32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %end = arith.index_castui %n : i2 to index
  %0 = scf.for %i = %c0 to %end step %c1 iter_args(%rows = %first) -> (vector<3x2xi32>) {
    %row = vector.extract %rows[1] : vector<2xi32> from vector<3x2xi32>
    %square = arith.muli %row, %row : vector<2xi32>
    %next = vector.broadcast %square : vector<2xi32> to vector<3x2xi32>
    scf.yield %next : vector<3x2xi32>
  }
  return %0 : vector<3x2xi32>
}

module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op) {
    %functions = transform.structured.match ops{["func.func"]} in %root : (!transform.any_op) -> !transform.any_op
    %0 = transform.structured.hoist_redundant_vector_transfers %functions : (!transform.any_op) -> !transform.any_op
    %1 = transform.structured.hoist_redundant_vector_broadcasts %0 : (!transform.any_op) -> !transform.any_op
    transform.yield
  }
}
