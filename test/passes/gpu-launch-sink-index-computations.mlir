// RUN: pyopt %s --split-input-file --gpu-launch-sink-index-computations | FileCheck %s

// The size of a buffer that the body uses anyway is computed inside. That of another buffer isn't.
// CHECK-LABEL: func.func @sizes
//  CHECK-SAME: (%[[ARG0:.+]]: index, %[[ARG1:.+]]: memref<?xindex>, %[[ARG2:.+]]: memref<?xindex>) {
//       CHECK: %[[C0:.+]] = arith.constant 0 : index
//       CHECK: %[[DIM:.+]] = memref.dim %[[ARG1]], %[[C0]] : memref<?xindex>
//       CHECK: %[[DIM_0:.+]] = memref.dim %[[ARG2]], %[[C0]] : memref<?xindex>
//       CHECK: gpu.launch blocks(%[[ARG3:.+]], %[[ARG4:.+]], %[[ARG5:.+]]) in (%[[ARG9:.+]] = %[[ARG0]], %[[ARG10:.+]] = %[[ARG0]], %[[ARG11:.+]] = %[[ARG0]]) threads(%[[ARG6:.+]], %[[ARG7:.+]], %[[ARG8:.+]]) in (%[[ARG12:.+]] = %[[ARG0]], %[[ARG13:.+]] = %[[ARG0]], %[[ARG14:.+]] = %[[ARG0]]) {
//       CHECK: %[[C0_1:.+]] = arith.constant 0 : index
//       CHECK: %[[DIM_2:.+]] = memref.dim %[[ARG1]], %[[C0_1]] : memref<?xindex>
//       CHECK: %[[V0:.+]] = arith.addi %[[DIM_2]], %[[DIM_0]] : index
//       CHECK: memref.store %[[V0]], %[[ARG1]][%[[ARG6]]] : memref<?xindex>
//       CHECK: gpu.terminator
func.func @sizes(%n: index, %used: memref<?xindex>, %other: memref<?xindex>) {
  %c0 = arith.constant 0 : index
  %own = memref.dim %used, %c0 : memref<?xindex>
  %foreign = memref.dim %other, %c0 : memref<?xindex>
  gpu.launch blocks(%bx, %by, %bz) in (%a = %n, %b = %n, %c = %n) threads(%tx, %ty, %tz) in (%d = %n, %e = %n, %f = %n) {
    %sum = arith.addi %own, %foreign : index
    memref.store %sum, %used[%tx] : memref<?xindex>
    gpu.terminator
  }
  return
}

// -----

// Directly in a module, ops may feed each other. Each is looked at once.
// CHECK-LABEL: module @ring
//       CHECK:   gpu.launch
//       CHECK:     gpu.printf
module @ring {
  %n = arith.constant 1 : index
  %even = arith.cmpi eq, %odd, %odd : i1
  %odd = arith.cmpi ne, %even, %even : i1
  gpu.launch blocks(%bx, %by, %bz) in (%a = %n, %b = %n, %c = %n) threads(%tx, %ty, %tz) in (%d = %n, %e = %n, %f = %n) {
    gpu.printf "%d", %even : i1
    gpu.terminator
  }
}

// -----

// CHECK-LABEL: func.func @constant
//       CHECK:   gpu.launch
//       CHECK:     %[[AT:.+]] = arith.constant 3 : index
//       CHECK:     memref.store %arg1, %arg0[%[[AT]]]
func.func @constant(%data: memref<4xi32>, %x: i32) {
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
             threads(%tx, %ty, %tz) in (%sx = %c1, %sy = %c1, %sz = %c1) {
    memref.store %x, %data[%c3] : memref<4xi32>
    gpu.terminator
  }
  return
}
