"""Ops that pick lanes from one or two vectors. Each is a shuffle with some mask."""

from collections.abc import Iterable

from pyopt.conversions.spirv.types import SpirvRewriter
from pyopt.conversions.spirv.vectors.lanes import joined, lane
from pyopt.dialects import spirv, vector
from pyopt.ir.graph import Value
from pyopt.ir.operation import Op
from pyopt.ir.shaped import VectorType
from pyopt.ir.types import Type
from pyopt.rewrite.patterns import Decorator, Outcome, Pattern

PATTERNS: list[Pattern] = []
lowering = Decorator(PATTERNS)


@lowering
def shuffle(op: vector.Shuffle, rewriter: SpirvRewriter) -> Outcome:
    return _pick(rewriter, op.lhs, op.rhs, op.mask, op.result.type)


@lowering
def interleave(op: vector.Interleave, rewriter: SpirvRewriter) -> Outcome:
    length = op.lhs.type.element_count
    mask = [position + side for position in range(length) for side in (0, length)]
    return _pick(rewriter, op.lhs, op.rhs, mask, op.result.type)


@lowering
def deinterleave(op: vector.Deinterleave, rewriter: SpirvRewriter) -> Outcome:
    length = op.source.type.element_count
    return [_pick(rewriter, op.source, op.source, range(first, length, 2), op.even.type) for first in (0, 1)]


@lowering
def extract_strided_slice(op: vector.ExtractStridedSlice, rewriter: SpirvRewriter) -> Outcome:
    (start,) = op.all_offsets
    return _pick(rewriter, op.source, op.source, range(start, start + op.result.type.element_count), op.result.type)


@lowering
def insert_strided_slice(op: vector.InsertStridedSlice, rewriter: SpirvRewriter) -> Outcome:
    (start,) = op.offsets
    count, length = op.value.type.element_count, op.dest.type.element_count
    if count == 1 < length:
        return spirv.CompositeInsert.lane(rewriter.converted(op.value), rewriter.converted(op.dest), start)
    mask = [*range(start), *range(length, length + count), *range(start + count, length)]
    return _pick(rewriter, op.dest, op.value, mask, op.result.type)


def _pick(rewriter: SpirvRewriter, lhs: Value, rhs: Value, mask: Iterable[int], type: Type) -> Value:
    """The lanes that `mask` names, where those of `rhs` are numbered after those of `lhs`."""
    lhs, rhs, type = rewriter.converted(lhs), rewriter.converted(rhs), rewriter.types.convert(type)
    if isinstance(lhs.type, VectorType) and isinstance(rhs.type, VectorType) and isinstance(type, VectorType):
        return rewriter.value(spirv.VectorShuffle.of(lhs, rhs, tuple(mask), type))
    boundary, lanes = spirv.lane_count(lhs.type), []
    for position in mask:
        if position == spirv.UNDEFINED_LANE:
            lanes.append(rewriter.value(spirv.Undef(result=type.scalar)))
        elif position < boundary:
            lanes.append(lane(rewriter, lhs, position))
        else:
            lanes.append(lane(rewriter, rhs, position - boundary))
    picked = joined(lanes, type)
    return rewriter.value(picked) if isinstance(picked, Op) else picked
