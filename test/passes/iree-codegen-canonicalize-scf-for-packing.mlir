// RUN: pyopt %s --split-input-file --iree-codegen-canonicalize-scf-for | FileCheck %s
// RUN: pyopt %s --split-input-file --iree-codegen-canonicalize-scf-for=pack=f32 | FileCheck %s --check-prefix=F32
// RUN: pyopt %s --split-input-file --iree-codegen-canonicalize-scf-for=pack=none | FileCheck %s --check-prefix=NONE

// The casts go before the loop, at both ends of the body, and after the loop.
// CHECK-LABEL: func.func @halves(
//  CHECK-SAME:   %[[INIT:[^:]+]]: vector<8xf16>
//  CHECK-NEXT:   %[[FIRST:.+]] = vector.bitcast %[[INIT]] : vector<8xf16> to vector<4xi32>
//  CHECK-NEXT:   %[[LAST:.+]] = scf.for {{.*}} iter_args(%[[ACC:.+]] = %[[FIRST]]) -> (vector<4xi32>)
//  CHECK-NEXT:     %[[IN:.+]] = vector.bitcast %[[ACC]] : vector<4xi32> to vector<8xf16>
//  CHECK-NEXT:     %[[SUM:.+]] = arith.addf %[[IN]], %[[IN]]
//  CHECK-NEXT:     %[[OUT:.+]] = vector.bitcast %[[SUM]] : vector<8xf16> to vector<4xi32>
//  CHECK-NEXT:     scf.yield %[[OUT]]
//  CHECK-NEXT:   } {unroll}
//  CHECK-NEXT:   %[[RESULT:.+]] = vector.bitcast %[[LAST]] : vector<4xi32> to vector<8xf16>
//  CHECK-NEXT:   return %[[RESULT]]
//         F32:   scf.for {{.*}} -> (vector<4xf32>)
//        NONE:   scf.for {{.*}} -> (vector<8xf16>)
func.func @halves(%init: vector<8xf16>, %lb: index, %ub: index, %s: index) -> vector<8xf16> {
  %r = scf.for %i = %lb to %ub step %s iter_args(%acc = %init) -> (vector<8xf16>) {
    %sum = arith.addf %acc, %acc : vector<8xf16>
    scf.yield %sum : vector<8xf16>
  } {unroll}
  return %r : vector<8xf16>
}

// -----

// A vector of higher rank is flattened first.
// CHECK-LABEL: func.func @flattened(
//       CHECK:   %[[FLAT:.+]] = vector.shape_cast %{{.+}} : vector<2x4xf16> to vector<8xf16>
//  CHECK-NEXT:   vector.bitcast %[[FLAT]] : vector<8xf16> to vector<4xi32>
//  CHECK-NEXT:   %[[LAST:.+]] = scf.for
//       CHECK:   scf.yield
//       CHECK:   %[[UNPACKED:.+]] = vector.bitcast %[[LAST]]
//  CHECK-NEXT:   vector.shape_cast %[[UNPACKED]] : vector<8xf16> to vector<2x4xf16>
func.func @flattened(%init: vector<2x4xf16>, %lb: index, %ub: index, %s: index) -> vector<2x4xf16> {
  %r = scf.for %i = %lb to %ub step %s iter_args(%acc = %init) -> (vector<2x4xf16>) {
    %sum = arith.addf %acc, %acc : vector<2x4xf16>
    scf.yield %sum : vector<2x4xf16>
  }
  return %r : vector<2x4xf16>
}

// -----

// The inner value is what gets packed.
// CHECK-LABEL: func.func @unwrapped_first(
//       CHECK:   scf.for {{.*}} -> (vector<4xi32>)
//   CHECK-NOT:   vector.shape_cast
//       CHECK:   scf.yield
func.func @unwrapped_first(%init: vector<1x8xf16>, %lb: index, %ub: index, %s: index) -> vector<1x8xf16> {
  %r = scf.for %i = %lb to %ub step %s iter_args(%acc = %init) -> (vector<1x8xf16>) {
    %in = vector.shape_cast %acc : vector<1x8xf16> to vector<8xf16>
    %sum = arith.addf %in, %in : vector<8xf16>
    %out = vector.shape_cast %sum : vector<8xf16> to vector<1x8xf16>
    scf.yield %out : vector<1x8xf16>
  }
  return %r : vector<1x8xf16>
}

// -----

// The width decides the packed type. Values that are only passed through stay carried.
// CHECK-LABEL: func.func @widths(
//       CHECK:   -> (vector<4xi32>, vector<2xi32>, vector<1xi8>)
func.func @widths(%n: index, %v0: vector<16xi8>, %v1: vector<8xi8>, %v2: vector<8xi1>) {
  %r:3 = scf.for %i = %n to %n step %n iter_args(%a0 = %v0, %a1 = %v1, %a2 = %v2)
      -> (vector<16xi8>, vector<8xi8>, vector<8xi1>) {
    vector.print %i : index
    scf.yield %a0, %a1, %a2 : vector<16xi8>, vector<8xi8>, vector<8xi1>
  }
  return
}

// -----

// Too few elements, no power of two, too wide.
// CHECK-LABEL: func.func @unfit(
//       CHECK:   -> (vector<4xf16>, vector<6xf16>, vector<8xf32>)
func.func @unfit(%n: index, %v0: vector<4xf16>, %v1: vector<6xf16>, %v2: vector<8xf32>) {
  %r:3 = scf.for %i = %n to %n step %n iter_args(%a0 = %v0, %a1 = %v1, %a2 = %v2)
      -> (vector<4xf16>, vector<6xf16>, vector<8xf32>) {
    vector.print %i : index
    scf.yield %a0, %a1, %a2 : vector<4xf16>, vector<6xf16>, vector<8xf32>
  }
  return
}

// -----

// Scalable, of index, of rank 0.
// CHECK-LABEL: func.func @no_fixed_width(
//       CHECK:   -> (vector<[8]xf16>, vector<8xindex>, vector<f16>)
func.func @no_fixed_width(%n: index, %v0: vector<[8]xf16>, %v1: vector<8xindex>, %v2: vector<f16>) {
  %r:3 = scf.for %i = %n to %n step %n iter_args(%a0 = %v0, %a1 = %v1, %a2 = %v2)
      -> (vector<[8]xf16>, vector<8xindex>, vector<f16>) {
    vector.print %i : index
    scf.yield %a0, %a1, %a2 : vector<[8]xf16>, vector<8xindex>, vector<f16>
  }
  return
}
