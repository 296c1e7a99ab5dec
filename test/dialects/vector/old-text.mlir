// RUN: pyopt %s --canonicalize --mlir-print-local-scope 2>&1 | FileCheck %s
// RUN: pyopt %s --mlir-print-op-generic | pyopt --edition=12 --canonicalize --mlir-print-local-scope | FileCheck %s
// RUN: pyopt %s --mlir-print-op-generic | FileCheck %s --check-prefix=GENERIC

// The generic form has `in_bounds` in every edition, so the second run has to name the edition.

//   CHECK-NOT: warning
// CHECK-LABEL: func @positions
//  CHECK-SAME:     (%[[V:.+]]: vector<2x4xf32>, %[[I:.+]]: i32)
//  CHECK-NEXT:   %[[ROW:.+]] = vector.extract %[[V]][1] : vector<2x4xf32>
//  CHECK-NEXT:   %[[LANE:.+]] = vector.extractelement %[[ROW]][%[[I]] : i32] : vector<4xf32>
//  CHECK-NEXT:   %[[ALL:.+]] = splat %[[LANE]] : vector<4xf32>
//  CHECK-NEXT:   vector.insertelement %[[LANE]], %[[ROW]][%[[I]] : i32] : vector<4xf32>
//     GENERIC: "vector.extract"({{.*}}) {position = [1]}
func @positions(%v: vector<2x4xf32>, %i: i32) -> (vector<4xf32>, vector<4xf32>) {
  %row = vector.extract %v[1] : vector<2x4xf32>
  %lane = vector.extractelement %row[%i : i32] : vector<4xf32>
  %all = splat %lane : vector<4xf32>
  %updated = vector.insertelement %lane, %row[%i : i32] : vector<4xf32>
  return %all, %updated : vector<4xf32>, vector<4xf32>
}

// CHECK-LABEL: func @reductions
//  CHECK-SAME:     (%[[V:.+]]: vector<4xf32>, %[[X:.+]]: f32)
//  CHECK-NEXT:   %[[MAX:.+]] = vector.reduction "max", %[[V]] : vector<4xf32> into f32
//  CHECK-NEXT:   vector.contract {{.*}} iterator_types = ["reduction"], kind = #vector.kind<add>} %[[V]], %[[V]], %[[MAX]] :
//     GENERIC: "vector.reduction"({{.*}}) {kind = "max"}
//     GENERIC: "vector.contract"({{.*}} iterator_types = ["reduction"], kind = #vector.kind<add>}
func @reductions(%v: vector<4xf32>, %x: f32) -> f32 {
  %max = vector.reduction "max", %v : vector<4xf32> into f32
  %dot = vector.contract {indexing_maps = [affine_map<(k) -> (k)>, affine_map<(k) -> (k)>, affine_map<(k) -> ()>],
                          iterator_types = ["reduction"]} %v, %v, %max : vector<4xf32>, vector<4xf32> into f32
  return %dot : f32
}

// `masked` is the opposite of `in_bounds`, and the first dimension is found to fit.
// CHECK-LABEL: func @masked_transfers
//       CHECK:   vector.transfer_read {{.*}} {masked = [false, true]}
//       CHECK:   vector.transfer_write {{.*}} {masked = [true, false]}
func @masked_transfers(%from: memref<4x?xf32>, %to: memref<?x?xf32>, %i: index, %pad: f32) {
  %c0 = constant 0 : index
  %v = vector.transfer_read %from[%c0, %i], %pad : memref<4x?xf32>, vector<4x4xf32>
  vector.transfer_write %v, %to[%i, %i] {masked = [true, false]} : vector<4x4xf32>, memref<?x?xf32>
  return
}

// CHECK-LABEL: func @folds_of_retired_ops
//  CHECK-SAME:     (%[[X:.+]]: f32, %{{.+}}: i32)
//  CHECK-NEXT:   %[[LIST:.+]] = constant dense<[1, 0, 1]> : vector<3xi32>
//  CHECK-NEXT:   return %[[X]], %[[LIST]]
func @folds_of_retired_ops(%x: f32, %i: i32) -> (f32, vector<3xi32>) {
  %c0 = constant 0 : i32
  %c1 = constant 1 : i32
  %all = splat %x : vector<4xf32>
  %lane = vector.extractelement %all[%i : i32] : vector<4xf32>
  %ones = splat %c1 : vector<3xi32>
  %list = vector.insertelement %c0, %ones[%c1 : i32] : vector<3xi32>
  return %lane, %list : f32, vector<3xi32>
}

// There is no `vector.from_elements` or `vector.interleave` yet, and no shape cast from 2x3x4 to 3x8.
// CHECK-LABEL: func @no_newer_ops
//  CHECK-NEXT:   vector.insert
//  CHECK-NEXT:   vector.insert
//  CHECK-NEXT:   vector.shuffle
//  CHECK-NEXT:   vector.shape_cast {{.*}} to vector<24xf32>
//  CHECK-NEXT:   vector.shape_cast {{.*}} to vector<3x8xf32>
func @no_newer_ops(%v: vector<2xf32>, %x: f32, %y: f32, %cube: vector<2x3x4xf32>) -> (vector<4xf32>, vector<3x8xf32>) {
  %0 = vector.insert %x, %v [0] : f32 into vector<2xf32>
  %1 = vector.insert %y, %0 [1] : f32 into vector<2xf32>
  %2 = vector.shuffle %1, %v [0, 2, 1, 3] : vector<2xf32>, vector<2xf32>
  %3 = vector.shape_cast %cube : vector<2x3x4xf32> to vector<24xf32>
  %4 = vector.shape_cast %3 : vector<24xf32> to vector<3x8xf32>
  return %2, %4 : vector<4xf32>, vector<3x8xf32>
}
