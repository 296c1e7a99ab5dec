"""Moves whole arrays between tensors and buffers, and between buffers of different layouts."""

from pyopt.dialects import memref
from pyopt.dialects._shaped.sizes import cast_to, size_of
from pyopt.dialects.bufferization.layouts import BufferType, always_casts
from pyopt.dialects.bufferization.ops import ToBuffer
from pyopt.ir.builder import Builder
from pyopt.ir.graph import Value
from pyopt.ir.shaped import MemRefType, TensorType, UnrankedMemRefType
from pyopt.support.diagnostics import CompileError, Diagnostic, report
from pyopt.support.explanations import is_explaining
from pyopt.support.source import Location


def explain_copy(location: Location, reason: str) -> None:
    if is_explaining():
        report(Diagnostic("remark", location, f"a buffer is copied, since {reason}"))


def buffer_for_reading(builder: Builder, tensor: Value) -> Value:
    type = tensor.type
    buffer = MemRefType(type.shape, type.element) if isinstance(type, TensorType) else UnrankedMemRefType(type.scalar)
    return builder.value(ToBuffer(tensor, read_only=True, result=buffer))


def store_tensor(builder: Builder, tensor: Value, buffer: Value) -> None:
    builder.add(memref.Copy(buffer_for_reading(builder, tensor), buffer))


def allocate_like(builder: Builder, buffer: Value, type: MemRefType, alignment: int | None = None) -> Value:
    """A new buffer of `type` with the sizes of `buffer`. Where the layout leaves a choice, it is contiguous."""
    plain = type.replace(layout=None) if memref.symbol_count(type) else type
    if not always_casts(plain, type):
        raise CompileError(builder.location, f"can't allocate a buffer of type '{type}'")
    sizes = [builder.index(size_of(builder, buffer, axis)) for axis, size in enumerate(type.shape) if size is None]
    return cast_to(builder, builder.value(memref.Alloc(sizes, alignment=alignment, result=plain)), type)


def cast_or_copy(builder: Builder, buffer: Value, type: BufferType, alignment: int | None = None) -> Value:
    """The contents of `buffer` in another type: the same memory if a cast is sure to be right, or else a copy."""
    assert isinstance(buffer.type, BufferType)
    if buffer.type is type or always_casts(buffer.type, type):
        return cast_to(builder, buffer, type)
    if not (isinstance(buffer.type, MemRefType) and isinstance(type, MemRefType)):
        raise CompileError(builder.location, f"can't copy '{buffer.type}' to '{type}', since a rank is unknown")
    copy = allocate_like(builder, buffer, type, alignment)
    builder.add(memref.Copy(buffer, copy))
    return copy
