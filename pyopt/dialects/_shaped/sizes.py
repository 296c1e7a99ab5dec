"""Helpers for the rewrites that move sizes from operands into types."""

from collections.abc import Sequence

from pyopt.ir import registry
from pyopt.ir.attributes import Attribute, IntegerAttr
from pyopt.ir.builder import Builder
from pyopt.ir.effects import integer_of
from pyopt.ir.graph import Value
from pyopt.ir.operation import Op
from pyopt.ir.shaped import MemRefType, Shape, ShapedType, UnrankedMemRefType
from pyopt.ir.types import Type, index
from pyopt.syntax.mixed import Mixed


def as_folded(size: Mixed) -> Value | Attribute:
    return IntegerAttr(size, index) if isinstance(size, int) else size


def known_dim(source: Value, position: Value) -> int | None:
    """The dimension that a `dim` op asks for, if that is a constant within the rank."""
    dim = integer_of(position)
    return dim if isinstance(source.type, ShapedType) and dim is not None and 0 <= dim < source.type.rank else None


def keeps_static(extents: Sequence[int | None], of: Sequence[int | None]) -> bool:
    """Whether `extents` is static wherever `of` is."""
    return all(extent is not None or other is None for extent, other in zip(extents, of, strict=True))


def merge_shapes(first: Shape, second: Shape) -> Shape:
    """The sizes of `first`, and where these are dynamic those of `second`."""
    return tuple(other if size is None else size for size, other in zip(first, second, strict=True))


def has_constant_operand(op: Op) -> bool:
    return any(integer_of(operand) is not None for operand in op.operands)


def cast_to(builder: Builder, value: Value, type: Type) -> Value:
    """`value` as another tensor or memref type, through a cast if it doesn't have that already."""
    if value.type is type:
        return value
    kind = registry.op_class("memref.cast" if isinstance(type, MemRefType | UnrankedMemRefType) else "tensor.cast")
    return builder.value(kind(value, result=type))


def cast_back(builder: Builder, new: Op, old: Op) -> Value:
    """Inserts `new`, and gives its result in the type that the users of `old` expect."""
    return cast_to(builder, builder.value(new), old.result.type)
