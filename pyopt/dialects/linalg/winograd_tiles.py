"""The work of a Winograd transform on some of its tiles, batches and channels."""

from collections.abc import Sequence

from pyopt.dialects.affine.index_math import apply
from pyopt.dialects.linalg.winograd import (
    WinogradFilterTransform,
    WinogradInputTransform,
    WinogradOutputTransform,
    WinogradTransform,
)
from pyopt.ir.affine_expr import AffineDim
from pyopt.ir.builder import Builder
from pyopt.ir.graph import Value
from pyopt.ir.tiling import Tile, Tiled, tile_emitters


@tile_emitters.add
def emit_filters(op: WinogradFilterTransform, builder: Builder, tile: Tile, outputs: Sequence[Value]) -> Tiled:
    filters, window = tile.take(builder, op.input), [op.scheme.tile if flag else 1 for flag in op.convolved]
    part = Tile([0, 0, tile.offsets[3], tile.offsets[0]], [*window, tile.sizes[3], tile.sizes[0]])
    return op.emit_on_part(builder, [filters], outputs, part)


@tile_emitters.add
def emit_input_tiles(op: WinogradInputTransform, builder: Builder, tile: Tile, outputs: Sequence[Value]) -> Tiled:
    image = _emit_image_part(op, builder, tile, op.scheme.taps - 1).take(builder, op.input)
    return op.emit_on_part(builder, [image], outputs, tile)


@tile_emitters.add
def emit_output_tiles(op: WinogradOutputTransform, builder: Builder, tile: Tile, outputs: Sequence[Value]) -> Tiled:
    tiles = tile.take(builder, op.input)
    copy = builder.add(op.on_operands([tiles], [_emit_image_part(op, builder, tile).take(builder, outputs[0])]))
    return Tiled(copy, [_emit_image_part(op, builder, tile).put(builder, copy.result, outputs[0])])


def _emit_image_part(op: WinogradTransform, builder: Builder, tile: Tile, overlap: int = 0) -> Tile:
    """The part of an NHWC image that these tiles cover."""
    offsets, sizes, scaled = list(tile.offsets[2:4]), list(tile.sizes[2:4]), AffineDim(0) * op.scheme.outputs
    for axis in [axis for axis, flag in enumerate(op.convolved) if flag]:
        offsets[axis], sizes[axis] = (
            apply(builder, scaled, [offsets[axis]]),
            apply(builder, scaled + overlap, [sizes[axis]]),
        )
    return Tile([tile.offsets[4], *offsets, tile.offsets[5]], [tile.sizes[4], *sizes, tile.sizes[5]])
