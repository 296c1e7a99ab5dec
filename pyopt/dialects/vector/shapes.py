"""The constraints and the arithmetic on shapes that the vector ops share."""

from collections.abc import Iterable
from typing import NamedTuple, TypeVar

from pyopt.editions import Change
from pyopt.ir.constraints import I1, AnyVector
from pyopt.ir.fields import AttrConstraint, OlderForm
from pyopt.ir.operation import Op
from pyopt.ir.shaped import VectorType
from pyopt.ir.traits import Trait
from pyopt.ir.types import Type

P = TypeVar("P")

ProperVector = AnyVector.where("vector of rank 1 or more", lambda type: type.rank > 0)
FlatVector = AnyVector.where("vector of rank 1", lambda type: type.rank == 1)
FixedVector = AnyVector.where("fixed-length vector", lambda type: not type.is_scalable)
MaskVector = ProperVector.of(I1)


class Dim(NamedTuple):
    """One dimension of a vector. A scalable one has `size` times `vector.vscale` lanes."""

    size: int
    scalable: bool = False

    def __str__(self) -> str:
        return f"[{self.size}]" if self.scalable else str(self.size)


UNIT_DIM = Dim(1)


def dims_of(type: Type) -> tuple[Dim, ...]:
    """The dimensions of a vector. A scalar has none."""
    return tuple(map(Dim, type.shape, type.scalable)) if isinstance(type, VectorType) else ()


def rank_of(type: Type) -> int:
    return type.rank if isinstance(type, VectorType) else 0


def vector_of(dims: Iterable[Dim], element: Type) -> VectorType:
    dims = tuple(dims)
    return VectorType(tuple(dim.size for dim in dims), element, tuple(dim.scalable for dim in dims))


def vector_or_scalar(dims: Iterable[Dim], element: Type) -> Type:
    dims = tuple(dims)
    return vector_of(dims, element) if dims else element


def lane_type(type: Type) -> Type:
    """The element type of a vector. Any other type, even a tensor, is its own."""
    return type.element if isinstance(type, VectorType) else type


def broadcasts_to(source: Type, target: Type) -> bool:
    """Whether `vector.broadcast` takes one type to the other: it adds leading dimensions and stretches unit ones."""
    if not isinstance(target, VectorType) or lane_type(source) is not target.element or rank_of(source) > target.rank:
        return False
    pairs = zip(reversed(dims_of(source)), reversed(dims_of(target)), strict=False)
    return all(old in (UNIT_DIM, new) for old, new in pairs)


class SameElements(Trait):
    """The named operands and results are vectors or scalars of one element type."""

    def __init__(self, *names: str) -> None:
        super().__init__(f"all of {{{', '.join(names)}}} have same element type")
        self.names = names

    def verify(self, op: Op) -> None:
        first, *others = [lane_type(getattr(op, name).type) for name in self.names]
        if any(other is not first for other in others):
            raise op.error(f"failed to verify that {self.summary}")


def dense_since(change: Change, kind: AttrConstraint[P]) -> AttrConstraint[P]:
    """A kind of dense array, for an op that kept the plain list longer than other ops did."""
    assert kind.older
    return kind.replace(older=OlderForm(change, kind.older.upgrade, kind.older.downgrade))
