// RUN: pyopt %s --upgrade --check-semantics=strict -o %t.mlir
// RUN: pyopt %s --equivalent-to %t.mlir | FileCheck %s
// RUN: sed 's/maximumf/maxnumf/' %t.mlir | not pyopt %s --equivalent-to - | FileCheck %s --check-prefix=SKIPS-NAN

// Each side runs in its own edition. In this one, "max" passes a NaN on.
//     CHECK: @greatest: same
// SKIPS-NAN: @greatest: different
func @greatest(%lanes: vector<4xf32>) -> f32 {
  %greatest = vector.reduction "max", %lanes : vector<4xf32> into f32
  return %greatest : f32
}
