"""The bridges between tensors and buffers."""

from pyopt.dialects import bufferization
from pyopt.interpreter.dialects.memref import copy_into_new_buffer
from pyopt.interpreter.machine import Frame
from pyopt.interpreter.meanings import meaning
from pyopt.interpreter.memory.buffers import View
from pyopt.interpreter.memory.gathering import read_whole
from pyopt.interpreter.values import Array


@meaning
def to_tensor(op: bufferization.ToTensor, frame: Frame) -> Array:
    return read_whole(op, frame, frame.view(op.memref))


@meaning
def clone(op: bufferization.Clone | bufferization.ToBuffer, frame: Frame) -> View:
    return copy_into_new_buffer(op, frame, is_constant=isinstance(op, bufferization.ToBuffer))
