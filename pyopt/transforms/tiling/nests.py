"""Builds the loops over an op's tiles, and shares these out among processors."""

from collections.abc import Callable, Mapping, Sequence
from functools import cache
from itertools import combinations
from typing import NamedTuple

from pyopt.dialects import scf
from pyopt.dialects.affine import index_math
from pyopt.dialects.affine.arithmetic import Min
from pyopt.ir.affine_expr import AffineDim, AffineSymbol
from pyopt.ir.affine_map import AffineMap, affine_symbols
from pyopt.ir.builder import Builder
from pyopt.ir.effects import integer_of
from pyopt.ir.graph import Value
from pyopt.ir.indices import StaticOrDynamic
from pyopt.ir.operation import Op
from pyopt.ir.shaped import TensorType
from pyopt.ir.tiling import FullTile, Tile, Tileable, Tiled
from pyopt.rewrite.rewriter import Rewriter
from pyopt.transforms.mapping.distribution import Grid, Processor
from pyopt.transforms.mapping.launch import DIMENSIONS

_SIZE_LIMIT = 2**31  # an index may have only 32 bits on a device


class Distribution(NamedTuple):
    """Gives the tiles to processors cyclically: each starts at its id and steps by their count.

    `processor` builds the id and the count along an axis. Axis 0 goes with the innermost of `loops`,
    which by default are the last three parallel loops that are tiled.
    """

    processor: Grid
    loops: Sequence[int] | None = None
    ids_are_symbols: bool = False  # in the affine map that multiplies them by a tile size unknown until run time


class Nest(NamedTuple):
    """What tiling put in an op's place. If no loop was tiled, `op` is the original."""

    loops: list[scf.For]  # outermost first
    op: Op
    tile: Tile
    results: Sequence[Value]


class Work(NamedTuple):
    """What a nest shares out: the bounds of some loops, the tensors that they update, and how to build one tile."""

    bounds: Sequence[StaticOrDynamic]
    tensors: Sequence[Value]
    emit: Callable[[Builder, Tile, Sequence[Value]], Tiled]

    @staticmethod
    def of(op: Tileable, builder: Builder) -> "Work":
        def emit(builder: Builder, box: Tile, tensors: Sequence[Value]) -> Tiled:
            return op.emit_tile(builder, box, _with_tensors(op.outputs, tensors))

        tensors = [output for output in op.outputs if isinstance(output.type, TensorType)]
        return Work([loop.upper for loop in op.loop_ranges(builder)], tensors, emit)


def tile(
    op: Tileable, sizes: Sequence[StaticOrDynamic], distribution: Distribution | None = None, static: bool = True
) -> Nest:
    """Replaces `op` with an `scf.for` for each nonzero size, around the work of one tile.

    Missing sizes are 0, and extra ones are ignored. A size that is a value must be positive at run time.
    With `static`, a tile's extent is in its type wherever all tiles share it. Without, each is a value.
    """
    cuts = checked_cuts(op, sizes)
    builder = Rewriter(op)
    work = Work.of(op, builder)
    if 0 in work.bounds:  # there is no work, and even an empty slice of an empty dimension is out of bounds
        cuts = {}
    if not static:
        work = work._replace(bounds=list(map(builder.index, work.bounds)))
        cuts = {loop: builder.index(size) for loop, size in cuts.items()}
    if not cuts:
        return Nest([], op, Tile([0] * len(work.bounds), work.bounds), op.results)
    processors = _emit_processors(builder, op, list(cuts), distribution) if distribution else {}
    nest = emit_nest(builder, work, cuts, processors, bool(distribution and distribution.ids_are_symbols))
    builder.replace(op, nest.results)
    return nest


def emit_nest(
    builder: Rewriter,
    work: Work,
    cuts: Mapping[int, StaticOrDynamic],
    processors: Mapping[int, Processor] | None = None,
    ids_are_symbols: bool = False,
) -> Nest:
    """Builds a loop for each of `cuts`, in their order. Without `processors`, nothing stands between two of them."""
    bounds, carried = work.bounds, work.tensors
    offsets: list[StaticOrDynamic] = [0] * len(bounds)
    extents = list(bounds)
    if processors is None:
        constants = cache(builder.index)
        columns = [0] * len(cuts), [bounds[loop] for loop in cuts], cuts.values()
        limits = dict(zip(cuts, zip(*[list(map(constants, column)) for column in columns], strict=True), strict=True))
    loops: list[scf.For] = []
    with builder.at(builder.block, builder.anchor):
        for loop, size in cuts.items():
            lower: StaticOrDynamic = 0
            step = size
            if processors and loop in processors:
                lower, step = (_scale(builder, it, size, ids_are_symbols) for it in processors[loop])
            start, stop, stride = (
                limits[loop] if processors is None else map(builder.index, (lower, bounds[loop], step))
            )
            level = builder.add(scf.For.build(start, stop, stride, carried))
            builder.move_to(level.body.entry, level.terminator)
            offsets[loop], carried = level.induction_variable, level.carried
            if processors is not None:
                extents[loop] = _emit_extent(builder, level.induction_variable, size, bounds[loop])
            loops.append(level)
        box = Tile(offsets, extents)
        if processors is None:
            for loop in sorted(cuts):
                extents[loop] = emit_bounded_size(builder, offsets[loop], cuts[loop], bounds[loop])
            box = FullTile(offsets, extents, cuts)
        tiled, results = work.emit(builder, box, carried)
    for level in reversed(loops):
        builder.set_operands(level.terminator, results)
        results = level.results
    return Nest(loops, tiled, box, results)


def emit_bounded_size(
    builder: Builder, offset: StaticOrDynamic, size: StaticOrDynamic, bound: StaticOrDynamic
) -> StaticOrDynamic:
    """The tile size, or what is left of the loop, with `affine.apply` ops behind the operands composed in."""
    full, end = integer_of(size), integer_of(bound)
    if full and (full == 1 or (end is not None and end % full == 0)):
        return full
    return index_math.minimum(builder, [AffineSymbol(0) - AffineDim(0), AffineSymbol(1)], [offset, bound, size])


def checked_sizes(
    op: Op, loops: int, sizes: Sequence[StaticOrDynamic], order: Sequence[int] = ()
) -> dict[int, StaticOrDynamic]:
    """The size of each loop that is to be tiled, outermost first. `order` permutes the first loops."""
    if sorted(order) != list(range(len(order))) or len(order) > loops:
        raise op.error(f"can't have its loops in the order {list(order)}, which is no permutation of its first loops")
    for number in filter(None, map(integer_of, sizes)):
        if number < 0:
            raise op.error(f"can't have the negative tile size {number}; 0 leaves a loop whole")
        if number >= _SIZE_LIMIT:
            raise op.error(f"can't have the tile size {number}, which is too large for a loop's step")
    cuts = {loop: size for loop, size in enumerate(sizes[:loops]) if integer_of(size) != 0}
    return {loop: cuts[loop] for loop in [*order, *cuts] if loop in cuts}


def checked_cuts(
    op: Tileable, sizes: Sequence[StaticOrDynamic], order: Sequence[int] = ()
) -> dict[int, StaticOrDynamic]:
    """`checked_sizes`, for loops that can be cut so without a change in the result."""
    cuts = checked_sizes(op, len(op.iterator_types), sizes, order)
    for loop, size in cuts.items():
        op.check_tile_size(loop, integer_of(size))
    if (swapped := reordered_reductions(op, cuts)) and op.depends_on_order():
        outer, inner = swapped
        raise op.error(
            f"can't be tiled along loop #{inner}: that reorders a reduction whose result depends on the order; "
            f"give that loop the size 0, or loop #{outer} the size 1"
        )
    return cuts


def reordered_reductions(op: Tileable, cuts: Mapping[int, StaticOrDynamic]) -> tuple[int, int] | None:
    """Two reduction loops, if a tile runs several trips of the outer before the next goes on along the inner."""
    reductions = [loop for loop, kind in enumerate(op.iterator_types) if kind != "parallel"]
    for outer, inner in combinations(reductions, 2):
        if inner in cuts and (integer_of(cuts.get(outer, 0)) != 1 or list(cuts).index(inner) < list(cuts).index(outer)):
            return outer, inner
    return None


def _emit_processors(
    builder: Builder, op: Tileable, tiled: Sequence[int], distribution: Distribution
) -> dict[int, Processor]:
    parallel = [loop for loop in tiled if op.iterator_types[loop] == "parallel"]
    loops = parallel[-DIMENSIONS:] if distribution.loops is None else distribution.loops
    return {loop: distribution.processor(builder, axis) for axis, loop in enumerate(reversed(loops))}


def _scale(builder: Builder, tiles: Value, size: StaticOrDynamic, as_symbol: bool) -> StaticOrDynamic:
    """How many iterations that many tiles hold."""
    if as_symbol or integer_of(size) is not None:
        formula = AffineSymbol(0) * AffineSymbol(1)
    else:
        formula = AffineDim(0) * AffineSymbol(0)
    return index_math.apply(builder, formula, [tiles, size], compose=False)


def _emit_extent(builder: Builder, offset: Value, size: StaticOrDynamic, bound: StaticOrDynamic) -> StaticOrDynamic:
    """The tile size, or what is left of the loop for the last tile."""
    if isinstance(size, int) and isinstance(bound, int) and (bound < size or bound % size == 0):
        return min(size, bound)
    full, end = affine_symbols(2)
    formula = AffineMap.of(1, 2, [full, end - AffineDim(0)])
    if isinstance(size, int):
        return index_math.minimum(builder, formula, [offset, size, bound], compose=False)
    return builder.value(Min([offset, size, builder.index(bound)], map=formula))


def _with_tensors(outputs: Sequence[Value], tensors: Sequence[Value]) -> list[Value]:
    remaining = iter(tensors)
    return [next(remaining) if isinstance(output.type, TensorType) else output for output in outputs]
