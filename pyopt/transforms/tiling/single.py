"""Tiles or splits one op, as a schedule asks for it."""

from collections.abc import Mapping, Sequence

from pyopt.analysis.aliasing import Aliasing
from pyopt.analysis.views import is_buffer
from pyopt.dialects import tensor
from pyopt.dialects.affine import index_math
from pyopt.ir.affine_map import affine_dims
from pyopt.ir.attributes import Attribute
from pyopt.ir.dominance import Dominance
from pyopt.ir.effects import integer_of
from pyopt.ir.graph import Value
from pyopt.ir.indices import StaticOrDynamic
from pyopt.ir.interfaces.functions import FunctionLike
from pyopt.ir.operation import Op
from pyopt.ir.tiling import FullTile, Tile, Tileable
from pyopt.rewrite.rewriter import Rewriter
from pyopt.support.diagnostics import plural
from pyopt.transforms.mapping.legality import check_not_permuted_in_place, check_points_apart
from pyopt.transforms.tiling.forall import Grid, emit_forall
from pyopt.transforms.tiling.nests import Nest, Work, checked_cuts, checked_sizes, emit_nest
from pyopt.transforms.tiling.slices import padding_work


def tile_using_for(
    op: Tileable | tensor.Pad, sizes: Sequence[StaticOrDynamic], *, interchange: Sequence[int] = ()
) -> Nest:
    """Replaces `op` with an `scf.for` for each size that isn't 0, around the work of one tile.

    `interchange` lists the first loops in their new order, outermost first.
    """
    cuts, builder = cuts_of(op, sizes, interchange), Rewriter(op)
    if cuts and 0 not in (work := _work_of(op, builder)).bounds:
        nest = emit_nest(builder, work, cuts)
        builder.replace(op, nest.results)
        return nest
    return Nest([], op, Tile([], []), op.results)


def tile_using_forall(
    op: Tileable | tensor.Pad,
    sizes: Sequence[StaticOrDynamic] = (),
    *,
    num_threads: Sequence[StaticOrDynamic] = (),
    mapping: Sequence[Attribute] = (),
    interchange: Sequence[int] = (),
) -> Grid:
    """Replaces `op` with an `scf.forall` over tiles of these sizes, or over that many tiles. 0 leaves a loop whole."""
    if sizes and num_threads:
        raise op.error("can be tiled by sizes or by numbers of threads, but not by both")
    cuts, builder = cuts_of(op, sizes or num_threads, interchange), Rewriter(op)
    check_mapping(op, cuts, mapping)
    if cuts and isinstance(op, Tileable):
        _check_parallel(op, [loop for loop, cut in cuts.items() if sizes or integer_of(cut) != 1])
    if cuts and 0 not in (work := _work_of(op, builder)).bounds:
        grid = emit_forall(builder, work, cuts, mapping, counts_tiles=not sizes)
        builder.replace(op, grid.results)
        return grid
    return Grid(None, op, Tile([], []), op.results)


def split(op: Tileable, loop: int, size: StaticOrDynamic) -> tuple[Op, Op | None]:
    """Replaces `op` with one op for the first `size` trips of a loop, and one for the rest unless there is none."""
    if loop not in range(len(op.iterator_types)):
        raise op.error(f"has no loop #{loop}")
    cuts_of(op, [*[0] * loop, size])
    if integer_of(size) == 0:
        raise op.error("can't be split after 0 trips")
    builder, (first, second) = Rewriter(op), affine_dims(2)
    work = Work.of(op, builder)
    point = index_math.minimum(builder, [first, second], [size, work.bounds[loop]])
    rest = index_math.apply(builder, first - second, [work.bounds[loop], point])
    if rest == 0:
        return op, None
    parts, tensors = [], work.tensors
    for offset, extent in ((0, point), (point, rest)):
        offsets: list[StaticOrDynamic] = [offset if at == loop else 0 for at in range(len(work.bounds))]
        extents = [extent if at == loop else bound for at, bound in enumerate(work.bounds)]
        part, tensors = work.emit(builder, FullTile(offsets, extents, [loop]), tensors)
        parts.append(part)
    builder.replace(op, tensors)
    return parts[0], parts[1]


def cuts_of(
    op: Tileable | tensor.Pad, sizes: Sequence[StaticOrDynamic], order: Sequence[int] = ()
) -> dict[int, StaticOrDynamic]:
    """Also refuses sizes that the op has no loop for, or can't see."""
    count = len(op.iterator_types) if isinstance(op, Tileable) else op.source.type.rank
    if len(sizes) > count:
        raise op.error(f"has {plural(count, 'loop')}, but got {plural(len(sizes), 'size')}")
    for size in sizes:
        if isinstance(size, Value) and not Dominance().dominates(size, op):
            raise op.error("comes before one of its tile sizes").note(size.location, "the size is defined here")
    if not isinstance(op, Tileable):
        return checked_sizes(op, count, sizes, order)
    if any(sizes) and any(map(is_buffer, op.operands)):
        check_not_permuted_in_place(op, _aliasing(op))
    return checked_cuts(op, sizes, order)


def check_mapping(op: Op, cuts: Mapping[int, StaticOrDynamic], mapping: Sequence[Attribute]) -> None:
    if mapping and len(mapping) != len(cuts):
        raise op.error(f"is tiled along {plural(len(cuts), 'loop')}, but the mapping has {len(mapping)}")


def _work_of(op: Tileable | tensor.Pad, builder: Rewriter) -> Work:
    return Work.of(op, builder) if isinstance(op, Tileable) else padding_work(op, builder)


def _check_parallel(op: Tileable, loops: Sequence[int]) -> None:
    for loop in loops:
        if not op.is_independent(loop):
            raise op.error(
                f"can't run the tiles of loop #{loop} in parallel, since it is a reduction; "
                "give it the size 0, or use tile_reduction_using_forall"
            )
    check_points_apart(op, _aliasing(op), loops)


def _aliasing(op: Op) -> Aliasing:
    """As for any mapping to a grid, the buffers that the function is given count as distinct."""
    return Aliasing(op.enclosing(FunctionLike) or op.top_level_op, as_mapped=True)
