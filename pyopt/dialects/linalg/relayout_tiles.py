"""The work of `linalg.pack` and `linalg.unpack` on one tile of their destination."""

from collections.abc import Sequence
from typing import NamedTuple

from pyopt.analysis.bounds import Bounds
from pyopt.dialects import tensor
from pyopt.dialects.affine import index_math
from pyopt.dialects.linalg.packing import Pack, Relayout, Unpack
from pyopt.dialects.linalg.structured import emit_shape
from pyopt.ir.affine_map import affine_dims, affine_symbols
from pyopt.ir.builder import Builder
from pyopt.ir.dimensions import Dimension
from pyopt.ir.effects import integer_of
from pyopt.ir.graph import Value
from pyopt.ir.indices import StaticOrDynamic
from pyopt.ir.tiling import Tile, Tiled, tile_emitters


@tile_emitters.add
def emit_packing(op: Pack, builder: Builder, tile: Tile, outputs: Sequence[Value]) -> Tiled:
    """A tile of the destination has whole inner tiles, of which the last may need padding."""
    (start, count), (length, end) = affine_dims(2), affine_symbols(2)
    lengths, rank = dict(zip(op.inner_dims_pos, op.tiles, strict=True)), op.source.type.rank
    shape = emit_shape(builder, op.source) if op.padding_value else ()
    offsets, sizes = [], []
    for axis in range(rank):
        loop = op.outer_dims_perm.index(axis) if op.outer_dims_perm else axis
        offset, size = tile.offsets[loop], tile.sizes[loop]
        if axis in lengths:
            offset = index_math.apply(builder, start * length, [offset, lengths[axis]])
            if op.padding_value:
                formulas = [start * length, end - count]
                size = index_math.minimum(builder, formulas, [size, offset, lengths[axis], shape[axis]])
            else:
                size = index_math.apply(builder, start * length, [size, lengths[axis]])
        offsets.append(offset)
        sizes.append(size)
    source = Tile(offsets, sizes).take(builder, op.source)
    inner = [Dimension(outputs[0], axis).emit_size(builder) for axis in range(rank, op.dest.type.rank)]
    part = Tile([*tile.offsets, *[0] * len(inner)], [*tile.sizes, *inner])
    copy = _emit_copy(op, builder, source, part.take(builder, outputs[0]))
    return Tiled(copy, [part.put(builder, copy.result, outputs[0])])


class _Span(NamedTuple):
    """Along one axis: the inner tiles that hold a range of elements, and where in the first the range starts."""

    first: StaticOrDynamic
    tiles: StaticOrDynamic
    skipped: StaticOrDynamic
    unpacked: StaticOrDynamic  # how many elements are unpacked


@tile_emitters.add
def emit_unpacking(op: Unpack, builder: Builder, tile: Tile, outputs: Sequence[Value]) -> Tiled:
    """A tile that starts inside an inner tile unpacks more than it needs, and takes a slice of that."""
    lengths, rank = dict(zip(op.inner_dims_pos, op.tiles, strict=True)), op.dest.type.rank
    spans = [
        _emit_span(builder, offset, size, lengths[axis]) if axis in lengths else _Span(offset, size, 0, size)
        for axis, (offset, size) in enumerate(zip(*tile, strict=True))
    ]
    outer = [spans[axis] for axis in op.outer_dims_perm or range(rank)]
    packed = Tile([*(it.first for it in outer), *[0] * len(lengths)], [*(it.tiles for it in outer), *op.tiles])
    source = packed.take(builder, op.source)
    if all(span.skipped == 0 for span in spans):
        copy = _emit_copy(op, builder, source, tile.take(builder, outputs[0]))
        return Tiled(copy, [tile.put(builder, copy.result, outputs[0])])
    room = builder.value(tensor.Empty.build([span.unpacked for span in spans], op.dest.type.element))
    copy = _emit_copy(op, builder, source, room)
    wanted = Tile([span.skipped for span in spans], tile.sizes).take(builder, copy.result)
    return Tiled(copy, [tile.put(builder, wanted, outputs[0])])


def _emit_span(builder: Builder, offset: StaticOrDynamic, size: StaticOrDynamic, length: StaticOrDynamic) -> _Span:
    (start, count), (unit,), bounds = affine_dims(2), affine_symbols(1), Bounds()
    first, static = index_math.apply(builder, start // unit, [offset, length]), integer_of(length)
    if offset == 0 or (static and bounds[offset].divisor % static == 0):
        is_one = static and bounds[size].range.least > 0 and bounds[size].range.most <= static
        return _Span(first, 1 if is_one else index_math.apply(builder, start.ceildiv(unit), [size, length]), 0, size)
    skipped = index_math.apply(builder, start % unit, [offset, length])
    tiles = index_math.apply(builder, (start + count - 1) // unit - start // unit + 1, [offset, size, length])
    return _Span(first, tiles, skipped, index_math.apply(builder, start * unit, [tiles, length]))


def _emit_copy(op: Relayout, builder: Builder, source: Value, dest: Value) -> Relayout:
    return builder.add(op.create([source, dest, *op.operands[2:]], [dest.type], op.attributes, location=op.location))
