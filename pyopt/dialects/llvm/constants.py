"""Constants, and the base that makes the dialect's ops fold to them."""

from pyopt.dialects.llvm.types import ArrayType, LlvmValue, Pointer
from pyopt.editions import Change
from pyopt.ir.attributes import Attribute, FloatAttr, IntegerAttr, StringAttr
from pyopt.ir.elements import ElementsAttr
from pyopt.ir.fields import attribute, result
from pyopt.ir.operation import Op
from pyopt.ir.shaped import VectorType
from pyopt.ir.traits import ConstantLike, Pure
from pyopt.ir.types import FloatType, IntegerType, Type, i8
from pyopt.support.source import to_bytes
from pyopt.syntax.kinds import AnyKind

ZERO_REPLACES_NULL = Change("2023-09-25", "llvm.mlir.zero in place of llvm.mlir.null")


class LlvmOp(Op):
    constant_op = "llvm.mlir.constant"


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
        case ElementsAttr(type=given) if isinstance(type, ArrayType | VectorType) and count == given.element_count:
            if isinstance(given.element, FloatType):
                return scalar in (given.element, IntegerType(given.element.bit_width))
            return isinstance(scalar, IntegerType)
    return False


class Constant(LlvmOp, name="llvm.mlir.constant", traits=(Pure, ConstantLike)):
    """A number, a string, or a vector or array of numbers. The result's type has the last word on an integer's."""

    value = attribute(AnyKind)
    result = result(LlvmValue)
    syntax = "`(` $value `)` attr-dict `:` type($result)"

    def verify(self) -> None:
        if not _can_hold(self.result.type, self.value):
            raise self.error(f"the value {self.value} doesn't fit the type '{self.result.type}'")


class Placeholder(LlvmOp, traits=(Pure,)):
    result = result(LlvmValue)
    syntax = "attr-dict `:` type($result)"


class Undef(Placeholder, name="llvm.mlir.undef"):
    """A value with any bits."""


class Poison(Placeholder, name="llvm.mlir.poison"):
    """A value that must be overwritten before anything depends on it."""


class Zero(Placeholder, name="llvm.mlir.zero"):
    """A value of any type whose bits are all zero."""


class Null(Placeholder, name="llvm.mlir.null", until=ZERO_REPLACES_NULL):
    """The null pointer."""

    result = result(Pointer)
