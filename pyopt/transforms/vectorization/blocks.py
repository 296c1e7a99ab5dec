"""Reads and writes a corner of a tensor or memref as one vector, with a mask where the vector may be larger."""

from collections.abc import Sequence
from typing import Any

from pyopt.dialects import vector
from pyopt.dialects._shaped.sizes import sizes_of
from pyopt.dialects.linalg import shape_of
from pyopt.dialects.vector.shapes import Dim, dims_of, vector_of
from pyopt.ir.builder import Builder
from pyopt.ir.dimensions import Dimension
from pyopt.ir.graph import Value
from pyopt.ir.indices import StaticOrDynamic
from pyopt.ir.types import i1
from pyopt.transforms.vectorization.spaces import emit_masked


def extents_of(shaped: Value) -> list[Dimension]:
    return [Dimension(shaped, axis) for axis in range(len(shape_of(shaped)))]


def fitting_dims(shaped: Value, dims: Sequence[Dim]) -> list[bool]:
    pairs = zip(shape_of(shaped), dims, strict=True)
    return [size is not None and not dim.scalable and dim.size <= size for size, dim in pairs]


def emit_mask(builder: Builder, sizes: Sequence[StaticOrDynamic], dims: Sequence[Dim]) -> Value:
    return builder.value(vector.CreateMask([builder.index(size) for size in sizes], result=vector_of(dims, i1)))


def _mask_for(builder: Builder, shaped: Value, dims: Sequence[Dim]) -> Value | None:
    return None if all(fitting_dims(shaped, dims)) else emit_mask(builder, sizes_of(builder, shaped), dims)


def read_block(
    builder: Builder,
    source: Value[Any],
    dims: Sequence[Dim],
    padding: Value,
    masks: bool = True,
    zero: Value | None = None,
) -> Value:
    """Without `masks`, the read is out of bounds where the vector may be larger."""
    type = vector_of(dims, source.type.scalar)
    read = vector.TransferRead.build(type, source, [zero or builder.constant(0)] * len(dims), padding, in_bounds=True)
    if not masks:
        read.stated_in_bounds = tuple(fitting_dims(source, dims))
    return emit_masked(builder, read, _mask_for(builder, source, dims) if masks else None)[0]


def write_block(builder: Builder, lanes: Value[Any], dest: Value[Any]) -> Sequence[Value]:
    """Gives the updated tensor, or nothing for a memref."""
    dims = dims_of(lanes.type)
    write = vector.TransferWrite.build(lanes, dest, [builder.constant(0)] * len(dims), in_bounds=True)
    return emit_masked(builder, write, _mask_for(builder, dest, dims))
