"""Buffers and views."""

from pyopt.dialects import memref
from pyopt.interpreter.allocation import allocate
from pyopt.interpreter.faults import Undefined
from pyopt.interpreter.machine import Frame
from pyopt.interpreter.meanings import meaning
from pyopt.interpreter.memory import View
from pyopt.interpreter.values import Datum


@meaning
def alloc(op: memref.Allocation, frame: Frame) -> View:
    return allocate(op, op.result, frame.integers(op.dynamic_sizes), frame.invocation)


@meaning
def load(op: memref.Load, frame: Frame) -> Datum:
    return frame.view(op.memref).load(op, frame.stamp, frame.integers(op.indices))


@meaning
def store(op: memref.Store, frame: Frame) -> None:
    frame.view(op.memref).store(op, frame.stamp, frame.integers(op.indices), frame[op.value])


@meaning
def dim(op: memref.Dim, frame: Frame) -> int:
    shape, axis = frame.view(op.source).shape, frame.integer(op.index)
    if axis not in range(len(shape)):
        raise Undefined(op, f"asks for dimension {axis} of a memref of rank {len(shape)}")
    return shape[axis]
