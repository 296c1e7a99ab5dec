"""Poison and unreachable code."""

from collections.abc import Callable

from pyopt.dialects import gpu, ub
from pyopt.interpreter.faults import Undefined
from pyopt.interpreter.machine import Frame
from pyopt.interpreter.meanings import meaning, pure_meaning
from pyopt.interpreter.values import Datum, filled, poison_of


@pure_meaning
def poison(op: ub.Poison) -> Callable[..., Datum]:
    value = poison_of(op, op.result.type, "that is its purpose")
    if isinstance(matrix := op.result.type, gpu.MmaMatrixType):
        value = filled(matrix.shape, value, matrix.element)
    return lambda: value


@meaning
def unreachable(op: ub.Unreachable, frame: Frame) -> None:
    raise Undefined(op, "is reached")
