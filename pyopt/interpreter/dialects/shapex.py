"""Shapes. The value of one is a tuple of sizes."""

from pyopt.dialects import shapex
from pyopt.interpreter.faults import Undefined
from pyopt.interpreter.machine import Frame
from pyopt.interpreter.meanings import meaning
from pyopt.interpreter.memory.allocation import resolve_shape
from pyopt.interpreter.values import Datum
from pyopt.ir.attributes import wrap


@meaning
def get_shape(op: shapex.GetRankedShape, frame: Frame) -> tuple[int, ...]:
    return tuple(frame.defined(op.source).shape[: op.source.type.rank])


@meaning
def make_shape(op: shapex.MakeRankedShape, frame: Frame) -> tuple[int, ...]:
    return resolve_shape(op.result.type.shape, frame.integers(op.dynamic_sizes))


@meaning
def dim(op: shapex.RankedDim, frame: Frame) -> int:
    return wrap(frame.defined(op.shape)[op.index], op.result.type)


@meaning
def tie_shape(op: shapex.TieShape, frame: Frame) -> Datum:
    source, promised = frame.defined(op.source), frame.defined(op.shape)
    if (shape := source.shape[: len(promised)]) != promised:
        raise Undefined(op, f"promises the shape {list(promised)}, but it is {list(shape)}")
    return source
