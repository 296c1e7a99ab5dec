"""The cast between a type and what a conversion makes of it."""

from pyopt.dialects import builtin
from pyopt.interpreter.symbolic.bridging import bridge
from pyopt.interpreter.symbolic.frames import Frame
from pyopt.interpreter.symbolic.lanes import Symbolic
from pyopt.interpreter.symbolic.table import NoEncoding, encoding


@encoding
def cast(op: builtin.UnrealizedConversionCast, frame: Frame) -> list[Symbolic]:
    if len(op.inputs) != len(op.outputs):
        raise NoEncoding("has no encoding unless it has as many results as operands")
    pairs = zip(op.inputs, op.outputs, strict=True)
    return [bridge(frame, frame[source], source.type, target.type) for source, target in pairs]
