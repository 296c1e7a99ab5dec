// RUN: pyopt %s --split-input-file --mlir-print-local-scope | FileCheck %s
// RUN: pyopt %s --split-input-file --mlir-print-op-generic | pyopt --split-input-file --mlir-print-local-scope | FileCheck %s

//       CHECK: memref.global "private" constant @table : memref<2xi32> = dense<[3, 4]> {alignment = 16 : i64}
//       CHECK: memref.global @scratch : memref<4xf32, 3> = uninitialized
//       CHECK: memref.global @elsewhere : memref<f32>
// CHECK-LABEL: func.func @globals(
//  CHECK-NEXT:   %[[GET:.+]] = memref.get_global @table : memref<2xi32>
//  CHECK-NEXT:   return %[[GET]]
memref.global "private" constant @table : memref<2xi32> = dense<[3, 4]> {alignment = 16 : i64}
memref.global @scratch : memref<4xf32, 3> = uninitialized
memref.global @elsewhere : memref<f32>
func.func @globals() -> memref<2xi32> {
  %table = memref.get_global @table : memref<2xi32>
  return %table : memref<2xi32>
}

// -----

// CHECK-LABEL: func.func @allocation(
//  CHECK-SAME:   %[[N:[^ ,:]+]]:
//  CHECK-NEXT:   %[[ALLOC:.+]] = memref.alloc(%[[N]]) {alignment = 8 : i64} : memref<?xf32>
//  CHECK-NEXT:   %[[ALLOCA:.+]] = memref.alloca()[%[[N]]] : memref<4xf32, strided<[1], offset: ?>>
//  CHECK-NEXT:   %[[REALLOC:.+]] = memref.realloc %[[ALLOC]](%[[N]]) : memref<?xf32> to memref<?xf32>
//  CHECK-NEXT:   %[[REALLOC2:.+]] = memref.realloc %[[REALLOC]] : memref<?xf32> to memref<8xf32>
//  CHECK-NEXT:   memref.dealloc %[[REALLOC2]] : memref<8xf32>
//  CHECK-NEXT:   return
func.func @allocation(%n: index) {
  %heap = memref.alloc(%n) {alignment = 8 : i64} : memref<?xf32>
  %stack = memref.alloca()[%n] : memref<4xf32, strided<[1], offset: ?>>
  %grown = memref.realloc %heap(%n) : memref<?xf32> to memref<?xf32>
  %fixed = memref.realloc %grown : memref<?xf32> to memref<8xf32>
  memref.dealloc %fixed : memref<8xf32>
  return
}

// -----

// CHECK-LABEL: func.func @allocation_scopes(
//  CHECK-SAME:   %[[N:[^ ,:]+]]:
//  CHECK-NEXT:   memref.alloca_scope  {
//  CHECK-NEXT:   }
//  CHECK-NEXT:   %[[ALLOCA:.+]] = memref.alloca_scope  -> (index) {
//  CHECK-NEXT:   memref.alloca_scope.return %[[N]] : index
//  CHECK-NEXT:   }
//  CHECK-NEXT:   return %[[ALLOCA]]
func.func @allocation_scopes(%n: index) -> index {
  memref.alloca_scope {
  }
  %same = memref.alloca_scope -> (index) {
    memref.alloca_scope.return %n : index
  }
  return %same : index
}

// -----

// CHECK-LABEL: func.func @access(
//  CHECK-SAME:   %[[FROM:[^ ,:]+]]: {{.*}}%[[TO:[^ ,:]+]]: {{.*}}%[[I:[^ ,:]+]]:
//  CHECK-NEXT:   memref.prefetch %[[FROM]][%[[I]]], read, locality<3>, data : memref<4xf32>
//  CHECK-NEXT:   %[[LOAD:.+]] = memref.load %[[FROM]][%[[I]]] {nontemporal = true} : memref<4xf32>
//  CHECK-NEXT:   memref.store %[[LOAD]], %[[TO]][%[[I]]] : memref<?xf32>
//  CHECK-NEXT:   memref.copy %[[FROM]], %[[TO]] : memref<4xf32> to memref<?xf32>
//  CHECK-NEXT:   return
func.func @access(%from: memref<4xf32>, %to: memref<?xf32>, %i: index) {
  memref.prefetch %from[%i], read, locality<3>, data : memref<4xf32>
  %x = memref.load %from[%i] {nontemporal = true} : memref<4xf32>
  memref.store %x, %to[%i] : memref<?xf32>
  memref.copy %from, %to : memref<4xf32> to memref<?xf32>
  return
}

// -----

// CHECK-LABEL: func.func @atomics(
//  CHECK-SAME:   %[[BUFFER:[^ ,:]+]]: {{.*}}%[[X:[^ ,:]+]]: {{.*}}%[[I:[^ ,:]+]]:
//  CHECK-NEXT:   %[[ATOMIC:.+]] = memref.atomic_rmw maximumf %[[X]], %[[BUFFER]][%[[I]]] : (f32, memref<4xf32>) -> f32
//  CHECK-NEXT:   %[[GENERIC:.+]] = memref.generic_atomic_rmw %[[BUFFER]][%[[I]]] : memref<4xf32> {
//  CHECK-NEXT:   ^bb0(%[[I2:[^ ,:]+]]: f32):
//  CHECK-NEXT:   %[[ADDF:.+]] = arith.addf %[[I2]], %[[ATOMIC]] : f32
//  CHECK-NEXT:   memref.atomic_yield %[[ADDF]] : f32
//  CHECK-NEXT:   }
//  CHECK-NEXT:   return
func.func @atomics(%buffer: memref<4xf32>, %x: f32, %i: index) {
  %old = memref.atomic_rmw maximumf %x, %buffer[%i] : (f32, memref<4xf32>) -> f32
  %older = memref.generic_atomic_rmw %buffer[%i] : memref<4xf32> {
  ^bb0(%current: f32):
    %sum = arith.addf %current, %old : f32
    memref.atomic_yield %sum : f32
  }
  return
}

// -----

// CHECK-LABEL: func.func @dma(
//  CHECK-SAME:   %[[FROM:[^ ,:]+]]: {{.*}}%[[TO:[^ ,:]+]]: {{.*}}%[[TAG:[^ ,:]+]]: {{.*}}%[[I:[^ ,:]+]]: {{.*}}%[[N:[^ ,:]+]]:
//  CHECK-NEXT:   memref.dma_start %[[FROM]][%[[I]], %[[I]]], %[[TO]][%[[I]]], %[[N]], %[[TAG]][%[[I]]] : memref<4x4xf32>, memref<16xf32, 1>, memref<1xi32>
//  CHECK-NEXT:   memref.dma_start %[[TO]][%[[I]]], %[[FROM]][%[[I]], %[[I]]], %[[N]], %[[TAG]][%[[I]]], %[[N]], %[[I]] : memref<16xf32, 1>, memref<4x4xf32>, memref<1xi32>
//  CHECK-NEXT:   memref.dma_wait %[[TAG]][%[[I]]], %[[N]] : memref<1xi32>
//  CHECK-NEXT:   return
func.func @dma(%from: memref<4x4xf32>, %to: memref<16xf32, 1>, %tag: memref<1xi32>, %i: index, %n: index) {
  memref.dma_start %from[%i, %i], %to[%i], %n, %tag[%i] : memref<4x4xf32>, memref<16xf32, 1>, memref<1xi32>
  memref.dma_start %to[%i], %from[%i, %i], %n, %tag[%i], %n, %i : memref<16xf32, 1>, memref<4x4xf32>, memref<1xi32>
  memref.dma_wait %tag[%i], %n : memref<1xi32>
  return
}

// -----

// CHECK-LABEL: func.func @metadata(
//  CHECK-SAME:   %[[BUFFER:[^ ,:]+]]: {{.*}}%[[I:[^ ,:]+]]:
//  CHECK-NEXT:   %[[DIM:.+]] = memref.dim %[[BUFFER]], %[[I]] : memref<?x4xf32>
//  CHECK-NEXT:   %[[RANK:.+]] = memref.rank %[[BUFFER]] : memref<?x4xf32>
//  CHECK-NEXT:   %[[INTPTR:.+]] = memref.extract_aligned_pointer_as_index %[[BUFFER]] : memref<?x4xf32> -> index
//  CHECK-NEXT:   %[[BASE_BUFFER:.+]], %[[OFFSET:.+]], %[[SIZES:.+]]:2, %[[STRIDES:.+]]:2 = memref.extract_strided_metadata %[[BUFFER]] : memref<?x4xf32> -> memref<f32>, index, index, index, index, index
//  CHECK-NEXT:   return %[[DIM]], %[[RANK]], %[[INTPTR]], %[[OFFSET]]
func.func @metadata(%buffer: memref<?x4xf32>, %i: index) -> (index, index, index, index) {
  %size = memref.dim %buffer, %i : memref<?x4xf32>
  %rank = memref.rank %buffer : memref<?x4xf32>
  %address = memref.extract_aligned_pointer_as_index %buffer : memref<?x4xf32> -> index
  %parts:6 = memref.extract_strided_metadata %buffer : memref<?x4xf32> -> memref<f32>, index, index, index, index, index
  return %size, %rank, %address, %parts#1 : index, index, index, index
}

// -----

// CHECK-LABEL: func.func @casts(
//  CHECK-SAME:   %[[BUFFER:[^ ,:]+]]: {{.*}}%[[N:[^ ,:]+]]:
//  CHECK-NEXT:   %[[CAST:.+]] = memref.cast %[[BUFFER]] : memref<4xf32> to memref<*xf32>
//  CHECK-NEXT:   %[[MEMSPACECAST:.+]] = memref.memory_space_cast %[[BUFFER]] : memref<4xf32> to memref<4xf32, 3>
//  CHECK-NEXT:   %[[REINTERPRET_CAST:.+]] = memref.reinterpret_cast %[[CAST]] to offset: [0], sizes: [2, %[[N]]], strides: [2, 1] : memref<*xf32> to memref<2x?xf32, strided<[2, 1]>>
//  CHECK-NEXT:   return
func.func @casts(%buffer: memref<4xf32>, %n: index) {
  %unranked = memref.cast %buffer : memref<4xf32> to memref<*xf32>
  %shared = memref.memory_space_cast %buffer : memref<4xf32> to memref<4xf32, 3>
  %square = memref.reinterpret_cast %unranked to offset: [0], sizes: [2, %n], strides: [2, 1] : memref<*xf32> to memref<2x?xf32, strided<[2, 1]>>
  return
}

// -----

// CHECK-LABEL: func.func @views(
//  CHECK-SAME:   %[[GRID:[^ ,:]+]]: {{.*}}%[[BYTES:[^ ,:]+]]: {{.*}}%[[I:[^ ,:]+]]:
//  CHECK-NEXT:   %[[SUBVIEW:.+]] = memref.subview %[[GRID]][0, %[[I]]] [2, 1] [2, 1] : memref<4x6xf32> to memref<2xf32, strided<[12], offset: ?>>
//  CHECK-NEXT:   %[[TRANSPOSE:.+]] = memref.transpose %[[GRID]] (d0, d1) -> (d1, d0) : memref<4x6xf32> to memref<6x4xf32, strided<[1, 6]>>
//  CHECK-NEXT:   %[[VIEW:.+]] = memref.view %[[BYTES]][%[[I]]][%[[I]]] : memref<64xi8> to memref<?x2xf32>
//  CHECK-NEXT:   return
func.func @views(%grid: memref<4x6xf32>, %bytes: memref<64xi8>, %i: index) {
  %column = memref.subview %grid[0, %i] [2, 1] [2, 1] : memref<4x6xf32> to memref<2xf32, strided<[12], offset: ?>>
  %turned = memref.transpose %grid (i, j) -> (j, i) : memref<4x6xf32> to memref<6x4xf32, strided<[1, 6]>>
  %floats = memref.view %bytes[%i][%i] : memref<64xi8> to memref<?x2xf32>
  return
}

// -----

// CHECK-LABEL: func.func @reshapes(
//  CHECK-SAME:   %[[ROWS:[^ ,:]+]]: {{.*}}%[[GRID:[^ ,:]+]]: {{.*}}%[[SHAPE:[^ ,:]+]]: {{.*}}%[[N:[^ ,:]+]]:
//  CHECK-NEXT:   %[[EXPAND_SHAPE:.+]] = memref.expand_shape %[[ROWS]] {{\[\[}}0], [1, 2]] output_shape [%[[N]], 2, 3] : memref<?x6xf32, strided<[8, 1]>> into memref<?x2x3xf32, strided<[8, 3, 1]>>
//  CHECK-NEXT:   %[[COLLAPSE_SHAPE:.+]] = memref.collapse_shape %[[GRID]] {{\[\[}}0, 1]] : memref<4x6xf32> into memref<24xf32>
//  CHECK-NEXT:   %[[RESHAPE:.+]] = memref.reshape %[[GRID]](%[[SHAPE]]) : (memref<4x6xf32>, memref<1xi32>) -> memref<?xf32>
//  CHECK-NEXT:   return
func.func @reshapes(%rows: memref<?x6xf32, strided<[8, 1]>>, %grid: memref<4x6xf32>, %shape: memref<1xi32>, %n: index) {
  %split = memref.expand_shape %rows [[0], [1, 2]] output_shape [%n, 2, 3] : memref<?x6xf32, strided<[8, 1]>> into memref<?x2x3xf32, strided<[8, 3, 1]>>
  %flat = memref.collapse_shape %grid [[0, 1]] : memref<4x6xf32> into memref<24xf32>
  %any = memref.reshape %grid(%shape) : (memref<4x6xf32>, memref<1xi32>) -> memref<?xf32>
  return
}

// -----

// CHECK-LABEL: func.func @promises(
//  CHECK-SAME:   %[[FIRST:[^ ,:]+]]: {{.*}}%[[SECOND:[^ ,:]+]]:
//  CHECK-NEXT:   %[[ASSUME_ALIGN:.+]] = memref.assume_alignment %[[FIRST]], 16 : memref<4xf32>
//  CHECK-NEXT:   %[[DISTINCT:.+]]:2 = memref.distinct_objects %[[ASSUME_ALIGN]], %[[SECOND]] : memref<4xf32>, memref<?xi8>
//  CHECK-NEXT:   return
func.func @promises(%first: memref<4xf32>, %second: memref<?xi8>) {
  %aligned = memref.assume_alignment %first, 16 : memref<4xf32>
  %apart:2 = memref.distinct_objects %aligned, %second : memref<4xf32>, memref<?xi8>
  return
}
