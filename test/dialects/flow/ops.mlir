// RUN: pyopt %s --split-input-file --verify-diagnostics | FileCheck %s
// RUN: pyopt %s --split-input-file --mlir-print-op-generic | pyopt --split-input-file | FileCheck %s

// CHECK-LABEL: func.func @dispatch(
//  CHECK-SAME:     %[[T:[a-z0-9_]+]]: tensor<?x4xf32>, %[[N:[a-z0-9_]+]]: index)
//  CHECK-NEXT:   flow.dispatch.workgroups[%[[N]]](%[[T]], %[[N]]) : (tensor<?x4xf32>{%[[N]]}, index) -> tensor<?xf32>{%[[N]]} attributes {hot} =
//  CHECK-NEXT:       (%[[IN:[a-z0-9_]+]]: !flow.dispatch.tensor<readonly:?x4xf32>, %[[I:[a-z0-9_]+]]: index, %[[OUT:[a-z0-9_]+]]: !flow.dispatch.tensor<writeonly:?xf32>) {
//  CHECK-NEXT:     %[[COLUMN:.+]] = flow.dispatch.tensor.load %[[IN]], offsets = [0, 2], sizes = [%[[I]], 1], strides = [1, 1] : !flow.dispatch.tensor<readonly:?x4xf32> -> tensor<?xf32>
//  CHECK-NEXT:     flow.dispatch.tensor.store %[[COLUMN]], %[[OUT]], offsets = [], sizes = [], strides = [] : tensor<?xf32> -> !flow.dispatch.tensor<writeonly:?xf32>
//  CHECK-NEXT:     flow.return
func.func @dispatch(%t: tensor<?x4xf32>, %n: index) -> tensor<?xf32> {
  %0 = flow.dispatch.workgroups[%n](%t, %n) : (tensor<?x4xf32>{%n}, index) -> tensor<?xf32>{%n} attributes {hot} =
      (%in: !flow.dispatch.tensor<readonly:?x4xf32>, %rows: index, %out: !flow.dispatch.tensor<writeonly:?xf32>) {
    %column = flow.dispatch.tensor.load %in, offsets = [0, 2], sizes = [%rows, 1], strides = [1, 1] : !flow.dispatch.tensor<readonly:?x4xf32> -> tensor<?xf32>
    flow.dispatch.tensor.store %column, %out, offsets = [], sizes = [], strides = [] : tensor<?xf32> -> !flow.dispatch.tensor<writeonly:?xf32>
    flow.return
  }
  return %0 : tensor<?xf32>
}

// -----

// The access of its argument tells which capture of a value is the tied one.
// CHECK-LABEL: func.func @tied_to_a_repeated_operand(
//  CHECK-SAME:     %[[T:[a-z0-9_]+]]: tensor<?xf32>, %[[N:[a-z0-9_]+]]: index)
//  CHECK-NEXT:   -> (tensor<f32>, %[[T]]{%[[N]]}) =
//  CHECK-NEXT:     <readonly:?xf32>, %{{.+}}<readwrite:?xf32>, %{{.+}}<writeonly:f32>
func.func @tied_to_a_repeated_operand(%t: tensor<?xf32>, %n: index) {
  %0:2 = flow.dispatch.workgroups[%n, %n](%t, %t) : (tensor<?xf32>{%n}, tensor<?xf32>{%n}) -> (tensor<f32>, %t{%n}) =
      (%a: !flow.dispatch.tensor<readonly:?xf32>, %b: !flow.dispatch.tensor<readwrite:?xf32>, %c: !flow.dispatch.tensor<writeonly:f32>) {
    flow.return
  }
  return
}

// -----

// CHECK-LABEL: func.func @queries(
//  CHECK-NEXT:   %workgroup_id_0 = flow.dispatch.workgroup.id[0] : index
//  CHECK-NEXT:   %workgroup_count_1 = flow.dispatch.workgroup.count[1] : index
//  CHECK-NEXT:   %workgroup_size_2 = flow.dispatch.workgroup.size[2] : index
//  CHECK-NEXT:   %shape = flow.dispatch.shape %{{.+}} : !flow.dispatch.tensor<readonly:?x4xf32> -> !shapex.ranked_shape<[?,4]>
func.func @queries(%t: !flow.dispatch.tensor<readonly:?x4xf32>) {
  %0 = flow.dispatch.workgroup.id[0] : index
  %1 = flow.dispatch.workgroup.count[1] : index
  %2 = flow.dispatch.workgroup.size[2] : index
  %3 = flow.dispatch.shape %t : !flow.dispatch.tensor<readonly:?x4xf32> -> !shapex.ranked_shape<[?,4]>
  return
}

// -----

// CHECK-LABEL: func.func @update(
//  CHECK-SAME:     %[[PART:[a-z0-9_]+]]: tensor<2xf32>, %[[T:[a-z0-9_]+]]: tensor<?xf32>, %[[I:[a-z0-9_]+]]: index, %[[N:[a-z0-9_]+]]: index)
//  CHECK-NEXT:   flow.tensor.update %[[PART]], %[[T]][%[[I]]] : tensor<2xf32> -> %[[T]] as tensor<?xf32>{%[[N]]}
func.func @update(%part: tensor<2xf32>, %t: tensor<?xf32>, %i: index, %n: index) {
  %0 = flow.tensor.update %part, %t[%i] : tensor<2xf32> -> %t as tensor<?xf32>{%n}
  return
}
