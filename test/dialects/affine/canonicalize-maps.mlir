// RUN: pyopt %s --canonicalize --mlir-print-local-scope | FileCheck %s

// CHECK-LABEL: func.func @constant_operands
//   CHECK-DAG:   %[[FLOOR:.+]] = arith.constant -4 : index
//   CHECK-DAG:   %[[MOD:.+]] = arith.constant 3 : index
//   CHECK-DAG:   %[[MIN:.+]] = arith.constant -13 : index
//       CHECK:   return %[[FLOOR]], %[[MOD]], %[[MIN]]
func.func @constant_operands() -> (index, index, index) {
  %x = arith.constant -13 : index
  %a = affine.apply affine_map<(d0) -> (d0 floordiv 4)>(%x)
  %b = affine.apply affine_map<(d0) -> (d0 mod 4)>(%x)
  %c = affine.min affine_map<(d0) -> (d0, 2)>(%x)
  return %a, %b, %c : index, index, index
}

// CHECK-LABEL: func.func @division_by_zero
//  CHECK-NEXT:   %[[POISON:.+]] = ub.poison : index
//  CHECK-NEXT:   return %[[POISON]]
func.func @division_by_zero() -> index {
  %zero = arith.constant 0 : index
  %q = affine.apply affine_map<()[s0] -> (7 floordiv s0)>()[%zero]
  return %q : index
}

// CHECK-LABEL: func.func @chain_cancels
//  CHECK-SAME:     (%[[X:.+]]: index)
//  CHECK-NEXT:   return %[[X]]
func.func @chain_cancels(%x: index) -> index {
  %high = affine.apply affine_map<(d0) -> (d0 floordiv 4)>(%x)
  %low = affine.apply affine_map<(d0) -> (d0 mod 4)>(%x)
  %whole = affine.apply affine_map<(d0, d1) -> (d0 * 4 + d1)>(%high, %low)
  return %whole : index
}

// CHECK-LABEL: func.func @only_floor_division_makes_a_remainder
//  CHECK-NEXT:   affine.apply affine_map<()[s0] -> (s0 mod 4)>
//  CHECK-NEXT:   affine.apply affine_map<()[s0] -> (s0 - (s0 ceildiv 4) * 4)>
func.func @only_floor_division_makes_a_remainder(%x: index) -> (index, index) {
  %a = affine.apply affine_map<(d0) -> (d0 - (d0 floordiv 4) * 4)>(%x)
  %b = affine.apply affine_map<(d0) -> (d0 - (d0 ceildiv 4) * 4)>(%x)
  return %a, %b : index, index
}

// CHECK-LABEL: func.func @symbol_divides_out
//  CHECK-SAME:     (%[[X:.+]]: index, %{{.+}}: index)
//  CHECK-NEXT:   affine.apply affine_map<()[s0] -> (s0 + 1)>()[%[[X]]]
func.func @symbol_divides_out(%x: index, %n: index) -> index {
  %q = affine.apply affine_map<()[s0, s1] -> ((s0 * s1 + s1) floordiv s1)>()[%x, %n]
  return %q : index
}

// CHECK-LABEL: func.func @nested_minima
//  CHECK-SAME:     (%[[X:.+]]: index)
//  CHECK-NEXT:   %[[MIN:.+]] = affine.min affine_map<()[s0] -> (16, s0, s0 * 2)>()[%[[X]]]
//  CHECK-NEXT:   return %[[MIN]]
func.func @nested_minima(%x: index) -> index {
  %inner = affine.min affine_map<()[s0] -> (s0, 16)>()[%x]
  %outer = affine.min affine_map<()[s0, s1] -> (s0 * 2, s1, 16)>()[%x, %inner]
  return %outer : index
}

// CHECK-LABEL: func.func @minimum_stays_out_of_maximum
//  CHECK-NEXT:   %[[MIN:.+]] = affine.min
//  CHECK-NEXT:   affine.max affine_map<()[s0] -> (0, s0)>()[%[[MIN]]]
func.func @minimum_stays_out_of_maximum(%x: index) -> index {
  %inner = affine.min affine_map<()[s0] -> (s0, 16)>()[%x]
  %outer = affine.max affine_map<()[s0] -> (s0, 0)>()[%inner]
  return %outer : index
}

// CHECK-LABEL: func.func @maximum_of_one
//  CHECK-NEXT:   affine.apply affine_map<()[s0] -> (s0 + 1)>
func.func @maximum_of_one(%x: index) -> index {
  %r = affine.max affine_map<()[s0] -> (s0 + 1)>()[%x]
  return %r : index
}

// CHECK-LABEL: func.func @ranges_decide_divisions
//       CHECK:   affine.for %[[I:.+]] = 0 to 32 step 8 {
//  CHECK-NEXT:     affine.for %[[J:.+]] = 0 to 8 {
//  CHECK-NEXT:       affine.store %{{.+}}, %{{.+}}[%[[I]] floordiv 8, %[[J]]]
func.func @ranges_decide_divisions(%m: memref<4x8xf32>, %v: f32) {
  affine.for %i = 0 to 32 step 8 {
    affine.for %j = 0 to 8 {
      affine.store %v, %m[(%i + %j) floordiv 8, (%i + %j) mod 8] : memref<4x8xf32>
    }
  }
  return
}

// CHECK-LABEL: func.func @access_through_cast_and_apply
//  CHECK-SAME:     (%[[M:.+]]: memref<8xf32>, %[[X:.+]]: index)
//  CHECK-NEXT:   affine.load %[[M]][symbol(%[[X]]) * 2 + 1] : memref<8xf32>
func.func @access_through_cast_and_apply(%m: memref<8xf32>, %x: index) -> f32 {
  %cast = memref.cast %m : memref<8xf32> to memref<?xf32>
  %twice = affine.apply affine_map<(d0) -> (d0 * 2)>(%x)
  %v = affine.load %cast[%twice + 1] : memref<?xf32>
  return %v : f32
}

memref.global constant @table : memref<2x2xi32> = dense<[[1, 2], [3, 4]]>

// CHECK-LABEL: func.func @load_of_constant_global
//  CHECK-NEXT:   %[[THREE:.+]] = arith.constant 3 : i32
//  CHECK-NEXT:   return %[[THREE]]
func.func @load_of_constant_global() -> i32 {
  %table = memref.get_global @table : memref<2x2xi32>
  %v = affine.load %table[1, 0] : memref<2x2xi32>
  return %v : i32
}

// Inlining the only trip makes the symbol an induction variable, whose square no affine.apply may compute.
// CHECK-LABEL: func.func @symbol_becomes_an_induction_variable
//       CHECK:   affine.for %[[I:.+]] = 0 to 8
//  CHECK-NEXT:     affine.min affine_map<()[s0] -> (s0 * s0)>()[%[[I]]]
func.func @symbol_becomes_an_induction_variable(%out: memref<?xf32>, %x: f32) {
  %c1 = arith.constant 1 : index
  affine.for %i = 0 to 8 {
    %next = arith.addi %i, %c1 overflow<nsw> : index
    scf.for %k = %i to %next step %c1 {
      %square = affine.apply affine_map<()[k] -> (k * k)>()[%k]
      memref.store %x, %out[%square] : memref<?xf32>
    }
  }
  return
}
