"""Products of matrices, which are tuples of columns. Sums go from the left and round at each step, as in `Dot`."""

from collections.abc import Callable
from functools import reduce
from itertools import chain

from pyopt.dialects import arith, spirv
from pyopt.interpreter.counterparts import borrow
from pyopt.interpreter.elementwise import with_poison
from pyopt.interpreter.meanings import pure_meaning
from pyopt.interpreter.memory.aggregates import assembled, lanes
from pyopt.interpreter.values import Datum
from pyopt.ir.operation import Op


def _columns(value: Datum) -> list[list[Datum]]:
    """A vector is one column."""
    return [lanes(column) for column in value] if isinstance(value, tuple) else [lanes(value)]


def _arithmetic(op: Op, kind: type[Op]) -> Callable[..., Datum]:
    type = op.result.type
    component = (type.element if isinstance(type, spirv.MatrixType) else type).scalar
    return with_poison(op, borrow(op, kind, [component, component], component))


@pure_meaning
def product(op: spirv.MatrixProduct) -> Callable[..., Datum]:
    multiply, add = _arithmetic(op, arith.MulF), _arithmetic(op, arith.AddF)

    def compute(lhs: Datum, rhs: Datum) -> Datum:
        rows = list(zip(*_columns(lhs), strict=True)) if isinstance(lhs, tuple) else [tuple(lanes(lhs))]
        sums = (reduce(add, map(multiply, row, column)) for column in _columns(rhs) for row in rows)
        return assembled(op, op.result.type, sums)

    return compute


@pure_meaning
def scale(op: spirv.MatrixTimesScalar) -> Callable[..., Datum]:
    multiply = _arithmetic(op, arith.MulF)
    return lambda matrix, factor: assembled(
        op, op.result.type, (multiply(it, factor) for it in chain(*_columns(matrix)))
    )


@pure_meaning
def transpose(op: spirv.Transpose) -> Callable[..., Datum]:
    return lambda matrix: assembled(op, op.result.type, chain(*zip(*_columns(matrix), strict=True)))
