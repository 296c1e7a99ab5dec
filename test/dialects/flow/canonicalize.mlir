// RUN: pyopt %s --split-input-file --canonicalize --cse | FileCheck %s

// CHECK-LABEL: func.func @dim_of_whole_load(
//  CHECK-SAME:     %[[T:.+]]: !flow
//  CHECK-NEXT:   %[[SHAPE:.+]] = flow.dispatch.shape %[[T]]
//  CHECK-NEXT:   %[[SIZE:.+]] = shapex.ranked_dim %[[SHAPE]][1]
//  CHECK-NEXT:   return %[[SIZE]]
func.func @dim_of_whole_load(%t: !flow.dispatch.tensor<readonly:?x?xf32>) -> index {
  %c1 = arith.constant 1 : index
  %all = flow.dispatch.tensor.load %t, offsets = [], sizes = [], strides = [] : !flow.dispatch.tensor<readonly:?x?xf32> -> tensor<?x?xf32>
  %size = tensor.dim %all, %c1 : tensor<?x?xf32>
  return %size : index
}

// -----

// CHECK-LABEL: func.func @dim_of_a_row(
//  CHECK-SAME:     , %[[N:.+]]: index)
//  CHECK-NEXT:   return %[[N]]
func.func @dim_of_a_row(%t: !flow.dispatch.tensor<readonly:?x?xf32>, %n: index) -> index {
  %c0 = arith.constant 0 : index
  %row = flow.dispatch.tensor.load %t, offsets = [0, 0], sizes = [1, %n], strides = [1, 1] : !flow.dispatch.tensor<readonly:?x?xf32> -> tensor<?xf32>
  %size = tensor.dim %row, %c0 : tensor<?xf32>
  return %size : index
}

// -----

// CHECK-LABEL: func.func @dim_of_dispatch(
//  CHECK-SAME:     %[[N:.+]]: index)
//  CHECK-NEXT:   return %[[N]]
func.func @dim_of_dispatch(%n: index) -> index {
  %c1 = arith.constant 1 : index
  %t = flow.dispatch.workgroups[%c1]() : () -> tensor<4x?xf32>{%n} = (%out: !flow.dispatch.tensor<writeonly:4x?xf32>) {
    flow.return
  }
  %size = tensor.dim %t, %c1 : tensor<4x?xf32>
  return %size : index
}

// -----

// The load gets a static type, and the store absorbs the cast that this leaves.
// CHECK-LABEL: func.func @constant_tile(
//  CHECK-NEXT:   %[[TILE:.+]] = flow.dispatch.tensor.load %{{.+}}, offsets = [2], sizes = [2], strides = [1] : {{.+}} -> tensor<2xf32>
//  CHECK-NEXT:   flow.dispatch.tensor.store %[[TILE]], %{{.+}}, offsets = [0], sizes = [2], strides = [1] : tensor<2xf32>
func.func @constant_tile(%t: !flow.dispatch.tensor<readwrite:4xf32>) {
  %c2 = arith.constant 2 : index
  %tile = flow.dispatch.tensor.load %t, offsets = [%c2], sizes = [%c2], strides = [1] : !flow.dispatch.tensor<readwrite:4xf32> -> tensor<?xf32>
  flow.dispatch.tensor.store %tile, %t, offsets = [0], sizes = [%c2], strides = [1] : tensor<?xf32> -> !flow.dispatch.tensor<readwrite:4xf32>
  return
}

// -----

// CHECK-LABEL: func.func @constant_contradicts_the_type(
//       CHECK:   sizes = [%c2]
func.func @constant_contradicts_the_type(%t: !flow.dispatch.tensor<readonly:4xf32>) -> tensor<3xf32> {
  %c2 = arith.constant 2 : index
  %tile = flow.dispatch.tensor.load %t, offsets = [0], sizes = [%c2], strides = [1] : !flow.dispatch.tensor<readonly:4xf32> -> tensor<3xf32>
  return %tile : tensor<3xf32>
}

// -----

// CHECK-LABEL: func.func @loads_around_a_store_differ(
//  CHECK-NEXT:   %[[BEFORE:.+]] = flow.dispatch.tensor.load
//  CHECK-NEXT:   flow.dispatch.tensor.store
//  CHECK-NEXT:   %[[AFTER:.+]] = flow.dispatch.tensor.load
//  CHECK-NEXT:   return %[[BEFORE]], %[[AFTER]]
func.func @loads_around_a_store_differ(%t: !flow.dispatch.tensor<readwrite:f32>, %new: tensor<f32>) -> (tensor<f32>, tensor<f32>) {
  %before = flow.dispatch.tensor.load %t, offsets = [], sizes = [], strides = [] : !flow.dispatch.tensor<readwrite:f32> -> tensor<f32>
  flow.dispatch.tensor.store %new, %t, offsets = [], sizes = [], strides = [] : tensor<f32> -> !flow.dispatch.tensor<readwrite:f32>
  %after = flow.dispatch.tensor.load %t, offsets = [], sizes = [], strides = [] : !flow.dispatch.tensor<readwrite:f32> -> tensor<f32>
  return %before, %after : tensor<f32>, tensor<f32>
}

// -----

// An unused operand, a constant and a repeat go. The tied repeat is other storage, and stays.
// CHECK-LABEL: func.func @needless_operands(
//  CHECK-SAME:     %[[T:.+]]: tensor<?xf32>, %[[N:.+]]: index)
//       CHECK:   flow.dispatch.workgroups[%{{.+}}](%[[T]], %[[T]]) : (tensor<?xf32>{%[[N]]}, tensor<?xf32>{%[[N]]}) -> %[[T]]{%[[N]]} =
//  CHECK-NEXT:       (%[[IN:.+]]: !flow.dispatch.tensor<readonly:?xf32>, %[[OUT:.+]]: !flow.dispatch.tensor<readwrite:?xf32>)
//  CHECK-NEXT:     %[[TILE:.+]] = flow.dispatch.tensor.load %[[IN]], offsets = [1]
//  CHECK-NEXT:     %[[SUM:.+]] = arith.addf %[[TILE]], %[[TILE]]
//  CHECK-NEXT:     flow.dispatch.tensor.store %[[SUM]], %[[OUT]]
func.func @needless_operands(%t: tensor<?xf32>, %n: index) -> tensor<?xf32> {
  %c1 = arith.constant 1 : index
  %0 = flow.dispatch.workgroups[%c1](%n, %c1, %t, %t, %t) : (index, index, tensor<?xf32>{%n}, tensor<?xf32>{%n}, tensor<?xf32>{%n}) -> %t{%n} =
      (%unused: index, %one: index, %a: !flow.dispatch.tensor<readonly:?xf32>, %b: !flow.dispatch.tensor<readonly:?xf32>, %out: !flow.dispatch.tensor<readwrite:?xf32>) {
    %x = flow.dispatch.tensor.load %a, offsets = [%one], sizes = [2], strides = [1] : !flow.dispatch.tensor<readonly:?xf32> -> tensor<2xf32>
    %y = flow.dispatch.tensor.load %b, offsets = [1], sizes = [2], strides = [1] : !flow.dispatch.tensor<readonly:?xf32> -> tensor<2xf32>
    %sum = arith.addf %x, %y : tensor<2xf32>
    flow.dispatch.tensor.store %sum, %out, offsets = [0], sizes = [2], strides = [1] : tensor<2xf32> -> !flow.dispatch.tensor<readwrite:?xf32>
    flow.return
  }
  return %0 : tensor<?xf32>
}

// -----

// CHECK-LABEL: func.func @unused_dispatch_with_effects(
//       CHECK:   vector.print
func.func @unused_dispatch_with_effects(%n: index) {
  flow.dispatch.workgroups[%n]() : () -> () = () {
    %id = flow.dispatch.workgroup.id[0] : index
    vector.print %id : index
    flow.return
  }
  return
}
