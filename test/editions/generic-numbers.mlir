// Generic text of 2021 numbers the atomic kinds in another order than today's.
// RUN: pyopt %s | FileCheck %s
// RUN: pyopt %s --mlir-print-op-generic | FileCheck %s --check-prefix=OLD
// RUN: pyopt %s --upgrade --mlir-print-op-generic | FileCheck %s --check-prefix=NEW

// CHECK: atomic_rmw assign
// CHECK: atomic_rmw mulf
// CHECK: reduce ("mulf")
// CHECK: {masked = [false]}

// OLD: kind = 2 : i64
// OLD: kind = 9 : i64
// OLD: reductions = [9]

// NEW: kind = 3 : i64
// NEW: kind = 12 : i64
// NEW: reductions = [12]
// NEW: in_bounds = [true]
func @kinds(%m: memref<4xf32>, %i: index, %x: f32) {
  %0 = "std.atomic_rmw"(%x, %m, %i) {kind = 2 : i64} : (f32, memref<4xf32>, index) -> f32
  %1 = atomic_rmw mulf %x, %m[%i] : (f32, memref<4xf32>) -> f32
  %2 = "affine.parallel"() ({
  ^bb0(%j: index):
    affine.yield %x : f32
  }) {lowerBoundsGroups = dense<1> : tensor<1xi32>, lowerBoundsMap = affine_map<() -> (0)>, reductions = [9],
      steps = [1], upperBoundsGroups = dense<1> : tensor<1xi32>, upperBoundsMap = affine_map<() -> (4)>} : () -> f32
  %3 = "vector.transfer_read"(%m, %i, %x) {masked = [false], permutation_map = affine_map<(d0) -> (d0)>,
      operand_segment_sizes = dense<[1, 1, 1, 0]> : vector<4xi32>} : (memref<4xf32>, index, f32) -> vector<4xf32>
  return
}
