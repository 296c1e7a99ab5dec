"""Memref layouts as strides, and their translation to and from the affine maps of older text."""

from collections.abc import Sequence

from pyopt.editions.history import STRIDED_LAYOUTS
from pyopt.ir.affine_expr import AffineBinary, AffineConstant, AffineDim, AffineExpr, AffineSymbol
from pyopt.ir.affine_map import AffineMap
from pyopt.ir.attributes import Attribute
from pyopt.ir.interned import Style

Extent = int | None  # a size, stride or offset; `None` is `?`


def spell_extent(extent: Extent) -> str:
    return "?" if extent is None else str(extent)


def add_extents(a: Extent, b: Extent) -> Extent:
    return None if a is None or b is None else a + b


def multiply_extents(a: Extent, b: Extent) -> Extent:
    if a == 0 or b == 0:
        return 0
    return None if a is None or b is None else a * b


def contiguous_strides(shape: Sequence[Extent]) -> tuple[Extent, ...]:
    strides: list[Extent] = [1]
    for size in reversed(shape):
        strides.append(multiply_extents(strides[-1], size or None))
    return tuple(reversed(strides[:-1]))


class StridedLayout(Attribute):
    strides: tuple[Extent, ...]
    offset: Extent = 0

    def as_map(self) -> AffineMap:
        """The same layout as MLIR wrote it before it had this attribute. Each `?` is a symbol."""
        symbols = 0
        terms: list[AffineExpr] = []
        for extent in (self.offset, *self.strides):
            terms.append(AffineSymbol(symbols) if extent is None else AffineConstant(extent))
            symbols += extent is None
        address = terms[0]
        for position, stride in enumerate(terms[1:]):
            address += AffineDim(position) * stride
        return AffineMap(len(self.strides), symbols, (address,))

    def depends_on_style(self) -> bool:
        return True

    def spell_in(self, style: Style) -> str:
        return self.spell() if style.edition.has(STRIDED_LAYOUTS) else self.as_map().text

    def spell(self) -> str:
        offset = "" if self.offset == 0 else f", offset: {spell_extent(self.offset)}"
        return f"strided<[{', '.join(map(spell_extent, self.strides))}]{offset}>"


def strides_of_map(layout: AffineMap, shape: Sequence[Extent]) -> StridedLayout | None:
    """Reads strides off a map that is linear in its dimensions."""
    if len(layout.results) != 1:
        return None
    strides: list[Extent] = [0] * len(shape)
    offset: Extent = 0
    pending: list[tuple[AffineExpr, Extent]] = [(layout.results[0], 1)]
    while pending:
        term, factor = pending.pop()
        match term:
            case AffineDim(position):
                strides[position] = add_extents(strides[position], factor)
            case AffineBinary("+", left, right):
                pending += [(left, factor), (right, factor)]
            case _ if term.is_symbolic:
                offset = add_extents(offset, multiply_extents(term.constant, factor))
            case AffineBinary("*", left, right) if right.is_symbolic:
                pending.append((left, multiply_extents(right.constant, factor)))
            case _:
                return None
    return StridedLayout(tuple(strides), offset)
