"""Lowers `memref.reshape`, which reads its sizes from another memref."""

from collections.abc import Iterator

from pyopt.conversions.llvm.building import index_value, new_block, resize, split_at
from pyopt.conversions.llvm.descriptors import (
    ALIGNED,
    ALLOCATED,
    OFFSET,
    SIZES,
    STRIDES,
    Descriptor,
    Member,
    layout_of,
    pack,
)
from pyopt.conversions.llvm.types import LlvmRewriter
from pyopt.conversions.llvm.unranked import new_unranked, reader_of
from pyopt.dialects import llvm, memref
from pyopt.ir.graph import Value
from pyopt.ir.shaped import MemRefType
from pyopt.rewrite.patterns import Decorator, Pattern

PATTERNS: list[Pattern] = []
lowering = Decorator(PATTERNS)


@lowering
def reshape(op: memref.Reshape, rewriter: LlvmRewriter) -> Value:
    type = op.result.type
    return (
        pack(rewriter, type, _members(op, type, rewriter))
        if isinstance(type, MemRefType)
        else _to_any_rank(op, rewriter)
    )


def _members(op: memref.Reshape, type: MemRefType, rewriter: LlvmRewriter) -> Iterator[Member]:
    yield from zip([(ALLOCATED,), (ALIGNED,)], reader_of(rewriter, op.source).pointers(), strict=True)
    yield (OFFSET,), 0
    inner: list[Value] = []  # the stride and the size of the dimension before
    for dim, extent in reversed(list(enumerate(type.shape))):
        known = layout_of(type).strides[dim]
        stride = rewriter.value(llvm.Mul(*inner)) if known is None else index_value(rewriter, known)
        size = _size(op, rewriter, index_value(rewriter, dim)) if extent is None else index_value(rewriter, extent)
        yield from [((SIZES, dim), size), ((STRIDES, dim), stride)]
        inner = [stride, size]


def _size(op: memref.Reshape, rewriter: LlvmRewriter, dim: Value) -> Value:
    shape = Descriptor(rewriter, op.shape)
    address = shape.step(shape.start(), shape.distance([dim]), in_bounds=True)
    return resize(rewriter, rewriter.value(llvm.Load(address, result=shape.element)), rewriter.types.index)


def _to_any_rank(op: memref.Reshape, rewriter: LlvmRewriter) -> Value:
    """A loop fills in the sizes and strides, from the last dimension to the first."""
    shape, index = Descriptor(rewriter, op.shape), rewriter.types.index
    rank = shape.member(SIZES, 0)
    result, stored, _ = new_unranked(rewriter, op.result.type, rank)
    source = reader_of(rewriter, op.source)
    stored.store(*source.pointers(), source.member(OFFSET))
    sizes = stored.index_place(SIZES)
    strides, given = rewriter.value(llvm.GetElementPtr.of(sizes, index, [rank])), shape.start()
    one = index_value(rewriter, 1)
    last, rest = rewriter.value(llvm.Sub(rank, one)), split_at(rewriter, op)
    test = new_block(rewriter, rewriter.block, index, index)
    body, (dim, stride) = new_block(rewriter, test), test.arguments
    rewriter.add(llvm.Br([last, one], target=test))

    rewriter.move_to(test)
    goes_on = rewriter.value(llvm.ICmp(dim, index_value(rewriter, 0), predicate="sge"))
    rewriter.add(llvm.CondBr(goes_on, true_target=body, false_target=rest))

    rewriter.move_to(body)
    size = resize(
        rewriter, rewriter.value(llvm.Load(shape.step(given, shape.distance([dim])), result=shape.element)), index
    )
    for array, value in ((sizes, size), (strides, stride)):
        rewriter.add(llvm.Store(value, rewriter.value(llvm.GetElementPtr.of(array, index, [dim]))))
    next_stride = rewriter.value(llvm.Mul(stride, size))
    rewriter.add(llvm.Br([rewriter.value(llvm.Sub(dim, one)), next_stride], target=test))
    return result
