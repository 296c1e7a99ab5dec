"""Round trips between tensors and buffers."""

from pyopt.dialects import memref
from pyopt.ir import registry
from pyopt.ir.graph import Value
from pyopt.ir.operation import Op
from pyopt.rewrite.folding import fold
from pyopt.rewrite.patterns import canonicalization


@fold
def load_of_buffer_cast(op: memref.TensorLoad) -> Value | None:
    """Only right after the cast: old lowerings did write to such buffers."""
    cast = op.memref.owner
    return cast.tensor if isinstance(cast, memref.BufferCast) and cast.next is op else None


@fold
def buffer_cast_of_load(op: memref.BufferCast) -> Value | None:
    load = op.tensor.owner
    return load.memref if isinstance(load, memref.TensorLoad) and load.memref.type is op.result.type else None


@canonicalization
def dim_of_buffer_cast(op: memref.Dim) -> Op | None:
    cast = op.source.owner
    return registry.op_class("tensor.dim")(cast.tensor, op.index) if isinstance(cast, memref.BufferCast) else None
