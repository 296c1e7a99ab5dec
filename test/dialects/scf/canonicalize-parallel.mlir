// RUN: pyopt %s --split-input-file --canonicalize | FileCheck %s

// CHECK-LABEL: func.func @empty_dimension(
//  CHECK-NEXT:   return
func.func @empty_dimension(%n: index, %m: index, %s: index, %out: memref<index>) {
  scf.parallel (%i, %j) = (%m, %n) to (%n, %n) step (%s, %s) {
    memref.store %i, %out[] : memref<index>
  }
  scf.forall (%i, %j) in (%n, 0) {
    memref.store %i, %out[] : memref<index>
  }
  return
}

// -----

// CHECK-LABEL: func.func @single_trip_dimension(
//       CHECK:   scf.parallel (%[[J:[a-z0-9_]+]]) =
//  CHECK-NEXT:   memref.store %c0, {{.*}}[%[[J]]]
//       CHECK:   scf.forall (%[[K:[a-z0-9_]+]]) in
//  CHECK-NEXT:   memref.store %c0, {{.*}}[%[[K]]]
func.func @single_trip_dimension(%n: index, %out: memref<?xindex>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  scf.parallel (%i, %j) = (%c0, %c0) to (%c1, %n) step (%c1, %c1) {
    memref.store %i, %out[%j] : memref<?xindex>
  }
  scf.forall (%i, %j) in (%c1, %n) {
    memref.store %i, %out[%j] : memref<?xindex>
  }
  return
}

// -----

// CHECK-LABEL: func.func @single_reduction(
//  CHECK-SAME:   %[[X:[a-z0-9_]+]]: i32, %[[Y:[a-z0-9_]+]]: i32
//  CHECK-NEXT:   %[[R:[a-z0-9_]+]] = arith.muli %[[X]], %[[Y]]
//  CHECK-NEXT:   return %[[R]]
func.func @single_reduction(%x: i32, %y: i32) -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %r = scf.parallel (%i) = (%c0) to (%c1) step (%c1) init (%x) -> i32 {
    scf.reduce(%y : i32) {
    ^bb0(%a: i32, %b: i32):
      %product = arith.muli %a, %b : i32
      scf.reduce.return %product : i32
    }
  }
  return %r : i32
}

// -----

// The bounds of the innermost loop vary.
// CHECK-LABEL: func.func @nest(
//  CHECK-NEXT:   scf.parallel (%[[I:[a-z0-9_]+]], %[[J:[a-z0-9_]+]]) =
//  CHECK-NEXT:   scf.parallel ({{.*}}) = (%[[I]]) to (%[[J]])
func.func @nest(%lb: index, %ub: index, %s: index, %out: memref<?x?x?xindex>) {
  scf.parallel (%i) = (%lb) to (%ub) step (%s) {
    scf.parallel (%j) = (%lb) to (%ub) step (%s) {
      scf.parallel (%k) = (%i) to (%j) step (%s) {
        memref.store %k, %out[%i, %j, %k] : memref<?x?x?xindex>
      }
    }
  }
  return
}

// -----

// CHECK-LABEL: func.func @mapped(
//       CHECK:   scf.forall ({{.*}}) in (1)
//  CHECK-NEXT:   memref.store %c0
func.func @mapped(%out: memref<index>) {
  scf.forall (%i) in (1) {
    memref.store %i, %out[] : memref<index>
  } {mapping = [#gpu.thread<x>]}
  return
}

// -----

// The second write sees the first.
// CHECK-LABEL: func.func @single_trip_writes(
//  CHECK-SAME:   %[[T:[a-z0-9_]+]]: tensor<4xf32>
//  CHECK-NEXT:   %[[FIRST:[a-z0-9_]+]] = tensor.insert_slice {{.*}} into %[[T]][0]
//  CHECK-NEXT:   %[[BOTH:[a-z0-9_]+]] = tensor.insert_slice {{.*}} into %[[FIRST]][2]
//  CHECK-NEXT:   return %[[BOTH]]
func.func @single_trip_writes(%t: tensor<4xf32>, %part: tensor<1xf32>) -> tensor<4xf32> {
  %r = scf.forall (%i) in (1) shared_outs(%out = %t) -> (tensor<4xf32>) {
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %part into %out[0] [1] [1] : tensor<1xf32> into tensor<4xf32>
      tensor.parallel_insert_slice %part into %out[2] [1] [1] : tensor<1xf32> into tensor<4xf32>
    }
  }
  return %r : tensor<4xf32>
}

// -----

// Nothing writes the first tensor, and only the size of the second is used.
// CHECK-LABEL: func.func @needless_sharing(
//  CHECK-SAME:   %[[T:[a-z0-9_]+]]: tensor<?xf32>, %[[U:[a-z0-9_]+]]: tensor<?xf32>
//   CHECK-NOT:   scf.forall
//       CHECK:   %[[SIZE:[a-z0-9_]+]] = tensor.dim %[[U]],
//  CHECK-NEXT:   return %[[T]], %[[SIZE]]
func.func @needless_sharing(%t: tensor<?xf32>, %u: tensor<?xf32>, %part: tensor<1xf32>) -> (tensor<?xf32>, index) {
  %c0 = arith.constant 0 : index
  %r:2 = scf.forall (%i) in (4) shared_outs(%a = %t, %b = %u) -> (tensor<?xf32>, tensor<?xf32>) {
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %part into %b[%i] [1] [1] : tensor<1xf32> into tensor<?xf32>
    }
  }
  %size = tensor.dim %r#1, %c0 : tensor<?xf32>
  return %r#0, %size : tensor<?xf32>, index
}

// -----

// Each write keeps its destination, whatever their order.
// CHECK-LABEL: func.func @static_tensors(
//  CHECK-SAME:   %[[X:[a-z0-9_]+]]: tensor<1xf32>, %[[Y:[a-z0-9_]+]]: tensor<1xf32>
//  CHECK-NEXT:   scf.forall {{.*}} shared_outs(%[[A:[a-z0-9_]+]] = {{.*}}, %[[B:[a-z0-9_]+]] = {{.*}}) -> (tensor<4xf32>, tensor<4xf32>)
//       CHECK:   tensor.parallel_insert_slice %[[X]] into %[[B]]
//  CHECK-NEXT:   tensor.parallel_insert_slice %[[Y]] into %[[A]]
func.func @static_tensors(%x: tensor<1xf32>, %y: tensor<1xf32>, %t: tensor<4xf32>) -> (tensor<?xf32>, tensor<?xf32>) {
  %init = tensor.cast %t : tensor<4xf32> to tensor<?xf32>
  %r:2 = scf.forall (%i) in (4) shared_outs(%a = %init, %b = %init) -> (tensor<?xf32>, tensor<?xf32>) {
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %x into %b[%i] [1] [1] : tensor<1xf32> into tensor<?xf32>
      tensor.parallel_insert_slice %y into %a[%i] [1] [1] : tensor<1xf32> into tensor<?xf32>
    }
  }
  return %r#0, %r#1 : tensor<?xf32>, tensor<?xf32>
}
