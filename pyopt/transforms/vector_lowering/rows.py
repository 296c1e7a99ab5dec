"""Unrolls the ops that treat each row alone, until they work on 1-D vectors."""

from itertools import takewhile

from pyopt.dialects import vector
from pyopt.dialects.vector.shapes import dims_of
from pyopt.ir.elements import DenseAttr
from pyopt.ir.graph import Value
from pyopt.ir.operation import Op
from pyopt.ir.shaped import VectorType
from pyopt.rewrite.patterns import Outcome, Refusal, pattern
from pyopt.rewrite.rewriter import Rewriter
from pyopt.transforms.vector_lowering.building import (
    cannot_unroll,
    extract,
    insert,
    part_type,
    poison,
    positions,
    stacked,
)


def _by_rows(op: Op, rewriter: Rewriter) -> Outcome:
    """A scalable dimension can't be unrolled, so it stays with all that follow it."""
    types = [type for type in op.result_types if isinstance(type, VectorType)]
    leading = list(takewhile(lambda dim: not dim.scalable, dims_of(types[0])[:-1]))
    if not leading:
        return Refusal("it has one row, or a scalable number of them")
    if (refusal := cannot_unroll(leading)) is not None:
        return refusal
    results = [
        poison(rewriter, type) if isinstance(op, vector.BitCast) else rewriter.constant(0, type) for type in types
    ]
    for position in positions(dim.size for dim in leading):
        rows = [extract(rewriter, operand, *position) for operand in op.operands]
        made = rewriter.add(op.create(rows, [part_type(type, len(leading)) for type in types], op.attributes))
        results = [insert(rewriter, row, whole, *position) for row, whole in zip(made.results, results, strict=True)]
    return results


@pattern
def unroll_bitcast(op: vector.BitCast, rewriter: Rewriter) -> Outcome:
    return _by_rows(op, rewriter)


@pattern
def unroll_interleave(op: vector.Interleave | vector.Deinterleave, rewriter: Rewriter) -> Outcome:
    return _by_rows(op, rewriter)


@pattern
def unroll_fma(op: vector.Fma, rewriter: Rewriter) -> Outcome:
    return _by_rows(op, rewriter)


@pattern
def interleave_as_shuffle(op: vector.Interleave) -> Outcome:
    if op.lhs.type.rank != 1 or op.lhs.type.is_scalable:
        return Refusal("it needs rows of a fixed length")
    return vector.Shuffle(op.lhs, op.rhs, mask=interleaving_mask(op.lhs.type.element_count))


def interleaving_mask(length: int) -> tuple[int, ...]:
    return tuple(start + lane for lane in range(length) for start in (0, length))


@pattern
def unroll_from_elements(op: vector.FromElements, rewriter: Rewriter) -> Outcome:
    type = op.result.type
    if type.rank < 2:
        return Refusal("it has one row")
    part = part_type(type)
    groups = [
        op.elements[start : start + part.element_count] for start in range(0, len(op.elements), part.element_count)
    ]
    parts = (rewriter.value(vector.FromElements(group, result=part)) for group in groups)
    return stacked(rewriter, poison(rewriter, type), parts)


@pattern
def unroll_to_elements(op: vector.ToElements, rewriter: Rewriter) -> list[Value] | Refusal:
    type = op.source.type
    if type.rank < 2 or type.is_scalable:
        return Refusal("it needs several rows of a fixed length")
    parts = [extract(rewriter, op.source, index) for index in range(type.shape[0])]
    return [element for part in parts for element in rewriter.add(vector.ToElements(part)).results]


@pattern
def step_as_constant(op: vector.Step, rewriter: Rewriter) -> Outcome:
    type = op.result.type
    if (refusal := cannot_unroll(dims_of(type))) is not None:
        return refusal
    return rewriter.constant(DenseAttr(type, tuple(range(type.element_count))))


BITCASTS = [unroll_bitcast]
INTERLEAVES = [unroll_interleave]
INTERLEAVES_AS_SHUFFLES = [interleave_as_shuffle]
FMAS = [unroll_fma]
ELEMENTS = [unroll_from_elements, unroll_to_elements]
STEPS = [step_as_constant]
