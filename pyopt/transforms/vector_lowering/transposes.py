"""Lowers `vector.transpose`."""

from pyopt.dialects import vector
from pyopt.dialects.vector.shapes import UNIT_DIM, dims_of
from pyopt.rewrite.patterns import Outcome, Refusal, pattern
from pyopt.rewrite.rewriter import Rewriter
from pyopt.transforms.vector_lowering.building import cannot_unroll, extract, insert, poison, positions, reshaped


@pattern(benefit=3)
def transpose_of_one_row(op: vector.Transpose, rewriter: Rewriter) -> Outcome:
    """A matrix of one row or one column keeps the order of its lanes."""
    if op.permutation != (1, 0) or UNIT_DIM not in dims_of(op.source.type):
        return Refusal("it isn't a matrix of one row or one column")
    return reshaped(rewriter, op.source, dims_of(op.result.type))


@pattern
def unroll_transpose(op: vector.Transpose, rewriter: Rewriter) -> Outcome:
    """Trailing dimensions that keep their place move whole."""
    order = list(op.permutation)
    while order and order[-1] == len(order) - 1:
        order.pop()
    if (refusal := cannot_unroll(dims_of(op.source.type)[: len(order)])) is not None:
        return refusal
    result = poison(rewriter, op.result.type)
    for origin in positions(op.source.type.shape[: len(order)]):
        result = insert(rewriter, extract(rewriter, op.source, *origin), result, *[origin[axis] for axis in order])
    return result


@pattern(benefit=2)
def transpose_as_shuffle(op: vector.Transpose, rewriter: Rewriter) -> Outcome:
    type = op.source.type
    moved = [axis for axis in op.permutation if type.shape[axis] != 1]
    if len(moved) != 2 or moved[0] < moved[1]:
        return Refusal("it doesn't swap the two dimensions of a matrix")
    if (refusal := cannot_unroll(dims_of(type))) is not None:
        return refusal
    columns, rows = (type.shape[axis] for axis in moved)
    flat = reshaped(rewriter, op.source, [rows * columns])
    mask = tuple(row * columns + column for column, row in positions([columns, rows]))
    return reshaped(rewriter, rewriter.value(vector.Shuffle(flat, flat, mask=mask)), op.result.type.shape)


BY_ELEMENTS = [transpose_of_one_row, unroll_transpose]
BY_SHUFFLE = [transpose_as_shuffle, *BY_ELEMENTS]
