"""Affine maps and integer sets."""

from collections.abc import Iterable, Sequence

from pyopt.ir.affine_expr import AffineBinary, AffineDim, AffineExpr, AffineSymbol, as_expr
from pyopt.ir.attributes import Attribute


def affine_dims(count: int, start: int = 0) -> tuple[AffineExpr, ...]:
    return tuple(AffineDim(start + position) for position in range(count))


def affine_symbols(count: int, start: int = 0) -> tuple[AffineExpr, ...]:
    return tuple(AffineSymbol(start + position) for position in range(count))


def _spell_variables(dims: int, symbols: int) -> str:
    listed = f"({', '.join(map(str, affine_dims(dims)))})"
    return f"{listed}[{', '.join(map(str, affine_symbols(symbols)))}]" if symbols else listed


class AffineMap(Attribute):
    """A function from `dims` dimensions and `symbols` symbols to a tuple of indices."""

    dims: int
    symbols: int
    results: tuple[AffineExpr, ...]

    @staticmethod
    def of(dims: int, symbols: int, results: Iterable[AffineExpr | int]) -> "AffineMap":
        return AffineMap(dims, symbols, tuple(map(as_expr, results)))

    @staticmethod
    def identity(rank: int) -> "AffineMap":
        return AffineMap(rank, 0, affine_dims(rank))

    @staticmethod
    def projection(dims: int, positions: Iterable[int]) -> "AffineMap":
        return AffineMap(dims, 0, tuple(map(AffineDim, positions)))

    @property
    def is_always_defined(self) -> bool:
        """Whether each divisor is a positive constant."""
        parts = [part for result in self.results for part in result.walk() if isinstance(part, AffineBinary)]
        return all(part.operator in ("+", "*") or (part.right.constant or 0) > 0 for part in parts)

    @property
    def inputs(self) -> int:
        return self.dims + self.symbols

    @property
    def variables(self) -> tuple[AffineExpr, ...]:
        """The dimensions, then the symbols."""
        return affine_dims(self.dims) + affine_symbols(self.symbols)

    @property
    def is_identity(self) -> bool:
        return self.results == affine_dims(self.dims)

    @property
    def positions(self) -> tuple[int, ...] | None:
        """The dimension that each result is, if all are distinct dimensions and there are no symbols."""
        positions = tuple(result.position for result in self.results if isinstance(result, AffineDim))
        return positions if len(set(positions)) == len(self.results) and not self.symbols else None

    @property
    def is_permutation(self) -> bool:
        return self.positions is not None and len(self.results) == self.dims

    def substitute(self, inputs: Sequence[AffineExpr | int]) -> tuple[AffineExpr, ...]:
        """The results, given an expression for each dimension and then each symbol."""
        return tuple(result.substitute(inputs[: self.dims], inputs[self.dims :]) for result in self.results)

    def evaluate(self, inputs: Sequence[int | None]) -> list[int | None]:
        """The value of each result, or `None` where an unknown input or an undefined division occurs in it."""
        return [result.evaluate(inputs[: self.dims], inputs[self.dims :]) for result in self.results]

    def compose(self, inner: "AffineMap") -> "AffineMap":
        """Applies `inner` first. Its symbols follow this map's own."""
        shifted = inner.substitute(affine_dims(inner.dims) + affine_symbols(inner.symbols, self.symbols))
        return AffineMap(inner.dims, self.symbols + inner.symbols, self.substitute(shifted))

    def alias(self) -> str | None:
        return "#map"

    def spell_body(self) -> str:
        return f"{_spell_variables(self.dims, self.symbols)} -> ({', '.join(map(str, self.results))})"

    def spell(self) -> str:
        return f"affine_map<{self.spell_body()}>"


class IntegerSet(Attribute):
    """The points at which each constraint is zero, if it is an equality, or else not negative."""

    dims: int
    symbols: int
    constraints: tuple[AffineExpr, ...]
    equalities: tuple[bool, ...]

    @property
    def inputs(self) -> int:
        return self.dims + self.symbols

    @property
    def as_map(self) -> AffineMap:
        """The map whose results are the constraints."""
        return AffineMap(self.dims, self.symbols, self.constraints)

    def alias(self) -> str | None:
        return "#set"

    def spell(self) -> str:
        pairs = zip(self.constraints, self.equalities, strict=True)
        constraints = ", ".join(f"{expr} {'==' if equality else '>='} 0" for expr, equality in pairs)
        return f"affine_set<{_spell_variables(self.dims, self.symbols)} : ({constraints})>"
