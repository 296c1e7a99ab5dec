"""What an op may demand of the type of an operand or result."""

from collections.abc import Callable
from typing import Any, Generic, TypeVar

from pyopt.ir.shaped import (
    MemRefType,
    ShapedType,
    TensorType,
    UnrankedMemRefType,
    UnrankedTensorType,
    UnrankedType,
    VectorType,
)
from pyopt.ir.types import FloatType, FunctionType, IndexType, IntegerType, Type, i1, i32, i64, index

T_co = TypeVar("T_co", bound=Type, covariant=True)
T = TypeVar("T", bound=Type)


class Constraint(Generic[T_co]):
    """A set of types. If it has `only` one, the syntax needn't spell it."""

    def __init__(self, summary: str, accepts: Callable[[Type], bool], only: Type | None = None) -> None:
        self.summary = summary
        self.accepts = accepts
        self.only = only

    def __or__(self, other: "Constraint[T]") -> "Constraint[T_co | T]":
        return Constraint(f"{self.summary} or {other.summary}", lambda type: self.accepts(type) or other.accepts(type))

    def where(self, summary: str, test: Callable[[T_co], bool]) -> "Constraint[T_co]":
        """The types of this set that also pass `test`. `summary` describes the narrower set."""

        def accepts(type: Any) -> bool:
            return self.accepts(type) and test(type)

        return Constraint(summary, accepts)

    def of(self, element: "Constraint[Type]") -> "Constraint[T_co]":
        """The shaped types of this set whose elements meet `element`."""
        return self.where(f"{self.summary} of {element.summary} values", lambda type: element.accepts(type.scalar))


def instance_of(kind: type[T], summary: str) -> Constraint[T]:
    return Constraint(summary, lambda type: isinstance(type, kind))


def exactly(type: T) -> Constraint[T]:
    return Constraint(str(type), lambda other: other is type, only=type)


def like(scalar: Constraint[Type], summary: str) -> Constraint[Type]:
    """A scalar, or a vector or tensor of such scalars."""
    containers = (VectorType, TensorType, UnrankedTensorType)
    return Constraint(summary, lambda type: scalar.accepts(type.scalar if isinstance(type, containers) else type))


AnyType: Constraint[Type] = Constraint("any type", lambda _: True)
Index: Constraint[Type] = exactly(index)
I1, I32, I64 = exactly(i1), exactly(i32), exactly(i64)
AnyInteger = instance_of(IntegerType, "integer")
SignlessInteger = AnyInteger.where("signless integer", lambda type: not type.signedness)
IntegerOrIndex: Constraint[IntegerType | IndexType] = SignlessInteger | exactly(index)
AnyFloat = instance_of(FloatType, "floating-point")
AnyFunction = instance_of(FunctionType, "function type")
AnyVector = instance_of(VectorType, "vector")
RankedTensor = instance_of(TensorType, "ranked tensor")
RankedMemRef = instance_of(MemRefType, "memref")
RankedShaped = instance_of(ShapedType, "ranked shaped type")
AnyTensor = RankedTensor | instance_of(UnrankedTensorType, "unranked tensor")
AnyMemRef = RankedMemRef | instance_of(UnrankedMemRefType, "unranked memref")
AnyShaped = RankedShaped | instance_of(UnrankedType, "unranked shaped type")
BoolLike = like(I1, "bool-like")
IntegerLike = like(IntegerOrIndex, "signless-integer-like")
FloatLike = like(AnyFloat, "floating-point-like")
