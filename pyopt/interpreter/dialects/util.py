"""The ops that hide values from the optimizer hide nothing at run time."""

from collections.abc import Sequence

from pyopt.dialects import util
from pyopt.interpreter.machine import Frame
from pyopt.interpreter.meanings import meaning
from pyopt.interpreter.values import Datum, constant_value


@meaning
def constant(op: util.DynamicShapeConstant, frame: Frame) -> Datum:
    return constant_value(op, op.value)


@meaning
def do_not_optimize(op: util.DoNotOptimize, frame: Frame) -> Sequence[Datum]:
    return frame.all(op.values)
