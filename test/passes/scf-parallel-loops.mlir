// RUN: pyopt %s --scf-forall-to-for | FileCheck %s --check-prefix=FOR
// RUN: pyopt %s --scf-forall-to-parallel --scf-parallel-for-to-nested-fors | FileCheck %s --check-prefix=FOR
// RUN: pyopt %s --scf-forall-to-parallel --scf-parallel-loop-tiling=parallel-loop-tile-sizes=2,4 | FileCheck %s --check-prefix=TILES
// RUN: pyopt %s --scf-forall-to-parallel --scf-parallel-loop-tiling='parallel-loop-tile-sizes=2,4 no-min-max-bounds' | FileCheck %s --check-prefix=GUARD
// RUN: not pyopt %s --scf-parallel-loop-tiling=parallel-loop-tile-sizes=0 2>&1 | FileCheck %s --check-prefix=ZERO

//      FOR: scf.for %[[I:.+]] = %c0 to %c4 step
// FOR-NEXT:   scf.for %[[J:.+]] = %c1 to %c11 step %c2
// FOR-NEXT:     memref.store %{{.*}}[%[[I]], %[[J]]]

// Only the second dimension, with 5 trips, has a partial tile.
//      TILES: scf.parallel (%[[I:.+]], %[[J:.+]]) =
// TILES-NEXT:   %[[SIZE:.+]] = affine.min #{{.*}}(%{{.*}}, %c11, %[[J]])
// TILES-NEXT:   scf.parallel {{.*}} to (%{{.*}}, %[[SIZE]])

//      GUARD: arith.addi
// GUARD-NEXT: %[[J:.+]] = arith.addi
// GUARD-NEXT: %[[INSIDE:.+]] = arith.cmpi slt, %[[J]], %c11
// GUARD-NEXT: scf.if %[[INSIDE]]

// ZERO: takes sizes from 1
func.func @odd_columns(%a: memref<4x11xf32>, %x: f32) {
  scf.forall (%i, %j) = (0, 1) to (4, 11) step (1, 2) {
    memref.store %x, %a[%i, %j] : memref<4x11xf32>
  }
  return
}
