"""Lowers broadcasts of vectors to insertions, and broadcasts of scalars."""

from pyopt.dialects import vector
from pyopt.dialects.vector.shapes import dims_of
from pyopt.ir.shaped import VectorType
from pyopt.rewrite.patterns import Outcome, Refusal, pattern
from pyopt.rewrite.rewriter import Rewriter
from pyopt.transforms.vector_lowering.building import broadcast, cannot_unroll, extract, part_type, poison, stacked


@pattern
def unroll_broadcast(op: vector.Broadcast, rewriter: Rewriter) -> Outcome:
    source, type = op.source, op.result.type
    if not isinstance(source.type, VectorType):
        return Refusal("a broadcast of a scalar is as simple as can be")
    if type.rank == 1:
        return broadcast(rewriter, extract(rewriter, source, *[0] * source.type.rank), type)
    if (refusal := cannot_unroll(dims_of(type)[:1])) is not None:
        return refusal
    count, part = type.shape[0], part_type(type)
    if source.type.rank < type.rank:
        repeated = broadcast(rewriter, source, part)
        return stacked(rewriter, poison(rewriter, type), [repeated] * count)
    start = poison(rewriter, type)
    parts = (broadcast(rewriter, extract(rewriter, source, index), part) for index in range(source.type.shape[0]))
    return stacked(rewriter, start, parts if source.type.shape[0] == count else [next(parts)] * count)


PATTERNS = [unroll_broadcast]
