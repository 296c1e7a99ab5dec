"""The work of a structured op on one tile.

The tile's op has the same indexing maps, and its loops start at 0 again. For a subscript such as
`2 * row + window`, that is right if the operand's slice starts at `2 * first_row`. So a subscript that
a tiled loop moves must be linear, and must grow with that loop.
"""

from collections.abc import Sequence

from pyopt.dialects.affine import index_math
from pyopt.dialects.linalg import relayout_tiles, winograd_tiles  # noqa: F401 (it enters the other ops of the dialect)
from pyopt.dialects.linalg.fills import FillRng2D
from pyopt.dialects.linalg.retired import IndexedGeneric
from pyopt.dialects.linalg.structured import Index, Structured
from pyopt.dialects.linalg.subscripts import loops_in, slopes
from pyopt.ir.affine_expr import AffineConstant, AffineDim, AffineExpr
from pyopt.ir.affine_map import AffineMap, affine_dims
from pyopt.ir.builder import Builder
from pyopt.ir.dimensions import Dimension
from pyopt.ir.graph import Value
from pyopt.ir.indices import StaticOrDynamic
from pyopt.ir.shaped import TensorType
from pyopt.ir.tiling import FullTile, Tile, Tiled, tile_emitters


@tile_emitters.add
def emit_tile(op: Structured, builder: Builder, tile: Tile, outputs: Sequence[Value]) -> Tiled:
    parts, operands = [], []
    for whole, map in zip([*op.inputs, *outputs], op.indexing_maps, strict=True):
        parts.append(part := _emit_part(builder, tile, whole, map))
        operands.append(part.take(builder, whole) if part else whole)
    first_output = len(op.inputs)
    copy = builder.add(op.on_operands(operands[:first_output], operands[first_output:]))
    if isinstance(copy, FillRng2D):
        _offset_seed(copy, tile)
    else:
        _offset_indices(copy, tile)
    results, remaining = [], iter(copy.results)
    for part, whole in zip(parts[first_output:], outputs, strict=True):
        if isinstance(whole.type, TensorType):
            results.append(part.put(builder, next(remaining), whole) if part else next(remaining))
    return Tiled(copy, results)


def _emit_part(builder: Builder, tile: Tile, operand: Value, map: AffineMap) -> Tile | None:
    """The part of an operand that a tile reaches, or `None` if no tiled loop moves over it."""
    moved = [any(tile.cuts(loop) for loop in loops_in(subscript)) for subscript in map.results]
    if isinstance(tile, FullTile):
        moved = [is_moved or isinstance(it, AffineDim) for is_moved, it in zip(moved, map.results, strict=True)]
    if not any(moved):
        return None
    spans = [
        _emit_span(builder, tile, subscript) if moved[axis] else (0, Dimension(operand, axis).emit_size(builder))
        for axis, subscript in enumerate(map.results)
    ]
    return Tile(*zip(*spans, strict=True))


def _emit_span(builder: Builder, tile: Tile, subscript: AffineExpr) -> tuple[StaticOrDynamic, StaticOrDynamic]:
    """The offset of a slice along one axis, and the size that holds the subscript's greatest value."""
    if isinstance(subscript, AffineDim):
        return tile.offsets[subscript.position], tile.sizes[subscript.position]
    loops = len(tile.sizes)
    terms = list(zip(affine_dims(loops), slopes(subscript, loops), strict=True))
    offset = sum((start * slope for start, slope in terms), AffineConstant(0))
    greatest = subscript.substitute([size - 1 if slope > 0 else 0 for size, slope in terms])
    return (
        index_math.apply(builder, AffineMap.of(loops, 0, [offset]), tile.offsets),
        index_math.apply(builder, AffineMap.of(loops, 0, [greatest + 1]), tile.sizes),
    )


def _offset_seed(op: FillRng2D, tile: Tile) -> None:
    """The payload is implied and counts from 0, but another seed gives the numbers of another place."""
    if tile.cuts(0) or tile.cuts(1):
        builder = Builder.before(op)
        op.set_operand(2, op.emit_seed_at(builder, *map(builder.index, tile.offsets)))


def _offset_indices(op: Structured, tile: Tile) -> None:
    """The payload must still see the indices of the whole op."""
    payload = op.body.entry
    indices = [(inner.dim, inner.result, inner.next) for inner in payload if isinstance(inner, Index)]
    if isinstance(op, IndexedGeneric):
        indices += [(loop, payload.arguments[loop], payload.first) for loop in range(op.loop_count)]
    for loop, index, following in indices:
        if tile.cuts(loop) and index.users:
            users = list(index.users)
            builder = Builder(payload, following, op.location)
            terms, is_full = [index, tile.offsets[loop]], isinstance(tile, FullTile)
            shifted = index_math.apply(builder, AffineDim(0) + AffineDim(1), terms, compose=is_full)
            index.replace_uses(builder.index(shifted), where=users.__contains__)
