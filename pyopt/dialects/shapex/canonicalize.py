"""Sizes that a shape's type or its maker gives."""

from pyopt.dialects import shapex
from pyopt.ir.elements import number_attr
from pyopt.ir.graph import Value
from pyopt.ir.indices import join_mixed
from pyopt.rewrite.folding import Folded, fold


@fold
def known_size(op: shapex.RankedDim) -> Folded:
    shape, maker = op.shape.type.shape, op.shape.owner
    if (size := shape[op.index]) is not None:
        return number_attr(size, op.result.type)
    if not isinstance(maker, shapex.MakeRankedShape):
        return None
    given = join_mixed(maker.dynamic_sizes, shape)[op.index]
    return given if isinstance(given, Value) and given.type is op.result.type else None


@fold
def shape_that_was_tied(op: shapex.GetRankedShape) -> Value | None:
    tie = op.source.owner
    return tie.shape if isinstance(tie, shapex.TieShape) else None
