// RUN: pyopt %s --split-input-file | FileCheck %s

// Alias analysis and debug information print as aliases.
//   CHECK-DAG: #alias_scope_domain = #llvm.alias_scope_domain<id = distinct[0]<>, description = "kernel">
//   CHECK-DAG: #di_basic_type = #llvm.di_basic_type<tag = DW_TAG_base_type, name = "int", sizeInBits = 32, encoding = DW_ATE_signed>
//   CHECK-DAG: #di_file = #llvm.di_file<"kernel.py" in "src">
//   CHECK-DAG: #di_null_type = #llvm.di_null_type
//   CHECK-DAG: #tbaa_root = #llvm.tbaa_root<id = "root">
//   CHECK-DAG: #alias_scope = #llvm.alias_scope<id = distinct[1]<>, domain = #alias_scope_domain>
//   CHECK-DAG: #di_compile_unit = #llvm.di_compile_unit<id = distinct[2]<>, sourceLanguage = DW_LANG_C, file = #di_file, producer = "p", isOptimized = true, emissionKind = LineTablesOnly>
//   CHECK-DAG: #di_subroutine_type = #llvm.di_subroutine_type<callingConvention = DW_CC_normal, types = #di_null_type, #di_basic_type>
//   CHECK-DAG: #di_subprogram = #llvm.di_subprogram<id = distinct[3]<>, compileUnit = #di_compile_unit, scope = #di_file, name = "k", file = #di_file, line = 3, subprogramFlags = "Definition|Optimized", type = #di_subroutine_type>
//   CHECK-DAG: #tbaa_type_desc = #llvm.tbaa_type_desc<id = "float", members = {<#tbaa_root, 0>}>
//   CHECK-DAG: #di_lexical_block = #llvm.di_lexical_block<scope = #di_subprogram, line = 4>
//   CHECK-DAG: #tbaa_tag = #llvm.tbaa_tag<base_type = #tbaa_type_desc, access_type = #tbaa_type_desc, offset = 0>
//   CHECK-DAG: #di_lexical_block_file = #llvm.di_lexical_block_file<scope = #di_lexical_block, discriminator = 0>
//       CHECK: llvm.func @metadata(%[[ARG0:.+]]: !llvm.ptr) attributes {test.block = #di_lexical_block_file} {
//       CHECK: %[[V0:.+]] = llvm.load %[[ARG0]] invariant_group {alias_scopes = [#alias_scope], tbaa = [#tbaa_tag]} : !llvm.ptr -> f32
#root = #llvm.tbaa_root<id = "root">
#float = #llvm.tbaa_type_desc<id = "float", members = {<#root, 0>}>
#tag = #llvm.tbaa_tag<access_type = #float, base_type = #float, offset = 0>
#scope = #llvm.alias_scope<id = distinct[4]<>, domain = #llvm.alias_scope_domain<id = distinct[5]<>, description = "kernel">>
#file = #llvm.di_file<"kernel.py" in "src">
#unit = #llvm.di_compile_unit<id = distinct[0]<>, sourceLanguage = DW_LANG_C, file = #file, producer = "p", isOptimized = true, emissionKind = LineTablesOnly>
#int = #llvm.di_basic_type<tag = DW_TAG_base_type, name = "int", sizeInBits = 32, encoding = DW_ATE_signed>
#type = #llvm.di_subroutine_type<callingConvention = DW_CC_normal, types = #llvm.di_null_type, #int>
#function = #llvm.di_subprogram<id = distinct[1]<>, compileUnit = #unit, scope = #file, name = "k", file = #file, line = 3, subprogramFlags = "Definition|Optimized", type = #type>
llvm.func @metadata(%p: !llvm.ptr) attributes {test.block = #llvm.di_lexical_block_file<scope = #llvm.di_lexical_block<scope = #function, line = 4>, discriminator = 0>} {
  %x = llvm.load %p invariant_group {alias_scopes = [#scope], tbaa = [#tag]} : !llvm.ptr -> f32
  llvm.return
}

// -----

// CHECK-LABEL: llvm.func amdgpu_kernelcc @attributes
//  CHECK-SAME: (%[[ARG0:.+]]: i32) attributes {frame_pointer = #llvm.framePointerKind<"non-leaf">, memory_effects = #llvm.memory_effects<other = none, argMem = read, inaccessibleMem = none, errnoMem = none, targetMem0 = none, targetMem1 = none>, target_features = #llvm.target_features<["+a", "-b"]>} {
//       CHECK: llvm.call amdgpu_kernelcc @attributes(%[[ARG0]]) {convergent} : (i32 {llvm.noundef}) -> ()
llvm.func amdgpu_kernelcc @attributes(%x: i32) attributes {
  frame_pointer = #llvm.framePointerKind<"non-leaf">, target_features = #llvm.target_features<["+a", "-b"]>,
  memory_effects = #llvm.memory_effects<other = none, argMem = read, inaccessibleMem = none, errnoMem = none, targetMem0 = none, targetMem1 = none>
} {
  llvm.call amdgpu_kernelcc @attributes(%x) {convergent} : (i32 {llvm.noundef}) -> ()
  llvm.return
}

// -----

// CHECK-LABEL: func.func private @types
//  CHECK-SAME: (!llvm.token, !llvm.label, !llvm.metadata, vector<2x!llvm.ppc_fp128>, !llvm.target<"image", f32, 1, 0>)
func.func private @types(!llvm.token, !llvm.label, !llvm.metadata, vector<2x!llvm.ppc_fp128>, !llvm.target<"image", f32, 1, 0>)

// -----

// CHECK-LABEL: llvm.func @memory
//  CHECK-SAME: (%[[ARG0:[a-z0-9]+]]: !llvm.ptr, %[[ARG1:[a-z0-9]+]]: vector<4x!llvm.ptr>, %[[ARG2:[a-z0-9]+]]: vector<4xi1>, %[[ARG3:[a-z0-9]+]]: i32, %[[ARG4:[a-z0-9]+]]: i8) {
//       CHECK: llvm.intr.lifetime.start %[[ARG0]] : !llvm.ptr
//       CHECK: "llvm.intr.memcpy"(%[[ARG0]], %[[ARG0]], %[[ARG3]]) <{isVolatile = false}> : (!llvm.ptr, !llvm.ptr, i32) -> ()
//       CHECK: "llvm.intr.memset"(%[[ARG0]], %[[ARG4]], %[[ARG3]]) <{isVolatile = true}> : (!llvm.ptr, i8, i32) -> ()
//       CHECK: %[[V0:.+]] = llvm.intr.masked.load %[[ARG0]], %[[ARG2]] {alignment = 4 : i32} : (!llvm.ptr, vector<4xi1>) -> vector<4xf32>
//       CHECK: %[[V1:.+]] = llvm.intr.masked.gather %[[ARG1]], %[[ARG2]], %[[V0]] {alignment = 4 : i32} : (vector<4x!llvm.ptr>, vector<4xi1>, vector<4xf32>) -> vector<4xf32>
//       CHECK: llvm.intr.masked.scatter %[[V1]], %[[ARG1]], %[[ARG2]] {alignment = 4 : i32} : vector<4xf32>, vector<4xi1> into vector<4x!llvm.ptr>
//       CHECK: llvm.intr.matrix.column.major.store %[[V1]], %[[ARG0]], <stride = %[[ARG3]]> {columns = 2 : i32, isVolatile = false, rows = 2 : i32} : vector<4xf32> to !llvm.ptr stride i32
//       CHECK: %[[V2:.+]] = llvm.intr.invariant.start 4, %[[ARG0]] : !llvm.ptr
//       CHECK: llvm.intr.invariant.end %[[V2]], 4, %[[ARG0]] : !llvm.ptr
//       CHECK: %[[V3:.+]] = llvm.cmpxchg weak %[[ARG0]], %[[ARG3]], %[[ARG3]] syncscope("agent") acq_rel monotonic : !llvm.ptr, i32
//       CHECK: llvm.fence seq_cst
llvm.func @memory(%p: !llvm.ptr, %ps: vector<4x!llvm.ptr>, %mask: vector<4xi1>, %n: i32, %byte: i8) {
  llvm.intr.lifetime.start %p : !llvm.ptr
  "llvm.intr.memcpy"(%p, %p, %n) <{isVolatile = false}> : (!llvm.ptr, !llvm.ptr, i32) -> ()
  "llvm.intr.memset"(%p, %byte, %n) <{isVolatile = true}> : (!llvm.ptr, i8, i32) -> ()
  %0 = llvm.intr.masked.load %p, %mask {alignment = 4 : i32} : (!llvm.ptr, vector<4xi1>) -> vector<4xf32>
  %1 = llvm.intr.masked.gather %ps, %mask, %0 {alignment = 4 : i32} : (vector<4x!llvm.ptr>, vector<4xi1>, vector<4xf32>) -> vector<4xf32>
  llvm.intr.masked.scatter %1, %ps, %mask {alignment = 4 : i32} : vector<4xf32>, vector<4xi1> into vector<4x!llvm.ptr>
  llvm.intr.matrix.column.major.store %1, %p, <stride = %n> {isVolatile = false, rows = 2 : i32, columns = 2 : i32} : vector<4xf32> to !llvm.ptr stride i32
  %2 = llvm.intr.invariant.start 4, %p : !llvm.ptr
  llvm.intr.invariant.end %2, 4, %p : !llvm.ptr
  %3 = llvm.cmpxchg weak %p, %n, %n syncscope("agent") acq_rel monotonic : !llvm.ptr, i32
  llvm.fence seq_cst
  llvm.return
}

// -----

// CHECK-LABEL: llvm.func @arithmetic
//  CHECK-SAME: (%[[ARG0:[a-z0-9]+]]: f32, %[[ARG1:[a-z0-9]+]]: i32, %[[ARG2:[a-z0-9]+]]: vector<4xf32>, %[[ARG3:[a-z0-9]+]]: vector<4xi32>, %[[ARG4:[a-z0-9]+]]: i1) {
//       CHECK: %[[V0:.+]] = llvm.intr.exp(%[[ARG0]]) : (f32) -> f32
//       CHECK: %[[V1:.+]] = llvm.intr.pow(%[[ARG0]], %[[V0]]) : (f32, f32) -> f32
//       CHECK: %[[V2:.+]] = llvm.intr.powi(%[[ARG0]], %[[ARG1]]) : (f32, i32) -> f32
//       CHECK: %[[V3:.+]] = llvm.intr.bswap(%[[ARG1]]) : (i32) -> i32
//       CHECK: %[[V4:.+]] = llvm.intr.fshl(%[[ARG1]], %[[V3]], %[[ARG1]]) : (i32, i32, i32) -> i32
//       CHECK: %[[V5:.+]] = llvm.intr.uadd.sat(%[[ARG1]], %[[V4]]) : (i32, i32) -> i32
//       CHECK: %[[V6:.+]] = "llvm.intr.smul.with.overflow"(%[[ARG1]], %[[ARG1]]) : (i32, i32) -> !llvm.struct<(i32, i1)>
//       CHECK: %[[V7:.+]] = "llvm.intr.vector.reduce.add"(%[[ARG3]]) : (vector<4xi32>) -> i32
//       CHECK: %[[V8:.+]] = llvm.intr.vector.reduce.fmax(%[[ARG2]]) : (vector<4xf32>) -> f32
//       CHECK: %[[V9:.+]] = "llvm.intr.vector.reduce.fadd"(%[[ARG0]], %[[ARG2]]) <{fastmathFlags = #llvm.fastmath<none>}> : (f32, vector<4xf32>) -> f32
//       CHECK: %[[V10:.+]] = llvm.intr.expect %[[ARG1]], %[[V7]] : i32
//       CHECK: llvm.intr.assume %[[ARG4]] : i1
//       CHECK: %[[V11:.+]] = llvm.inline_asm has_side_effects asm_dialect = att "mov.u32 $0, $1;", "=r,r" %[[ARG1]] : (i32) -> i32
//       CHECK: %[[V12:.+]] = llvm.call_intrinsic "llvm.nvvm.ex2.approx.f"(%[[ARG0]]) : (f32) -> f32
//       CHECK: llvm.intr.trap
llvm.func @arithmetic(%x: f32, %n: i32, %v: vector<4xf32>, %w: vector<4xi32>, %c: i1) {
  %0 = llvm.intr.exp(%x) : (f32) -> f32
  %1 = llvm.intr.pow(%x, %0) : (f32, f32) -> f32
  %2 = llvm.intr.powi(%x, %n) : (f32, i32) -> f32
  %3 = llvm.intr.bswap(%n) : (i32) -> i32
  %4 = llvm.intr.fshl(%n, %3, %n) : (i32, i32, i32) -> i32
  %5 = llvm.intr.uadd.sat(%n, %4) : (i32, i32) -> i32
  %6 = "llvm.intr.smul.with.overflow"(%n, %n) : (i32, i32) -> !llvm.struct<(i32, i1)>
  %7 = "llvm.intr.vector.reduce.add"(%w) : (vector<4xi32>) -> i32
  %8 = llvm.intr.vector.reduce.fmax(%v) : (vector<4xf32>) -> f32
  %9 = "llvm.intr.vector.reduce.fadd"(%x, %v) : (f32, vector<4xf32>) -> f32
  %10 = llvm.intr.expect %n, %7 : i32
  llvm.intr.assume %c : i1
  %11 = llvm.inline_asm has_side_effects asm_dialect = att "mov.u32 $0, $1;", "=r,r" %n : (i32) -> i32
  %12 = llvm.call_intrinsic "llvm.nvvm.ex2.approx.f"(%x) : (f32) -> f32
  llvm.intr.trap
  llvm.return
}
