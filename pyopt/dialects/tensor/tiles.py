"""The work of an insertion on one tile of its source."""

from collections.abc import Sequence

from pyopt.dialects import tensor
from pyopt.dialects.affine import index_math, validity
from pyopt.ir.affine_expr import AffineDim, AffineSymbol
from pyopt.ir.builder import Builder
from pyopt.ir.graph import Value
from pyopt.ir.indices import StaticOrDynamic
from pyopt.ir.tiling import Tile, Tiled, tile_emitters


@tile_emitters.add
def emit_tile(op: tensor.InsertSlice, builder: Builder, tile: Tile, outputs: Sequence[Value]) -> Tiled:
    """The slice of the source stands for the tile. A dimension that the source lacks keeps its offset."""
    part = tile.take(builder, op.source)
    offsets, sizes = op.mixed_offsets, op.mixed_sizes
    for loop, axis in enumerate(axis for axis in range(len(offsets)) if axis not in op.dropped_dims):
        sizes[axis] = tile.sizes[loop]
        if tile.cuts(loop):
            offsets[axis] = shift(builder, tile.offsets[loop], offsets[axis])
    assert isinstance(part.owner, tensor.ExtractSlice)
    return Tiled(part.owner, [Tile(offsets, sizes).put(builder, part, outputs[0])])


def shift(builder: Builder, index: StaticOrDynamic, offset: StaticOrDynamic) -> StaticOrDynamic:
    """The index of a tile, in a slice that starts at `offset`."""
    varies = isinstance(offset, Value) and validity.is_only_dimension(offset)
    formula = AffineDim(0) + (AffineDim(1) if varies else AffineSymbol(0))
    return index_math.apply(builder, formula, [index, offset], compose=False)
