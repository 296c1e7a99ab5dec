// RUN: pyopt %s --split-input-file --verify-roundtrip | FileCheck %s

// Other names for a function.
// CHECK: llvm.func @pick() -> !llvm.ptr {
llvm.func @pick() -> !llvm.ptr {
  // CHECK: %0 = llvm.mlir.addressof @other : !llvm.ptr
  %0 = llvm.mlir.addressof @other : !llvm.ptr
  // CHECK: llvm.return %0 : !llvm.ptr
  llvm.return %0 : !llvm.ptr
}
// CHECK: llvm.mlir.alias weak hidden @other : !llvm.func<ptr ()> {
llvm.mlir.alias weak hidden @other : !llvm.func<ptr ()> {
  // CHECK: %0 = llvm.mlir.addressof @pick : !llvm.ptr
  %0 = llvm.mlir.addressof @pick : !llvm.ptr
  // CHECK: llvm.return %0 : !llvm.ptr
  llvm.return %0 : !llvm.ptr
}
// CHECK: llvm.mlir.ifunc external @late : !llvm.func<void ()>, !llvm.ptr @pick
llvm.mlir.ifunc external @late : !llvm.func<void ()>, !llvm.ptr @pick

// -----

// What the linker and the loader are told.
// CHECK: llvm.comdat @groups {
llvm.comdat @groups {
  // CHECK: llvm.comdat_selector @once largest
  llvm.comdat_selector @once largest
}
// CHECK: llvm.mlir.global external @table() comdat(@groups::@once) {addr_space = 0 : i32} : i8
llvm.mlir.global external @table() comdat(@groups::@once) {addr_space = 0 : i32} : i8
// CHECK: llvm.func @start() vscale_range(1, 4) comdat(@groups::@once) {
llvm.func @start() vscale_range(1, 4) comdat(@groups::@once) {
  // CHECK: llvm.return
  llvm.return
}
// CHECK: llvm.mlir.global_ctors ctors = [@start], priorities = [1 : i32], data = [#llvm.zero]
llvm.mlir.global_ctors ctors = [@start], priorities = [1 : i32], data = [#llvm.zero]
// CHECK: llvm.module_flags [#llvm.mlir.module_flag<append, "CG Profile", [#llvm.cgprofile_entry<from = @start, count = 3>]>]
llvm.module_flags [#llvm.mlir.module_flag<append, "CG Profile", [#llvm.cgprofile_entry<from = @start, count = 3>]>]

// -----

// Hints on a loop, and a branch to an address.
// CHECK: #loop_unroll = #llvm.loop_unroll<count = 4 : i32>
#loop_unroll = #llvm.loop_unroll<count = 4 : i32>
// CHECK: #loop_annotation = #llvm.loop_annotation<unroll = #loop_unroll, mustProgress = true>
#loop_annotation = #llvm.loop_annotation<unroll = #loop_unroll, mustProgress = true>
// CHECK: llvm.func @jump(%arg0: !llvm.ptr, %arg1: i8) {
llvm.func @jump(%arg0: !llvm.ptr, %arg1: i8) {
  // CHECK: llvm.br ^bb1(%arg1 : i8) {loop_annotation = #loop_annotation}
  llvm.br ^bb1(%arg1 : i8) {loop_annotation = #loop_annotation}
// CHECK: ^bb1(%0: i8):
^bb1(%0: i8):
  // CHECK: llvm.indirectbr %arg0 : !llvm.ptr, [
  llvm.indirectbr %arg0 : !llvm.ptr, [
  // CHECK: ^bb1(%0 : i8),
  ^bb1(%0 : i8),
  // CHECK: ^bb2
  ^bb2
  // CHECK: ]
  ]
// CHECK: ^bb2:
^bb2:
  // CHECK: llvm.return
  llvm.return
}

// -----

// A variable of the source, and its type.
// CHECK: #di_basic_type = #llvm.di_basic_type<tag = DW_TAG_base_type, name = "char">
#di_basic_type = #llvm.di_basic_type<tag = DW_TAG_base_type, name = "char">
// CHECK: #di_file = #llvm.di_file<"k.c" in "/">
#di_file = #llvm.di_file<"k.c" in "/">
// CHECK: #di_composite_type = #llvm.di_composite_type<tag = DW_TAG_array_type, baseType = #di_basic_type, flags = "Public|Vector", elements = #llvm.di_subrange<count = 2 : i64>>
#di_composite_type = #llvm.di_composite_type<tag = DW_TAG_array_type, baseType = #di_basic_type, flags = "Public|Vector", elements = #llvm.di_subrange<count = 2 : i64>>
// CHECK: #di_local_variable = #llvm.di_local_variable<scope = #di_file, name = "row", arg = 1, type = #di_composite_type>
#di_local_variable = #llvm.di_local_variable<scope = #di_file, name = "row", arg = 1, type = #di_composite_type>
// CHECK: llvm.func @variable(%arg0: i8) {
llvm.func @variable(%arg0: i8) {
  // CHECK: llvm.intr.dbg.value #di_local_variable #llvm.di_expression<[DW_OP_LLVM_fragment(0, 8)]> = %arg0 : i8
  llvm.intr.dbg.value #di_local_variable #llvm.di_expression<[DW_OP_LLVM_fragment(0, 8)]> = %arg0 : i8
  // CHECK: llvm.return
  llvm.return
}
