// RUN: pyopt %s --mlir-print-local-scope | FileCheck %s
// RUN: pyopt %s --mlir-print-op-generic | pyopt --mlir-print-local-scope | FileCheck %s

// CHECK-LABEL: func.func @maps
//  CHECK-SAME:     (%[[X:.+]]: index, %[[N:.+]]: index)
//  CHECK-NEXT:   %[[A:.+]] = affine.apply affine_map<(d0)[s0] -> (d0 * 2 + s0)>(%[[X]])[%[[N]]] {note}
//  CHECK-NEXT:   %[[B:.+]] = affine.min affine_map<(d0) -> (d0, 8)>(%[[A]])
//  CHECK-NEXT:   affine.max affine_map<()[s0] -> (s0, 0)>()[%[[B]]]
func.func @maps(%x: index, %n: index) -> index {
  %a = affine.apply affine_map<(i)[n] -> (n + 2 * i)>(%x)[%n] {note}
  %b = affine.min affine_map<(d0) -> (d0, 8)>(%a)
  %c = affine.max affine_map<()[s0] -> (s0, 0)>()[%b]
  return %c : index
}

// CHECK-LABEL: func.func @loops
//  CHECK-SAME:     (%[[N:.+]]: index, %[[INIT:.+]]: f32)
//  CHECK-NEXT:   affine.for %[[I:.+]] = -2 to %[[N]] step 4 iter_args(%[[SUM:.+]] = %[[INIT]]) -> (f32) {
//  CHECK-NEXT:     affine.for %{{.+}} = max affine_map<(d0) -> (d0, 0)>(%[[I]]) to min affine_map<(d0)[s0] -> (d0 + 4, s0)>(%[[I]])[%[[N]]] {
//  CHECK-NEXT:     } {inner}
//  CHECK-NEXT:     affine.yield %[[SUM]] : f32
func.func @loops(%n: index, %init: f32) -> f32 {
  %total = affine.for %i = -2 to %n step 4 iter_args(%sum = %init) -> f32 {
    affine.for %j = max affine_map<(d0) -> (d0, 0)>(%i) to min affine_map<(d0)[s0] -> (d0 + 4, s0)>(%i)[%n] step 1 {
      affine.yield
    } {inner}
    affine.yield %sum : f32
  }
  return %total : f32
}

// CHECK-LABEL: func.func @conditional
//  CHECK-SAME:     (%[[X:.+]]: index, %[[N:.+]]: index)
//  CHECK-NEXT:   affine.if affine_set<(d0)[s0] : (-d0 + s0 >= 0, d0 mod 2 == 0)>(%[[X]])[%[[N]]] -> index {
//  CHECK-NEXT:     affine.yield %[[X]] : index
//  CHECK-NEXT:   } else {
//  CHECK-NEXT:     affine.yield %[[N]] : index
func.func @conditional(%x: index, %n: index) -> index {
  %chosen = affine.if affine_set<(d0)[s0] : (d0 <= s0, d0 mod 2 == 0)>(%x)[%n] -> index {
    affine.yield %x : index
  } else {
    affine.yield %n : index
  }
  return %chosen : index
}

// CHECK-LABEL: func.func @parallel
//  CHECK-SAME:     (%[[N:.+]]: index, %[[V:.+]]: f32)
//  CHECK-NEXT:   affine.parallel (%{{.+}}, %{{.+}}) = (0, max(%[[N]] - 4, 0)) to (min(symbol(%[[N]]), 8), symbol(%[[N]])) step (2, 1) reduce ("addf") -> (f32) {
//  CHECK-NEXT:     affine.yield %[[V]] : f32
func.func @parallel(%n: index, %v: f32) -> f32 {
  %sum = affine.parallel (%i, %j) = (0, max(%n - 4, 0)) to (min(symbol(%n), 8), symbol(%n)) step (2, 1) reduce ("addf") -> f32 {
    affine.yield %v : f32
  }
  return %sum : f32
}

// CHECK-LABEL: func.func @accesses
//  CHECK-SAME:     (%[[M:.+]]: memref<8x8xf32>, %[[I:.+]]: index, %[[N:.+]]: index)
//  CHECK-NEXT:   %[[E:.+]] = affine.load %[[M]][%[[I]] + 1, symbol(%[[N]]) floordiv 2] : memref<8x8xf32>
//  CHECK-NEXT:   affine.store %[[E]], %[[M]][0, %[[I]]] {note} : memref<8x8xf32>
//  CHECK-NEXT:   %[[V:.+]] = affine.vector_load %[[M]][%[[I]], 0] : memref<8x8xf32>, vector<4xf32>
//  CHECK-NEXT:   affine.vector_store %[[V]], %[[M]][%[[I]], 4] : memref<8x8xf32>, vector<4xf32>
//  CHECK-NEXT:   affine.prefetch %[[M]][%[[I]], 0], read, locality<3>, instr : memref<8x8xf32>
func.func @accesses(%m: memref<8x8xf32>, %i: index, %n: index) {
  %e = affine.load %m[1 + %i, symbol(%n) floordiv 2] : memref<8x8xf32>
  affine.store %e, %m[0, %i] {note} : memref<8x8xf32>
  %v = affine.vector_load %m[%i, 0] : memref<8x8xf32>, vector<4xf32>
  affine.vector_store %v, %m[%i, 4] : memref<8x8xf32>, vector<4xf32>
  affine.prefetch %m[%i, 0], read, locality<3>, instr : memref<8x8xf32>
  return
}

// Lines that differ only in their value names still get maps of their own.
// CHECK-LABEL: func.func @one_value_twice
//  CHECK-SAME:     (%[[M:.+]]: memref<8xf32>, %[[I:.+]]: index, %[[J:.+]]: index)
//  CHECK-NEXT:   affine.load %[[M]][%[[I]] + %[[J]]]
//  CHECK-NEXT:   affine.load %[[M]][%[[I]] * 2]
func.func @one_value_twice(%m: memref<8xf32>, %i: index, %j: index) -> (f32, f32) {
  %a = affine.load %m[%i + %j] : memref<8xf32>
  %b = affine.load %m[%i + %i] : memref<8xf32>
  return %a, %b : f32, f32
}

// CHECK-LABEL: func.func @transfers
//  CHECK-SAME:     (%[[A:.+]]: memref<8xf32>, %[[B:.+]]: memref<8xf32, 1>, %[[TAG:.+]]: memref<1xi32>, %[[N:.+]]: index)
//  CHECK-NEXT:   affine.dma_start %[[A]][%[[N]] + 1], %[[B]][0], %[[TAG]][0], %[[N]], %[[N]], %[[N]] : memref<8xf32>, memref<8xf32, 1>, memref<1xi32>
//  CHECK-NEXT:   affine.dma_wait %[[TAG]][0], %[[N]] : memref<1xi32>
func.func @transfers(%a: memref<8xf32>, %b: memref<8xf32, 1>, %tag: memref<1xi32>, %n: index) {
  affine.dma_start %a[%n + 1], %b[0], %tag[0], %n, %n, %n : memref<8xf32>, memref<8xf32, 1>, memref<1xi32>
  affine.dma_wait %tag[0], %n : memref<1xi32>
  return
}

// CHECK-LABEL: func.func @digits
//  CHECK-SAME:     (%[[X:.+]]: index, %[[N:.+]]: index)
//  CHECK-NEXT:   %[[D:.+]]:2 = affine.delinearize_index %[[X]] into (%[[N]]) : index, index
//  CHECK-NEXT:   affine.linearize_index disjoint [%[[D]]#1, %[[D]]#0] by (%[[N]], 4) : index
func.func @digits(%x: index, %n: index) -> index {
  %d:2 = affine.delinearize_index %x into (%n) : index, index
  %l = affine.linearize_index disjoint [%d#1, %d#0] by (%n, 4) : index
  return %l : index
}

// A pure op on symbols, and the extent of an argument, are symbols even inside a loop.
// CHECK-LABEL: func.func @derived_symbols
//       CHECK:   %[[TWICE:.+]] = arith.addi
//       CHECK:   affine.for %{{.+}} = 0 to %[[TWICE]] {
func.func @derived_symbols(%m: memref<?xf32>) {
  affine.for %i = 0 to 4 {
    %c0 = arith.constant 0 : index
    %size = memref.dim %m, %c0 : memref<?xf32>
    %twice = arith.addi %size, %size : index
    affine.for %j = 0 to %twice {
    }
  }
  return
}
