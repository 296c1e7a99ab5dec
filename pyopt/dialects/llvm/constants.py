"""Constants, and the placeholders that stand for a value of any type."""

from typing import Any, ClassVar

from pyopt.dialects.llvm.base import LlvmOp
from pyopt.dialects.llvm.types import ArrayType, LlvmValue, Pointer, StructType
from pyopt.editions import Change
from pyopt.ir.attributes import ArrayAttr, Attribute, FloatAttr, IntegerAttr, StringAttr
from pyopt.ir.elements import ElementsAttr
from pyopt.ir.fields import attribute, result
from pyopt.ir.shaped import VectorType
from pyopt.ir.traits import ConstantLike, Pure
from pyopt.ir.types import ComplexType, FloatType, IntegerType, Type, i8
from pyopt.support.source import to_bytes
from pyopt.syntax.attributes.constraints import AnyKind
from pyopt.syntax.attributes.dialect_values import DialectAttr

ZERO_REPLACES_NULL = Change("2023-09-25", "llvm.mlir.zero in place of llvm.mlir.null")


def string_type(text: str) -> ArrayType:
    return ArrayType(len(to_bytes(text)), i8)


def _flattened(type: Type) -> tuple[int, Type]:
    """The number of scalars in nested arrays and vectors, and their type."""
    if isinstance(type, ArrayType):
        count, scalar = _flattened(type.element)
        return type.size * count, scalar
    return (type.element_count, type.element) if isinstance(type, VectorType) else (1, type)


def _can_hold(type: Type, value: Attribute) -> bool:
    """An integer may change its width. A float keeps it, and may fill a vector or become an integer's bits."""
    count, scalar = _flattened(type)
    match value:
        case IntegerAttr():
            return isinstance(type, IntegerType)
        case FloatAttr():
            return scalar in (value.type, IntegerType(value.type.bit_width))
        case StringAttr():
            return type is string_type(value.value)
        case ArrayAttr(items=items) if isinstance(type, StructType):
            return len(items) == len(type.members or ()) and all(map(_can_hold, type.members or (), items))
        case ArrayAttr(items=items) if isinstance(type, ArrayType) and isinstance(type.element, StructType):
            return len(items) == type.size and all(
                isinstance(item, PlaceholderAttr) or _can_hold(type.element, item) for item in items
            )
        case ElementsAttr(type=given) if isinstance(type, ArrayType | VectorType) and count == given.element_count:
            if isinstance(given.element, ComplexType):
                return isinstance(scalar, StructType)
            if isinstance(given.element, FloatType):
                return scalar in (given.element, IntegerType(given.element.bit_width))
            return isinstance(scalar, IntegerType)
    return False


class Constant(LlvmOp, name="llvm.mlir.constant", traits=(Pure, ConstantLike)):
    """A number, a string, or a vector, array or struct of numbers. An integer takes the result's width."""

    value = attribute(AnyKind)
    result = result(LlvmValue)
    syntax = "`(` $value `)` attr-dict `:` type($result)"

    def verify(self) -> None:
        if not _can_hold(self.result.type, self.value):
            raise self.error(f"the value {self.value} doesn't fit the type '{self.result.type}'")


class PlaceholderAttr(DialectAttr):
    """A constant of any type."""


class UndefAttr(PlaceholderAttr, name="llvm.undef"):
    constant_op = "llvm.mlir.undef"


class PoisonAttr(PlaceholderAttr, name="llvm.poison"):
    constant_op = "llvm.mlir.poison"


class ZeroAttr(PlaceholderAttr, name="llvm.zero"):
    constant_op = "llvm.mlir.zero"


class Placeholder(LlvmOp, traits=(Pure,)):
    result = result(LlvmValue)
    syntax = "attr-dict `:` type($result)"


class ConstantPlaceholder(Placeholder, traits=(ConstantLike,)):
    value: ClassVar[Attribute]

    def __init__(self, value: Attribute | None = None, **fields: Any) -> None:
        """Like any constant, it may be given its `value`, though the op's name says all."""
        super().__init__(**fields)


class Undef(ConstantPlaceholder, name="llvm.mlir.undef"):
    """A value with any bits."""

    value = UndefAttr()


class Poison(ConstantPlaceholder, name="llvm.mlir.poison"):
    """A value that must be overwritten before anything depends on it."""

    value = PoisonAttr()


class Zero(ConstantPlaceholder, name="llvm.mlir.zero"):
    """A value of any type whose bits are all zero."""

    value = ZeroAttr()


class Null(Placeholder, name="llvm.mlir.null", until=ZERO_REPLACES_NULL):
    """The null pointer."""

    result = result(Pointer)
