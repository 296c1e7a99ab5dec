"""Declares a buffer as an array of vectors, where that makes each aligned vector one access.

Vulkan can't cast a pointer, so a vector in an array of scalars moves lane by lane. The host sees the same bytes either
way.
"""

from typing import Any

from pyopt.dialects import arith, gpu, memref, vector
from pyopt.ir.builder import Builder
from pyopt.ir.graph import Value
from pyopt.ir.operation import Op
from pyopt.ir.shaped import MemRefType, VectorType
from pyopt.ir.types import FloatType, IntegerType
from pyopt.rewrite.rewriter import Rewriter

_LANES = 4


def declare_vector_buffers(module: Op) -> None:
    for kernel in module.walk(gpu.Func):
        for buffer in kernel.parameters if kernel.is_kernel else ():
            if _suits_vectors(buffer):
                _retype(buffer, Builder(kernel.body.entry, kernel.body.entry.first, kernel.location))


def _suits_vectors(buffer: Value) -> bool:
    """A scalar can be taken from the vector around it, if no one writes that and it lies within the buffer."""
    type = buffer.type
    if not (isinstance(type, MemRefType) and type.rank == 1 and not type.layout):
        return False
    aligned = [op for op in buffer.users if _is_aligned_vector(op, type)]
    if len(aligned) == len(buffer.users):
        return bool(aligned)
    is_read_only = all(isinstance(op, memref.Load) or (op in aligned and op.results) for op in buffer.users)
    return bool(aligned) and is_read_only and type.is_static and type.element_count % _LANES == 0


def _is_aligned_vector(op: Op, type: MemRefType) -> bool:
    if not (isinstance(op, vector.Load | vector.Store) and isinstance(type.element, FloatType | IntegerType)):
        return False
    moved, bits = op.result.type if isinstance(op, vector.Load) else op.value.type, type.element.bit_width
    return moved is VectorType((_LANES,), type.element) and bits >= 8 and 8 * (op.alignment or 0) >= _LANES * bits


def _retype(buffer: Value[Any], prologue: Builder) -> None:
    (length,), element = buffer.type.shape, VectorType((_LANES,), buffer.type.element)
    buffer.type = buffer.type.replace(shape=(length and length // _LANES,), element=element)
    shift, mask = prologue.constant(_LANES.bit_length() - 1), prologue.constant(_LANES - 1)
    for op in list(buffer.users):
        builder, index = Rewriter(op), op.operands[-1]
        position = builder.value(arith.ShRUI(index, shift))
        if isinstance(op, vector.Store):
            builder.add(memref.Store(op.value, buffer, [position]))
            Rewriter().erase(op)
            continue
        loaded = builder.value(memref.Load(buffer, [position]))
        if isinstance(op, memref.Load):
            loaded = builder.value(vector.Extract.build(loaded, [builder.value(arith.AndI(index, mask))]))
        builder.replace(op, loaded)
