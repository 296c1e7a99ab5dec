"""The buffer types that stand for a tensor type, and the casts between them."""

from pyopt.dialects import memref
from pyopt.ir.attributes import Attribute
from pyopt.ir.graph import Value
from pyopt.ir.layouts import StridedLayout, contiguous_strides
from pyopt.ir.shaped import MemRefType, ShapedType, UnrankedMemRefType
from pyopt.ir.types import Type

BufferType = MemRefType | UnrankedMemRefType


def contiguous_type(shaped: Type, space: Attribute | None) -> BufferType:
    """The type of a new buffer with the shape and elements of a tensor or memref type."""
    if isinstance(shaped, ShapedType):
        return MemRefType(shaped.shape, shaped.element, None, space)
    return UnrankedMemRefType(shaped.scalar, space)


def strided_type(shaped: Type, space: Attribute | None) -> BufferType:
    """The type that any strided buffer of that shape can be cast to."""
    type = contiguous_type(shaped, space)
    if isinstance(type, UnrankedMemRefType):
        return type
    return memref.strided_view(type, type.shape, StridedLayout((None,) * type.rank, None))


def always_casts(source: BufferType, target: BufferType) -> bool:
    """Whether a `memref.cast` is right for every buffer whose sizes fit: it may forget a layout, but not assume one."""
    if not memref.can_cast(source, target):
        return False
    if isinstance(target, UnrankedMemRefType):
        return True
    if isinstance(source, UnrankedMemRefType):
        return target is strided_type(target, target.space)
    if source.layout is target.layout:
        return True
    known, stated = memref.strides_of(source), memref.strides_of(target)
    if not target.layout:  # which also says what its dynamic strides are
        return known is StridedLayout(contiguous_strides(source.shape)) and None not in known.strides
    pairs = zip((known.offset, *known.strides), (stated.offset, *stated.strides), strict=True)
    return all(after in (None, before) for before, after in pairs)


def without_casts(buffer: Value) -> Value:
    while isinstance(buffer.owner, memref.Cast):
        buffer = buffer.owner.source
    return buffer
