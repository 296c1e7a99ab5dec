"""Lowers `vector.outerproduct` to a multiplication of rows for each lane of its first operand."""

from pyopt.dialects import vector
from pyopt.dialects.arith import Select
from pyopt.dialects.vector.combiners import op_for_kind
from pyopt.dialects.vector.shapes import dims_of
from pyopt.ir.builder import Builder
from pyopt.ir.graph import Value
from pyopt.ir.shaped import VectorType
from pyopt.ir.types import FloatType
from pyopt.rewrite.patterns import Outcome, pattern
from pyopt.rewrite.rewriter import Rewriter
from pyopt.transforms.vector_lowering.building import (
    broadcast,
    cannot_unroll,
    combine,
    extract,
    insert,
    leave_mask,
    replace_with_mask,
)


@pattern
def unroll_outer_product(op: vector.OuterProduct, rewriter: Rewriter) -> Outcome:
    mask = leave_mask(op, rewriter)
    if not isinstance(op.rhs.type, VectorType):
        factor = broadcast(rewriter, op.rhs, op.lhs.type)
        return replace_with_mask(op, rewriter, multiply_and_combine(rewriter, op.kind, op.lhs, factor, op.acc, mask))
    if (refusal := cannot_unroll(dims_of(op.lhs.type))) is not None:
        return refusal
    result = rewriter.constant(0, op.result.type)
    for index in range(op.lhs.type.shape[0]):
        factor = broadcast(rewriter, extract(rewriter, op.lhs, index), op.rhs.type)
        acc, lanes = (whole and extract(rewriter, whole, index) for whole in (op.acc, mask))
        result = insert(rewriter, multiply_and_combine(rewriter, op.kind, factor, op.rhs, acc, lanes), result, index)
    return replace_with_mask(op, rewriter, result)


def multiply_and_combine(
    builder: Builder, kind: str, lhs: Value, rhs: Value, acc: Value | None, mask: Value | None = None
) -> Value:
    """A sum of vectors of floats is fused with the product."""
    element = lhs.type.scalar
    if acc and kind == "add" and isinstance(acc.type, VectorType) and isinstance(element, FloatType):
        fused = builder.value(vector.Fma(lhs, rhs, acc))
        return builder.value(Select(mask, fused, acc)) if mask else fused
    return combine(builder, kind, builder.value(op_for_kind("mul", element)(lhs, rhs)), acc, mask)


PATTERNS = [unroll_outer_product]
