"""Lowers the ops that move one row from or to a memref, and `vector.type_cast`.

A vector packs its lanes bit by bit, while a memref pads each element to a power of two of bytes. So a row of `i1` or
`i24` is moved as one of `i8` or `i32`.
"""

from pyopt.conversions.llvm.building import bitcast, blank, index_value, resize
from pyopt.conversions.llvm.descriptors import ALIGNED, ALLOCATED, OFFSET, SIZES, STRIDES, Descriptor
from pyopt.conversions.llvm.types import LlvmRewriter
from pyopt.conversions.llvm.vector.lanes import one_row
from pyopt.dialects import llvm, memref, vector
from pyopt.ir.graph import Value
from pyopt.ir.operation import Op
from pyopt.ir.shaped import MemRefType, VectorType
from pyopt.ir.types import IntegerType, ScalarType, Type
from pyopt.rewrite.conversion import Refused
from pyopt.rewrite.patterns import Pattern, pattern

_Read = vector.Load | vector.MaskedLoad | vector.Gather | vector.ExpandLoad
_Write = vector.Store | vector.MaskedStore | vector.Scatter | vector.CompressStore


def patterns(vector_alignment: bool = False) -> list[Pattern]:
    """With `vector_alignment`, each row in memory is taken to be aligned to its own size."""

    @pattern
    def read(op: _Read, rewriter: LlvmRewriter) -> Value:
        type = _stored_type(op, op.result.type, rewriter)
        address, alignment = _address(op, type, rewriter), _alignment(op, type, vector_alignment)
        if isinstance(op, vector.Load):
            load: Op = llvm.Load(address, result=type, alignment=alignment, nontemporal=op.nontemporal)
        else:
            operands = address, rewriter.converted(op.mask), _resized(rewriter, rewriter.converted(op.pass_thru), type)
            kind = llvm.MaskedGather if isinstance(address.type, VectorType) else llvm.MaskedLoad
            is_expanding = isinstance(op, vector.ExpandLoad)
            load = llvm.ExpandLoad(*operands) if is_expanding else kind(*operands, result=type, alignment=alignment)
        return _resized(rewriter, rewriter.value(load), rewriter.types.convert(op.result.type))

    @pattern
    def write(op: _Write, rewriter: LlvmRewriter) -> Op:
        type = _stored_type(op, op.value.type, rewriter)
        address, alignment = _address(op, type, rewriter), _alignment(op, type, vector_alignment)
        value = _resized(rewriter, rewriter.converted(op.value), type)
        if isinstance(op, vector.Store):
            return llvm.Store(value, address, alignment=alignment, nontemporal=op.nontemporal)
        if isinstance(op, vector.CompressStore):
            return llvm.CompressStore(value, address, rewriter.converted(op.mask))
        kind = llvm.MaskedScatter if isinstance(address.type, VectorType) else llvm.MaskedStore
        return kind(value, address, rewriter.converted(op.mask), alignment=alignment)

    return [read, write, type_cast]


def _is_strided_row(op: vector.Access) -> bool:
    return isinstance(op, vector.MaskedLoad | vector.MaskedStore) and not vector.has_contiguous_rows(op.base.type)


def _padded_bits(bits: int) -> int:
    return max(1 << (bits - 1).bit_length(), 8)


def _stored_type(op: vector.Access, moved: VectorType, rewriter: LlvmRewriter) -> VectorType:
    base, type = op.base.type, one_row(rewriter, moved)
    if not isinstance(base, MemRefType) or vector.is_masked(op):
        raise Refused("it must access a memref, outside of any vector.mask")
    if not isinstance(type.element, ScalarType):
        raise Refused(f"the elements must be numbers, but are '{type.element}'")
    if isinstance(op, vector.MaskedAccess) and not (vector.has_contiguous_rows(base) or _is_strided_row(op)):
        raise Refused("the last dimension of the memref must have the stride 1")
    bits = type.element.bit_width
    if bits == _padded_bits(bits) or base.element is moved:
        return type
    if bits > 128 or not isinstance(type.element, IntegerType):
        raise Refused(f"a vector packs elements of '{type.element}', but a memref pads them")
    return type.with_element(IntegerType(_padded_bits(bits)))


def _resized(rewriter: LlvmRewriter, row: Value, type: Type) -> Value:
    return row if row.type is type else resize(rewriter, row, type, signed=False)


def _alignment(op: vector.Access, type: VectorType, of_vector: bool) -> int:
    """In bytes. Without a promise, a row is only as aligned as its first element."""
    return op.alignment or _padded_bits(vector.row_bits(type) if of_vector else vector.lane_bits(type)) // 8


def _address(op: vector.Access, type: VectorType, rewriter: LlvmRewriter) -> Value:
    """A pointer to the row or, if its lanes aren't neighbours, one to each lane."""
    buffer = Descriptor(rewriter, op.base)
    start = buffer.address(op.indices)
    if isinstance(op, vector.Gather | vector.Scatter):
        distances = rewriter.converted(op.offsets)
    elif _is_strided_row(op):
        indices = type.with_element(rewriter.types.index)
        stride = index_value(rewriter, buffer.stride(buffer.type.rank - 1))
        strides = rewriter.value(vector.Broadcast(stride, result=indices))
        distances = rewriter.value(llvm.Mul(rewriter.value(llvm.StepVector(result=indices)), strides))
    else:
        return bitcast(rewriter, start, rewriter.types.pointer(type, rewriter.types.address_space(buffer.type)))
    offsets = llvm.GetElementPtr.index_fields([distances])
    pointers = type.with_element(start.type)
    return rewriter.value(llvm.GetElementPtr(start, **offsets, elem_type=buffer.element, result=pointers))


@pattern
def type_cast(op: vector.TypeCast, rewriter: LlvmRewriter) -> Value:
    source, target = op.source.type, op.result.type
    if _row_length(source) != _row_length(target) and (_has_gaps(source) or _has_gaps(target)):
        raise Refused("a row is padded to a power of two of bytes, so its lanes don't lie where the scalars do")
    old, new = Descriptor(rewriter, op.source), blank(rewriter, rewriter.types.convert(target))
    members: dict[tuple[int, ...], int] = {(OFFSET,): 0}
    for dim, (size, stride) in enumerate(zip(target.static_shape, memref.strides_of(target).strides, strict=True)):
        members |= {(SIZES, dim): size, (STRIDES, dim): stride or 0}
    for pointer in (ALLOCATED, ALIGNED):
        new = rewriter.value(llvm.InsertValue(new, old.member(pointer), position=(pointer,)))
    for position, number in members.items():
        new = rewriter.value(llvm.InsertValue(new, index_value(rewriter, number), position=position))
    return new


def _row_length(type: MemRefType) -> int | None:
    return (type.element.shape or (1,))[-1] if isinstance(type.element, VectorType) else None


def _has_gaps(type: MemRefType) -> bool:
    """Whether the lanes of its vectors lie otherwise than as many scalars would."""
    if not isinstance(element := type.element, VectorType):
        return False
    lane, row = vector.lane_bits(element), vector.row_bits(element)
    has_several_rows = type.element_count * element.element_count * lane > row
    return lane != _padded_bits(lane) or (has_several_rows and row != _padded_bits(row))
