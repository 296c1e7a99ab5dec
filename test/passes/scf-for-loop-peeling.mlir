// RUN: pyopt %s --scf-for-loop-peeling | FileCheck %s
// RUN: pyopt %s --scf-for-loop-peeling=peel-front=true | FileCheck %s --check-prefix=FRONT

// CHECK-LABEL: func.func @tiles
//       CHECK:   %[[SPLIT:.+]] = affine.apply #{{.*}}[%[[SIZE:.+]]]
//       CHECK:   %[[MAIN:.+]] = scf.for %{{.*}} = %c0 to %[[SPLIT]] step %c4
//  CHECK-NEXT:     arith.addi %{{.*}}, %c4
//       CHECK:   scf.for %[[I:.+]] = %[[SPLIT]] to %[[SIZE]] step %c4 iter_args(%{{.*}} = %[[MAIN]])
//  CHECK-NEXT:     affine.apply #{{.*}}(%[[I]])[%[[SIZE]]]
// The loop may have no trips, so the first one's bound is a minimum.
// FRONT-LABEL: func.func @tiles
//       FRONT:   %[[SPLIT:.+]] = affine.min
//       FRONT:   scf.for %{{.*}} = %c0 to %[[SPLIT]]
//       FRONT:   scf.for %{{.*}} = %[[SPLIT]] to
func.func @tiles(%a: memref<?xf32>) -> index {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %size = memref.dim %a, %c0 : memref<?xf32>
  %r = scf.for %i = %c0 to %size step %c4 iter_args(%sum = %c0) -> index {
    %tile = affine.min affine_map<(i)[n] -> (4, n - i)>(%i)[%size]
    %new = arith.addi %sum, %tile : index
    scf.yield %new : index
  }
  return %r : index
}

// With an upper bound of -1, the rest would start at -4 and run once.
// CHECK-LABEL: func.func @may_be_negative
//       CHECK:   affine.max
func.func @may_be_negative(%n: index) -> index {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %r = scf.for %i = %c0 to %n step %c4 iter_args(%sum = %c0) -> index {
    %new = arith.addi %sum, %i : index
    scf.yield %new : index
  }
  return %r : index
}
