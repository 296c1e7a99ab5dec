"""Carries a value between a type and what a conversion makes of that type, in either direction.

Integers are sign-extended or truncated, floats rounded, and vectors keep their lanes in order. A memref is
a pointer or a descriptor into the same buffer, and a matrix is the fragments of a warp. A plug-in speaks for its own
types.
"""

from pyopt.conversions.llvm.descriptors import ALIGNED, OFFSET, RANK, RANKED, SIZES, descriptor_type, layout_of
from pyopt.conversions.nvvm.fragments import Fragment
from pyopt.dialects import arith, builtin, gpu, llvm, spirv
from pyopt.dialects.arith.arithmetic import to_number, to_raw
from pyopt.dialects.arith.arithmetic.numbers import rounder
from pyopt.interpreter.calling.exchange import bridge_plugin_value
from pyopt.interpreter.faults import Poison, Undefined, Unsupported
from pyopt.interpreter.kernels.warps import fragment_of, lane_of, matrix_of, once_per_warp
from pyopt.interpreter.machine import Frame, Running
from pyopt.interpreter.memory.aggregates import POINTER_TYPES, assembled, lanes, size_of
from pyopt.interpreter.memory.buffers import View
from pyopt.interpreter.memory.pointed import Pointed
from pyopt.interpreter.memory.pointers import Pointer
from pyopt.interpreter.memory.regrouping import Rows, is_row_of
from pyopt.interpreter.values import Datum, array_of, first_poison, lanes_of
from pyopt.ir.attributes import wrap
from pyopt.ir.layouts import StridedLayout
from pyopt.ir.operation import Op
from pyopt.ir.shaped import MemRefType, TensorType, UnrankedMemRefType, VectorType
from pyopt.ir.types import ComplexType, FloatType, IndexType, IntegerType, Type, i32, i64
from pyopt.rewrite.conversion import Refused
from pyopt.syntax.attributes.plugin_values import PluginType

_HIGHEST_RANK = 64  # of a NumPy array


def bridge(op: Op, frame: Frame, value: Datum, source: Type, target: Type) -> Running[Datum]:
    if source is target:
        return value
    if isinstance(source, gpu.MmaMatrixType) and (fragment := _fragment(source, target)):
        frame.machine.spend(op, 4 * len(fragment.registers))
        return fragment_of(op, fragment, value, lane_of(frame))
    if isinstance(target, gpu.MmaMatrixType) and (found := _fragment(target, source)):
        registers = value if isinstance(value, tuple) else [value]
        return (yield from once_per_warp(op, frame, registers, lambda by_lane: matrix_of(found, by_lane)))
    if _is_same_matrix(source, target) or _is_same_matrix(target, source) or _differ_in_space(source, target):
        return value
    if isinstance(source, MemRefType) and _stands_for(target, source):
        return value if isinstance(value, Poison) else _lowered_memref(op, value, source, target)
    if isinstance(target, MemRefType) and _stands_for(source, target):
        return raised_memref(op, value, target, _index_type(source))
    if isinstance(source, UnrankedMemRefType) and _is_unranked_descriptor(target):
        return value if isinstance(value, Poison) else _lowered_unranked(op, value, source, target)
    if isinstance(target, UnrankedMemRefType) and _is_unranked_descriptor(source):
        return _raised_unranked(op, value, source, target)
    if isinstance(source.scalar, PluginType) or isinstance(target.scalar, PluginType):
        return bridge_plugin_value(op, value, source, target)
    if isinstance(source, ComplexType) and target is llvm.StructType((source.element,) * 2):
        return (value, value) if isinstance(value, Poison) else (value.real, value.imag)
    if isinstance(target, ComplexType) and source is llvm.StructType((target.element,) * 2):
        return first_poison(*value) or complex(*value)
    if isinstance(source, ComplexType) and target is VectorType((2,), source.element):
        return assembled(op, target, iter((value, value) if isinstance(value, Poison) else (value.real, value.imag)))
    if isinstance(target, ComplexType) and source is VectorType((2,), target.element):
        return first_poison(*lanes(value)) or complex(*lanes(value))
    return _bridge_numbers(op, value, source, target)


def _no_bridge(op: Op, source: Type, target: Type) -> Unsupported:
    return Unsupported(op, f"takes a '{source}' for a '{target}', and the interpreter doesn't know how they relate")


def _is_same_matrix(matrix: Type, lowered: Type) -> bool:
    if not (isinstance(matrix, gpu.MmaMatrixType) and isinstance(lowered, spirv.CooperativeMatrixType)):
        return False
    return (*matrix.shape, matrix.element) == (lowered.rows, lowered.columns, lowered.element)


def _differ_in_space(source: Type, target: Type) -> bool:
    both = MemRefType | UnrankedMemRefType
    return isinstance(source, both) and isinstance(target, both) and source.replace(space=target.space) is target


def _fragment(matrix: gpu.MmaMatrixType, lowered: Type) -> Fragment | None:
    try:
        fragment = Fragment.of(matrix)
    except Refused:
        return None
    return fragment if fragment.type is lowered else None


def _bridge_numbers(op: Op, value: Datum, source: Type, target: Type) -> Datum:
    (count, given), (room, wanted) = scalars_in(source), scalars_in(target)
    if count != room:
        raise _no_bridge(op, source, target)
    if isinstance(given, FloatType) and isinstance(wanted, FloatType):
        scalars = [it if isinstance(it, Poison) else rounder(wanted)(it) for it in _flattened(value)]
    elif isinstance(given, IntegerType | IndexType) and isinstance(wanted, IntegerType | IndexType):
        scalars = [it if isinstance(it, Poison) else wrap(it, wanted) for it in _flattened(value)]
    elif isinstance(wanted, IntegerType) and _is_bits_of(wanted, given):
        scalars = [it if isinstance(it, Poison) else wrap(to_raw(it, given), wanted) for it in _flattened(value)]
    elif _is_bits_of(given, wanted):
        mask = (1 << arith.element_width(given)) - 1
        scalars = [it if isinstance(it, Poison) else to_number(it & mask, wanted) for it in _flattened(value)]
    else:
        raise _no_bridge(op, source, target)
    if isinstance(target, TensorType):
        return array_of(scalars, target.static_shape, target.element)
    return assembled(op, target, iter(scalars))


def _is_bits_of(integer: Type, float: Type) -> bool:
    """A float that LLVM lacks becomes an integer with its bits."""
    return isinstance(float, FloatType) and not llvm.is_compatible(float) and integer is IntegerType(float.bit_width)


def scalars_in(type: Type) -> tuple[int, Type]:
    """How many, and their type. In LLVM a vector of several rows is an array of them."""
    if isinstance(type, llvm.ArrayType):
        count, scalar = scalars_in(type.element)
        return type.size * count, scalar
    if isinstance(type, spirv.ArrayType):
        return type.count, type.element
    return (
        (type.element_count, type.element)
        if isinstance(type, VectorType | TensorType) and type.is_static
        else (1, type)
    )


def _flattened(value: Datum) -> list[Datum]:
    return [it for member in value for it in _flattened(member)] if isinstance(value, tuple) else lanes(value)


# Memrefs.


def _stands_for(lowered: Type, memref: MemRefType) -> bool:
    if isinstance(lowered, llvm.StructType) and len(members := lowered.members or ()) > OFFSET:
        pointer, offset = members[0], members[OFFSET]
        return isinstance(pointer, llvm.PointerType) and lowered is descriptor_type(pointer, offset, memref.rank)
    return isinstance(lowered, POINTER_TYPES) and memref.strided is not None and memref.strided.offset is not None


def _lowered_memref(op: Op, view: View, memref: MemRefType, lowered: Type) -> Datum:
    """Code that knows the offset from the type adds it itself, so the pointer must stop short by that much."""
    element, stated = memref.element, memref.strided.offset if memref.strided else None
    if isinstance(element.scalar, IndexType):
        element = element.with_element(_index_type(lowered))
    if isinstance(lowered, spirv.PointerType) and isinstance(element, IntegerType):
        _check_whole_words(op, view, element, _index_type(lowered))
    offset = view.offset if stated is None else stated
    base = view.buffer.start if isinstance(view.buffer, Pointed) else Pointer(view.buffer, element)
    start = base + (view.offset - offset) * size_of(op, element)
    if not isinstance(lowered, llvm.StructType):
        return start
    return (start, start, offset, view.shape, view.strides) if memref.rank else (start, start, offset)


def _check_whole_words(op: Op, view: View, element: IntegerType, word: Type) -> None:
    """SPIR-V may pack several integers into a word. The interpreter's buffers have whole bytes, and no padding."""
    bytes = len(view.buffer.data) * size_of(op, element)
    if size_of(op, word) > size_of(op, element) and (element.width in (2, 4) or bytes % size_of(op, word)):
        raise Unsupported(op, f"packs a buffer of '{element}' into words that it doesn't fill")


def _index_type(lowered: Type) -> Type:
    """What an `index` is in the memory that a lowered memref points to."""
    match lowered:
        case llvm.StructType(members=tuple(members)):
            return members[OFFSET]
        case llvm.PointerType(pointee=pointee):
            return pointee.scalar if pointee else i64
        case spirv.PointerType(pointee=inner) | spirv.StructType(members=(inner,)):
            return _index_type(inner)
        case spirv.ArrayType(element=inner) | spirv.RuntimeArrayType(element=inner):
            return _index_type(inner)
    return lowered.scalar if isinstance(lowered.scalar, IntegerType) else i32


def raised_memref(op: Op, lowered: Datum, memref: MemRefType, index: Type = i64) -> Datum:
    """The view that a pointer or a descriptor stands for. `index` is what an `index` is in its memory."""
    if not isinstance(lowered, tuple):
        layout = layout_of(memref)
        lowered = lowered, lowered, layout.offset, memref.shape, layout.strides
    start, offset = lowered[ALIGNED], lowered[OFFSET]
    shape, strides = lowered[SIZES:] or ((), ())
    if poison := first_poison(start, offset, *shape, *strides):
        return poison
    if None in (*shape, *strides):
        raise Unsupported(op, f"takes a bare pointer for '{memref}', whose sizes it can't tell")
    if is_row_of(memref.element, start.buffer.element):
        start = Pointer(Rows(start.buffer, memref.element), memref.element, start.offset)
    skipped, misalignment = divmod(start.offset, size_of(op, start.element))
    if not misalignment and memref.element in (start.buffer.element, start.element):
        return View(start.buffer, skipped + offset, tuple(shape), tuple(strides))
    if len(lanes_of(memref.element)) > 1:  # the rows of such a vector are padded
        raise Unsupported(op, f"takes a buffer of '{start.element}' for '{memref}'")
    stored = memref.element.with_element(index) if isinstance(memref.element.scalar, IndexType) else memref.element
    return View(Pointed(start, memref.element, stored), offset, tuple(shape), tuple(strides))


def _is_unranked_descriptor(type: Type) -> bool:
    match type:
        case llvm.StructType(members=(IntegerType(), llvm.PointerType())):
            return True
    return False


def _ranked(memref: UnrankedMemRefType, descriptor: Type, rank: int) -> tuple[MemRefType, Type]:
    """The most general memref of that rank, and the type of its descriptor."""
    layout, index = StridedLayout((None,) * rank, None), llvm.member_type(descriptor, [RANK])
    return MemRefType((None,) * rank, memref.element, layout), descriptor_type(llvm.PointerType(), index, rank)


def _lowered_unranked(op: Op, view: View, memref: UnrankedMemRefType, lowered: Type) -> Datum:
    ranked, descriptor = _ranked(memref, lowered, len(view.shape))
    return ranked.rank, Pointer.to_copy_of(op, descriptor, _lowered_memref(op, view, ranked, descriptor))


def _raised_unranked(op: Op, value: Datum, lowered: Type, memref: UnrankedMemRefType) -> Datum:
    if poison := first_poison(value) or first_poison(*value):
        return poison
    if not 0 <= value[RANK] <= _HIGHEST_RANK:
        raise Undefined(op, f"has a descriptor of rank {value[RANK]}")
    ranked, descriptor = _ranked(memref, lowered, value[RANK])
    view = raised_memref(op, value[RANKED].load(op, None, descriptor), ranked, _index_type(descriptor))
    if isinstance(view, Poison) and isinstance(op, builtin.UnrealizedConversionCast):
        raise Unsupported(op, "takes a descriptor for a memref before that descriptor is filled in")
    return view
