"""Which properties an op has in bytecode, and in which order. The file names none of them.

They follow from the op's declaration: its attributes by key, then the properties that are no attributes, then the
sizes of its segments. The tables hold the ops whose declaration differs from MLIR 22's, mostly to read older text.
"""

from enum import Enum, auto
from typing import NamedTuple

from pyopt.editions import Change, Edition
from pyopt.editions.history import PROPERTIES
from pyopt.ir.declared_checks import SEGMENT_SIZES
from pyopt.ir.operation import Op
from pyopt.support.memo import memoized
from pyopt.syntax.bytecode.encoding import NATIVE_SEGMENT_SIZES


class Form(Enum):
    REQUIRED = auto()
    OPTIONAL = auto()
    NUMBER = auto()  # an `i32` that is no attribute in MLIR
    FLAG = auto()  # likewise, a unit
    SIZES = auto()


class Slot(NamedTuple):
    key: str
    form: Form
    length: int = 0  # of sizes


def _each(ops: str, keys: str) -> dict[str, str]:
    return dict.fromkeys(ops.split(), keys)


_OF_CALLS = "arg_attrs res_attrs"
_FORMS = {
    Form.REQUIRED: {
        **_each("memref.expand_shape tensor.expand_shape", "static_output_shape"),
        **_each("vector.transfer_read vector.transfer_write", "in_bounds"),
        **_each("llvm.call llvm.call_intrinsic llvm.invoke llvm.intr.assume", "op_bundle_sizes"),
        "gpu.subgroup_reduce": "op",
        "llvm.alloca": "elem_type",
        "llvm.getelementptr": "elem_type rawConstantIndices",
        "spirv.ImageSampleExplicitLod": "image_operands",
        "spirv.func": "function_control",
        "spirv.mlir.loop": "loop_control",
        "spirv.mlir.selection": "selection_control",
    },
    Form.OPTIONAL: {
        **_each("llvm.intr.memcpy llvm.intr.memcpy.inline llvm.intr.memmove", _OF_CALLS),
        **_each("llvm.intr.memset llvm.intr.memset.inline spirv.FunctionCall transform.include", _OF_CALLS),
        **_each("llvm.intr.masked.expandload llvm.intr.masked.compressstore", _OF_CALLS),
        **_each("llvm.inttoptr llvm.load", "dereferenceable"),
        "llvm.alloca": "inalloca",
        "llvm.call": "op_bundle_tags",
        "llvm.call_intrinsic": f"{_OF_CALLS} op_bundle_tags",
        "llvm.func": """
            arm_in_za arm_inout_za arm_locally_streaming arm_new_za arm_out_za arm_preserves_za arm_streaming
            arm_streaming_compatible garbageCollector instrument_function_entry instrument_function_exit
            prefer_vector_width reciprocal_estimates
        """,
        "llvm.invoke": f"{_OF_CALLS} branch_weights callee op_bundle_tags var_callee_type",
        "llvm.mlir.global": "dbg_exprs target_specific_attrs",
        "llvm.switch": "branch_weights",
        "transform.apply_conversion_patterns": "preserve_handles",
        "transform.apply_conversion_patterns.memref.memref_to_llvm_type_converter": """
            data_layout use_aligned_alloc use_generic_functions
        """,
        "transform.apply_conversion_patterns.vector.vector_to_llvm": """
            force_32bit_vector_indices reassociate_fp_reductions use_vector_alignment
        """,
        "transform.bufferization.one_shot_bufferize": "dump_alias_sets print_conflicts",
        "transform.gpu.map_nested_forall_to_threads": "block_dims",
    },
    Form.NUMBER: {
        **_each("llvm.add llvm.sub llvm.mul llvm.shl llvm.trunc", "overflowFlags"),
        "llvm.getelementptr": "noWrapFlags",
    },
    Form.FLAG: {"affine.linearize_index": "disjoint"},
}
_NO_PROPERTIES = {
    **_each("linalg.conv_1d linalg.conv_2d linalg.conv_3d", "dilations strides"),
    "linalg.copy": "inputPermutation outputPermutation",
    "spirv.func": "sym_visibility",
}
_RESULT_SEGMENTS = {"gpu.spmm_buffer_size": 2}

# What the releases before 22 lack, beyond what the declarations say.
_ADDED = {
    Change("2025-07-15", "properties that came with MLIR 21"): {
        **_each("func.call func.call_indirect", f"{_OF_CALLS} no_inline"),
        "cf.cond_br": "branch_weights",
        "func.func": "no_inline",
        "linalg.batch_reduce_matmul": "cast indexing_maps",
    },
    Change("2026-01-13", "properties that came with MLIR 22"): {
        "gpu.func": "known_cluster_size",
        "gpu.launch": "function module",
    },
}


@memoized
def layout_of(kind: type[Op], edition: Edition, version: int) -> list[Slot]:
    fields = kind.declaration.attributes
    forms = {it.key: Form.REQUIRED if it.arity == "one" and it.default is None else Form.OPTIONAL for it in fields}
    for form, table in _FORMS.items():
        forms |= dict.fromkeys(table.get(kind.name, "").split(), form)
    sizes = _sizes(kind, edition)
    lacking = {*_lacking_keys(kind, edition), *(slot.key for slot in sizes)}
    slots = [Slot(key, form) for key, form in forms.items() if key not in lacking]
    if version < NATIVE_SEGMENT_SIZES:  # they were attributes like any other
        slots, sizes = slots + [Slot(slot.key, Form.REQUIRED) for slot in sizes], []
    return sorted(slots, key=lambda slot: (is_native(slot), slot.key)) + sizes


def is_native(slot: Slot) -> bool:
    """Whether MLIR takes it only as a property, and not from the op's dictionary."""
    return slot.form in (Form.NUMBER, Form.FLAG)


def _sizes(kind: type[Op], edition: Edition) -> list[Slot]:
    newer = [name for change, names in kind.newer_operands.items() if not edition.has(change) for name in names]
    operands = [field for field in kind.declaration.operands if field.name not in newer]
    is_stored = kind.declaration.stores_segments and (not newer or sum(it.arity != "one" for it in operands) > 1)
    slots = [Slot(SEGMENT_SIZES, Form.SIZES, len(operands))] * is_stored
    if kind.name in _RESULT_SEGMENTS:
        slots.append(Slot("resultSegmentSizes", Form.SIZES, _RESULT_SEGMENTS[kind.name]))
    return slots


def _lacking_keys(kind: type[Op], edition: Edition) -> list[str]:
    keys = [*kind.outside_properties, *_NO_PROPERTIES.get(kind.name, "").split()]
    keys += [field.key for field in kind.declaration.attributes if not edition.has(field.since or PROPERTIES)]
    keys += [key for change, moved in kind.newer_properties.items() if not edition.has(change) for key in moved]
    keys += [key for change, ops in _ADDED.items() if not edition.has(change) for key in ops.get(kind.name, "").split()]
    return keys
