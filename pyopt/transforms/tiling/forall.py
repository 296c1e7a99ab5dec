"""Builds one `scf.forall` over the tiles of some work."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from pyopt.dialects import scf, tensor
from pyopt.dialects._shaped.sizes import sizes_of
from pyopt.dialects.affine import index_math
from pyopt.ir.affine_expr import AffineDim, AffineSymbol
from pyopt.ir.attributes import Attribute
from pyopt.ir.builder import Builder
from pyopt.ir.effects import integer_of
from pyopt.ir.graph import Value
from pyopt.ir.indices import StaticOrDynamic
from pyopt.ir.operation import Op
from pyopt.ir.tiling import FullTile, Tile
from pyopt.rewrite.rewriter import Rewriter
from pyopt.transforms.tiling.nests import Work, emit_bounded_size

_TRIP, _SIZE, _BOUND = AffineDim(0), AffineSymbol(0), AffineSymbol(1)


class Grid(NamedTuple):
    """What parallel tiling put in an op's place. If no loop was tiled, there is no `loop` and `op` is the original."""

    loop: scf.Forall | None
    op: Op
    tile: Tile
    results: Sequence[Value]


def emit_forall(
    builder: Rewriter,
    work: Work,
    cuts: Mapping[int, StaticOrDynamic],
    mapping: Sequence[Attribute] = (),
    *,
    counts_tiles: bool = False,
    by_offsets: bool = False,
) -> Grid:
    """`cuts` has the size of the tiles along each loop or, with `counts_tiles`, their number.

    The induction variables number the tiles, or `by_offsets` are where they start.
    """
    bounds = work.bounds
    others = {loop: emit_ceildiv(builder, bounds[loop], cut) for loop, cut in cuts.items() if not by_offsets}
    trips, sizes = (cuts, others) if counts_tiles else (others, cuts)
    upper = [bounds[loop] if by_offsets else trips[loop] for loop in cuts]
    steps = [sizes[loop] if by_offsets else 1 for loop in cuts]
    forall = builder.add(scf.Forall.build([0] * len(cuts), upper, steps, work.tensors))
    forall.mapping = tuple(mapping) or None
    offsets: list[StaticOrDynamic] = [0] * len(bounds)
    extents, variables = list(bounds), dict(zip(cuts, forall.induction_variables, strict=True))
    with builder.at(forall.body.entry, forall.terminator):
        for loop, variable in variables.items():
            if by_offsets:
                extents[loop] = emit_bounded_size(builder, variable, sizes[loop], bounds[loop])
            else:
                extents[loop] = _emit_extent(builder, variable, sizes[loop], bounds[loop], counts_tiles and trips[loop])
        for loop, trip in variables.items():
            offsets[loop] = trip if by_offsets else index_math.apply(builder, _TRIP * _SIZE, [trip, sizes[loop]])
        box = FullTile(offsets, extents, cuts)
        tiled, results = work.emit(builder, box, forall.shared)
        for shared, updated in zip(forall.shared, results, strict=True):
            _write_in_parallel(builder, forall, shared, updated)
    return Grid(forall, tiled, box, forall.results)


def emit_ceildiv(builder: Builder, bound: StaticOrDynamic, divisor: StaticOrDynamic) -> StaticOrDynamic:
    return index_math.apply(builder, AffineSymbol(0).ceildiv(AffineSymbol(1)), [bound, divisor])


def _emit_extent(
    builder: Builder, trip: Value, size: StaticOrDynamic, bound: StaticOrDynamic, trips: StaticOrDynamic
) -> StaticOrDynamic:
    """If the number of `trips` was given, and is not 0, the last ones may find nothing left."""
    full, end, count = map(integer_of, (size, bound, trips))
    if full and ((full == 1 and not trips) or (end is not None and end % full == 0 and count in (0, end // full))):
        return full
    extent = index_math.minimum(builder, [_BOUND - _TRIP * _SIZE, _SIZE], [trip, size, bound])
    if not trips or (full and end and count and full * (count - 1) < end):
        return extent
    return index_math.maximum(builder, [0, AffineDim(0)], [extent])


def _write_in_parallel(builder: Rewriter, forall: scf.Forall, shared: Value, updated: Value) -> None:
    if isinstance(insert := updated.owner, tensor.InsertSlice) and insert.dest is shared:
        write = tensor.ParallelInsertSlice.build(insert.source, shared, *insert.slice)
        builder.erase(insert)
    else:
        sizes = sizes_of(builder, updated)
        write = tensor.ParallelInsertSlice.build(updated, shared, [0] * len(sizes), sizes, [1] * len(sizes))
    with builder.at(forall.terminator.regions[0].entry):
        builder.add(write)
