// RUN: pyopt %s --split-input-file --transform-interpreter --check-semantics=strict | FileCheck %s

// CHECK-LABEL: func.func @concat_of_a_padded_constant
//       CHECK:   %[[PADDED:.+]] = arith.constant dense<[9, 1, 2, 9, 9]>
//       CHECK:   %[[START:.+]] = tensor.insert_slice %arg0
//       CHECK:   tensor.insert_slice %[[PADDED]] into %[[START]]
func.func @concat_of_a_padded_constant(%a: tensor<?xi32>) -> tensor<?xi32> {
  %pair = arith.constant dense<[1, 2]> : tensor<2xi32>
  %nine = arith.constant 9 : i32
  %0 = tensor.pad %pair low[1] high[2] {
  ^bb0(%i: index):
    tensor.yield %nine : i32
  } : tensor<2xi32> to tensor<5xi32>
  %1 = tensor.concat dim(0) %a, %0 : (tensor<?xi32>, tensor<5xi32>) -> tensor<?xi32>
  return %1 : tensor<?xi32>
}

// CHECK-LABEL: func.func @bias
//  CHECK-NEXT:   %[[SUM:.+]] = linalg.matvec {{.*}} outs(%arg1 :
//  CHECK-NEXT:   return %[[SUM]]
func.func @bias(%a: tensor<2x2xi32>, %b: tensor<2xi32>) -> tensor<2xi32> {
  %zeros = arith.constant dense<0> : tensor<2xi32>
  %0 = linalg.matvec ins(%a, %b : tensor<2x2xi32>, tensor<2xi32>) outs(%zeros : tensor<2xi32>) -> tensor<2xi32>
  %1 = linalg.add ins(%0, %b : tensor<2xi32>, tensor<2xi32>) outs(%zeros : tensor<2xi32>) -> tensor<2xi32>
  return %1 : tensor<2xi32>
}

// The read may start past the end of a row, so only its row goes into the subview.
// CHECK-LABEL: func.func @address_past_the_end
//       CHECK:   %[[ROWS:.+]] = memref.subview %arg0[1, 0]
//       CHECK:   vector.transfer_read %[[ROWS]][%c0, %arg1]
func.func @address_past_the_end(%a: memref<2x3xi32>, %i: index, %pad: i32) -> vector<2xi32> {
  %c1 = arith.constant 1 : index
  %0 = vector.transfer_read %a[%c1, %i], %pad : memref<2x3xi32>, vector<2xi32>
  return %0 : vector<2xi32>
}

// CHECK-LABEL: func.func @addresses
//       CHECK:   %[[BUFFER:.+]] = memref.alloca() : memref<4xi32>
//       CHECK:   %[[VIEW:.+]] = memref.subview %[[BUFFER]][%{{.+}}] [1] [1]
//       CHECK:   memref.store %arg1, %[[VIEW]][%c0]
//   CHECK-NOT:   memref.dealloc
func.func @addresses(%n: i2, %x: i32) -> i32 {
  %i = arith.index_castui %n : i2 to index
  %buffer = memref.alloc() : memref<4xi32>
  memref.store %x, %buffer[%i] : memref<4xi32>
  %0 = vector.transfer_read %buffer[%i], %x : memref<4xi32>, vector<1xi32>
  %1 = vector.extract %0[0] : i32 from vector<1xi32>
  memref.dealloc %buffer : memref<4xi32>
  return %1 : i32
}

module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op) {
    %functions = transform.structured.match ops{["func.func"]} in %root : (!transform.any_op) -> !transform.any_op
    transform.apply_patterns to %functions {
      transform.apply_patterns.tensor.rewrite_as_constant
      transform.apply_patterns.tensor.decompose_concat
      transform.apply_patterns.linalg.fold_add_into_dest
      transform.apply_patterns.memref.alloc_to_alloca size_limit(32)
      transform.apply_patterns.memref.extract_address_computations
    } : !transform.any_op
    transform.yield
  }
}

// -----

// CHECK-LABEL: func.func @down_to_fma
//   CHECK-NOT:   vector.contract
// CHECK-COUNT-4:   vector.fma {{.*}} : vector<3xf32>
func.func @down_to_fma(%a: tensor<1x2x2xf32>, %b: tensor<1x2x3xf32>, %c: tensor<1x2x3xf32>) -> tensor<1x2x3xf32> {
  %0 = linalg.batch_matmul ins(%a, %b : tensor<1x2x2xf32>, tensor<1x2x3xf32>)
      outs(%c : tensor<1x2x3xf32>) -> tensor<1x2x3xf32>
  return %0 : tensor<1x2x3xf32>
}

// CHECK-LABEL: func.func @sunk
//       CHECK:   %[[X:.+]] = memref.load %arg0[%c1]
//       CHECK:   %[[SUM:.+]] = arith.addi %[[X]], %{{.+}} : i32
//       CHECK:   memref.store %[[SUM]], %arg0[%c0]
func.func @sunk(%a: memref<4xi32>) {
  %c0 = arith.constant 0 : index
  %sevens = arith.constant dense<7> : vector<1xi32>
  %row = vector.load %a[%c0] : memref<4xi32>, vector<4xi32>
  %x = vector.extract %row[1] : i32 from vector<4xi32>
  %lane = vector.broadcast %x : i32 to vector<1xi32>
  %sum = arith.addi %lane, %sevens : vector<1xi32>
  vector.store %sum, %a[%c0] : memref<4xi32>, vector<1xi32>
  return
}

module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op) {
    %product = transform.structured.match ops{["linalg.batch_matmul"]} in %root
        : (!transform.any_op) -> !transform.any_op
    transform.structured.vectorize %product : !transform.any_op
    %functions = transform.structured.match ops{["func.func"]} in %root : (!transform.any_op) -> !transform.any_op
    transform.apply_patterns to %functions {
      transform.apply_patterns.vector.transfer_permutation_patterns
      transform.apply_patterns.vector.reduction_to_contract
      transform.apply_patterns.vector.sink_mem_ops
    } : !transform.any_op
    transform.apply_patterns to %functions {
      transform.apply_patterns.vector.cast_away_vector_leading_one_dim
    } : !transform.any_op
    transform.apply_patterns to %functions {
      transform.apply_patterns.vector.lower_contraction lowering_strategy = outerproduct
      transform.apply_patterns.vector.lower_outerproduct
    } : !transform.any_op
    transform.yield
  }
}

// -----

// CHECK-LABEL: func.func @unit_dimensions
//       CHECK:   memref.subview %arg0{{.*}} to memref<3xi32>
//       CHECK:   arith.muli %{{.+}} : vector<3xi32>
func.func @unit_dimensions(%a: memref<1x3x1xi32>, %pad: i32) {
  %c0 = arith.constant 0 : index
  %0 = vector.transfer_read %a[%c0, %c0, %c0], %pad : memref<1x3x1xi32>, vector<3x1xi32>
  %1 = arith.muli %0, %0 : vector<3x1xi32>
  vector.transfer_write %1, %a[%c0, %c0, %c0] : vector<3x1xi32>, memref<1x3x1xi32>
  return
}

// The slow write copies from the start of the buffer to the place in the memref.
// CHECK-LABEL: func.func @partial_transfers
//       CHECK:   scf.if
//       CHECK:     linalg.fill
//       CHECK:   vector.transfer_write {{.*}}in_bounds = [true, true]
//       CHECK:   scf.if
//       CHECK:     %[[TO:.+]] = memref.subview %arg0[%[[I:.+]], %[[I]]]
//       CHECK:     memref.copy %{{.+}}, %[[TO]]
func.func @partial_transfers(%a: memref<?x?xi32>, %n: i2, %pad: i32) {
  %i = arith.index_castui %n : i2 to index
  %0 = vector.transfer_read %a[%i, %i], %pad : memref<?x?xi32>, vector<2x2xi32>
  %1 = vector.transpose %0, [1, 0] : vector<2x2xi32> to vector<2x2xi32>
  vector.transfer_write %1, %a[%i, %i] : vector<2x2xi32>, memref<?x?xi32>
  return
}

module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op) {
    %functions = transform.structured.match ops{["func.func"]} in %root : (!transform.any_op) -> !transform.any_op
    transform.apply_patterns to %functions {
      transform.apply_patterns.vector.rank_reducing_subview_patterns
      transform.apply_patterns.vector.drop_unit_dims_with_shape_cast
      transform.apply_patterns.vector.split_transfer_full_partial split_transfer_strategy = "linalg-copy"
    } : !transform.any_op
    transform.yield
  }
}
