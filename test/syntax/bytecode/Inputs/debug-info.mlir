// One of each attribute that the LLVM dialect encodes.
#file = #llvm.di_file<"a.c" in "/src">
#unit = #llvm.di_compile_unit<id = distinct[0]<>, sourceLanguage = DW_LANG_C_plus_plus_17, file = #file,
  producer = "cc", isOptimized = true, emissionKind = Full, nameTableKind = None>
#int = #llvm.di_basic_type<tag = DW_TAG_base_type, name = "int", sizeInBits = 32, encoding = DW_ATE_signed>
#pointer = #llvm.di_derived_type<tag = DW_TAG_pointer_type, baseType = #int, sizeInBits = 64, dwarfAddressSpace = 0>
#array = #llvm.di_composite_type<tag = DW_TAG_array_type, name = "row", file = #file, line = 2, baseType = #int,
  flags = "Public|Vector", rank = #llvm.di_expression<[DW_OP_lit3]>, elements = #llvm.di_subrange<count = 4 : i64>>
#space = #llvm.di_namespace<name = "n", exportSymbols = true>
#signature = #llvm.di_subroutine_type<callingConvention = DW_CC_normal, types = #llvm.di_null_type, #pointer, #array>
#import = #llvm.di_imported_entity<tag = DW_TAG_imported_module, scope = #file, entity = #space, line = 1>
#function = #llvm.di_subprogram<id = distinct[1]<>, compileUnit = #unit, scope = #space, name = "f", file = #file,
  line = 3, scopeLine = 4, subprogramFlags = "Definition|Optimized", type = #signature, retainedNodes = #import>
#block = #llvm.di_lexical_block<scope = #function, file = #file, line = 5, column = 6>
#part = #llvm.di_lexical_block_file<scope = #block, file = #file, discriminator = 7>
#local = #llvm.di_local_variable<scope = #part, name = "x", line = 8, arg = 1, type = #int, flags = Artificial>
#global = #llvm.di_global_variable<scope = #unit, name = "g", file = #file, line = 9, type = #int, isDefined = true>
#hints = #llvm.loop_annotation<unroll = <count = 2 : i32>, mustProgress = true, startLoc = loc(fused<#function>["s"])>

llvm.mlir.global @g() {dbg_exprs = [#llvm.di_global_variable_expression<var = #global, expr = <>>]} : i32
llvm.func @f(%x: i32) {
  llvm.intr.dbg.value #local #llvm.di_expression<[DW_OP_LLVM_convert(16, DW_ATE_signed), DW_OP_deref]> = %x : i32
  llvm.intr.dbg.label #llvm.di_label<scope = #function, name = "again", line = 10>
  llvm.br ^loop
^loop:
  llvm.br ^loop {loop_annotation = #hints}
} loc(fused<#function>["a.c":3:1])
