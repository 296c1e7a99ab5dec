// RUN: pyopt %s -iree-codegen-canonicalize-scf-for | FileCheck %s
// RUN: pyopt %s -iree-codegen-canonicalize-scf-for=pack=i32 | FileCheck %s --check-prefix=I32

// Text of 2021 gets the packing rule of its day, and keeps its spelling.
// CHECK-LABEL: func @halves_only(
//       CHECK:   scf.for {{.*}} -> (vector<4xf32>, vector<16xi8>)
//       CHECK:     = addf
//         I32:   scf.for {{.*}} -> (vector<4xi32>, vector<4xi32>)
func @halves_only(%h: vector<8xf16>, %b: vector<16xi8>, %lb: index, %ub: index, %s: index) -> vector<8xf16> {
  %r:2 = scf.for %i = %lb to %ub step %s iter_args(%halves = %h, %bytes = %b) -> (vector<8xf16>, vector<16xi8>) {
    %sum = addf %halves, %halves : vector<8xf16>
    scf.yield %sum, %bytes : vector<8xf16>, vector<16xi8>
  }
  return %r#0 : vector<8xf16>
}

// CHECK-LABEL: func @splat_start(
//  CHECK-SAME:   %[[X:[^:]+]]: f32
//  CHECK-NEXT:   scf.for {{.*}} = %[[X]]) -> (f32)
func @splat_start(%x: f32, %lb: index, %ub: index, %s: index) -> vector<4xf32> {
  %splat = splat %x : vector<4xf32>
  %r = scf.for %i = %lb to %ub step %s iter_args(%acc = %splat) -> (vector<4xf32>) {
    %in = vector.extract %acc[0] : vector<4xf32>
    %sum = addf %in, %in : f32
    %out = vector.broadcast %sum : f32 to vector<4xf32>
    scf.yield %out : vector<4xf32>
  }
  return %r : vector<4xf32>
}
