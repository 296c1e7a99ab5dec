"""The cast between a type and what a conversion makes of it."""

from pyopt.dialects import builtin
from pyopt.interpreter.calling.bridging import bridge
from pyopt.interpreter.faults import Unsupported
from pyopt.interpreter.machine import Frame, Running
from pyopt.interpreter.meanings import meaning
from pyopt.interpreter.values import Datum


@meaning
def cast(op: builtin.UnrealizedConversionCast, frame: Frame) -> Running[list[Datum]]:
    if len(op.inputs) != len(op.outputs):
        raise Unsupported(op, "has no meaning unless it has as many results as operands")
    results = []
    for source, target in zip(op.inputs, op.outputs, strict=True):
        results.append((yield from bridge(op, frame, frame[source], source.type, target.type)))
    return results
