"""Carries a value between a type and what a conversion makes of that type, in either direction.

Integers are sign-extended or truncated, floats rounded, and vectors keep their lanes in order. A memref is
a pointer or a descriptor into the same buffer, and a matrix is the fragments of a warp.
"""

from pyopt.conversions.llvm.descriptors import ALIGNED, OFFSET, SIZES, descriptor_type, layout_of
from pyopt.conversions.nvvm.fragments import Fragment
from pyopt.dialects import gpu, llvm, spirv
from pyopt.dialects.arith.arithmetic.numbers import rounder
from pyopt.interpreter.faults import Poison, Unsupported
from pyopt.interpreter.kernels.warps import fragment_of, lane_of, matrix_of, once_per_warp
from pyopt.interpreter.machine import Frame, Running
from pyopt.interpreter.memory.aggregates import POINTER_TYPES, assembled, lanes, size_of
from pyopt.interpreter.memory.buffers import View
from pyopt.interpreter.memory.pointers import Pointer
from pyopt.interpreter.memory.regrouping import Rows, is_row_of
from pyopt.interpreter.values import Datum, first_poison
from pyopt.ir.attributes import wrap
from pyopt.ir.operation import Op
from pyopt.ir.shaped import MemRefType, VectorType
from pyopt.ir.types import ComplexType, FloatType, IndexType, IntegerType, Type, i32, i64
from pyopt.rewrite.conversion import Refused


def bridge(op: Op, frame: Frame, value: Datum, source: Type, target: Type) -> Running[Datum]:
    if source is target:
        return value
    if isinstance(source, gpu.MmaMatrixType) and (fragment := _fragment(source, target)):
        frame.machine.spend(op, 4 * len(fragment.registers))
        return fragment_of(op, fragment, value, lane_of(frame))
    if isinstance(target, gpu.MmaMatrixType) and (found := _fragment(target, source)):
        registers = value if isinstance(value, tuple) else [value]
        return (yield from once_per_warp(op, frame, registers, lambda by_lane: matrix_of(found, by_lane)))
    if isinstance(source, MemRefType) and _stands_for(target, source):
        return value if isinstance(value, Poison) else _lowered_memref(op, value, source, target)
    if isinstance(target, MemRefType) and _stands_for(source, target):
        return _raised_memref(op, value, target)
    if isinstance(source, ComplexType) and target is llvm.StructType((source.element,) * 2):
        return (value, value) if isinstance(value, Poison) else (value.real, value.imag)
    if isinstance(target, ComplexType) and source is llvm.StructType((target.element,) * 2):
        return first_poison(*value) or complex(*value)
    return _bridge_numbers(op, value, source, target)


def _no_bridge(op: Op, source: Type, target: Type) -> Unsupported:
    return Unsupported(op, f"takes a '{source}' for a '{target}', and the interpreter doesn't know how they relate")


def _fragment(matrix: gpu.MmaMatrixType, lowered: Type) -> Fragment | None:
    try:
        fragment = Fragment.of(matrix)
    except Refused:
        return None
    return fragment if fragment.type is lowered else None


def _bridge_numbers(op: Op, value: Datum, source: Type, target: Type) -> Datum:
    (count, given), (room, wanted) = _scalars_in(source), _scalars_in(target)
    if count != room:
        raise _no_bridge(op, source, target)
    if isinstance(given, FloatType) and isinstance(wanted, FloatType):
        scalars = [it if isinstance(it, Poison) else rounder(wanted)(it) for it in _flattened(value)]
    elif isinstance(given, IntegerType | IndexType) and isinstance(wanted, IntegerType | IndexType):
        scalars = [it if isinstance(it, Poison) else wrap(it, wanted) for it in _flattened(value)]
    else:
        raise _no_bridge(op, source, target)
    return assembled(op, target, iter(scalars))


def _scalars_in(type: Type) -> tuple[int, Type]:
    """How many, and their type. In LLVM a vector of several rows is an array of them."""
    if isinstance(type, llvm.ArrayType):
        count, scalar = _scalars_in(type.element)
        return type.size * count, scalar
    return (type.element_count, type.element) if isinstance(type, VectorType) else (1, type)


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
    offset = view.offset if stated is None else stated
    start = Pointer(view.buffer, element, (view.offset - offset) * size_of(op, element))
    if not isinstance(lowered, llvm.StructType):
        return start
    return (start, start, offset, view.shape, view.strides) if memref.rank else (start, start, offset)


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


def _raised_memref(op: Op, lowered: Datum, memref: MemRefType) -> Datum:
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
    if misalignment or memref.element not in (start.buffer.element, start.element):
        raise Unsupported(op, f"takes a buffer of '{start.element}' for '{memref}'")
    return View(start.buffer, skipped + offset, tuple(shape), tuple(strides))
