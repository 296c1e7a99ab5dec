"""Chooses the grid of a function that doesn't record all of it."""

import math
from collections.abc import Sequence

from pyopt.dialects import gpu, hal, linalg
from pyopt.interpreter.functions import launch_of
from pyopt.interpreter.grid import Launch
from pyopt.interpreter.machine import Frame, Invocation, Machine
from pyopt.interpreter.memory import View
from pyopt.interpreter.races import Triple
from pyopt.interpreter.values import Datum
from pyopt.syntax.functions import FunctionLike
from pyopt.transforms import launch
from pyopt.transforms.markers import marker_of
from pyopt.transforms.sizes import Dimension, upper_bound

_ONE = Launch().size
_KNOWN_GRID = ("known_grid_size", "gpu.known_grid_size")


def grid_for(function: FunctionLike, original: FunctionLike, inputs: Sequence[Datum], trial: int) -> Launch:
    """`function` is `original`, or what became of it. `inputs` are the arguments, and then the bindings."""
    count, size = launch_of(function, inputs) if function.signature is original.signature else Launch()
    if function.name != original.name or function.signature is not original.signature:
        count, size = grid_for(original, original, inputs, trial)
    shapes = [input.shape for input in inputs if isinstance(input, View)]
    if (
        count == _ONE
        and not launch.workgroup_count(function)
        and not any(key in function.attributes for key in _KNOWN_GRID)
    ):
        asker = original if launch.uses_workgroup_ids(original) else function
        count = _count_from_workload(function, shapes) or _spread(_axes(asker, by_thread=False), 1 + (trial + 1) % 3)
    threads = _axes(function, by_thread=True)
    if not threads and any(op.is_on_memrefs for op in function.walk(linalg.Structured)):
        return Launch(count)  # it is not mapped to invocations yet
    if size == _ONE and not launch.workgroup_size(function):
        size = _spread(_axes(original, by_thread=True), 1 + (trial + 1) % 3)
        size = tuple(map(max, size, _covering(original, shapes))) if threads else size
    return Launch(count, size)


def _axes(function: FunctionLike, by_thread: bool) -> list[int]:
    """The dimensions along which the function tells invocations, or workgroups, apart."""
    kinds = (gpu.ThreadId if by_thread else gpu.BlockId, gpu.GlobalId)
    axes = [gpu.DIMENSIONS.index(op.dimension) for op in function.walk(gpu.GridQuery) if isinstance(op, kinds)]
    return axes if by_thread else axes + [op.dimension for op in function.walk(hal.InterfaceWorkgroupId)]


def _spread(axes: Sequence[int], extent: int) -> Triple:
    return tuple(extent if axis in axes else 1 for axis in range(launch.DIMENSIONS))


def _covering(function: FunctionLike, shapes: Sequence[tuple[int, ...]]) -> Triple:
    """A workgroup that is as large as every marked tile."""
    longest = max((extent for shape in shapes for extent in shape), default=1)
    size = list(_ONE)
    for op in filter(marker_of, function.walk(linalg.Structured)):
        kinds = op.iterator_types
        outer = [it for loop, it in sorted(op.loop_dimensions().items()) if set(kinds[: loop + 1]) == {"parallel"}]
        for axis, dimension in enumerate(reversed(outer[: launch.DIMENSIONS])):
            size[axis] = max(size[axis], min(upper_bound(Dimension(*dimension)) or longest, longest))
    return tuple(size)


def _count_from_workload(function: FunctionLike, shapes: Sequence[tuple[int, ...]]) -> Triple | None:
    """What the entry point's region makes of the shape of the last buffer, which is the output."""
    entry_point = launch.entry_point_of(function)
    if not (entry_point and entry_point.workgroup_count.blocks):
        return None
    width, height, *rest = (*reversed(shapes[-1] if shapes else ()), 1, 1)
    running = Frame(Invocation(Machine(10_000))).run(entry_point.workgroup_count, [width, height, math.prod(rest)])
    try:
        next(running)
    except StopIteration as end:
        return tuple(end.value)
    return None
