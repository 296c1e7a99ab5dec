// RUN: pyopt %s --split-input-file --convert-linalg-to-loops --mlir-print-local-scope | FileCheck %s

// The load stays inside the image at both ends.
// CHECK-LABEL: func @padding
//       CHECK:   %[[LEAST:.+]] = constant -128 : i8
//       CHECK:   scf.for %[[X:.+]] =
//  CHECK-NEXT:     scf.for %[[Z:.+]] =
//  CHECK-NEXT:       %[[WANTED:.+]] = affine.apply affine_map<(d0, d1) -> (d0 + d1 - 1)>(%[[X]], %[[Z]])
//  CHECK-NEXT:       %[[BELOW_END:.+]] = affine.min {{.*}} -> (d0 + d1 - 1, 4)>(%[[X]], %[[Z]])
//  CHECK-NEXT:       %[[INSIDE:.+]] = affine.max affine_map<(d0) -> (d0, 0)>(%[[BELOW_END]])
//  CHECK-NEXT:       %[[IS_OUTSIDE:.+]] = cmpi ne, %[[INSIDE]], %[[WANTED]]
//  CHECK-NEXT:       %[[LOADED:.+]] = load %arg0[%[[INSIDE]]]
//  CHECK-NEXT:       %[[NEW:.+]] = select %[[IS_OUTSIDE]], %[[LEAST]], %[[LOADED]]
//  CHECK-NEXT:       %[[OLD:.+]] = load %arg2[%[[X]]]
//  CHECK-NEXT:       %[[KEEP:.+]] = cmpi sgt, %[[OLD]], %[[NEW]]
//  CHECK-NEXT:       %[[GREATER:.+]] = select %[[KEEP]], %[[OLD]], %[[NEW]]
//  CHECK-NEXT:       store %[[GREATER]], %arg2[%[[X]]]
func @padding(%x: memref<5xi8>, %window: memref<3xi8>, %y: memref<?xi8>) {
  linalg.pooling_max(%x, %window, %y) {padding = dense<1> : tensor<1x2xi64>} : memref<5xi8>, memref<3xi8>, memref<?xi8>
  return
}

// -----

// CHECK-LABEL: func @filter_comes_first
//       CHECK:   scf.for %[[B:.+]] =
//  CHECK-NEXT:     scf.for %[[X:.+]] =
//  CHECK-NEXT:       scf.for %[[K:.+]] =
//  CHECK-NEXT:         scf.for %[[Q:.+]] =
//  CHECK-NEXT:           scf.for %[[Z:.+]] =
//  CHECK-NEXT:             load %arg0[%[[Z]], %[[Q]], %[[K]]]
//  CHECK-NEXT:             %[[PLACE:.+]] = affine.apply affine_map<(d0, d1) -> (d0 * 2 + d1)>(%[[X]], %[[Z]])
//  CHECK-NEXT:             load %arg1[%[[B]], %[[PLACE]], %[[Q]]]
//       CHECK:             store %{{.+}}, %arg2[%[[B]], %[[X]], %[[K]]]
func @filter_comes_first(%filter: memref<3x2x4xf32>, %x: memref<1x7x2xf32>, %y: memref<1x3x4xf32>) {
  linalg.conv(%filter, %x, %y) {strides = [2]} : memref<3x2x4xf32>, memref<1x7x2xf32>, memref<1x3x4xf32>
  return
}

// -----

// CHECK-LABEL: func @permuted_copy
//       CHECK:   scf.for %[[I:.+]] =
//  CHECK-NEXT:     scf.for %[[J:.+]] =
//  CHECK-NEXT:       %[[ELEMENT:.+]] = load %arg0[%[[I]], %[[J]]]
//  CHECK-NEXT:       store %[[ELEMENT]], %arg1[%[[J]], %[[I]]]
func @permuted_copy(%x: memref<2x3xf32>, %y: memref<3x2xf32>) {
  linalg.copy(%x, %y) {outputPermutation = affine_map<(i, j) -> (j, i)>} : memref<2x3xf32>, memref<3x2xf32>
  return
}

// -----

// CHECK-LABEL: func @leading_arguments_are_indices
//       CHECK:   scf.for %[[I:.+]] =
//  CHECK-NEXT:     store %[[I]], %arg0[%[[I]]]
func @leading_arguments_are_indices(%buffer: memref<4xindex>) {
  linalg.indexed_generic {indexing_maps = [affine_map<(i) -> (i)>], iterator_types = ["parallel"]}
      outs(%buffer : memref<4xindex>) {
  ^bb0(%i: index, %old: index):
    linalg.yield %i : index
  }
  %c0 = constant 0 : index
  %first = load %buffer[%c0] : memref<4xindex>
  return
}

// -----

// An empty image has no nearest element to load.
// CHECK-LABEL: func @nothing_but_padding
//   CHECK-NOT:   load %arg0
//       CHECK:   store
func @nothing_but_padding(%image: memref<0xf32>, %window: memref<1xf32>, %out: memref<2xf32>) {
  linalg.pooling_sum(%image, %window, %out) {padding = dense<1> : tensor<1x2xi64>}
      : memref<0xf32>, memref<1xf32>, memref<2xf32>
  return
}

// -----

// An image of dynamic size may be empty, so no load is safe without a guard.
// CHECK-LABEL: func @image_may_be_empty
//       CHECK:   %[[ZERO:.+]] = constant 0.000000e+00 : f32
//       CHECK:   %[[WANTED:.+]] = affine.apply
//  CHECK-NEXT:   %[[SIZE:.+]] = dim %arg0
//  CHECK-NEXT:   %[[INSIDE:.+]] = cmpi ult, %[[WANTED]], %[[SIZE]]
//  CHECK-NEXT:   scf.if %[[INSIDE]] -> (f32) {
//  CHECK-NEXT:     %[[LOADED:.+]] = load %arg0[%[[WANTED]]]
//  CHECK-NEXT:     scf.yield %[[LOADED]]
//  CHECK-NEXT:   } else {
//  CHECK-NEXT:     scf.yield %[[ZERO]]
func @image_may_be_empty(%image: memref<?xf32>, %window: memref<3xf32>, %out: memref<2xf32>) {
  linalg.pooling_sum(%image, %window, %out) {padding = dense<2> : tensor<1x2xi64>}
      : memref<?xf32>, memref<3xf32>, memref<2xf32>
  return
}
