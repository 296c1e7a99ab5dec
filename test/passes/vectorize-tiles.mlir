// RUN: pyopt %s --vectorize-tiles --mlir-print-local-scope | FileCheck %s

// CHECK-LABEL: func.func @matmul(
//  CHECK-SAME:     %[[A:.+]]: memref<2x3xf32>, %[[B:.+]]: memref<3x4xf32>, %[[C:.+]]: memref<2x4xf32>
//       CHECK:   scf.for %[[K:.+]] = %c0 to %c3 step %c1
//  CHECK-NEXT:     %[[LEFT:.+]] = vector.transfer_read %[[A]][%c0, %[[K]]]{{.*}} -> (d0, 0)>} : {{.*}}, vector<2x4xf32>
//  CHECK-NEXT:     %[[RIGHT:.+]] = vector.transfer_read %[[B]][%[[K]], %c0]{{.*}} -> (0, d1)>}
//  CHECK-NEXT:     %[[OLD:.+]] = vector.transfer_read %[[C]][%c0, %c0]
//  CHECK-NEXT:     %[[PRODUCT:.+]] = arith.mulf %[[LEFT]], %[[RIGHT]]
//  CHECK-NEXT:     %[[NEW:.+]] = arith.addf %[[OLD]], %[[PRODUCT]]
//  CHECK-NEXT:     vector.transfer_write %[[NEW]], %[[C]][%c0, %c0] {in_bounds = [true, true]}
func.func @matmul(%a: memref<2x3xf32>, %b: memref<3x4xf32>, %c: memref<2x4xf32>) {
  linalg.matmul {__internal_linalg_transform__ = "vectorize"}
      ins(%a, %b : memref<2x3xf32>, memref<3x4xf32>) outs(%c : memref<2x4xf32>)
  return
}

// CHECK-LABEL: func.func @partial_tile(
//       CHECK:   %[[LANES:.+]] = vector.broadcast %{{.+}} : f32 to vector<2x4xf32>
//       CHECK:   vector.transfer_write %[[LANES]], %{{.+}} {in_bounds = [true, false]}
func.func @partial_tile(%value: f32, %wanted: index, %out: memref<2x4xf32>) {
  %size = affine.min affine_map<(n) -> (4, n)>(%wanted)
  %part = memref.subview %out[0, 0] [2, %size] [1, 1] : memref<2x4xf32> to memref<2x?xf32, strided<[4, 1]>>
  linalg.fill {__internal_linalg_transform__ = "vectorize"} ins(%value : f32) outs(%part : memref<2x?xf32, strided<[4, 1]>>)
  return
}

// CHECK-LABEL: func.func @unmarked_or_too_large(
//   CHECK-NOT:   vector.
func.func @unmarked_or_too_large(%value: f32, %small: memref<4xf32>, %large: memref<257xf32>, %any: memref<?xf32>) {
  linalg.fill ins(%value : f32) outs(%small : memref<4xf32>)
  linalg.fill {__internal_linalg_transform__ = "vectorize"} ins(%value : f32) outs(%large : memref<257xf32>)
  linalg.fill {__internal_linalg_transform__ = "vectorize"} ins(%value : f32) outs(%any : memref<?xf32>)
  return
}

// Padding lanes would divide by zero.
// CHECK-LABEL: func.func @integer_division(
//   CHECK-NOT:   vector.
func.func @integer_division(%a: memref<4xi32>, %b: memref<4xi32>, %c: memref<4xi32>) {
  linalg.div {__internal_linalg_transform__ = "vectorize"} ins(%a, %b : memref<4xi32>, memref<4xi32>) outs(%c : memref<4xi32>)
  return
}

// Lanes would update each other's elements, in another order than the loops do.
// CHECK-LABEL: func.func @sliding_output(
//   CHECK-NOT:   vector.
func.func @sliding_output(%in: memref<4x2xf32>, %out: memref<5xf32>) {
  linalg.generic {
      indexing_maps = [affine_map<(i, k) -> (i, k)>, affine_map<(i, k) -> (i + k)>],
      iterator_types = ["parallel", "reduction"]}
      ins(%in : memref<4x2xf32>) outs(%out : memref<5xf32>) attrs = {__internal_linalg_transform__ = "vectorize"} {
  ^bb0(%new: f32, %old: f32):
    %difference = arith.subf %new, %old : f32
    linalg.yield %difference : f32
  }
  return
}

// No transfer moves elements without bits.
// CHECK-LABEL: func.func @elements_without_bits(
//  CHECK-NEXT:   linalg.fill
func.func @elements_without_bits(%x: i0, %m: memref<4xi0>) {
  linalg.fill {__internal_linalg_transform__ = "vectorize"} ins(%x : i0) outs(%m : memref<4xi0>)
  return
}

// CHECK-LABEL: func.func @unsigned_elements(
//  CHECK-NEXT:   linalg.copy
func.func @unsigned_elements(%from: memref<4xui8>, %to: memref<4xui8>) {
  linalg.copy {__internal_linalg_transform__ = "vectorize"} ins(%from : memref<4xui8>) outs(%to : memref<4xui8>)
  return
}

// The search for where a size comes from must end.
// CHECK-LABEL: func.func @views_in_a_cycle
//       CHECK:   linalg.fill
func.func @views_in_a_cycle(%value: f32) {
  return
^unreachable:
  %first = memref.cast %second : memref<?xf32> to memref<?xf32>
  %second = memref.cast %first : memref<?xf32> to memref<?xf32>
  linalg.fill {__internal_linalg_transform__ = "vectorize"} ins(%value : f32) outs(%second : memref<?xf32>)
  return
}

// CHECK-LABEL: func.func @transposes_in_place
//  CHECK-NEXT:   linalg.transpose
func.func @transposes_in_place(%m: memref<2x2xf32>) {
  linalg.transpose ins(%m : memref<2x2xf32>) outs(%m : memref<2x2xf32>) permutation = [1, 0]
      {__internal_linalg_transform__ = "vectorize"}
  return
}
