// RUN: pyopt %s --split-input-file --verify-diagnostics --iree-linalg-ext-tile | FileCheck %s

// A tile of the input goes to the place that is as far from the end of the output.
//   CHECK-DAG: #[[$REST:.+]] = affine_map<(d0)[s0, s1] -> (10, -d0 + s1)>
//   CHECK-DAG: #[[$MIRROR:.+]] = affine_map<()[s0, s1, s2] -> (s0 - s1 - s2)>
// CHECK-LABEL: func @reverse_buffer
//       CHECK:   scf.for %[[I:.+]] = %c0 to %[[END:.+]] step %c10
//       CHECK:     %[[SIZE:.+]] = affine.min #[[$REST]](%[[I]])[%c10, %[[END]]]
//       CHECK:     %[[FROM:.+]] = memref.subview %arg0[%[[I]]] [%[[SIZE]]] [1]
//       CHECK:     %[[LENGTH:.+]] = memref.dim %arg0, %c0
//       CHECK:     %[[PLACE:.+]] = affine.apply #[[$MIRROR]]()[%[[LENGTH]], %[[I]], %[[SIZE]]]
//       CHECK:     %[[TO:.+]] = memref.subview %arg1[%[[PLACE]]] [%[[SIZE]]] [1]
//       CHECK:     linalg_ext.reverse {{.*}}"tiling_output"} ins(%[[FROM]] : {{.*}}) outs(%[[TO]] :
func @reverse_buffer(%samples: memref<?xf32>, %backwards: memref<?xf32>) {
  linalg_ext.reverse dimensions(dense<0> : tensor<1xi64>) {__internal_linalg_transform__ = "tiling_input"}
      ins(%samples : memref<?xf32>) outs(%backwards : memref<?xf32>)
  return
}

// -----

// Both offsets are mirrored, and the loops carry the result.
// CHECK-LABEL: func @turn_upside_down
//       CHECK:   %[[RESULT:.+]] = scf.for %[[I:.+]] = {{.*}} step %c10 iter_args(%[[OUTER:.+]] = %arg1)
//       CHECK:     %[[HEIGHT:.+]] = affine.min
//       CHECK:     scf.for %[[J:.+]] = {{.*}} step %c20 iter_args(%[[INNER:.+]] = %[[OUTER]])
//       CHECK:       %[[WIDTH:.+]] = affine.min
//       CHECK:       %[[FROM:.+]] = tensor.extract_slice %arg0[%[[I]], %[[J]]] [%[[HEIGHT]], %[[WIDTH]]]
//       CHECK:       %[[ROW:.+]] = affine.apply {{.*}}, %[[I]], %[[HEIGHT]]]
//       CHECK:       %[[COLUMN:.+]] = affine.apply {{.*}}, %[[J]], %[[WIDTH]]]
//       CHECK:       %[[TO:.+]] = tensor.extract_slice %arg1[%[[ROW]], %[[COLUMN]]]
//       CHECK:       %[[TILE:.+]] = linalg_ext.reverse {{.*}} ins(%[[FROM]] : {{.*}}) outs(%[[TO]] :
//       CHECK:       tensor.insert_slice %[[TILE]] into %[[INNER]][%[[ROW]], %[[COLUMN]]] [%[[HEIGHT]], %[[WIDTH]]]
//       CHECK:   return %[[RESULT]]
func @turn_upside_down(%image: tensor<?x?xf32>, %canvas: tensor<?x?xf32>) -> tensor<?x?xf32> {
  %turned = linalg_ext.reverse dimensions(dense<[0, 1]> : tensor<2xi64>)
      {__internal_linalg_transform__ = "tiling_input"}
      ins(%image : tensor<?x?xf32>) outs(%canvas : tensor<?x?xf32>) : tensor<?x?xf32>
  return %turned : tensor<?x?xf32>
}

// -----

// Each workgroup starts at its own tile, and skips those of the others.
// CHECK-LABEL: func @reverse_by_workgroups
//       CHECK:   %[[FIRST:.+]] = affine.apply #{{.+}}()[%workgroup_id_0]
//       CHECK:   %[[STEP:.+]] = affine.apply #{{.+}}()[%workgroup_count_0]
//       CHECK:   scf.for %[[I:.+]] = %[[FIRST]] to %{{.+}} step %[[STEP]]
//       CHECK:     %[[PLACE:.+]] = affine.apply #{{.+}}()[%{{.+}}, %[[I]], %{{.+}}]
//       CHECK:     %[[TILE:.+]] = linalg_ext.reverse {{.*}}"distribute_output"
//       CHECK:     tensor.insert_slice %[[TILE]] into %{{.+}}[%[[PLACE]]]
func @reverse_by_workgroups(%samples: tensor<?xf32>, %space: tensor<?xf32>) -> tensor<?xf32> {
  %backwards = linalg_ext.reverse dimensions(dense<0> : tensor<1xi64>)
      {__internal_linalg_transform__ = "distribute_input"}
      ins(%samples : tensor<?xf32>) outs(%space : tensor<?xf32>) : tensor<?xf32>
  return %backwards : tensor<?xf32>
}

// -----

// CHECK-LABEL: func @dropped_dimension_keeps_its_offset
//       CHECK:   scf.for %[[I:.+]] = %c0 to %c25
//       CHECK:     %[[PART:.+]] = tensor.extract_slice %arg0[%[[I]]] [%[[SIZE:.+]]] [1] {{.*}}"tiling_output"
//       CHECK:     %[[ROW:.+]] = affine.apply #{{.+}}(%[[I]])[%arg2]
//       CHECK:     tensor.insert_slice %[[PART]] into %{{.+}}[%[[ROW]], 3] [%[[SIZE]], 1] [1, 1]
func @dropped_dimension_keeps_its_offset(%column: tensor<25xf32>, %table: tensor<?x4xf32>, %row: index) -> tensor<?x4xf32> {
  %new = tensor.insert_slice %column into %table[%row, 3] [25, 1] [1, 1]
      {__internal_linalg_transform__ = "tiling_input"} : tensor<25xf32> into tensor<?x4xf32>
  return %new : tensor<?x4xf32>
}

// -----

func @sorted_dimension(%keys: memref<64xi1>) {
  // expected-error @+1 {{can't be tiled along loop #0, which is a reduction}}
  linalg_ext.sort {__internal_linalg_transform__ = "tiling_input"} outs(%keys : memref<64xi1>) {
  ^bb0(%left: i1, %right: i1):
    linalg_ext.yield %right : i1
  }
  return
}

// -----

func @tile_smaller_than_a_block(%real: memref<128xf32>, %imaginary: memref<128xf32>) {
  %stage = constant 6 : index
  // expected-error @+1 {{would cut a butterfly; stage 6 needs a multiple of 2^6}}
  linalg_ext.fft {__internal_linalg_transform__ = "tiling_1d_stage5_fft_input"}
      ins(%stage : index) outs(%real, %imaginary : memref<128xf32>, memref<128xf32>)
  return
}
