"""The tensors of a dispatch are buffers, as in `flow`."""

from pyopt.dialects import iree_tensor_ext
from pyopt.interpreter.dialects.flow import read_tile, write_tile
from pyopt.interpreter.machine import Frame
from pyopt.interpreter.meanings import meaning
from pyopt.interpreter.values import Array, Datum


@meaning
def load(op: iree_tensor_ext.DispatchTensorLoad, frame: Frame) -> Array:
    return read_tile(op, frame)


@meaning
def store(op: iree_tensor_ext.DispatchTensorStore, frame: Frame) -> None:
    write_tile(op, frame, op.value)


@meaning
def workload_ordinal(op: iree_tensor_ext.DispatchWorkloadOrdinal, frame: Frame) -> Datum:
    return frame[op.value]
