"""Where the sizes of tensors come from."""

from pyopt.analysis.bounds import Bounds, Size, dimension_bounds, value_bounds
from pyopt.dialects import tensor
from pyopt.ir.dimensions import Dimension
from pyopt.ir.effects import integer_of
from pyopt.ir.graph import Value


@value_bounds
def asked(op: tensor.Dim, value: Value, bounds: Bounds) -> Dimension | None:
    axis = integer_of(op.index)
    return None if axis is None else Dimension(op.source, axis)


@dimension_bounds
def of_part(op: tensor.ExtractSlice, dimension: Dimension, bounds: Bounds) -> Size:
    return op.part_sizes[dimension.axis]


@dimension_bounds
def listed(op: tensor.Empty, dimension: Dimension, bounds: Bounds) -> Size:
    return op.mixed_sizes[dimension.axis]


@dimension_bounds
def kept(op: tensor.Cast, dimension: Dimension, bounds: Bounds) -> Size:
    return Dimension(op.source, dimension.axis)
