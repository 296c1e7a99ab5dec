"""Ops that compute one index from an affine map."""

from typing import Self

from pyopt.dialects.affine.bound_map import BoundMap, check_operand_count, read_operand_lists, spell_operand_lists
from pyopt.dialects.affine.validity import is_only_dimension, scope_of
from pyopt.editions import Change, current_edition
from pyopt.ir.affine_map import AffineMap
from pyopt.ir.constraints import Index
from pyopt.ir.fields import attribute, result, variadic_operand
from pyopt.ir.operation import Op
from pyopt.ir.traits import NeedsAffineScope, NoEffects
from pyopt.syntax.attributes.constraints import MapKind
from pyopt.syntax.printing.printer import Printer
from pyopt.syntax.reading.reader import Reader

NO_DIMENSIONS_AS_SYMBOLS = Change("2025-04-01", "affine.apply takes no dimension in the place of a symbol")


class MapOp(
    Op,
    traits=(
        NeedsAffineScope,
        NoEffects,
    ),
):
    """Evaluates `map` at `inputs`: its dimensions, then its symbols."""

    inputs = variadic_operand(Index)
    map = attribute(MapKind)
    result = result(Index)

    @property
    def bound_map(self) -> BoundMap:
        return BoundMap(self.map, self.operands)

    def verify(self) -> None:
        check_operand_count(self, self.operands, self.map.inputs)
        if not self.map.results:
            raise self.error("needs a map with at least one result")

    @classmethod
    def read(cls, reader: Reader) -> Self:
        map = reader.read_attribute_of(AffineMap, "an affine map")
        inputs = read_operand_lists(reader, map.dims if cls is Apply else None)
        return cls(inputs, map=map, attributes=reader.accept_attributes())

    def write(self, printer: Printer) -> str:
        operands = spell_operand_lists(printer, self.operands, self.map.dims)
        return f" {self.map.text}{operands}{printer.attributes(self, ['map'])}"

    def is_speculatable(self) -> bool:
        return self.map.is_always_defined


class Apply(MapOp, name="affine.apply"):
    """Evaluates a map that has one result."""

    def verify(self) -> None:
        super().verify()
        if len(self.map.results) != 1:
            raise self.error("mapping must produce one value")

    def verify_in_context(self) -> None:
        if self.map.symbols and current_edition().has(NO_DIMENSIONS_AS_SYMBOLS):
            scope = scope_of(self)
            if any(is_only_dimension(value, scope) for value in self.bound_map.symbols):
                raise self.error("dimensional operand cannot be used as a symbol")


class Min(MapOp, name="affine.min"):
    """Gives the least of a map's results."""


class Max(MapOp, name="affine.max"):
    """Gives the greatest of a map's results."""


def can_apply(bound: BoundMap) -> bool:
    """Whether `affine.apply` takes these operands. `affine.min` and `affine.max` take any index as a symbol."""
    return not (current_edition().has(NO_DIMENSIONS_AS_SYMBOLS) and any(map(is_only_dimension, bound.symbols)))
