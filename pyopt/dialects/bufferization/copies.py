"""Moves whole arrays between tensors and buffers."""

from pyopt.dialects import memref
from pyopt.dialects.bufferization.ops import ToBuffer
from pyopt.ir.builder import Builder
from pyopt.ir.graph import Value
from pyopt.ir.shaped import MemRefType, TensorType, UnrankedMemRefType


def buffer_for_reading(builder: Builder, tensor: Value) -> Value:
    type = tensor.type
    buffer = MemRefType(type.shape, type.element) if isinstance(type, TensorType) else UnrankedMemRefType(type.scalar)
    return builder.value(ToBuffer(tensor, read_only=True, result=buffer))


def store_tensor(builder: Builder, tensor: Value, buffer: Value) -> None:
    builder.add(memref.Copy(buffer_for_reading(builder, tensor), buffer))
