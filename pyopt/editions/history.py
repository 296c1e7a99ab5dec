"""The changes that rename ops or reach across dialects, oldest first.

A change that concerns one dialect alone is declared beside the ops it touches. Dates order them all.
"""

from pyopt.editions.edition import Change


def _from_std(dialect: str, same: str, **renamed: str) -> dict[str, str]:
    """Ops that left the standard dialect, under the same name or as `new="old"`."""
    names = {name: name for name in same.split()} | renamed
    return {f"{dialect}.{new}": f"std.{old}" for new, old in names.items()}


ALWAYS = Change("2019-01-01", "all that is older than the oldest edition")
TENSOR_DIALECT = Change(
    "2020-12-15",
    "the tensor dialect",
    _from_std("tensor", "", extract="extract_element", cast="tensor_cast", from_elements="tensor_from_elements"),
)
MATH_DIALECT = Change(
    "2021-02-12",
    "the math dialect",
    _from_std("math", "atan atan2 cos sin exp exp2 log log10 log1p log2 powf rsqrt sqrt tanh"),
)
SPIRV_NAMING = Change(
    "2021-03-05",
    "SPIR-V ops named as in the specification",
    {
        "spirv.Constant": "spv.constant",
        "spirv.GlobalVariable": "spv.globalVariable",
        "spirv.Undef": "spv.undef",
        "spirv.mlir.loop": "spv.loop",
        "spirv.mlir.selection": "spv.selection",
    },
)
MEMREF_DIALECT = Change(
    "2021-03-15",
    "the memref dialect",
    _from_std(
        "memref",
        "alloc alloca assume_alignment dealloc dim dma_start dma_wait load prefetch store subview"
        " tensor_load tensor_store transpose view",
        buffer_cast="tensor_to_memref",
        cast="memref_cast",
        get_global="get_global_memref",
        reinterpret_cast="memref_reinterpret_cast",
        reshape="memref_reshape",
        **{"global": "global_memref"},
    )
    | {"tensor.dim": "std.dim"},
)
TENSOR_SLICES = Change(
    "2021-06-22",
    "slices in the tensor dialect",
    _from_std("tensor", "", extract_slice="subtensor", insert_slice="subtensor_insert"),
)
TENSOR_DIM = Change("2021-07-01", "tensor.dim", {"tensor.dim": "memref.dim"})
MEMREF_RESHAPES = Change(
    "2021-07-07",
    "reshapes in the memref dialect",
    {"memref.expand_shape": "linalg.expand_shape", "memref.collapse_shape": "linalg.collapse_shape"},
)
BUILTIN_PREFIX = Change(
    "2021-07-29",
    "the builtin prefix",
    {
        "builtin.module": "module",
        "builtin.unrealized_conversion_cast": "unrealized_conversion_cast",
        "func.func": "func",
    },
)
CONVOLUTION_LAYOUTS = Change(
    "2021-08-12",
    "convolutions named by their layouts alone",
    {
        "linalg.conv_1d_nwc_wcf": "linalg.conv_1d_input_nwc_filter_wcf",
        "linalg.conv_2d_nhwc_hwcf": "linalg.conv_2d_input_nhwc_filter_hwcf",
        "linalg.conv_3d_ndhwc_dhwcf": "linalg.conv_3d_input_ndhwc_filter_dhwcf",
        "linalg.depthwise_conv_2d_nhwc_hwc": "linalg.depthwise_conv_2d_input_nhwc_filter_hwc",
        "linalg.depthwise_conv_2d_nhwc_hwcm": "linalg.depthwise_conv_2d_input_nhwc_filter_hwcf",
    },
)
ARITH_DIALECT = Change(
    "2021-10-13",
    "the arith dialect",
    _from_std(
        "arith",
        "addf addi bitcast cmpf cmpi constant divf fptosi fptoui index_cast mulf muli negf remf sitofp subf subi"
        " trunci uitofp",
        andi="and",
        ceildivsi="ceildivi_signed",
        divsi="divi_signed",
        divui="divi_unsigned",
        extf="fpext",
        extsi="sexti",
        extui="zexti",
        floordivsi="floordivi_signed",
        ori="or",
        remsi="remi_signed",
        remui="remi_unsigned",
        shli="shift_left",
        shrsi="shift_right_signed",
        shrui="shift_right_unsigned",
        truncf="fptrunc",
        xori="xor",
    )
    | _from_std("math", "absf copysign", ceil="ceilf", floor="floorf", fma="fmaf"),
)
CONSTANTS_IN_FOLDING_ORDER = Change("2021-10-14", "each hoisted constant goes first in its region")
DEPTHWISE_LAYOUTS = Change(
    "2021-11-15",
    "depthwise convolutions named by their layouts",
    {
        "linalg.depthwise_conv_1d_nwc_wc": "linalg.depthwise_conv1D_nw",
        "linalg.depthwise_conv_2d_nhwc_hwc": "linalg.depthwise_conv2D_nhw",
        "linalg.depthwise_conv_2d_nhwc_hwc_q": "linalg.depthwise_conv2D_nhw_q",
        "linalg.depthwise_conv_2d_nhwc_hwcm": "linalg.depthwise_conv2D_nhwc",
        "linalg.depthwise_conv_2d_nhwc_hwcm_q": "linalg.depthwise_conv2D_nhwc_q",
    },
)
ARITH_MIN_MAX = Change(
    "2021-11-17",
    "minimum and maximum in the arith dialect",
    _from_std("arith", "maxsi maxui minsi minui", maximumf="maxf", minimumf="minf"),
)
TENSOR_RESHAPES = Change(
    "2021-12-10",
    "reshapes in the tensor dialect",
    {"tensor.expand_shape": "linalg.tensor_expand_shape", "tensor.collapse_shape": "linalg.tensor_collapse_shape"},
)
MEMREF_ATOMICS = Change(
    "2021-12-30",
    "rank and atomics in the memref dialect",
    _from_std("memref", "atomic_rmw atomic_yield generic_atomic_rmw rank") | {"tensor.rank": "std.rank"},
)
QUIET_ENTRY_BLOCKS = Change("2022-01-19", "no comment on predecessors after an entry block's header")
TENSOR_PAD = Change("2022-01-21", "tensor.pad", {"tensor.pad": "linalg.pad_tensor"})
ARITH_SELECT = Change(
    "2022-02-02",
    "select and splat left the standard dialect",
    {"arith.select": "std.select", "tensor.splat": "std.splat", "vector.splat": "std.splat"},
)
CF_DIALECT = Change("2022-02-06", "the cf dialect", _from_std("cf", "assert br cond_br switch"))
FUNC_CALLS = Change("2022-03-01", "calls in the func dialect", _from_std("func", "call call_indirect constant return"))
FUNC_DIALECT = Change("2022-03-16", "func.func", {"func.func": "builtin.func"})
SPIRV_GL_CL = Change("2022-07-21", "SPIR-V's GL and CL prefixes", {"spirv.GL.": "spv.GLSL.", "spirv.CL.": "spv.OCL."})
MATH_ABSF = Change("2022-08-08", "math.absf", {"math.absf": "math.abs"})
DENSE_ARRAYS = Change("2022-08-12", "dense arrays for lists of integers")
STRIDED_LAYOUTS = Change("2022-09-15", "strided layouts in place of affine maps")
SPIRV_PREFIX = Change("2022-09-26", "the spirv prefix", {"spirv.": "spv."})
TENSOR_EMPTY = Change("2022-10-04", "tensor.empty", {"tensor.empty": "linalg.init_tensor"})
NAMED_RESULTS = Change("2022-10-11", "names for the results of tensor and memref ops")
ANCHORED_PIPELINES = Change("2022-11-03", "pipelines name their outermost op")
PROPERTIES = Change("2023-05-02", "properties in the generic form")
CAMEL_CASE_SEGMENTS = Change("2023-07-21", "operandSegmentSizes")
ARITH_MAXIMUMF = Change(
    "2023-09-12", "arith.maximumf", {"arith.maximumf": "arith.maxf", "arith.minimumf": "arith.minf"}
)
GROUPED_FILTERS = Change(
    "2023-12-01",
    "linalg.conv_2d_ngchw_fgchw has the filter layout that its name says",
    {"linalg.conv_2d_ngchw_gfchw": "linalg.conv_2d_ngchw_fgchw"},
)
AFTER_MLIR_19 = Change("2024-07-24", "the properties that MLIR 19 lacks")
TO_BUFFER = Change("2025-05-14", "bufferization.to_buffer", {"bufferization.to_buffer": "bufferization.to_memref"})
ALIGNED_ACCESSES = Change("2025-07-17", "alignments on loads and stores")
AFTER_MLIR_22 = Change("2026-03-01", "the spellings of the MLIR in today's IREE, which is newer than 22")

RENAMES = sorted(
    (change for change in globals().values() if isinstance(change, Change) and change.renamed),
    key=lambda change: change.date,
)

# Inherent attributes that came after MLIR 19. It keeps them in an op's dictionary, but drops them from its properties.
LATER_PROPERTIES = {
    "cf.cond_br": "branch_weights",
    "func.call": "arg_attrs res_attrs no_inline",
    "func.func": "no_inline",
    "gpu.func": "known_cluster_size",
    "gpu.launch": "module function",
    "gpu.subgroup_reduce": "cluster_size cluster_stride",
    "linalg.batch_matmul": "cast",
    "linalg.batch_reduce_matmul": "cast",
    "llvm.call": "arg_attrs res_attrs convergent no_unwind will_return memory_effects"
    " no_inline always_inline inline_hint",
    "llvm.func": "inline_hint memory_effects uwtable_kind vec_type_hint"
    " work_group_size_hint reqd_work_group_size intel_reqd_sub_group_size",
    "llvm.inline_asm": "tail_call_kind",
    "llvm.intr.masked.load": "nontemporal",
    "llvm.load": "invariantGroup",
    "llvm.mlir.global": "externally_initialized",
    "llvm.store": "invariantGroup",
    "memref.load": "alignment",
    "memref.store": "alignment",
    "nvvm.barrier": "reductionOp",
    "nvvm.redux.sync": "abs nan",
    "spirv.KHR.CooperativeMatrixStore": "alignment",
    "spirv.func": "sym_visibility",
    "vector.load": "alignment",
    "vector.store": "alignment",
}

# Names that a change took from one op and gave to another with the same operands.
REUSED_NAMES = {"linalg.conv_2d_ngchw_fgchw": GROUPED_FILTERS}

# Prefixes that IREE used side by side with the name in memory. They say nothing about the date.
SYNONYMS = {"iree_linalg_ext.": "linalg_ext."}
