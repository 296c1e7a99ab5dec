"""Ops that move a tensor into tiles and back.

The *packed* tensor has an outer dimension for each of the plain one, in the order `outer_dims_perm`, and then
an inner dimension for each tile size. Tile size `i` divides up the plain dimension `inner_dims_pos[i]`.
"""

from collections.abc import Sequence

from pyopt.dialects.linalg.structured import emit_shape
from pyopt.ir.builder import Builder
from pyopt.ir.constraints import Index as IndexTyped
from pyopt.ir.constraints import RankedTensor
from pyopt.ir.dimensions import Dimension
from pyopt.ir.effects import integer_of
from pyopt.ir.fields import attribute, operand, optional_attribute, optional_operand, result, variadic_operand
from pyopt.ir.graph import Value
from pyopt.ir.indices import StaticOrDynamic, join_mixed
from pyopt.ir.interfaces.shapes import ResultShapes
from pyopt.ir.interfaces.speculation import has_static_sizes
from pyopt.ir.shaped import Shape, TensorType, compatible_shapes
from pyopt.ir.tiling import LoopRange, Tile, Tileable
from pyopt.ir.traits import NoEffects, SameTypes
from pyopt.syntax.attributes.constraints import I64ArrayKind, SizesKind

_TILING = (
    "(`outer_dims_perm` `=` $outer_dims_perm^)? `inner_dims_pos` `=` $inner_dims_pos"
    " `inner_tiles` `=` mixed($inner_tiles, $static_inner_tiles)"
    " `into` $dest attr-dict `:` type($source) `->` type($dest)"
)


class Relayout(ResultShapes, Tileable, traits=(NoEffects, SameTypes("dest", "result"))):
    source = operand(RankedTensor)
    dest = operand(RankedTensor)
    inner_tiles: Sequence[Value]
    outer_dims_perm = optional_attribute(I64ArrayKind, default=())
    inner_dims_pos = attribute(I64ArrayKind)
    static_inner_tiles = attribute(SizesKind)
    result = result(RankedTensor)

    @property
    def plain_and_packed(self) -> tuple[TensorType, TensorType]:
        raise NotImplementedError

    @property
    def tiles(self) -> list[StaticOrDynamic]:
        return join_mixed(self.inner_tiles, self.static_inner_tiles)

    def result_names(self) -> Sequence[str]:
        return [self.name.removeprefix("linalg.")]

    def reify_result_shape(self, builder: Builder, index: int) -> list[StaticOrDynamic]:
        return emit_shape(builder, self.dest)

    def packed_shape(self, plain: Shape) -> Shape:
        outer = list(plain)
        for axis, tile in zip(self.inner_dims_pos, self.static_inner_tiles, strict=True):
            size = plain[axis]
            outer[axis] = None if size is None or tile is None else -(-size // tile)
        return *[outer[axis] for axis in self.outer_dims_perm or range(len(plain))], *self.static_inner_tiles

    def verify(self) -> None:
        (plain, packed), tiles, axes = self.plain_and_packed, self.static_inner_tiles, self.inner_dims_pos
        if tiles.count(None) != len(self.inner_tiles):
            raise self.error("expected an operand for each dynamic tile size")
        if any(tile is not None and tile <= 0 for tile in tiles):
            raise self.error("expected positive tile sizes")
        if len(set(axes)) < len(axes) or not all(0 <= axis < plain.rank for axis in axes):
            raise self.error(f"expected 'inner_dims_pos' to hold distinct dimensions in the range [0, {plain.rank})")
        if self.outer_dims_perm and sorted(self.outer_dims_perm) != list(range(plain.rank)):
            raise self.error(f"expected 'outer_dims_perm' to be a permutation of {plain.rank} dimensions")
        if len(tiles) != len(axes):
            raise self.error("expected a tile size for each entry of 'inner_dims_pos'")
        expected = packed.replace(shape=self.packed_shape(plain.shape), element=plain.element)
        fits = compatible_shapes(expected.shape, packed.shape) and packed.shape[plain.rank :] == tiles
        if not fits or plain.element is not packed.element:
            raise self.error(f"expected the packed type '{expected}', but got '{packed}'")

    def verify_in_context(self) -> None:
        if 0 in map(integer_of, self.inner_tiles):
            raise self.error("expected positive tile sizes")

    @property
    def destination_positions(self) -> Sequence[int]:
        return (1,)

    def is_speculatable(self) -> bool:
        return has_static_sizes(self)

    # Tiling. The loops run over the destination, but not inside its tiles.

    @property
    def outputs(self) -> tuple[Value, ...]:
        return (self.dest,)

    @property
    def iterator_types(self) -> tuple[str, ...]:
        return ("parallel",) * self.plain_and_packed[0].rank

    def loop_ranges(self, builder: Builder) -> list[LoopRange]:
        return [LoopRange(Dimension(self.dest, axis).emit_size(builder)) for axis in range(len(self.iterator_types))]

    def walked_axis(self, position: int, loop: int) -> int | None:
        return loop if position == 1 else None


class Pack(Relayout, name="linalg.pack"):
    """Moves a tensor into tiles. `padding_value` fills up those that reach past its end."""

    padding_value = optional_operand()
    inner_tiles = variadic_operand(IndexTyped)
    syntax = "$source (`padding_value` `(` $padding_value^ `:` type($padding_value) `)`)? " + _TILING

    @property
    def plain_and_packed(self) -> tuple[TensorType, TensorType]:
        return self.source.type, self.dest.type

    def verify(self) -> None:
        super().verify()
        plain = self.source.type
        if self.padding_value:
            if self.padding_value.type is not plain.element:
                raise self.error(f"expected 'padding_value' to be '{plain.element}', not '{self.padding_value.type}'")
            return
        for axis, tile in zip(self.inner_dims_pos, self.static_inner_tiles, strict=True):
            outer = self.outer_dims_perm.index(axis) if self.outer_dims_perm else axis
            size, divisor = plain.shape[axis], tile or self.dest.type.shape[outer]
            if size and divisor and size % divisor:
                raise self.error(f"needs a 'padding_value', since whole tiles can't make up the size {size}")

    def tile_of_result(self, builder: Builder, result: int, part: Tile) -> Tile | None:
        """A part must consist of whole tiles."""
        rank = self.source.type.rank
        for offset, size, tile in zip(part.offsets[rank:], part.sizes[rank:], self.tiles, strict=True):
            if integer_of(offset) != 0 or (integer_of(size) or size) != (integer_of(tile) or tile):
                return None
        return super().tile_of_result(builder, result, Tile(part.offsets[:rank], part.sizes[:rank]))


class Unpack(Relayout, name="linalg.unpack"):
    """Moves a tensor out of tiles, and drops their padding."""

    inner_tiles = variadic_operand(IndexTyped)
    syntax = "$source " + _TILING

    @property
    def plain_and_packed(self) -> tuple[TensorType, TensorType]:
        return self.dest.type, self.source.type
