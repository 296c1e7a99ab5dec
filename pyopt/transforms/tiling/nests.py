"""Builds the loops over an op's tiles, and shares these out among processors."""

from collections.abc import Mapping, Sequence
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
from pyopt.ir.indices import Mixed
from pyopt.ir.operation import Op
from pyopt.ir.shaped import TensorType
from pyopt.ir.tiling import Tile, Tileable
from pyopt.rewrite.rewriter import Rewriter
from pyopt.transforms.distribution import Grid, Processor
from pyopt.transforms.launch import DIMENSIONS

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


def tile(op: Tileable, sizes: Sequence[Mixed], distribution: Distribution | None = None, static: bool = True) -> Nest:
    """Replaces `op` with an `scf.for` for each nonzero size, around the work of one tile.

    Missing sizes are 0, and extra ones are ignored. A size that is a value must be positive at run time.
    With `static`, a tile's extent is in its type wherever all tiles share it. Without, each is a value.
    """
    cuts = checked_cuts(op, sizes)
    builder = Rewriter(op)
    bounds = [loop.upper for loop in op.loop_ranges(builder)]
    if 0 in bounds:  # there is no work, and even an empty slice of an empty dimension is out of bounds
        cuts = {}
    if not static:
        bounds = [builder.index(bound) for bound in bounds]
        cuts = {loop: builder.index(size) for loop, size in cuts.items()}
    offsets: list[Mixed] = [0] * len(bounds)
    extents = list(bounds)
    if not cuts:
        return Nest([], op, Tile(offsets, extents), op.results)

    processors = _emit_processors(builder, op, list(cuts), distribution) if distribution else {}
    carried: Sequence[Value] = [output for output in op.outputs if isinstance(output.type, TensorType)]
    loops: list[scf.For] = []
    for loop, size in cuts.items():
        lower: Mixed = 0
        step = size
        if distribution and loop in processors:
            lower, step = (_scale(builder, it, size, distribution.ids_are_symbols) for it in processors[loop])
        start, stop, stride = map(builder.index, (lower, bounds[loop], step))
        level = builder.add(scf.For.build(start, stop, stride, carried))
        builder.move_to(level.body.entry, level.terminator)
        offsets[loop] = level.induction_variable
        extents[loop] = _emit_extent(builder, level.induction_variable, size, bounds[loop])
        carried = level.carried
        loops.append(level)

    box = Tile(offsets, extents)
    tiled, results = op.emit_tile(builder, box, _with_tensors(op.outputs, carried))
    for level in reversed(loops):
        builder.set_operands(level.terminator, results)
        results = level.results
    builder.replace(op, results)
    return Nest(loops, tiled, box, results)


def checked_cuts(op: Tileable, sizes: Sequence[Mixed]) -> dict[int, Mixed]:
    """The size of each loop that is to be tiled, outermost first."""
    for number in filter(None, map(integer_of, sizes)):
        if number < 0:
            raise op.error(f"can't have the negative tile size {number}; 0 leaves a loop whole")
        if number >= _SIZE_LIMIT:
            raise op.error(f"can't have the tile size {number}, which is too large for a loop's step")
    cuts = {loop: size for loop, size in enumerate(sizes[: len(op.iterator_types)]) if integer_of(size) != 0}
    for loop, size in cuts.items():
        op.check_tile_size(loop, integer_of(size))
    _check_order(op, cuts)
    return cuts


def _check_order(op: Tileable, cuts: Mapping[int, Mixed]) -> None:
    """A tile runs several trips of an outer reduction loop before the next tile goes on along an inner one."""
    reductions = [loop for loop, kind in enumerate(op.iterator_types) if kind != "parallel"]
    for outer, inner in combinations(reductions, 2):
        if inner in cuts and integer_of(cuts.get(outer, 0)) != 1 and op.depends_on_order():
            raise op.error(
                f"can't be tiled along loop #{inner}: that reorders a reduction whose result depends on the order; "
                f"give that loop the size 0, or loop #{outer} the size 1"
            )


def _emit_processors(
    builder: Builder, op: Tileable, tiled: Sequence[int], distribution: Distribution
) -> dict[int, Processor]:
    parallel = [loop for loop in tiled if op.iterator_types[loop] == "parallel"]
    loops = parallel[-DIMENSIONS:] if distribution.loops is None else distribution.loops
    return {loop: distribution.processor(builder, axis) for axis, loop in enumerate(reversed(loops))}


def _scale(builder: Builder, tiles: Value, size: Mixed, as_symbol: bool) -> Mixed:
    """How many iterations that many tiles hold."""
    if as_symbol or integer_of(size) is not None:
        formula = AffineSymbol(0) * AffineSymbol(1)
    else:
        formula = AffineDim(0) * AffineSymbol(0)
    return index_math.apply(builder, formula, [tiles, size], compose=False)


def _emit_extent(builder: Builder, offset: Value, size: Mixed, bound: Mixed) -> Mixed:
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
