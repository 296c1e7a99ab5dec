"""DWARF's constants. Text has their names, and bytecode their numbers."""


def _numbered(prefix: str, words: str) -> dict[str, int]:
    """Each word has the number after that of the last one, unless it states its own."""
    numbers, number = {}, 0
    for word in words.split():
        name, _, stated = word.partition("=")
        number = numbers[prefix + name] = int(stated, 16) if stated else number + 1
    return numbers


_WORDS = {
    "DW_TAG_": """
        array_type class_type entry_point enumeration_type formal_parameter imported_declaration=8 label=a lexical_block
        member=d pointer_type=f reference_type compile_unit string_type structure_type subroutine_type=15 typedef
        union_type unspecified_parameters variant common_block common_inclusion inheritance inlined_subroutine module
        ptr_to_member_type set_type subrange_type with_stmt access_declaration base_type catch_block const_type constant
        enumerator file_type friend namelist namelist_item packed_type subprogram template_type_parameter
        template_value_parameter thrown_type try_block variant_part variable volatile_type dwarf_procedure restrict_type
        interface_type namespace imported_module unspecified_type partial_unit imported_unit condition=3f shared_type
        type_unit rvalue_reference_type template_alias coarray_type generic_subrange dynamic_type atomic_type call_site
        call_site_parameter skeleton_unit immutable_type GNU_template_template_param=4106 GNU_template_parameter_pack
        GNU_formal_parameter_pack APPLE_property=4200 LLVM_ptrauth_type=4300 LLVM_annotation=6000
    """,
    "DW_ATE_": """
        address boolean complex_float float signed signed_char unsigned unsigned_char imaginary_float packed_decimal
        numeric_string edited signed_fixed unsigned_fixed decimal_float UTF UCS ASCII
    """,
    "DW_LANG_": """
        C89 C Ada83 C_plus_plus Cobol74 Cobol85 Fortran77 Fortran90 Pascal83 Modula2 Java C99 Ada95 Fortran95 PLI ObjC
        ObjC_plus_plus UPC D Python OpenCL Go Modula3 Haskell C_plus_plus_03 C_plus_plus_11 OCaml Rust C11 Swift Julia
        Dylan C_plus_plus_14 Fortran03 Fortran08 RenderScript BLISS Kotlin Zig Crystal C_plus_plus_17=2a C_plus_plus_20
        C17 Fortran18 Ada2005 Ada2012 HIP Assembly C_sharp Mojo GLSL GLSL_ES HLSL OpenCL_CPP CPP_for_OpenCL SYCL
        Metal=3d Ruby=40 Move Hylo Mips_Assembler=8001
    """,
    "DW_CC_": """
        normal program nocall pass_by_reference pass_by_value BORLAND_safecall=b0 BORLAND_stdcall BORLAND_pascal
        BORLAND_msfastcall BORLAND_msreturn BORLAND_thiscall BORLAND_fastcall LLVM_vectorcall=c0 LLVM_Win64
        LLVM_X86_64SysV LLVM_AAPCS LLVM_AAPCS_VFP LLVM_IntelOclBicc LLVM_SpirFunction LLVM_DeviceKernel LLVM_Swift
        LLVM_PreserveMost LLVM_PreserveAll LLVM_X86RegCall
    """,
    "DW_OP_": f"""
        addr=3 deref=6 const1u=8 const1s const2u const2s const4u const4s const8u const8s constu consts dup drop over
        pick swap rot xderef abs and div minus mod mul neg not or plus plus_uconst shl shr shra xor bra eq ge gt le lt
        ne skip {" ".join(f"{stem}{number}" for stem in ("lit", "reg", "breg") for number in range(32))}
        regx fbreg bregx piece deref_size xderef_size nop push_object_address call2 call4 call_ref form_tls_address
        call_frame_cfa bit_piece implicit_value stack_value implicit_pointer addrx constx entry_value const_type
        regval_type deref_type xderef_type convert reinterpret LLVM_fragment=1000 LLVM_convert LLVM_tag_offset
        LLVM_entry_value LLVM_implicit_pointer LLVM_arg LLVM_extract_bits_sext LLVM_extract_bits_zext
    """,
}
_BY_PREFIX = {prefix: _numbered(prefix, words) for prefix, words in _WORDS.items()}

NUMBERS = {name: number for numbers in _BY_PREFIX.values() for name, number in numbers.items()}
NAMES = {(prefix, number): name for prefix, numbers in _BY_PREFIX.items() for name, number in numbers.items()}
