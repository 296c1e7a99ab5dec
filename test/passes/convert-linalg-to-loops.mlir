// RUN: pyopt %s --split-input-file --convert-linalg-to-loops | FileCheck %s

// CHECK-LABEL: func.func @bounds_come_from_first_operand
//  CHECK-SAME:     (%[[A:.+]]: memref<?x3xf32>, %[[X:.+]]: memref<3xf32>, %[[Y:.+]]: memref<?xf32>)
//   CHECK-DAG:   %[[C0:.+]] = arith.constant 0 : index
//   CHECK-DAG:   %[[C3:.+]] = arith.constant 3 : index
//       CHECK:   %[[ROWS:.+]] = memref.dim %[[A]], %[[C0]]
//  CHECK-NEXT:   scf.for %[[M:.+]] = %[[C0]] to %[[ROWS]] step
//  CHECK-NEXT:     scf.for %[[K:.+]] = %[[C0]] to %[[C3]] step
//  CHECK-NEXT:       %[[LEFT:.+]] = memref.load %[[A]][%[[M]], %[[K]]]
//  CHECK-NEXT:       %[[RIGHT:.+]] = memref.load %[[X]][%[[K]]]
//  CHECK-NEXT:       %[[OLD:.+]] = memref.load %[[Y]][%[[M]]]
//  CHECK-NEXT:       %[[PRODUCT:.+]] = arith.mulf %[[LEFT]], %[[RIGHT]]
//  CHECK-NEXT:       %[[SUM:.+]] = arith.addf %[[OLD]], %[[PRODUCT]]
//  CHECK-NEXT:       memref.store %[[SUM]], %[[Y]][%[[M]]]
func.func @bounds_come_from_first_operand(%a: memref<?x3xf32>, %x: memref<3xf32>, %y: memref<?xf32>) {
  linalg.matvec ins(%a, %x : memref<?x3xf32>, memref<3xf32>) outs(%y : memref<?xf32>)
  return
}

// -----

//       CHECK: #[[$SLIDE:.+]] = affine_map<(d0, d1) -> (d0 * 2 + d1 * 3)>
// CHECK-LABEL: func.func @strides_and_dilations
//       CHECK:   scf.for %[[N:.+]] =
//  CHECK-NEXT:     scf.for %[[W:.+]] =
//  CHECK-NEXT:       scf.for %[[C:.+]] =
//  CHECK-NEXT:         scf.for %[[OFFSET:.+]] =
//  CHECK-NEXT:           %[[PLACE:.+]] = affine.apply #[[$SLIDE]](%[[W]], %[[OFFSET]])
//  CHECK-NEXT:           memref.load %arg0[%[[N]], %[[PLACE]], %[[C]]]
func.func @strides_and_dilations(%x: memref<1x8x2xf32>, %window: memref<2xf32>, %y: memref<1x3x2xf32>) {
  linalg.pooling_nwc_sum {strides = dense<2> : tensor<1xi64>, dilations = dense<3> : tensor<1xi64>}
      ins(%x, %window : memref<1x8x2xf32>, memref<2xf32>) outs(%y : memref<1x3x2xf32>)
  return
}

// -----

// CHECK-LABEL: func.func @index_is_induction_variable
//       CHECK:   scf.for %[[I:.+]] =
//  CHECK-NEXT:     memref.store %[[I]], %arg0[%[[I]]]
func.func @index_is_induction_variable(%buffer: memref<4xindex>) {
  linalg.map outs(%buffer : memref<4xindex>) (%old: index) {
    %i = linalg.index 0 : index
    linalg.yield %i : index
  }
  return
}

// -----

// CHECK-LABEL: func.func @rank_zero_has_no_loop
//  CHECK-NEXT:   memref.store %arg0, %arg1[]
func.func @rank_zero_has_no_loop(%value: f32, %buffer: memref<f32>) {
  linalg.fill ins(%value : f32) outs(%buffer : memref<f32>)
  return
}

// -----

// CHECK-LABEL: func.func @tensors_stay
//  CHECK-NEXT:   linalg.fill
func.func @tensors_stay(%value: f32, %init: tensor<4xf32>) -> tensor<4xf32> {
  %0 = linalg.fill ins(%value : f32) outs(%init : tensor<4xf32>) -> tensor<4xf32>
  return %0 : tensor<4xf32>
}
