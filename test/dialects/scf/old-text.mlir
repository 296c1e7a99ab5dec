// RUN: pyopt %s | FileCheck %s
// RUN: pyopt %s --mlir-print-op-generic | pyopt | FileCheck %s
// RUN: pyopt %s --edition=22 | FileCheck %s --check-prefix=TODAY

// TODAY-LABEL: func.func @no_reduction(
//       TODAY:   scf.reduce
// CHECK-LABEL: func @no_reduction(
//  CHECK-NEXT:   scf.parallel
//  CHECK-NEXT:   scf.yield
func @no_reduction(%n: index) {
  scf.parallel (%i) = (%n) to (%n) step (%n) {
    scf.yield
  }
  return
}

// Reductions may stand anywhere in the body. They come out at its end, in their order.
// TODAY-LABEL: func.func @reductions(
//       TODAY:   scf.reduce({{.*}} : index, f32) {
// CHECK-LABEL: func @reductions(
//  CHECK-NEXT:   scf.parallel (%[[I:[a-z0-9_]+]]) =
//  CHECK-NEXT:   %[[TWICE:[a-z0-9_]+]] = addf
//  CHECK-NEXT:   scf.reduce(%[[I]]) : index {
//       CHECK:   scf.reduce(%[[TWICE]]) : f32 {
//       CHECK:   scf.yield
func @reductions(%n: index, %x: f32) {
  %r:2 = scf.parallel (%i) = (%n) to (%n) step (%n) init (%n, %x) -> (index, f32) {
    scf.reduce(%i) : index {
    ^bb0(%a: index, %b: index):
      scf.reduce.return %a : index
    }
    %twice = addf %x, %x : f32
    scf.reduce(%twice) : f32 {
    ^bb0(%a: f32, %b: f32):
      scf.reduce.return %b : f32
    }
  }
  return
}
