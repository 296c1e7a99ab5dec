"""Lowers views and casts of memrefs. Each is a new descriptor for the same memory."""

from collections.abc import Iterator

from pyopt.conversions.llvm.building import bitcast, converted_quantities, index_value, move_to_space
from pyopt.conversions.llvm.descriptors import (
    ALIGNED,
    ALLOCATED,
    OFFSET,
    SIZES,
    STRIDES,
    Descriptor,
    Member,
    build_descriptor,
    from_arguments,
    layout_of,
    pack,
    to_arguments,
)
from pyopt.conversions.llvm.types import LlvmRewriter
from pyopt.conversions.llvm.unranked import POINTER_BYTES, Unranked, as_unranked, new_unranked, reader_of
from pyopt.dialects import llvm, memref
from pyopt.ir.graph import Value
from pyopt.ir.operation import Op
from pyopt.ir.shaped import MemRefType, UnrankedMemRefType
from pyopt.rewrite.patterns import Decorator, Pattern

PATTERNS: list[Pattern] = []
lowering = Decorator(PATTERNS)


@lowering
def reinterpret_cast(op: memref.ReinterpretCast, rewriter: LlvmRewriter) -> Value:
    """Only the pointers of the source count, and a base buffer has those of the memref that it was taken from."""
    owner = op.source.owner
    source = owner.source if isinstance(owner, memref.ExtractStridedMetadata) else op.source

    def members() -> Iterator[Member]:
        yield from zip([(ALLOCATED,), (ALIGNED,)], reader_of(rewriter, source).pointers(), strict=True)
        yield (OFFSET,), converted_quantities(rewriter, op.mixed_offsets)[0]
        sizes, strides = (converted_quantities(rewriter, it) for it in (op.mixed_sizes, op.mixed_strides))
        for dim, (size, stride) in enumerate(zip(sizes, strides, strict=True)):
            yield from [((SIZES, dim), size), ((STRIDES, dim), stride)]

    return pack(rewriter, op.result.type, members())


@lowering
def transpose(op: memref.Transpose, rewriter: LlvmRewriter) -> Value:
    source, order = Descriptor(rewriter, op.source), op.permutation.positions or ()
    pointers, offset = source.pointers(), source.member(OFFSET)
    sizes, strides = ([source.member(array, dim) for dim in order] for array in (SIZES, STRIDES))
    return build_descriptor(rewriter, op.result.type, pointers, offset, sizes, strides, interleave=True)


@lowering
def view(op: memref.View, rewriter: LlvmRewriter) -> Value:
    source, type = Descriptor(rewriter, op.source), op.result.type
    pointer = rewriter.types.pointer_into(type)

    def members() -> Iterator[Member]:
        yield (ALLOCATED,), bitcast(rewriter, source.member(ALLOCATED), pointer)
        first_byte = source.step(source.member(ALIGNED), rewriter.converted(op.byte_shift))
        yield (ALIGNED,), bitcast(rewriter, first_byte, pointer)
        yield (OFFSET,), 0
        inner: list[Value] = []  # the stride and the size of the dimension before
        for dim, size in reversed(list(enumerate(converted_quantities(rewriter, op.mixed_sizes)))):
            yield (SIZES, dim), (size := index_value(rewriter, size))
            known = layout_of(type).strides[dim]
            stride = rewriter.value(llvm.Mul(*inner)) if known is None else index_value(rewriter, known)
            yield (STRIDES, dim), stride
            inner = [stride, size]

    return pack(rewriter, type, members())


@lowering
def cast(op: memref.Cast, rewriter: LlvmRewriter) -> Op | Value:
    """A ranked descriptor holds even what the type says, so it suits all types of its rank."""
    converted = rewriter.types.convert(op.result.type)
    if isinstance(op.result.type, UnrankedMemRefType):
        return as_unranked(rewriter, op.source)
    if isinstance(op.source.type, UnrankedMemRefType):
        return llvm.Load(Unranked.of(rewriter, op.source).ranked().address, result=converted)
    return rewriter.converted(op.source)


@lowering
def memory_space_cast(op: memref.MemorySpaceCast, rewriter: LlvmRewriter) -> Value:
    type, pointer = op.result.type, rewriter.types.pointer_into(op.result.type)
    if isinstance(type, MemRefType):
        members = to_arguments(rewriter, rewriter.converted(op.source))
        members[:OFFSET] = [move_to_space(rewriter, it, pointer) for it in members[:OFFSET]]
        return from_arguments(rewriter, type, members)
    source = Unranked.of(rewriter, op.source)
    rank, old = source.rank(), source.ranked()
    result, new, size = new_unranked(rewriter, type, rank)
    new.store(*[move_to_space(rewriter, it, pointer) for it in old.pointers()])
    origin, destination = old.place_of(OFFSET), new.place_of(OFFSET)
    index_bytes = rewriter.value(llvm.Sub(size, index_value(rewriter, 2 * POINTER_BYTES)))
    rewriter.add(llvm.Memcpy(destination, origin, index_bytes, is_volatile=False))
    return result
