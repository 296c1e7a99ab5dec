"""Picks a row by a dynamic index with one selection for each row, for targets that index only lanes at run time.

An index beyond the last row gives poison, so any row will do for it.
"""

from pyopt.dialects import arith, vector
from pyopt.dialects.vector.shapes import dims_of
from pyopt.ir.graph import Value
from pyopt.ir.shaped import VectorType
from pyopt.rewrite.patterns import Outcome, Refusal, pattern
from pyopt.rewrite.rewriter import Rewriter
from pyopt.transforms.vector_lowering.building import cannot_unroll, extract, insert


def _dynamic_axis(op: vector.Positioned, whole: VectorType) -> int | Refusal:
    """The first dimension that has a dynamic index, not counting that of the lanes."""
    for axis, index in enumerate(op.position[: whole.rank - 1]):
        if isinstance(index, Value):
            refusal = cannot_unroll(dims_of(whole)[axis : axis + 1])
            return axis if refusal is None else refusal
    return Refusal("its row is static")


def _select_at(rewriter: Rewriter, index: Value | int, row: int, chosen: Value, other: Value) -> Value:
    is_row = rewriter.value(arith.CmpI(rewriter.index(index), rewriter.constant(row), predicate="eq"))
    return rewriter.value(arith.Select(is_row, chosen, other))


@pattern
def extract_dynamic_row(op: vector.Extract, rewriter: Rewriter) -> Outcome:
    if isinstance(axis := _dynamic_axis(op, op.source.type), Refusal):
        return axis
    if not op.is_exact:
        return Refusal("it gives one lane as a vector, or a vector as one lane")
    outer, (index, *inner) = op.position[:axis], op.position[axis:]
    part = extract(rewriter, op.source, *outer, 0)
    for row in range(1, op.source.type.static_shape[axis]):
        part = _select_at(rewriter, index, row, extract(rewriter, op.source, *outer, row), part)
    return extract(rewriter, part, *inner) if inner else part


@pattern
def insert_dynamic_row(op: vector.Insert, rewriter: Rewriter) -> Outcome:
    if isinstance(axis := _dynamic_axis(op, op.dest.type), Refusal):
        return axis
    if not op.fills_position:
        return Refusal("the value doesn't have the shape of the part that it replaces")
    outer, (index, *inner) = op.position[:axis], op.position[axis:]
    whole: Value = op.dest
    for row in range(op.dest.type.static_shape[axis]):
        old = extract(rewriter, op.dest, *outer, row)
        new = insert(rewriter, op.value, old, *inner) if inner else op.value
        whole = insert(rewriter, _select_at(rewriter, index, row, new, old), whole, *outer, row)
    return whole


PATTERNS = [extract_dynamic_row, insert_dynamic_row]
