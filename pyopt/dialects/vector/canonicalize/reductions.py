"""Patterns of reductions and contractions."""

from pyopt.dialects import arith
from pyopt.dialects.vector import (
    DYNAMIC_POSITIONS,
    TYPED_EXTREMES,
    Contract,
    Extract,
    Mask,
    MultiReduction,
    Reduction,
    ShapeCast,
    is_masked,
)
from pyopt.dialects.vector.canonicalize.facts import can_reshape
from pyopt.dialects.vector.combiners import combining_op
from pyopt.dialects.vector.shapes import UNIT_DIM, dims_of, rank_of
from pyopt.editions import current_edition
from pyopt.ir.builder import Builder
from pyopt.ir.effects import constant_of
from pyopt.ir.elements import number_attr
from pyopt.ir.graph import Value
from pyopt.ir.operation import Op
from pyopt.ir.shaped import VectorType
from pyopt.ir.types import FloatType, Type, i1
from pyopt.rewrite.patterns import canonicalization
from pyopt.rewrite.rewriter import Rewriter


def _combiner(kind: str, element: Type) -> type[Op] | None:
    """The op that combines two lanes in that way, if the edition has one for the type."""
    if kind in ("min", "max") and not current_edition().has(TYPED_EXTREMES):
        return None
    return combining_op(kind, element)


def _without_unit_dims(builder: Builder, vector: Value[VectorType], type: Type) -> Value:
    if isinstance(type, VectorType):
        return builder.value(ShapeCast(vector, result=type))
    return builder.value(Extract.build(vector, [0] * vector.type.rank))


def _reduces_single_lanes(op: Reduction | MultiReduction) -> bool:
    source, target = op.source.type, op.result.type
    axes = op.dims if isinstance(op, MultiReduction) else range(source.rank)
    if any(dims_of(source)[axis] != UNIT_DIM for axis in axes):
        return False
    if rank_of(target):
        return can_reshape(source, target)
    return bool(source.rank) or current_edition().has(DYNAMIC_POSITIONS)  # `vector.extract` took no rank 0 before


@canonicalization
def reduction_of_single_lanes(op: Reduction | MultiReduction | Mask, rewriter: Rewriter) -> Value | None:
    """With one lane to reduce, all that is left is to combine it with the accumulator, where the mask is set."""
    reduction, mask = (op.masked, op.mask) if isinstance(op, Mask) else (op, None)
    if not isinstance(reduction, Reduction | MultiReduction) or is_masked(op) or not _reduces_single_lanes(reduction):
        return None
    type, acc = reduction.result.type, reduction.acc
    if not acc:
        return None if mask else _without_unit_dims(rewriter, reduction.source, type)
    if not (combiner := _combiner(reduction.kind, type.scalar)):
        return None
    condition = _without_unit_dims(rewriter, mask, type.with_element(i1)) if mask else None
    lanes = _without_unit_dims(rewriter, reduction.source, type)
    if isinstance(reduction, MultiReduction):
        combined = rewriter.value(combiner(acc, lanes))
    elif isinstance(type, FloatType):
        combined = rewriter.value(combiner(lanes, acc, fastmath=reduction.fastmath))
    else:
        combined = rewriter.value(combiner(lanes, acc))
    return rewriter.value(arith.Select(condition, combined, acc)) if condition else combined


@canonicalization
def sum_with_contraction(op: Contract, rewriter: Rewriter) -> bool:
    """What is added to a contraction that starts from zero can be its accumulator.

    With floats that would regroup the sum, and a contraction has no flag that allows it.
    """
    if op.kind != "add" or constant_of(op.acc) is not number_attr(0, op.acc.type):
        return False
    for user in op.result.users:
        if isinstance(user, arith.AddI):
            fused = op.clone()
            fused.acc = user.rhs if user.lhs is op.result else user.lhs
            rewriter.replace(user, fused)
            return True
    return False
