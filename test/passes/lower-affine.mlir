// RUN: pyopt %s --split-input-file --verify-diagnostics --lower-affine | FileCheck %s

// CHECK-LABEL: func.func @loop_and_accesses
//  CHECK-SAME:     (%[[M:.+]]: memref<?xf32>, %[[N:.+]]: index)
//  CHECK-NEXT:   %[[ZERO:.+]] = arith.constant 0 : index
//  CHECK-NEXT:   %[[EIGHT:.+]] = arith.constant 8 : index
//  CHECK-NEXT:   %[[END:.+]] = arith.minsi %[[N]], %[[EIGHT]]
//  CHECK-NEXT:   %[[STEP:.+]] = arith.constant 2 : index
//  CHECK-NEXT:   scf.for %[[I:.+]] = %[[ZERO]] to %[[END]] step %[[STEP]] {
//  CHECK-NEXT:     %[[ONE:.+]] = arith.constant 1 : index
//  CHECK-NEXT:     %[[NEXT:.+]] = arith.addi %[[I]], %[[ONE]]
//  CHECK-NEXT:     %[[V:.+]] = memref.load %[[M]][%[[NEXT]]]
//  CHECK-NEXT:     memref.store %[[V]], %[[M]][%[[I]]]
func.func @loop_and_accesses(%m: memref<?xf32>, %n: index) {
  affine.for %i = 0 to min affine_map<()[s0] -> (s0, 8)>()[%n] step 2 {
    %v = affine.load %m[%i + 1] : memref<?xf32>
    affine.store %v, %m[%i] : memref<?xf32>
  }
  return
}

// -----

// CHECK-LABEL: func.func @remainder_is_never_negative
//  CHECK-SAME:     (%[[X:.+]]: index)
//  CHECK-NEXT:   %[[FOUR:.+]] = arith.constant 4 : index
//  CHECK-NEXT:   %[[REM:.+]] = arith.remsi %[[X]], %[[FOUR]]
//  CHECK-NEXT:   %[[ZERO:.+]] = arith.constant 0 : index
//  CHECK-NEXT:   %[[NEGATIVE:.+]] = arith.cmpi slt, %[[REM]], %[[ZERO]]
//  CHECK-NEXT:   %[[RAISED:.+]] = arith.addi %[[REM]], %[[FOUR]]
//  CHECK-NEXT:   arith.select %[[NEGATIVE]], %[[RAISED]], %[[REM]]
func.func @remainder_is_never_negative(%x: index) -> index {
  %r = affine.apply affine_map<(d0) -> (d0 mod 4)>(%x)
  return %r : index
}

// -----

// CHECK-LABEL: func.func @quotients
//  CHECK-SAME:     (%[[X:.+]]: index, %[[N:.+]]: index)
//       CHECK:   %[[NEGATIVE:.+]] = arith.cmpi slt, %[[X]]
//       CHECK:   %[[FLOOR:.+]] = arith.divsi %{{.+}}, %[[N]]
//       CHECK:   arith.select %[[NEGATIVE]], %{{.+}}, %[[FLOOR]]
//       CHECK:   %[[NOT_POSITIVE:.+]] = arith.cmpi sle, %[[X]]
//       CHECK:   %[[CEIL:.+]] = arith.divui %{{.+}}, %[[N]]
//       CHECK:   %[[ABOVE:.+]] = arith.addi %[[CEIL]]
//       CHECK:   arith.select %[[NOT_POSITIVE]], %{{.+}}, %[[ABOVE]]
func.func @quotients(%x: index, %n: index) -> (index, index) {
  %a = affine.apply affine_map<(d0)[s0] -> (d0 floordiv s0)>(%x)[%n]
  %b = affine.apply affine_map<(d0)[s0] -> (d0 ceildiv s0)>(%x)[%n]
  return %a, %b : index, index
}

// -----

// CHECK-LABEL: func.func @conditional
//  CHECK-SAME:     (%[[X:.+]]: index, %[[Y:.+]]: index)
//  CHECK-NEXT:   %[[ZERO:.+]] = arith.constant 0 : index
//  CHECK-NEXT:   %[[FIRST:.+]] = arith.cmpi sge, %[[X]], %[[ZERO]]
//  CHECK-NEXT:   %[[SECOND:.+]] = arith.cmpi eq, %[[Y]], %[[ZERO]]
//  CHECK-NEXT:   %[[BOTH:.+]] = arith.andi %[[FIRST]], %[[SECOND]]
//  CHECK-NEXT:   scf.if %[[BOTH]] -> (index) {
//  CHECK-NEXT:     scf.yield %[[X]]
func.func @conditional(%x: index, %y: index) -> index {
  %r = affine.if affine_set<()[s0, s1] : (s0 >= 0, s1 == 0)>()[%x, %y] -> index {
    affine.yield %x : index
  } else {
    affine.yield %y : index
  }
  return %r : index
}

// -----

// CHECK-LABEL: func.func @reduction
//       CHECK:   %[[ONES:.+]] = arith.constant -1 : i8
//  CHECK-NEXT:   scf.parallel {{.+}} init (%[[ONES]]) -> i8 {
//  CHECK-NEXT:     %[[V:.+]] = memref.load
//  CHECK-NEXT:     scf.reduce(%[[V]] : i8) {
//  CHECK-NEXT:     ^bb0(%[[A:.+]]: i8, %[[B:.+]]: i8):
//  CHECK-NEXT:       arith.andi %[[A]], %[[B]]
func.func @reduction(%m: memref<8xi8>) -> i8 {
  %r = affine.parallel (%i) = (0) to (8) reduce ("andi") -> i8 {
    %v = affine.load %m[%i] : memref<8xi8>
    affine.yield %v : i8
  }
  return %r : i8
}

// -----

// CHECK-LABEL: func.func @parallel_without_axes
//  CHECK-NEXT:   %[[ZERO:.+]] = arith.constant 0 : index
//  CHECK-NEXT:   %[[ONE:.+]] = arith.constant 1 : index
//  CHECK-NEXT:   scf.parallel (%{{.+}}) = (%[[ZERO]]) to (%[[ONE]]) step (%[[ONE]]) {
func.func @parallel_without_axes(%m: memref<f32>, %v: f32) {
  affine.parallel () = () to () {
    affine.store %v, %m[] : memref<f32>
  }
  return
}

// -----

// CHECK-LABEL: func.func @vectors_and_transfers
//  CHECK-SAME:     (%[[M:.+]]: memref<8xf32>, %[[TAG:.+]]: memref<i32>, %[[I:.+]]: index)
//  CHECK-NEXT:   memref.prefetch %[[M]][%[[I]]], read, locality<1>, data
//  CHECK-NEXT:   %[[V:.+]] = vector.load %[[M]][%[[I]]] : memref<8xf32>, vector<2xf32>
//  CHECK-NEXT:   vector.store %[[V]], %[[M]][%[[I]]]
//  CHECK-NEXT:   memref.dma_start %[[M]][%[[I]]], %[[M]][%[[I]]], %[[I]], %[[TAG]][]
//  CHECK-NEXT:   memref.dma_wait %[[TAG]][], %[[I]]
func.func @vectors_and_transfers(%m: memref<8xf32>, %tag: memref<i32>, %i: index) {
  affine.prefetch %m[%i], read, locality<1>, data : memref<8xf32>
  %v = affine.vector_load %m[%i] : memref<8xf32>, vector<2xf32>
  affine.vector_store %v, %m[%i] : memref<8xf32>, vector<2xf32>
  affine.dma_start %m[%i], %m[%i], %tag[], %i : memref<8xf32>, memref<8xf32>, memref<i32>
  affine.dma_wait %tag[], %i : memref<i32>
  return
}

// -----

// CHECK-LABEL: func.func @digits
//  CHECK-SAME:     (%[[X:.+]]: index, %[[N:.+]]: index)
//       CHECK:   %[[HIGH:.+]] = arith.floordivsi %[[X]], %[[N]]
//       CHECK:   %[[LOW:.+]] = arith.select
//       CHECK:   %[[SCALED:.+]] = arith.muli %[[LOW]], %{{.+}} overflow<nsw>
//  CHECK-NEXT:   arith.addi %[[SCALED]], %[[HIGH]] overflow<nsw>
func.func @digits(%x: index, %n: index) -> index {
  %d:2 = affine.delinearize_index %x into (%n) : index, index
  %l = affine.linearize_index [%d#1, %d#0] by (4) : index
  return %l : index
}

// -----

func.func @negative_divisor(%x: index) -> index {
  // expected-error @+1 {{can't lower 'd0 floordiv -2': its divisor isn't positive}}
  %r = affine.apply affine_map<(d0) -> (d0 floordiv -2)>(%x)
  return %r : index
}

// -----

func.func @assignment(%v: f32) -> f32 {
  // expected-error @+1 {{arith has no reduction 'assign' of 'f32'}}
  %r = affine.parallel (%i) = (0) to (8) reduce ("assign") -> f32 {
    affine.yield %v : f32
  }
  return %r : f32
}
