// RUN: pyopt %s --split-input-file --canonicalize --mlir-print-local-scope | FileCheck %s

// CHECK-LABEL: func.func @allocation_of_constant_size(
//  CHECK-NEXT:   %[[ALLOC:.+]] = memref.alloc() : memref<4xf32>
//  CHECK-NEXT:   %[[CAST:.+]] = memref.cast %[[ALLOC]] : memref<4xf32> to memref<?xf32>
//  CHECK-NEXT:   return %[[CAST]]
func.func @allocation_of_constant_size() -> memref<?xf32> {
  %c4 = arith.constant 4 : index
  %r = memref.alloc(%c4) : memref<?xf32>
  return %r : memref<?xf32>
}

// -----

// CHECK-LABEL: func.func @negative_size_stays_an_operand(
//  CHECK-NEXT:   %[[CM1:.+]] = arith.constant -1 : index
//  CHECK-NEXT:   %[[ALLOC:.+]] = memref.alloc(%[[CM1]]) : memref<?xf32>
//  CHECK-NEXT:   return %[[ALLOC]]
func.func @negative_size_stays_an_operand() -> memref<?xf32> {
  %minus = arith.constant -1 : index
  %r = memref.alloc(%minus) : memref<?xf32>
  return %r : memref<?xf32>
}

// -----

// CHECK-LABEL: func.func @buffer_never_read(
//  CHECK-SAME:   %[[X:[^ ,:]+]]:
//  CHECK-NEXT:   return
func.func @buffer_never_read(%x: f32) {
  %buffer = memref.alloc() : memref<f32>
  memref.store %x, %buffer[] : memref<f32>
  memref.dealloc %buffer : memref<f32>
  return
}

// -----

// CHECK-LABEL: func.func @copies_that_change_nothing(
//  CHECK-SAME:   %[[A:[^ ,:]+]]: {{.*}}%[[NONE:[^ ,:]+]]: {{.*}}%[[B:[^ ,:]+]]:
//  CHECK-NEXT:   return
func.func @copies_that_change_nothing(%a: memref<4xf32>, %none: memref<0xf32>, %b: memref<?xf32>) {
  memref.copy %a, %a : memref<4xf32> to memref<4xf32>
  memref.copy %none, %b : memref<0xf32> to memref<?xf32>
  return
}

// -----

// CHECK-LABEL: func.func @scope_without_allocation(
//  CHECK-SAME:   %[[N:[^ ,:]+]]:
//  CHECK-NEXT:   return %[[N]]
func.func @scope_without_allocation(%n: index) -> index {
  %r = memref.alloca_scope -> (index) {
    memref.alloca_scope.return %n : index
  }
  return %r : index
}

// -----

// CHECK-LABEL: func.func @hoist_from_scope(
//  CHECK-SAME:   %[[FLAG:[^ ,:]+]]: {{.*}}%[[OUT:[^ ,:]+]]:
//  CHECK-NEXT:   %[[ALLOCA:.+]] = memref.alloca() : memref<f32>
//  CHECK-NEXT:   scf.if %[[FLAG]] {
//  CHECK-NEXT:   memref.copy %[[OUT]], %[[ALLOCA]] : memref<f32> to memref<f32>
//  CHECK-NEXT:   }
//  CHECK-NEXT:   return
func.func @hoist_from_scope(%flag: i1, %out: memref<f32>) {
  scf.if %flag {
    memref.alloca_scope {
      %local = memref.alloca() : memref<f32>
      memref.copy %out, %local : memref<f32> to memref<f32>
    }
  }
  return
}

// -----

// CHECK-LABEL: func.func @cast_undone(
//  CHECK-SAME:   %[[A:[^ ,:]+]]:
//  CHECK-NEXT:   return %[[A]]
func.func @cast_undone(%a: memref<4xf32>) -> memref<4xf32> {
  %any = memref.cast %a : memref<4xf32> to memref<?xf32>
  %r = memref.cast %any : memref<?xf32> to memref<4xf32>
  return %r : memref<4xf32>
}

// -----

// CHECK-LABEL: func.func @space_cast_of_space_cast(
//  CHECK-SAME:   %[[A:[^ ,:]+]]:
//  CHECK-NEXT:   %[[MEMSPACECAST:.+]] = memref.memory_space_cast %[[A]] : memref<4xf32> to memref<4xf32, 2>
//  CHECK-NEXT:   return %[[MEMSPACECAST]]
func.func @space_cast_of_space_cast(%a: memref<4xf32>) -> memref<4xf32, 2> {
  %one = memref.memory_space_cast %a : memref<4xf32> to memref<4xf32, 1>
  %r = memref.memory_space_cast %one : memref<4xf32, 1> to memref<4xf32, 2>
  return %r : memref<4xf32, 2>
}

// -----

// CHECK-LABEL: func.func @access_through_cast(
//  CHECK-SAME:   %[[A:[^ ,:]+]]: {{.*}}%[[B:[^ ,:]+]]: {{.*}}%[[I:[^ ,:]+]]:
//  CHECK-NEXT:   %[[C0:.+]] = arith.constant 0 : index
//  CHECK-NEXT:   %[[LOAD:.+]] = memref.load %[[A]][%[[I]]] : memref<4xf32>
//  CHECK-NEXT:   memref.store %[[LOAD]], %[[A]][%[[C0]]] : memref<4xf32>
//  CHECK-NEXT:   memref.copy %[[A]], %[[B]] : memref<4xf32> to memref<4xf32>
//  CHECK-NEXT:   return
func.func @access_through_cast(%a: memref<4xf32>, %b: memref<4xf32>, %i: index) {
  %c0 = arith.constant 0 : index
  %any = memref.cast %a : memref<4xf32> to memref<?xf32>
  %x = memref.load %any[%i] : memref<?xf32>
  memref.store %x, %any[%c0] : memref<?xf32>
  memref.copy %any, %b : memref<?xf32> to memref<4xf32>
  return
}

// -----

// CHECK-LABEL: func.func @stored_buffer_keeps_its_cast(
//  CHECK-SAME:   %[[A:[^ ,:]+]]: {{.*}}%[[SLOT:[^ ,:]+]]:
//  CHECK-NEXT:   %[[CAST:.+]] = memref.cast %[[A]] : memref<4xf32> to memref<?xf32>
//  CHECK-NEXT:   memref.store %[[CAST]], %[[SLOT]][] : memref<memref<?xf32>>
//  CHECK-NEXT:   return
func.func @stored_buffer_keeps_its_cast(%a: memref<4xf32>, %slot: memref<memref<?xf32>>) {
  %any = memref.cast %a : memref<4xf32> to memref<?xf32>
  memref.store %any, %slot[] : memref<memref<?xf32>>
  return
}

// -----

// CHECK-LABEL: func.func @subview_of_cast(
//  CHECK-SAME:   %[[A:[^ ,:]+]]:
//  CHECK-NEXT:   %[[SUBVIEW:.+]] = memref.subview %[[A]][4] [2] [1] : memref<8xf32> to memref<2xf32, strided<[1], offset: 4>>
//  CHECK-NEXT:   return %[[SUBVIEW]]
func.func @subview_of_cast(%a: memref<8xf32>) -> memref<2xf32, strided<[1], offset: 4>> {
  %any = memref.cast %a : memref<8xf32> to memref<?xf32>
  %r = memref.subview %any[4] [2] [1] : memref<?xf32> to memref<2xf32, strided<[1], offset: 4>>
  return %r : memref<2xf32, strided<[1], offset: 4>>
}

// -----

// CHECK-LABEL: func.func @collapse_of_cast(
//  CHECK-SAME:   %[[A:[^ ,:]+]]:
//  CHECK-NEXT:   %[[COLLAPSE_SHAPE:.+]] = memref.collapse_shape %[[A]] {{\[\[}}0, 1]] : memref<2x3xf32> into memref<6xf32>
//  CHECK-NEXT:   %[[CAST:.+]] = memref.cast %[[COLLAPSE_SHAPE]] : memref<6xf32> to memref<?xf32>
//  CHECK-NEXT:   return %[[CAST]]
func.func @collapse_of_cast(%a: memref<2x3xf32>) -> memref<?xf32> {
  %any = memref.cast %a : memref<2x3xf32> to memref<?x3xf32>
  %r = memref.collapse_shape %any [[0, 1]] : memref<?x3xf32> into memref<?xf32>
  return %r : memref<?xf32>
}

// -----

// CHECK-LABEL: func.func @expand_of_cast(
//  CHECK-SAME:   %[[A:[^ ,:]+]]:
//  CHECK-NEXT:   %[[EXPAND_SHAPE:.+]] = memref.expand_shape %[[A]] {{\[\[}}0, 1]] output_shape [4, 2] : memref<8xf32> into memref<4x2xf32>
//  CHECK-NEXT:   %[[CAST:.+]] = memref.cast %[[EXPAND_SHAPE]] : memref<4x2xf32> to memref<?x2xf32>
//  CHECK-NEXT:   return %[[CAST]]
func.func @expand_of_cast(%a: memref<8xf32>) -> memref<?x2xf32> {
  %c4 = arith.constant 4 : index
  %any = memref.cast %a : memref<8xf32> to memref<?xf32>
  %r = memref.expand_shape %any [[0, 1]] output_shape [%c4, 2] : memref<?xf32> into memref<?x2xf32>
  return %r : memref<?x2xf32>
}

// -----

// CHECK-LABEL: func.func @view_of_cast_with_constant_size(
//  CHECK-SAME:   %[[A:[^ ,:]+]]:
//  CHECK-NEXT:   %[[C0:.+]] = arith.constant 0 : index
//  CHECK-NEXT:   %[[VIEW:.+]] = memref.view %[[A]][%[[C0]]][] : memref<16xi8> to memref<4xf32>
//  CHECK-NEXT:   %[[CAST:.+]] = memref.cast %[[VIEW]] : memref<4xf32> to memref<?xf32>
//  CHECK-NEXT:   return %[[CAST]]
func.func @view_of_cast_with_constant_size(%a: memref<16xi8>) -> memref<?xf32> {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %any = memref.cast %a : memref<16xi8> to memref<?xi8>
  %r = memref.view %any[%c0][%c4] : memref<?xi8> to memref<?xf32>
  return %r : memref<?xf32>
}

// -----

// CHECK-LABEL: func.func @view_of_own_type(
//  CHECK-SAME:   %[[A:[^ ,:]+]]:
//  CHECK-NEXT:   return %[[A]]
func.func @view_of_own_type(%a: memref<16xi8>) -> memref<16xi8> {
  %c0 = arith.constant 0 : index
  %r = memref.view %a[%c0][] : memref<16xi8> to memref<16xi8>
  return %r : memref<16xi8>
}

// -----

// CHECK-LABEL: func.func @static_size(
//  CHECK-SAME:   %[[A:[^ ,:]+]]:
//  CHECK-NEXT:   %[[C3:.+]] = arith.constant 3 : index
//  CHECK-NEXT:   return %[[C3]]
func.func @static_size(%a: memref<?x3xf32>) -> index {
  %c1 = arith.constant 1 : index
  %r = memref.dim %a, %c1 : memref<?x3xf32>
  return %r : index
}

// -----

// CHECK-LABEL: func.func @dim_beyond_the_rank_stays(
//  CHECK-SAME:   %[[A:[^ ,:]+]]:
//  CHECK-NEXT:   %[[C4:.+]] = arith.constant 4 : index
//  CHECK-NEXT:   %[[DIM:.+]] = memref.dim %[[A]], %[[C4]] : memref<3xf32>
//  CHECK-NEXT:   return %[[DIM]]
func.func @dim_beyond_the_rank_stays(%a: memref<3xf32>) -> index {
  %c4 = arith.constant 4 : index
  %r = memref.dim %a, %c4 : memref<3xf32>
  return %r : index
}

// -----

// CHECK-LABEL: func.func @known_rank(
//  CHECK-SAME:   %[[A:[^ ,:]+]]:
//  CHECK-NEXT:   %[[C2:.+]] = arith.constant 2 : index
//  CHECK-NEXT:   return %[[C2]]
func.func @known_rank(%a: memref<?x3xf32>) -> index {
  %r = memref.rank %a : memref<?x3xf32>
  return %r : index
}

// -----

// CHECK-LABEL: func.func @dim_of_allocation(
//  CHECK-SAME:   %[[N:[^ ,:]+]]:
//  CHECK-NEXT:   return %[[N]]
func.func @dim_of_allocation(%n: index) -> index {
  %c1 = arith.constant 1 : index
  %a = memref.alloca(%n) : memref<2x?xf32>
  %r = memref.dim %a, %c1 : memref<2x?xf32>
  return %r : index
}

// -----

// CHECK-LABEL: func.func @dim_skips_dropped_dimensions(
//  CHECK-SAME:   %[[A:[^ ,:]+]]: {{.*}}%[[N:[^ ,:]+]]:
//  CHECK-NEXT:   return %[[N]]
func.func @dim_skips_dropped_dimensions(%a: memref<?x?x?xf32, strided<[?, ?, ?]>>, %n: index) -> index {
  %c1 = arith.constant 1 : index
  %view = memref.subview %a[0, 0, 0] [1, %n, 1] [1, 1, 1] : memref<?x?x?xf32, strided<[?, ?, ?]>> to memref<1x?xf32, strided<[?, ?]>>
  %r = memref.dim %view, %c1 : memref<1x?xf32, strided<[?, ?]>>
  return %r : index
}

// -----

// CHECK-LABEL: func.func @dim_of_reshape_loads_before_the_shape_changes(
//  CHECK-SAME:   %[[A:[^ ,:]+]]: {{.*}}%[[SHAPE:[^ ,:]+]]: {{.*}}%[[OTHER:[^ ,:]+]]:
//  CHECK-NEXT:   %[[C0:.+]] = arith.constant 0 : index
//  CHECK-NEXT:   %[[LOAD:.+]] = memref.load %[[SHAPE]][%[[C0]]] : memref<1xi32>
//  CHECK-NEXT:   %[[INDEX:.+]] = arith.index_cast %[[LOAD]] : i32 to index
//  CHECK-NEXT:   memref.store %[[OTHER]], %[[SHAPE]][%[[C0]]] : memref<1xi32>
//  CHECK-NEXT:   return %[[INDEX]]
func.func @dim_of_reshape_loads_before_the_shape_changes(%a: memref<?xf32>, %shape: memref<1xi32>, %other: i32) -> index {
  %c0 = arith.constant 0 : index
  %view = memref.reshape %a(%shape) : (memref<?xf32>, memref<1xi32>) -> memref<?xf32>
  memref.store %other, %shape[%c0] : memref<1xi32>
  %r = memref.dim %view, %c0 : memref<?xf32>
  return %r : index
}

// -----

// CHECK-LABEL: func.func @static_metadata(
//  CHECK-SAME:   %[[A:[^ ,:]+]]:
//  CHECK-NEXT:   %[[C6:.+]] = arith.constant 6 : index
//  CHECK-NEXT:   return %[[C6]]
func.func @static_metadata(%a: memref<5xf32>) -> index {
  %any = memref.cast %a : memref<5xf32> to memref<?xf32>
  %parts:4 = memref.extract_strided_metadata %any : memref<?xf32> -> memref<f32>, index, index, index
  %r = arith.addi %parts#2, %parts#3 : index
  return %r : index
}

// -----

// CHECK-LABEL: func.func @reinterpret_of_view(
//  CHECK-SAME:   %[[A:[^ ,:]+]]:
//  CHECK-NEXT:   %[[REINTERPRET_CAST:.+]] = memref.reinterpret_cast %[[A]] to offset: [0], sizes: [2, 2], strides: [2, 1] : memref<8xf32> to memref<2x2xf32>
//  CHECK-NEXT:   return %[[REINTERPRET_CAST]]
func.func @reinterpret_of_view(%a: memref<8xf32>) -> memref<2x2xf32> {
  %half = memref.subview %a[0] [4] [1] : memref<8xf32> to memref<4xf32, strided<[1]>>
  %r = memref.reinterpret_cast %half to offset: [0], sizes: [2, 2], strides: [2, 1] : memref<4xf32, strided<[1]>> to memref<2x2xf32>
  return %r : memref<2x2xf32>
}

// -----

// CHECK-LABEL: func.func @reinterpret_as_own_type(
//  CHECK-SAME:   %[[A:[^ ,:]+]]:
//  CHECK-NEXT:   return %[[A]]
func.func @reinterpret_as_own_type(%a: memref<8xf32>) -> memref<8xf32> {
  %r = memref.reinterpret_cast %a to offset: [0], sizes: [8], strides: [1] : memref<8xf32> to memref<8xf32>
  return %r : memref<8xf32>
}

// -----

// CHECK-LABEL: func.func @equal_types_may_hide_another_stride(
//  CHECK-SAME:   %[[A:[^ ,:]+]]: {{.*}}%[[STEP:[^ ,:]+]]:
//  CHECK-NEXT:   %[[REINTERPRET_CAST:.+]] = memref.reinterpret_cast %[[A]] to offset: [0], sizes: [4], strides: [%[[STEP]]] : memref<4xf32, strided<[?]>> to memref<4xf32, strided<[?]>>
//  CHECK-NEXT:   return %[[REINTERPRET_CAST]]
func.func @equal_types_may_hide_another_stride(%a: memref<4xf32, strided<[?]>>, %step: index) -> memref<4xf32, strided<[?]>> {
  %r = memref.reinterpret_cast %a to offset: [0], sizes: [4], strides: [%step] : memref<4xf32, strided<[?]>> to memref<4xf32, strided<[?]>>
  return %r : memref<4xf32, strided<[?]>>
}

// -----

// CHECK-LABEL: func.func @reinterpret_of_own_metadata(
//  CHECK-SAME:   %[[A:[^ ,:]+]]:
//  CHECK-NEXT:   return %[[A]]
func.func @reinterpret_of_own_metadata(%a: memref<?xf32>) -> memref<?xf32> {
  %parts:4 = memref.extract_strided_metadata %a : memref<?xf32> -> memref<f32>, index, index, index
  %r = memref.reinterpret_cast %parts#0 to offset: [0], sizes: [%parts#2], strides: [1] : memref<f32> to memref<?xf32>
  return %r : memref<?xf32>
}

// -----

// CHECK-LABEL: func.func @reinterpret_with_constants(
//  CHECK-SAME:   %[[A:[^ ,:]+]]:
//  CHECK-NEXT:   %[[REINTERPRET_CAST:.+]] = memref.reinterpret_cast %[[A]] to offset: [0], sizes: [4], strides: [1] : memref<8xf32> to memref<4xf32, strided<[1]>>
//  CHECK-NEXT:   %[[CAST:.+]] = memref.cast %[[REINTERPRET_CAST]] : memref<4xf32, strided<[1]>> to memref<?xf32>
//  CHECK-NEXT:   return %[[CAST]]
func.func @reinterpret_with_constants(%a: memref<8xf32>) -> memref<?xf32> {
  %c4 = arith.constant 4 : index
  %r = memref.reinterpret_cast %a to offset: [0], sizes: [%c4], strides: [1] : memref<8xf32> to memref<?xf32>
  return %r : memref<?xf32>
}

// -----

// CHECK-LABEL: func.func @subview_of_own_type(
//  CHECK-SAME:   %[[A:[^ ,:]+]]:
//  CHECK-NEXT:   return %[[A]]
func.func @subview_of_own_type(%a: memref<8xf32>) -> memref<8xf32> {
  %r = memref.subview %a[0] [8] [1] : memref<8xf32> to memref<8xf32>
  return %r : memref<8xf32>
}

// -----

// CHECK-LABEL: func.func @subview_of_everything(
//  CHECK-SAME:   %[[A:[^ ,:]+]]:
//  CHECK-NEXT:   %[[CAST:.+]] = memref.cast %[[A]] : memref<8xf32> to memref<8xf32, strided<[1]>>
//  CHECK-NEXT:   return %[[CAST]]
func.func @subview_of_everything(%a: memref<8xf32>) -> memref<8xf32, strided<[1]>> {
  %r = memref.subview %a[0] [8] [1] : memref<8xf32> to memref<8xf32, strided<[1]>>
  return %r : memref<8xf32, strided<[1]>>
}

// -----

// CHECK-LABEL: func.func @subview_repeats_subview(
//  CHECK-SAME:   %[[A:[^ ,:]+]]: {{.*}}%[[N:[^ ,:]+]]:
//  CHECK-NEXT:   %[[SUBVIEW:.+]] = memref.subview %[[A]][0] [%[[N]]] [1] : memref<8xf32> to memref<?xf32, strided<[1]>>
//  CHECK-NEXT:   return %[[SUBVIEW]]
func.func @subview_repeats_subview(%a: memref<8xf32>, %n: index) -> memref<?xf32, strided<[1]>> {
  %part = memref.subview %a[0] [%n] [1] : memref<8xf32> to memref<?xf32, strided<[1]>>
  %r = memref.subview %part[0] [%n] [1] : memref<?xf32, strided<[1]>> to memref<?xf32, strided<[1]>>
  return %r : memref<?xf32, strided<[1]>>
}

// -----

// CHECK-LABEL: func.func @subview_with_constants(
//  CHECK-SAME:   %[[A:[^ ,:]+]]:
//  CHECK-NEXT:   %[[SUBVIEW:.+]] = memref.subview %[[A]][1] [4] [1] : memref<8xf32> to memref<4xf32, strided<[1], offset: 1>>
//  CHECK-NEXT:   %[[CAST:.+]] = memref.cast %[[SUBVIEW]] : memref<4xf32, strided<[1], offset: 1>> to memref<?xf32, strided<[?], offset: ?>>
//  CHECK-NEXT:   return %[[CAST]]
func.func @subview_with_constants(%a: memref<8xf32>) -> memref<?xf32, strided<[?], offset: ?>> {
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %r = memref.subview %a[%c1] [%c4] [%c1] : memref<8xf32> to memref<?xf32, strided<[?], offset: ?>>
  return %r : memref<?xf32, strided<[?], offset: ?>>
}

// -----

// CHECK-LABEL: func.func @constants_out_of_bounds_stay_operands(
//  CHECK-SAME:   %[[A:[^ ,:]+]]:
//  CHECK-NEXT:   %[[C4:.+]] = arith.constant 4 : index
//  CHECK-NEXT:   %[[SUBVIEW:.+]] = memref.subview %[[A]][0] [%[[C4]]] [1] : memref<2xf32> to memref<?xf32, strided<[1]>>
//  CHECK-NEXT:   return %[[SUBVIEW]]
func.func @constants_out_of_bounds_stay_operands(%a: memref<2xf32>) -> memref<?xf32, strided<[1]>> {
  %c4 = arith.constant 4 : index
  %r = memref.subview %a[0] [%c4] [1] : memref<2xf32> to memref<?xf32, strided<[1]>>
  return %r : memref<?xf32, strided<[1]>>
}

// -----

// CHECK-LABEL: func.func @transpose_undone(
//  CHECK-SAME:   %[[A:[^ ,:]+]]:
//  CHECK-NEXT:   return %[[A]]
func.func @transpose_undone(%a: memref<2x3xf32>) -> memref<2x3xf32> {
  %turned = memref.transpose %a (i, j) -> (j, i) : memref<2x3xf32> to memref<3x2xf32, strided<[1, 3]>>
  %r = memref.transpose %turned (i, j) -> (j, i) : memref<3x2xf32, strided<[1, 3]>> to memref<2x3xf32>
  return %r : memref<2x3xf32>
}

// -----

// CHECK-LABEL: func.func @alignment_assumed_twice(
//  CHECK-SAME:   %[[A:[^ ,:]+]]:
//  CHECK-NEXT:   %[[ASSUME_ALIGN:.+]] = memref.assume_alignment %[[A]], 8 : memref<4xf32>
//  CHECK-NEXT:   return %[[ASSUME_ALIGN]]
func.func @alignment_assumed_twice(%a: memref<4xf32>) -> memref<4xf32> {
  %once = memref.assume_alignment %a, 8 : memref<4xf32>
  %r = memref.assume_alignment %once, 8 : memref<4xf32>
  return %r : memref<4xf32>
}

// -----

// CHECK-LABEL: func.func @collapse_of_collapse(
//  CHECK-SAME:   %[[A:[^ ,:]+]]:
//  CHECK-NEXT:   %[[COLLAPSE_SHAPE:.+]] = memref.collapse_shape %[[A]] {{\[\[}}0, 1, 2]] : memref<2x3x4xf32> into memref<24xf32>
//  CHECK-NEXT:   return %[[COLLAPSE_SHAPE]]
func.func @collapse_of_collapse(%a: memref<2x3x4xf32>) -> memref<24xf32> {
  %rows = memref.collapse_shape %a [[0, 1], [2]] : memref<2x3x4xf32> into memref<6x4xf32>
  %r = memref.collapse_shape %rows [[0, 1]] : memref<6x4xf32> into memref<24xf32>
  return %r : memref<24xf32>
}

// -----

// No `arith.constant` has a signed type.
// CHECK-LABEL: func.func @signed_element_of_constant
//       CHECK:   %[[LOADED:.+]] = affine.load
//       CHECK:   return %[[LOADED]]
memref.global constant @signed : memref<2xsi32> = dense<[1, 2]>
func.func @signed_element_of_constant() -> si32 {
  %table = memref.get_global @signed : memref<2xsi32>
  %v = affine.load %table[1] : memref<2xsi32>
  return %v : si32
}
