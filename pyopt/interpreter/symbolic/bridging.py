"""Carries a value between a type and what a conversion makes of that type, as `calling/bridging.py` does."""

from pyopt.conversions.llvm.descriptors import OFFSET, descriptor_type
from pyopt.dialects import arith, llvm, spirv
from pyopt.interpreter.calling.bridging import scalars_in
from pyopt.interpreter.memory.aggregates import POINTER_TYPES
from pyopt.interpreter.symbolic.elementwise import like
from pyopt.interpreter.symbolic.frames import Frame
from pyopt.interpreter.symbolic.lanes import Lane, Symbolic, from_lanes, lanes_in, width_of
from pyopt.interpreter.symbolic.memory import Pointer, View
from pyopt.interpreter.symbolic.table import NoEncoding
from pyopt.interpreter.symbolic.terms import TRUE, Bits, folded, index_constant, resized
from pyopt.ir.attributes import wrap
from pyopt.ir.shaped import MemRefType
from pyopt.ir.types import FloatType, IndexType, IntegerType, Type


def bridge(frame: Frame, value: Symbolic, source: Type, target: Type) -> Symbolic:
    if source is target:
        return value
    if isinstance(source, MemRefType):
        if isinstance(target, MemRefType) and source.replace(space=target.space) is target:
            return value
        return _lowered_memref(frame, value, source, target)
    (count, given), (room, wanted) = scalars_in(source), scalars_in(target)
    if count != room:
        raise _no_bridge(source, target)
    return from_lanes(frame.op, target, [_converted(frame, lane, given, wanted) for lane in lanes_in(value)])


def _no_bridge(source: Type, target: Type) -> NoEncoding:
    return NoEncoding(f"takes a '{source}' for a '{target}', which has no encoding")


def _converted(frame: Frame, lane: Lane, source: Type, target: Type) -> Symbolic:
    if source is target:
        return lane
    if isinstance(source, FloatType) and isinstance(target, FloatType):
        kind = arith.ExtF if target.bit_width > source.bit_width else arith.TruncF
        return like(frame, kind, source, result=target)(lane)
    if isinstance(source, IntegerType | IndexType) and isinstance(target, IntegerType | IndexType):
        return Lane(resized(lane.bits, width_of(target), is_signed=wrap(-1, source) < 0), lane.poison)
    if width_of(source) == width_of(target) and not (llvm.is_compatible(source) and llvm.is_compatible(target)):
        return lane  # a float that LLVM lacks is an integer with its bits
    raise _no_bridge(source, target)


def _lowered_memref(frame: Frame, view: View, memref: MemRefType, lowered: Type) -> Symbolic:
    """A pointer may reach only what the view spans. That may be less than there is, so the original must have none."""
    members = (lowered.members or ()) if isinstance(lowered, llvm.StructType) else ()
    index = members[OFFSET] if len(members) > OFFSET else None
    has_same_layout = not isinstance(memref.element.scalar, IndexType) or (index and width_of(index) == 64)
    if frame.run.is_original or not memref.strided or not has_same_layout:
        raise _no_bridge(memref, lowered)
    stated = view.offset if memref.strided.offset is None else index_constant(memref.strided.offset)
    start = Pointer(view.buffer, folded((view.offset - stated) * view.cells(frame.op)))
    if isinstance(lowered, POINTER_TYPES) and memref.strided.offset is not None:
        if isinstance(lowered, spirv.PointerType) and width_of(memref.element.scalar) % 8:
            raise _no_bridge(memref, lowered)
        return start
    if not (index and isinstance(members[0], llvm.PointerType)):
        raise _no_bridge(memref, lowered)
    if lowered is not descriptor_type(members[0], index, memref.rank):
        raise _no_bridge(memref, lowered)

    def member(number: Bits) -> Lane:
        return Lane(resized(number, width_of(index)))

    allocated = start.poisoned(TRUE)  # it is only good for freeing
    extents = (tuple(map(member, view.shape)), tuple(map(member, view.strides))) if memref.rank else ()
    return allocated, start, member(stated), *extents
