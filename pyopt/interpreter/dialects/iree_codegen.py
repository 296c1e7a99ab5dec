"""Whole tensors, read from and written to buffers."""

from pyopt.dialects import iree_codegen
from pyopt.interpreter.faults import Undefined
from pyopt.interpreter.machine import Frame
from pyopt.interpreter.meanings import meaning
from pyopt.interpreter.memory.shaped import check_fits
from pyopt.interpreter.values import Array


@meaning
def load(op: iree_codegen.LoadFromBuffer, frame: Frame) -> Array:
    buffer = frame.view(op.buffer)
    check_fits(op, buffer.shape, op.result.type)
    return buffer.read_all(op, frame.stamp)


@meaning
def store(op: iree_codegen.StoreToBuffer, frame: Frame) -> None:
    buffer, value = frame.view(op.buffer), frame.defined(op.tensor)
    if (shape := value.shape[: op.tensor.type.rank]) != buffer.shape:
        raise Undefined(op, f"stores a tensor of shape {list(shape)} to a buffer of shape {list(buffer.shape)}")
    buffer.write_all(op, frame.stamp, value)
