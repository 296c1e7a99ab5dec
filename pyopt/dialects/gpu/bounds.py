"""The ids and sizes of a grid, as far as its kernel or its launch states them."""

from collections.abc import Sequence

from pyopt.analysis.bounds import Bounds, between, value_bounds
from pyopt.analysis.formulas import Formula, Range, minimum
from pyopt.dialects import gpu
from pyopt.ir.graph import Value
from pyopt.ir.operation import Op

_LARGEST = 2**31 - 1  # no device has more workgroups, or more invocations in one, along an axis


@value_bounds
def on_grid(op: gpu.GridQuery, value: Value, bounds: Bounds) -> Formula:
    axis = gpu.DIMENSIONS.index(op.dimension)
    counts, sizes = (stated[axis] if stated else None for stated in _stated_sizes(op, bounds))
    match op:
        case gpu.BlockDim() | gpu.GridDim():
            stated = sizes if isinstance(op, gpu.BlockDim) else counts
            return stated or between(value, 1, op.upper_bound or _LARGEST)
        case gpu.ThreadId() | gpu.BlockId():
            ends = [(sizes if isinstance(op, gpu.ThreadId) else counts) or Formula(_LARGEST)]
        case gpu.GlobalId():
            ends = [(counts or Formula(_LARGEST)) * (sizes or Formula(_LARGEST))]
        case _:
            return between(value, 0, op.upper_bound or _LARGEST)
    return between(value, 0, minimum(*ends, *[Formula(op.upper_bound or 0)] * bool(op.upper_bound)) - 1)


def _stated_sizes(op: Op, bounds: Bounds) -> list[list[Formula]]:
    """The number of workgroups and their size, each by axis, or empty."""
    for outer in op.ancestors():
        if isinstance(outer, gpu.Launch):
            return [[bounds[size] for size in sizes] for sizes in (outer.grid_size, outer.block_size)]
        if isinstance(outer, gpu.Func):
            return [list(map(Formula, sizes or ())) for sizes in (outer.known_grid_size, outer.known_block_size)]
    return [[], []]


@value_bounds
def in_subgroup(op: gpu.SubgroupQuery, value: Value, bounds: Bounds) -> Formula:
    most = op.upper_bound or _LARGEST
    return between(value, 0, most - 1) if isinstance(op, gpu.LaneId | gpu.SubgroupId) else between(value, 1, most)


@value_bounds
def launch_argument(op: gpu.Launch, value: Value, bounds: Bounds) -> Formula | None:
    """The body takes the ids of the workgroup and of the invocation, and then the sizes that these stay below."""
    sizes = [*op.grid_size, *op.block_size]
    if value.owner is not op.body.entry or value.index >= 2 * len(sizes):
        return None
    size = bounds[sizes[value.index % len(sizes)]]
    return between(value, 0, size - 1) if value.index < len(sizes) else size


def assume_launch(bounds: Bounds, root: Op, grid: Sequence[int], block: Sequence[int]) -> None:
    """Tells `bounds` that the code in `root` runs on this grid."""
    for op in root.walk(gpu.GridQuery):
        count, size = (sizes[gpu.DIMENSIONS.index(op.dimension)] for sizes in (grid, block))
        ranges: dict[type[Op], Range] = {
            gpu.GridDim: Range(count, count),
            gpu.BlockDim: Range(size, size),
            gpu.BlockId: Range(0, count - 1),
            gpu.ThreadId: Range(0, size - 1),
            gpu.GlobalId: Range(0, count * size - 1),
        }
        if type(op) in ranges:
            bounds.assume(op.result, ranges[type(op)])
