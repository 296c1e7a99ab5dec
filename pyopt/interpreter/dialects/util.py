"""The ops that hide values from the optimizer, or tell it about them, change nothing at run time."""

from collections.abc import Sequence

from pyopt.dialects import util
from pyopt.interpreter.faults import Undefined
from pyopt.interpreter.machine import Frame
from pyopt.interpreter.meanings import meaning
from pyopt.interpreter.values import Datum, constant_value
from pyopt.ir.attributes import to_unsigned
from pyopt.ir.types import ScalarType


@meaning
def constant(op: util.DynamicShapeConstant, frame: Frame) -> Datum:
    return constant_value(op, op.value)


@meaning
def do_not_optimize(op: util.DoNotOptimize, frame: Frame) -> Sequence[Datum]:
    return frame.all(op.values)


@meaning
def assume_int(op: util.AssumeInt, frame: Frame) -> Sequence[Datum]:
    for value, assumptions in zip(op.values, op.assumptions, strict=True):
        assert isinstance(value.type, ScalarType)
        number = to_unsigned(frame.integer(value), value.type.bit_width)
        if assumptions and not any(assumption.holds_for(number) for assumption in assumptions):
            raise Undefined(op, f"is given {number}, which meets none of its assumptions")
    return frame.all(op.values)
