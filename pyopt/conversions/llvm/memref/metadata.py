"""Lowers the ops that ask about a memref, or make promises about it."""

from collections.abc import Sequence
from itertools import combinations

from pyopt.conversions.llvm.building import constant, index_value, stack_slot
from pyopt.conversions.llvm.descriptors import ALIGNED, OFFSET, SIZES, STRIDES, Descriptor, build_descriptor
from pyopt.conversions.llvm.types import LlvmRewriter
from pyopt.conversions.llvm.unranked import Unranked, reader_of
from pyopt.dialects import llvm, memref
from pyopt.ir.effects import integer_of
from pyopt.ir.graph import Value
from pyopt.ir.operation import Op
from pyopt.ir.shaped import MemRefType, UnrankedMemRefType
from pyopt.ir.types import i1, i32
from pyopt.rewrite.patterns import Decorator, Pattern

PATTERNS: list[Pattern] = []
lowering = Decorator(PATTERNS)


@lowering
def rank(op: memref.Rank, rewriter: LlvmRewriter) -> Value:
    type = op.memref.type
    return index_value(rewriter, type.rank) if isinstance(type, MemRefType) else Unranked.of(rewriter, op.memref).rank()


@lowering
def dim(op: memref.Dim, rewriter: LlvmRewriter) -> Op | Value:
    position, index = rewriter.converted(op.index), rewriter.types.index
    if isinstance(op.source.type, UnrankedMemRefType):
        offset = Unranked.of(rewriter, op.source).ranked().index_place(OFFSET)
        distance = rewriter.value(llvm.Add(index_value(rewriter, 1), position))
        return llvm.Load(rewriter.value(llvm.GetElementPtr.of(offset, index, [distance])), result=index)
    source, known = Descriptor(rewriter, op.source), integer_of(op.index)
    if known is not None and 0 <= known < source.type.rank:
        return index_value(rewriter, source.size(known))
    # Only an array in memory can be indexed at run time. A slot that a loop made would fill the stack.
    sizes, entry = source.member(SIZES), op.block.region.entry
    with rewriter.at(entry, op if op.block is entry else entry.first):
        slot = stack_slot(rewriter, sizes.type)
    rewriter.add(llvm.Store(sizes, slot))
    zero = constant(rewriter, 0, i32) if rewriter.types.is_2021 else 0
    return llvm.Load(rewriter.value(llvm.GetElementPtr.of(slot, sizes.type, [zero, position])), result=index)


@lowering
def aligned_pointer(op: memref.ExtractAlignedPointerAsIndex, rewriter: LlvmRewriter) -> Op:
    return llvm.PtrToInt(reader_of(rewriter, op.source).member(ALIGNED), result=rewriter.types.index)


@lowering
def strided_metadata(op: memref.ExtractStridedMetadata, rewriter: LlvmRewriter) -> Sequence[Value]:
    source, base = Descriptor(rewriter, op.source), op.results[0].type
    assert isinstance(base, MemRefType)
    buffer, offset = build_descriptor(rewriter, base, source.pointers(), 0, (), ()), source.member(OFFSET)
    return [buffer, offset, *(source.member(it, dim) for it in (SIZES, STRIDES) for dim in range(source.type.rank))]


@lowering
def assume_alignment(op: memref.AssumeAlignment, rewriter: LlvmRewriter) -> Sequence[Value]:
    """In older text the op has no result, and LLVM no way to take the promise."""
    source = Descriptor(rewriter, op.memref)
    if not rewriter.types.is_2021:
        start, true = source.start(), constant(rewriter, 1, i1)
        rewriter.add(llvm.Assume.of(true, "align", start, index_value(rewriter, op.alignment)))
    return [source.struct for _ in op.results]


@lowering
def distinct_objects(op: memref.DistinctObjects, rewriter: LlvmRewriter) -> Sequence[Value]:
    starts = [Descriptor(rewriter, operand).start() for operand in op.inputs]
    true = constant(rewriter, 1, i1)
    for pair in combinations(starts, 2):
        rewriter.add(llvm.Assume.of(true, "separate_storage", *pair))
    return rewriter.converted_all(op.inputs)
