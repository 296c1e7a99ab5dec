// RUN: pyopt %s --iree-flow-dispatch-linalg-on-tensors-pass --verify-diagnostics | FileCheck %s

// Each tile is reversed, and stored as far from the end as it was from the start.
//   CHECK-DAG: #[[$TIMES:.+]] = affine_map<(d0)[s0] -> (d0 * s0)>
//   CHECK-DAG: #[[$MIN:.+]] = affine_map<(d0)[s0, s1] -> (s0, -d0 + s1)>
//   CHECK-DAG: #[[$MIRROR:.+]] = affine_map<()[s0, s1, s2] -> (s0 - s1 - s2)>
// CHECK-LABEL: func private @reverse(
//   CHECK-DAG:   %[[ONE:.+]] = constant 1 : index
//   CHECK-DAG:   %[[N:.+]] = shapex.ranked_dim
//       CHECK:   %[[T:.+]] = shapex.tie_shape
//       CHECK:   %[[RESULT:.+]] = flow.dispatch.workgroups[%{{.+}}, %[[ONE]], %[[ONE]]](%[[T]], %[[N]]) : (tensor<?xi32>{%{{.+}}}, index) -> tensor<?xi32>{%{{.+}}} =
//  CHECK-NEXT:       (%[[IN:.+]]: !flow.dispatch.tensor<readonly:?xi32>, %[[LENGTH:.+]]: index, %[[OUT:.+]]: !flow.dispatch.tensor<writeonly:?xi32>) {
//       CHECK:     %[[ALL:.+]] = flow.dispatch.tensor.load %[[IN]], offsets = [], sizes = [], strides = []
//  CHECK-NEXT:     %[[EMPTY:.+]] = linalg.init_tensor [%[[LENGTH]]]
//  CHECK-NEXT:     %[[SIZE:.+]] = flow.dispatch.workgroup.size[0]
//  CHECK-NEXT:     %[[END:.+]] = tensor.dim %[[ALL]]
//  CHECK-NEXT:     %[[ID:.+]] = flow.dispatch.workgroup.id[0]
//  CHECK-NEXT:     %[[COUNT:.+]] = flow.dispatch.workgroup.count[0]
//  CHECK-NEXT:     %[[START:.+]] = affine.apply #[[$TIMES]](%[[ID]])[%[[SIZE]]]
//  CHECK-NEXT:     %[[STEP:.+]] = affine.apply #[[$TIMES]](%[[COUNT]])[%[[SIZE]]]
//  CHECK-NEXT:     scf.for %[[I:.+]] = %[[START]] to %[[END]] step %[[STEP]] {
//  CHECK-NEXT:       %[[EXTENT:.+]] = affine.min #[[$MIN]](%[[I]])[%[[SIZE]], %[[END]]]
//  CHECK-NEXT:       %[[TILE:.+]] = flow.dispatch.tensor.load %[[IN]], offsets = [%[[I]]], sizes = [%[[EXTENT]]], strides = [1]
//  CHECK-NEXT:       %[[WHOLE:.+]] = tensor.dim %[[ALL]]
//  CHECK-NEXT:       %[[PLACE:.+]] = affine.apply #[[$MIRROR]]()[%[[WHOLE]], %[[I]], %[[EXTENT]]]
//  CHECK-NEXT:       %[[INIT:.+]] = tensor.extract_slice %[[EMPTY]][%[[PLACE]]] [%[[EXTENT]]] [1]
//  CHECK-NEXT:       %[[REVERSED:.+]] = linalg_ext.reverse {{.+}} {__internal_linalg_transform__ = "workgroup"} ins(%[[TILE]] : tensor<?xi32>) outs(%[[INIT]] :
//  CHECK-NEXT:       flow.dispatch.tensor.store %[[REVERSED]], %[[OUT]], offsets = [%[[PLACE]]], sizes = [%[[EXTENT]]], strides = [1]
//  CHECK-NEXT:     }
//  CHECK-NEXT:     flow.return
//       CHECK:   shapex.get_ranked_shape %[[RESULT]]
func private @reverse(%raw: tensor<?xi32>, %shape: !shapex.ranked_shape<[?]>) -> (tensor<?xi32>, !shapex.ranked_shape<[?]>) {
  %n = shapex.ranked_dim %shape[0] : !shapex.ranked_shape<[?]> -> index
  %t = shapex.tie_shape %raw, %shape : tensor<?xi32>, !shapex.ranked_shape<[?]>
  %empty = linalg.init_tensor [%n] : tensor<?xi32>
  %0 = linalg_ext.reverse dimensions(dense<0> : tensor<1xi64>) ins(%t : tensor<?xi32>) outs(%empty : tensor<?xi32>) : tensor<?xi32>
  %1 = shapex.get_ranked_shape %0 : tensor<?xi32> -> !shapex.ranked_shape<[?]>
  %unused = constant 0 : index  // dates the text to 2021
  return %0, %1 : tensor<?xi32>, !shapex.ranked_shape<[?]>
}
