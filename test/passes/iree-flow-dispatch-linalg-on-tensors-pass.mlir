// RUN: pyopt %s --split-input-file --iree-flow-dispatch-linalg-on-tensors-pass --verify-diagnostics | FileCheck %s
// A second run finds nothing left to do.
// RUN: pyopt %s --split-input-file --iree-flow-dispatch-linalg-on-tensors-pass --iree-flow-dispatch-linalg-on-tensors-pass | FileCheck %s

// The parallel loops are the workload, innermost first. The output is tied, and only its tiles are loaded.
// CHECK-LABEL: func.func @matmul(
//  CHECK-SAME:     %[[A:.+]]: tensor<6x4xf32>, %[[B:.+]]: tensor<4x8xf32>, %[[C:.+]]: tensor<6x8xf32>)
//       CHECK:   flow.dispatch.workgroups[%c8, %c6, %c1](%[[A]], %[[B]], %[[C]]) : ({{.+}}) -> %[[C]] =
//  CHECK-NEXT:       (%[[LEFT:.+]]: !flow.dispatch.tensor<readonly:6x4xf32>, %[[RIGHT:.+]]: !flow.dispatch.tensor<readonly:4x8xf32>, %[[OUT:.+]]: !flow.dispatch.tensor<readwrite:6x8xf32>)
//   CHECK-NOT:     flow.dispatch.tensor.load
//       CHECK:     scf.for %[[I:[a-z0-9]+]] =
//       CHECK:       scf.for %[[J:[a-z0-9]+]] =
//       CHECK:         %[[ROWS:.+]] = flow.dispatch.tensor.load %[[LEFT]], offsets = [%[[I]], 0]
//  CHECK-NEXT:         %[[COLUMNS:.+]] = flow.dispatch.tensor.load %[[RIGHT]], offsets = [0, %[[J]]]
//  CHECK-NEXT:         %[[OLD:.+]] = flow.dispatch.tensor.load %[[OUT]], offsets = [%[[I]], %[[J]]]
//  CHECK-NEXT:         %[[NEW:.+]] = linalg.matmul {__internal_linalg_transform__ = "workgroup"} ins(%[[ROWS]], %[[COLUMNS]] : {{.+}}) outs(%[[OLD]] :
//  CHECK-NEXT:         flow.dispatch.tensor.store %[[NEW]], %[[OUT]], offsets = [%[[I]], %[[J]]]
func.func @matmul(%a: tensor<6x4xf32>, %b: tensor<4x8xf32>, %c: tensor<6x8xf32>) -> tensor<6x8xf32> {
  %0 = linalg.matmul ins(%a, %b : tensor<6x4xf32>, tensor<4x8xf32>) outs(%c : tensor<6x8xf32>) -> tensor<6x8xf32>
  return %0 : tensor<6x8xf32>
}

// -----

// CHECK-LABEL: func.func @last_three_loops(
//       CHECK:   flow.dispatch.workgroups[%c5, %c4, %c3]
//       CHECK:     scf.for %[[Z:[a-z0-9]+]] =
//       CHECK:       scf.for %[[Y:[a-z0-9]+]] =
//       CHECK:         scf.for %[[X:[a-z0-9]+]] =
//       CHECK:           flow.dispatch.tensor.store {{.+}} offsets = [0, %[[Z]], %[[Y]], %[[X]]], sizes = [2,
func.func @last_three_loops(%t: tensor<2x3x4x5xf32>) -> tensor<2x3x4x5xf32> {
  %empty = tensor.empty() : tensor<2x3x4x5xf32>
  %0 = linalg.exp ins(%t : tensor<2x3x4x5xf32>) outs(%empty : tensor<2x3x4x5xf32>) -> tensor<2x3x4x5xf32>
  return %0 : tensor<2x3x4x5xf32>
}

// -----

// Other workgroups overwrite the tied copy, so the input is an operand of its own.
// CHECK-LABEL: func.func @input_is_also_the_output(
//  CHECK-SAME:     %[[T:.+]]: tensor<9xi32>)
//       CHECK:   flow.dispatch.workgroups[{{.+}}](%[[T]], %[[T]])
//  CHECK-NEXT:       <readonly:9xi32>, %{{.+}}<readwrite:9xi32>
func.func @input_is_also_the_output(%t: tensor<9xi32>) -> tensor<9xi32> {
  %0 = linalg_ext.reverse dimensions(dense<0> : tensor<1xi64>) ins(%t : tensor<9xi32>) outs(%t : tensor<9xi32>) : tensor<9xi32>
  return %0 : tensor<9xi32>
}

// -----

// Asking for its size doesn't keep the fill alive.
// CHECK-LABEL: func.func @fill_is_fused(
//   CHECK-NOT:   linalg.fill
//       CHECK:   flow.dispatch.workgroups
//  CHECK-NEXT:       %[[OUT:[a-z0-9]+]]: !flow.dispatch.tensor<writeonly:?xf32>
//   CHECK-NOT:     linalg.fill
//       CHECK:     scf.for
//       CHECK:       %[[ZEROS:.+]] = linalg.fill
//  CHECK-NEXT:       %[[SUMS:.+]] = linalg.matvec {{.+}} outs(%[[ZEROS]] :
//  CHECK-NEXT:       flow.dispatch.tensor.store %[[SUMS]], %[[OUT]]
func.func @fill_is_fused(%a: tensor<?x4xf32>, %x: tensor<4xf32>, %n: index) -> (tensor<?xf32>, index) {
  %c0 = arith.constant 0 : index
  %zero = arith.constant 0.0 : f32
  %empty = tensor.empty(%n) : tensor<?xf32>
  %zeros = linalg.fill ins(%zero : f32) outs(%empty : tensor<?xf32>) -> tensor<?xf32>
  %size = tensor.dim %zeros, %c0 : tensor<?xf32>
  %0 = linalg.matvec ins(%a, %x : tensor<?x4xf32>, tensor<4xf32>) outs(%zeros : tensor<?xf32>) -> tensor<?xf32>
  return %0, %size : tensor<?xf32>, index
}

// -----

// CHECK-LABEL: func.func @input_is_not_fused(
//       CHECK:   %[[FIRST:.+]] = flow.dispatch.workgroups
//       CHECK:     linalg.exp
//       CHECK:   flow.dispatch.workgroups[{{.+}}](%[[FIRST]])
//   CHECK-NOT:     linalg.exp
//       CHECK:     linalg.log
func.func @input_is_not_fused(%t: tensor<8xf32>) -> tensor<8xf32> {
  %empty = tensor.empty() : tensor<8xf32>
  %0 = linalg.exp ins(%t : tensor<8xf32>) outs(%empty : tensor<8xf32>) -> tensor<8xf32>
  %1 = linalg.log ins(%0 : tensor<8xf32>) outs(%empty : tensor<8xf32>) -> tensor<8xf32>
  return %1 : tensor<8xf32>
}

// -----

// CHECK-LABEL: func.func @cheap_producers_are_recomputed(
//  CHECK-SAME:     %[[T:.+]]: tensor<4x4xf32>, %[[AT:.+]]: tensor<i32>)
//   CHECK-NOT:   tensor.
//       CHECK:   flow.dispatch.workgroups[{{.+}}](%[[AT]], %[[T]])
//       CHECK:     %[[BOXED:.+]] = flow.dispatch.tensor.load {{.+}} -> tensor<i32>
//  CHECK-NEXT:     %[[ALL:.+]] = flow.dispatch.tensor.load {{.+}} -> tensor<4x4xf32>
//   CHECK-DAG:     %[[FLAT:.+]] = tensor.collapse_shape %[[ALL]]
//   CHECK-DAG:     %[[HALF:.+]] = tensor.extract %[[BOXED]][]
//       CHECK:     %[[TWICE:.+]] = arith.addi %[[HALF]], %[[HALF]]
//  CHECK-NEXT:     %[[START:.+]] = arith.index_cast %[[TWICE]]
//       CHECK:     scf.for %[[I:.+]] =
//       CHECK:       %[[SHIFTED:.+]] = affine.apply #{{.+}}(%[[I]])[%[[START]]]
//  CHECK-NEXT:       tensor.extract_slice %[[FLAT]][%[[SHIFTED]]]
func.func @cheap_producers_are_recomputed(%t: tensor<4x4xf32>, %at: tensor<i32>) -> tensor<8xf32> {
  %half = tensor.extract %at[] : tensor<i32>
  %twice = arith.addi %half, %half : i32
  %start = arith.index_cast %twice : i32 to index
  %flat = tensor.collapse_shape %t [[0, 1]] : tensor<4x4xf32> into tensor<16xf32>
  %part = tensor.extract_slice %flat[%start] [8] [1] : tensor<16xf32> to tensor<8xf32>
  %empty = tensor.empty() : tensor<8xf32>
  %0 = linalg.exp ins(%part : tensor<8xf32>) outs(%empty : tensor<8xf32>) -> tensor<8xf32>
  return %0 : tensor<8xf32>
}

// -----

// CHECK-LABEL: func.func @no_parallel_loop(
//  CHECK-SAME:     %[[X:.+]]: tensor<8xf32>, %[[SUM:.+]]: tensor<f32>)
//       CHECK:   flow.dispatch.workgroups[%c1, %c1, %c1](%[[X]], %[[SUM]])
//   CHECK-NOT:     scf.for
//       CHECK:     linalg.dot {__internal_linalg_transform__ = "workgroup"}
//  CHECK-NEXT:     flow.dispatch.tensor.store {{.+}} offsets = [],
func.func @no_parallel_loop(%x: tensor<8xf32>, %sum: tensor<f32>) -> tensor<f32> {
  %0 = linalg.dot ins(%x, %x : tensor<8xf32>, tensor<8xf32>) outs(%sum : tensor<f32>) -> tensor<f32>
  return %0 : tensor<f32>
}

// -----

// CHECK-LABEL: func.func @other_ops_get_one_workgroup(
//       CHECK:   %[[FLIPPED:.+]] = flow.dispatch.workgroups[%c1, %c1, %c1]
//   CHECK-NOT:     scf.for
//       CHECK:     linalg.generic
//       CHECK:   %[[ZEROS:.+]] = linalg.fill
//  CHECK-NEXT:   flow.dispatch.workgroups[%c1, %c1, %c1](%[[FLIPPED]], %[[ZEROS]]) : ({{.+}}) -> %[[ZEROS]] =
//       CHECK:     tensor.insert_slice
func.func @other_ops_get_one_workgroup(%t: tensor<8xf32>, %zero: f32) -> tensor<10xf32> {
  %flipped = linalg.generic {indexing_maps = [affine_map<(i) -> (7 - i)>, affine_map<(i) -> (i)>], iterator_types = ["parallel"]}
      ins(%t : tensor<8xf32>) outs(%t : tensor<8xf32>) {
    ^bb0(%x: f32, %old: f32):
      linalg.yield %x : f32
  } -> tensor<8xf32>
  %empty = tensor.empty() : tensor<10xf32>
  %zeros = linalg.fill ins(%zero : f32) outs(%empty : tensor<10xf32>) -> tensor<10xf32>
  %0 = tensor.insert_slice %flipped into %zeros[1] [8] [1] : tensor<8xf32> into tensor<10xf32>
  return %0 : tensor<10xf32>
}

// -----

// CHECK-LABEL: func.func @effects_keep_their_order(
//       CHECK:   flow.dispatch.workgroups[%c1, %c1, %c1]
//   CHECK-NOT:     scf.for
//       CHECK:       vector.print
func.func @effects_keep_their_order(%t: tensor<8xf32>) {
  %0 = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>], iterator_types = ["parallel"]} outs(%t : tensor<8xf32>) {
    ^bb0(%x: f32):
      vector.print %x : f32
      linalg.yield %x : f32
  } -> tensor<8xf32>
  return
}

// -----

// CHECK-LABEL: func.func @first_workgroup_takes_all_rows_of_a_scatter(
//       CHECK:   flow.dispatch.workgroups
//   CHECK-DAG:     %[[ONE:.+]] = arith.constant 1 : index
//   CHECK-DAG:     %[[ROWS:.+]] = arith.constant 6 : index
//       CHECK:     scf.for %[[I:[a-z0-9]+]] = %{{.+}} to %[[ONE]] step
//       CHECK:       scf.for %[[J:[a-z0-9]+]] =
//       CHECK:         flow.dispatch.tensor.load %{{.+}}, offsets = [%[[I]], %[[J]]], sizes = [%[[ROWS]],
//       CHECK:         flow.dispatch.tensor.store {{.+}} offsets = [0, %[[J]]], sizes = [4,
func.func @first_workgroup_takes_all_rows_of_a_scatter(%updates: tensor<6x8xf32>, %places: tensor<6x1xi32>, %t: tensor<4x8xf32>) -> tensor<4x8xf32> {
  %0 = linalg_ext.scatter ins(%updates, %places : tensor<6x8xf32>, tensor<6x1xi32>) outs(%t : tensor<4x8xf32>) {
    ^bb0(%update: f32, %current: f32):
      linalg_ext.yield %update : f32
  } -> tensor<4x8xf32>
  return %0 : tensor<4x8xf32>
}

// -----

// CHECK-LABEL: func.func @fft_without_coefficients_keeps_its_rows_whole(
//       CHECK:   flow.dispatch.workgroups[%c6, %c1, %c1]
//       CHECK:     flow.dispatch.tensor.store {{.+}} offsets = [%{{.+}}, 0]
func.func @fft_without_coefficients_keeps_its_rows_whole(%stage: index, %re: tensor<6x8xf32>, %im: tensor<6x8xf32>) -> tensor<6x8xf32> {
  %0:2 = linalg_ext.fft ins(%stage : index) outs(%re, %im : tensor<6x8xf32>, tensor<6x8xf32>) : tensor<6x8xf32>, tensor<6x8xf32>
  return %0#0 : tensor<6x8xf32>
}

// -----

// CHECK-LABEL: func.func @fft_tiles_are_whole_blocks(
//       CHECK:     %[[BLOCK:.+]] = arith.shli
//  CHECK-NEXT:     %[[SIZE:.+]] = flow.dispatch.workgroup.size[0]
//  CHECK-NEXT:     %[[TILE:.+]] = arith.muli %[[SIZE]], %[[BLOCK]]
//       CHECK:       affine.min {{.+}}[%[[TILE]],
func.func @fft_tiles_are_whole_blocks(%stage: index, %w: tensor<?xf32>, %re: tensor<64xf32>, %im: tensor<64xf32>) -> tensor<64xf32> {
  %0:2 = linalg_ext.fft ins(%stage, %w, %w : index, tensor<?xf32>, tensor<?xf32>) outs(%re, %im : tensor<64xf32>, tensor<64xf32>) : tensor<64xf32>, tensor<64xf32>
  return %0#0 : tensor<64xf32>
}

// -----

// CHECK-LABEL: func.func @memrefs_are_left_alone(
//  CHECK-NEXT:   linalg.copy
//  CHECK-NEXT:   return
func.func @memrefs_are_left_alone(%from: memref<8xf32>, %to: memref<8xf32>) {
  linalg.copy ins(%from : memref<8xf32>) outs(%to : memref<8xf32>)
  return
}

// -----

// Each tile must draw the numbers of its own place, so it gets a seed of its own.
// CHECK-LABEL: func.func @random_fill(
//       CHECK:   scf.for %[[ROW:.+]] = %{{.+}} to
//       CHECK:     scf.for %[[COLUMN:.+]] = %{{.+}} to
//       CHECK:       %[[DOWN:.+]] = arith.index_cast %[[ROW]]
//  CHECK-NEXT:       %[[ACROSS:.+]] = arith.index_cast %[[COLUMN]]
//  CHECK-NEXT:       %[[SCALED:.+]] = arith.muli %[[ACROSS]], %c-289805467_i32
//  CHECK-NEXT:       %[[SHIFT:.+]] = arith.addi %[[DOWN]], %[[SCALED]]
//  CHECK-NEXT:       %[[SEED:.+]] = arith.addi %{{.+}}, %[[SHIFT]]
//  CHECK-NEXT:       linalg.fill_rng_2d {{.+}} ins(%{{.+}}, %{{.+}}, %[[SEED]] : f64, f64, i32)
func.func @random_fill(%low: f64, %high: f64, %seed: i32, %t: tensor<8x8xf32>) -> tensor<8x8xf32> {
  %0 = linalg.fill_rng_2d ins(%low, %high, %seed : f64, f64, i32) outs(%t : tensor<8x8xf32>) -> tensor<8x8xf32>
  return %0 : tensor<8x8xf32>
}

// -----

// CHECK-LABEL: func.func @no_trips_give_no_tiles
//   CHECK-NOT:   scf.for
//       CHECK:   %[[PRODUCT:.+]] = linalg.matmul
//       CHECK:   flow.dispatch.tensor.store %[[PRODUCT]]
func.func @no_trips_give_no_tiles(%a: tensor<2x0xf32>, %b: tensor<0x4xf32>, %c: tensor<2x4xf32>) -> tensor<2x4xf32> {
  %0 = linalg.matmul ins(%a, %b : tensor<2x0xf32>, tensor<0x4xf32>) outs(%c : tensor<2x4xf32>) -> tensor<2x4xf32>
  return %0 : tensor<2x4xf32>
}

// -----

// CHECK-LABEL: func.func @first_workgroup_reshapes(
//       CHECK:   flow.dispatch.workgroups[%c16, %c1, %c1]
//       CHECK:     %[[ID:.+]] = flow.dispatch.workgroup.id[0]
//  CHECK-NEXT:     %[[FIRST:.+]] = arith.cmpi eq, %[[ID]], %c0
//  CHECK-NEXT:     scf.if %[[FIRST]] {
//  CHECK-NEXT:       %[[FLAT:.+]] = tensor.collapse_shape
//  CHECK-NEXT:       flow.dispatch.tensor.store %[[FLAT]]
func.func @first_workgroup_reshapes(%t: tensor<4x4xf32>) -> tensor<16xf32> {
  %0 = tensor.collapse_shape %t [[0, 1]] : tensor<4x4xf32> into tensor<16xf32>
  return %0 : tensor<16xf32>
}

// -----

// CHECK-LABEL: func.func @sizes_of_a_fused_fill_bound_the_loop(
//  CHECK-SAME:     %[[A:.+]]: tensor<?x4xf32>, %[[X:.+]]: tensor<4xf32>, %[[ROWS:.+]]: index)
//   CHECK-NOT:   linalg.fill
//       CHECK:   flow.dispatch.workgroups[{{.+}}](%[[ROWS]], %[[A]], %[[X]])
//       CHECK:     scf.for
//       CHECK:       %[[ZEROS:.+]] = linalg.fill
//  CHECK-NEXT:       linalg.matvec {{.+}} outs(%[[ZEROS]] :
func.func @sizes_of_a_fused_fill_bound_the_loop(%a: tensor<?x4xf32>, %x: tensor<4xf32>, %rows: index) -> tensor<?xf32> {
  %zero = arith.constant 0.0 : f32
  %empty = tensor.empty(%rows) : tensor<?xf32>
  %zeros = linalg.fill ins(%zero : f32) outs(%empty : tensor<?xf32>) -> tensor<?xf32>
  %0 = linalg.matvec ins(%a, %x : tensor<?x4xf32>, tensor<4xf32>) outs(%zeros : tensor<?xf32>) -> tensor<?xf32>
  return %0 : tensor<?xf32>
}
