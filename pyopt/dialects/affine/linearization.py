"""Conversions between one index and its digits in a mixed basis."""

import math
from collections.abc import Sequence
from typing import Self

from pyopt.ir.attributes import FALSE
from pyopt.ir.constraints import Index
from pyopt.ir.effects import integer_of
from pyopt.ir.fields import attribute, operand, optional_attribute, result, variadic_operand, variadic_result
from pyopt.ir.graph import Value
from pyopt.ir.indices import StaticOrDynamic, join_mixed, split_mixed
from pyopt.ir.operation import Op
from pyopt.ir.traits import NoEffects, Pure
from pyopt.ir.types import index
from pyopt.support.diagnostics import plural
from pyopt.syntax.attributes.constraints import SizesKind, UnitKind
from pyopt.syntax.reading.reader import Reader


class BasisOp(Op, traits=(Pure,)):
    """The basis has a bound for each digit, most significant first. The first one is a promise, and is optional."""

    digits: tuple[Value, ...]
    dynamic_basis: tuple[Value, ...]
    static_basis = attribute(SizesKind)

    @property
    def basis(self) -> list[StaticOrDynamic]:
        return join_mixed(self.dynamic_basis, self.static_basis)

    @property
    def has_outer_bound(self) -> bool:
        return len(self.static_basis) == len(self.digits)

    @property
    def inner_basis(self) -> list[StaticOrDynamic]:
        """The bounds of all digits but the first, which alone decide the outcome."""
        return self.basis[1:] if self.has_outer_bound else self.basis

    @property
    def bounds(self) -> list[StaticOrDynamic | None]:
        """One entry for each digit."""
        return [*self.basis] if self.has_outer_bound else [None, *self.basis]

    def set_basis(self, basis: Sequence[StaticOrDynamic]) -> None:
        dynamic, self.static_basis = split_mixed(basis)
        self.dynamic_basis = tuple(dynamic)

    def verify(self) -> None:
        if not self.digits or len(self.digits) - len(self.static_basis) not in (0, 1):
            bounds = plural(len(self.static_basis), "bound")
            raise self.error(f"needs one index for each of its {bounds}, or one more, but has {len(self.digits)}")
        if self.static_basis.count(None) != len(self.dynamic_basis):
            raise self.error("needs one operand for each dynamic entry of its basis")


def _basis_fields(bounds: Sequence[StaticOrDynamic | None]) -> tuple[list[Value], tuple[int | None, ...]]:
    return split_mixed(bound for bound in bounds if bound is not None)


class DelinearizeIndex(BasisOp, name="affine.delinearize_index", traits=(NoEffects,)):
    """Splits an index into its digits."""

    linear = operand(Index)
    dynamic_basis = variadic_operand(Index)
    digits = variadic_result(Index)
    syntax = "$linear `into` mixed($dynamic_basis, $static_basis, `(`) attr-dict `:` type($digits)"

    @classmethod
    def build(cls, linear: Value, bounds: Sequence[StaticOrDynamic | None]) -> Self:
        """`bounds` has an entry for each digit. The first may be `None`."""
        dynamic, static = _basis_fields(bounds)
        return cls(linear, dynamic, static_basis=static, digits=[index] * len(bounds))

    def verify(self) -> None:
        super().verify()
        if any(bound is not None and bound <= 0 for bound in self.static_basis):
            raise self.error("no basis element may be statically non-positive")

    def is_speculatable(self) -> bool:
        return 0 < math.prod(max(integer_of(bound) or 0, 0) for bound in self.inner_basis) < 1 << 63


class LinearizeIndex(BasisOp, name="affine.linearize_index"):
    """Joins digits into one index. `disjoint` promises that each is within its bound."""

    digits = variadic_operand(Index)
    dynamic_basis = variadic_operand(Index)
    disjoint = optional_attribute(UnitKind, default=False)
    result = result(Index)
    syntax = (
        "(`disjoint` $disjoint^)? ` ` `[` $digits `]` `by` mixed($dynamic_basis, $static_basis, `(`)"
        " attr-dict `:` type($result)"
    )

    def modernize(self, reader: Reader) -> None:
        """Today's IREE spells out that the flag is off."""
        if self.attributes.get("disjoint") is FALSE:
            self.set_attribute("disjoint", None)

    @classmethod
    def build(cls, digits: Sequence[Value], bounds: Sequence[StaticOrDynamic | None], disjoint: bool = False) -> Self:
        """`bounds` has an entry for each digit. The first may be `None`, or left out."""
        dynamic, static = _basis_fields(bounds)
        return cls(digits, dynamic, static_basis=static, disjoint=disjoint)
