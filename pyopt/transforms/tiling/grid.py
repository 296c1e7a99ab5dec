"""Turns a function into a kernel, in which each workgroup works on its own tiles."""

from collections.abc import Mapping, Sequence

from pyopt.analysis.bounds import Bounds
from pyopt.dialects import arith, gpu
from pyopt.ir.affine_expr import AffineConstant, AffineExpr
from pyopt.ir.builder import Builder
from pyopt.ir.dimensions import Dimension
from pyopt.ir.effects import integer_of
from pyopt.ir.graph import Value
from pyopt.ir.interfaces.functions import FunctionLike
from pyopt.ir.tiling import Tileable
from pyopt.rewrite.rewriter import Rewriter
from pyopt.transforms.linalg_loops import outer_parallel_loops
from pyopt.transforms.mapping import distribution, launch
from pyopt.transforms.mapping.accesses import Share
from pyopt.transforms.mapping.legality import check_grid
from pyopt.transforms.mapping.markers import WORKGROUP, set_marker
from pyopt.transforms.mapping.parameters import in_parameters
from pyopt.transforms.tiling.nests import Distribution, Nest, checked_cuts, tile


def tile_for_workgroups(function: FunctionLike, sizes: Mapping[Tileable, Sequence[int]]) -> dict[Tileable, Nest]:
    """Tiles, distributes and marks the ops, and records the launch. `sizes` has every tileable op of the function.

    Along an axis of the grid for which an op has no tiled loop, only the first workgroup runs it.
    """
    if launch.uses_workgroup_ids(function) or launch.workgroup_count(function):
        raise function.error("is already distributed among workgroups")
    if len(function.body.blocks) > 1:
        raise function.error("has several blocks, and can't be distributed among workgroups")
    shares = {op: _axes(op, op_sizes) for op, op_sizes in sizes.items()}
    check_grid(function, [Share(*pair) for pair in shares.items()])
    rank = max(map(len, shares.values()))
    trips = [_trip_counts(function, *pair) for pair in shares.items()]
    nests, extents = {}, []
    for op, axes in shares.items():
        shared_by_invocations = outer_parallel_loops(op)[: launch.DIMENSIONS]
        _confine_to_first(op, gpu.DIMENSIONS[len(axes) : rank])
        nest = nests[op] = tile(
            op, sizes[op], Distribution(distribution.workgroups, [loop for loop, _ in reversed(axes)])
        )
        set_marker(nest.op, WORKGROUP)
        extents.append([Bounds().upper_bound(nest.tile.sizes[loop]) for loop in reversed(shared_by_invocations)])
    if not launch.workgroup_size(function):
        launch.set_workgroup_size(function, launch.covering_size(extents))
    _record_count(function, [_enough_for(along) for along in zip(*trips, strict=True)])
    launch.state_distinct_buffers(function)
    return nests


def _axes(op: Tileable, sizes: Sequence[int]) -> list[tuple[int, int]]:
    """By x, y and z, a loop and its tile size. There may be fewer, or none."""
    if op.has_tensors:
        raise op.error("works on tensors, and only ops on memrefs can be distributed among workgroups")
    independent = [loop for loop in checked_cuts(op, sizes) if op.is_independent(loop)]
    return [(loop, sizes[loop]) for loop in reversed(independent[-launch.DIMENSIONS :])]


def _confine_to_first(op: Tileable, axes: Sequence[str]) -> None:
    if not axes:
        return
    builder = Rewriter(op)
    ids = [builder.value(gpu.BlockId(dimension=axis)) for axis in axes]
    tests = [builder.value(arith.CmpI(id, builder.constant(0), predicate="eq")) for id in ids]
    Rewriter(distribution.emit_guard(builder, tests).terminator).move(op)


# The loops are cyclic, so any positive number of workgroups is right. One for each tile is fastest.


def _trip_counts(function: FunctionLike, op: Tileable, axes: Sequence[tuple[int, int]]) -> list[AffineExpr]:
    """By x, y and z, the number of tiles, or 1 where that doesn't follow from the function's arguments."""
    ranges = op.loop_ranges(Rewriter(op))
    counts: list[AffineExpr] = [AffineConstant(1)] * launch.DIMENSIONS
    for axis, (loop, size) in enumerate(axes):
        # Ops that update one buffer get the same formula if each takes it from there.
        walked = op.walked_axis(len(op.operands) - 1, loop)
        is_static = integer_of(ranges[loop].upper) is not None
        extent = ranges[loop].upper if is_static or walked is None else Dimension(op.outputs[-1], walked)
        if formula := in_parameters(extent, function):
            counts[axis] = formula.ceildiv(size)
    return counts


def _enough_for(trips: Sequence[AffineExpr]) -> AffineExpr:
    """A count that is positive whenever one of the ops has a tile.

    An affine map has no maximum. So this is the first formula, plus the greatest constant, or plus 1 if the first
    may be 0 while another formula isn't.
    """
    formulas = list(dict.fromkeys(count for count in trips if count.constant is None))
    most = max((count.constant or 0 for count in trips), default=0)
    if not formulas:
        return AffineConstant(max(most, 1))
    return formulas[0] + max(most, 1 if formulas[1:] else 0)


def _record_count(function: FunctionLike, count: Sequence[AffineExpr]) -> None:
    def constants(builder: Builder, workload: Sequence[Value]) -> list[Value]:
        """An entry point can't see the function's arguments."""
        return [builder.constant(along.constant or 1) for along in count]

    if launch.in_executable(function):
        launch.define_count_region(function, constants)
    else:
        launch.set_workgroup_count(function, count)
