// RUN: pyopt %s --mlir-print-local-scope --canonicalize | FileCheck %s

// Results keep their order, and a sum with a product of symbols isn't rearranged.
// CHECK-LABEL: func @maps_stay_as_written
//  CHECK-SAME:     (%[[X:.+]]: index, %[[Y:.+]]: index)
//  CHECK-NEXT:   affine.min affine_map<()[s0] -> (s0, 10)>()[%[[X]]]
//  CHECK-NEXT:   affine.apply affine_map<()[s0, s1] -> (s1 * s0 + s0 + 1)>()[%[[X]], %[[Y]]]
func @maps_stay_as_written(%x: index, %y: index) -> (index, index) {
  %a = affine.min affine_map<()[s0] -> (s0, 10)>()[%x]
  %c1 = constant 1 : index
  %b = affine.apply affine_map<()[s0, s1, s2] -> (s1 * s0 + s0 + s2)>()[%x, %y, %c1]
  return %a, %b : index, index
}

// CHECK-LABEL: func @induction_variable_as_symbol
//       CHECK:   affine.for %[[I:.+]] = 0 to 4 {
//  CHECK-NEXT:     affine.apply affine_map<()[s0] -> (s0 * 2)>()[%[[I]]]
func @induction_variable_as_symbol(%m: memref<4xindex>) {
  affine.for %i = 0 to 4 {
    %twice = affine.apply affine_map<()[s0] -> (s0 * 2)>()[%i]
    affine.store %twice, %m[%i] : memref<4xindex>
  }
  return
}

// CHECK-LABEL: func @reduction_names
//       CHECK:   reduce ("maxf", "maxs") -> (f32, i32)
func @reduction_names(%x: f32, %y: i32) -> (f32, i32) {
  %r:2 = affine.parallel (%i) = (0) to (4) reduce ("maxf", "maxs") -> (f32, i32) {
    affine.yield %x, %y : f32, i32
  }
  return %r#0, %r#1 : f32, i32
}

// CHECK-LABEL: func @generic_loop
//  CHECK-SAME:     (%[[N:.+]]: index, %[[M:.+]]: memref<?xindex>)
//  CHECK-NEXT:   affine.for %{{.+}} = 0 to %[[N]] step 2 {
func @generic_loop(%n: index, %m: memref<?xindex>) {
  "affine.for"(%n) ( {
  ^bb0(%i: index):
    affine.store %i, %m[%i] : memref<?xindex>
    "affine.yield"() : () -> ()
  }) {lower_bound = affine_map<() -> (0)>, step = 2 : index, upper_bound = affine_map<()[s0] -> (s0)>} : (index) -> ()
  return
}
