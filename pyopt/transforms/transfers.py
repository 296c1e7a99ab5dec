"""What the passes on vector transfers share."""

from pyopt.dialects import vector
from pyopt.ir.builder import Builder
from pyopt.ir.graph import Value
from pyopt.ir.shaped import MemRefType, VectorType


def is_plain(op: vector.Transfer) -> bool:
    """Whether a fixed number of lanes each move one element of a memref, with no mask."""
    return isinstance(op.base.type, MemRefType) and moves_elements(op)


def moves_elements(op: vector.Transfer) -> bool:
    """`is_plain`, for a tensor too."""
    base, moved = op.base.type, op.vector_type
    is_masked = op.mask is not None or vector.is_masked(op)
    is_fixed = moved.rank > 0 and not moved.is_scalable
    return base.element is moved.element and is_fixed and not is_masked


def reshaped(builder: Builder, value: Value, shape: tuple[int, ...]) -> Value:
    type = VectorType(shape, value.type.scalar)
    return value if value.type is type else builder.value(vector.ShapeCast(value, result=type))
