"""Printing, as mlir-runner does it."""

import numpy as np

from pyopt.dialects import vector
from pyopt.interpreter.machine import Frame
from pyopt.interpreter.meanings import meaning
from pyopt.interpreter.output import Output
from pyopt.interpreter.values import Datum, first_poison, item
from pyopt.ir.types import IndexType, Type, i1
from pyopt.support.runner_utils import PUNCTUATION


@meaning
def print_(op: vector.Print, frame: Frame) -> None:
    output = frame.machine.output
    if op.string is not None:
        output.write(op.string)
        return
    if op.source:
        if poison := first_poison(frame[op.source]):
            raise poison.reaching(op)
        output.write(_spell(frame[op.source], op.source.type.scalar, output))
    output.write(PUNCTUATION.get(f"print{op.punctuation.title()}", ""))


def _spell(value: Datum, element: Type, output: Output) -> str:
    if isinstance(value, np.ndarray):
        return f"( {', '.join([_spell(item(part), element, output) for part in np.atleast_1d(value)])} )"
    if isinstance(value, float):
        return output.spell(value)
    return str(value % (1 << 64) if isinstance(element, IndexType) else value & 1 if element is i1 else value)
