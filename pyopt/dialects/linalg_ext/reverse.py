"""Mirroring a tensor or memref.

The loops run over the input. A tile is reversed in itself, and lands at the mirrored place:

    input   [ a b c ][ d e f ][ g ]
    output  [ g ][ f e d ][ c b a ]
"""

from collections.abc import Sequence

from pyopt.dialects import affine, arith, memref
from pyopt.dialects.linalg.structured import element_type_of, shape_of
from pyopt.dialects.linalg_ext.base import ExtOp, emit_extent, is_scalar, ranges_over
from pyopt.ir.affine_map import AffineMap, affine_symbols
from pyopt.ir.attributes import Attribute
from pyopt.ir.builder import Builder
from pyopt.ir.elements import DenseAttr
from pyopt.ir.fields import attribute
from pyopt.ir.graph import Value
from pyopt.ir.shaped import Shape
from pyopt.ir.tiling import LoopRange, Tile, Tiled
from pyopt.ir.types import i64
from pyopt.syntax.attributes.constraints import InstanceKind
from pyopt.syntax.reading.reader import Reader

_AxesKind = InstanceKind(DenseAttr, "i64 elements attribute", lambda axes: axes.type.element is i64)


class Reverse(ExtOp, name="linalg_ext.reverse"):
    """Mirrors the listed dimensions of the input. What the output held is ignored."""

    dimensions = attribute(_AxesKind)

    @property
    def input(self) -> Value:
        return self.inputs[0]

    @property
    def output(self) -> Value:
        return self.outputs[0]

    @property
    def axes(self) -> Sequence[int]:
        return self.dimensions.expanded()

    def verify(self) -> None:
        super().verify()
        if len(self.inputs) != 1 or is_scalar(self.input):
            raise self.error("expected exactly one input, a tensor or memref")
        if len(self.outputs) != 1:
            raise self.error("expected exactly one output")
        # Memrefs may differ in layout and memory space, as a tile and its promoted copy do.
        if len({(shape_of(operand), element_type_of(operand)) for operand in self.operands}) > 1:
            raise self.error("expected input/output types are identical")
        rank, listed = len(shape_of(self.input)), self.dimensions.type.element_count
        if listed and not all(axis in range(rank) for axis in self.dimensions.raw):
            raise self.error(f"all the dimensions must be within [0, {rank})")
        if listed > rank or len(set(self.axes)) < listed:
            raise self.error("expected dimensions numbers are all unique")

    @classmethod
    def read_head(cls, reader: Reader) -> dict[str, Attribute]:
        reader.expect("dimensions")
        reader.expect("(")
        dimensions = reader.read_attribute()
        reader.expect(")")
        return {"dimensions": dimensions}

    def write_head(self) -> str:
        return f" dimensions({self.dimensions.text})"

    # Tiling.

    @property
    def iterator_types(self) -> tuple[str, ...]:
        return ("parallel",) * len(shape_of(self.input))

    @property
    def static_loop_ranges(self) -> Shape:
        return shape_of(self.input)

    def loop_ranges(self, builder: Builder) -> list[LoopRange]:
        return ranges_over(builder, self.input)

    def walked_axis(self, position: int, loop: int) -> int | None:
        return None if position == 1 and loop in self.axes else loop

    def emit_tile(self, builder: Builder, tile: Tile, outputs: Sequence[Value]) -> Tiled:
        source = tile.take(builder, self.input)
        mirrored = self._mirror(builder, tile)
        # The old contents don't matter, so this slice needn't wait for the earlier tiles.
        copy = builder.add(self.on_operands([source], [mirrored.take(builder, self.output)]))
        return Tiled(copy, [mirrored.put(builder, result, outputs[0]) for result in copy.results])

    def _mirror(self, builder: Builder, tile: Tile) -> Tile:
        """The tile that ends as far from the end as `tile` starts from the start."""
        extent, offset, size = affine_symbols(3)
        formula = AffineMap.of(0, 3, [extent - offset - size])
        offsets = list(tile.offsets)
        for axis in self.axes:
            operands = emit_extent(builder, self.input, axis), tile.offsets[axis], tile.sizes[axis]
            offsets[axis] = builder.value(affine.Apply([builder.index(it) for it in operands], map=formula))
        return Tile(offsets, tile.sizes)

    def emit_point(self, builder: Builder, indices: Sequence[Value]) -> None:
        mirrored = list(indices)
        for axis in self.axes:
            last = builder.value(arith.SubI(emit_extent(builder, self.input, axis), builder.constant(1)))
            mirrored[axis] = builder.value(arith.SubI(last, indices[axis]))
        builder.add(memref.Store(builder.value(memref.Load(self.input, indices)), self.output, mirrored))
