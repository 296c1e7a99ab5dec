"""The grid that a function runs on: what its IR records, and a choice for the rest."""

import math
from collections.abc import Sequence

from pyopt.analysis.bounds import Bounds
from pyopt.dialects import gpu, hal, linalg, spirv
from pyopt.interpreter.faults import Undefined
from pyopt.interpreter.kernels.grid import WARP_SIZE, Launch
from pyopt.interpreter.machine import Frame, Invocation, Machine
from pyopt.interpreter.memory.buffers import View
from pyopt.interpreter.memory.races import Triple
from pyopt.interpreter.values import Datum
from pyopt.ir.attributes import DenseArrayAttr
from pyopt.ir.dimensions import Dimension
from pyopt.ir.graph import Value
from pyopt.ir.interfaces.calls import CallLike
from pyopt.ir.interfaces.functions import FunctionLike
from pyopt.ir.symbols import Symbols
from pyopt.transforms.mapping import launch
from pyopt.transforms.mapping.markers import marker_of
from pyopt.transforms.mapping.parameters import parameters

ONE_WARP = (WARP_SIZE, 1, 1)
_ONE = Launch().size

# What is recorded.


def launch_of(function: FunctionLike, arguments: Sequence[Datum]) -> Launch:
    """The workgroup count and size that the function records. What it leaves open is 1, or a warp for WMMA."""
    size = launch.workgroup_size(function) or _local_size(function) or _least_size(function)
    count = launch.workgroup_count(function)
    if not count:
        return Launch(_known_grid(function) or _ONE, size)
    known = [
        arguments[it.index] if isinstance(it, Value) else arguments[it.shaped.index].shape[it.axis]
        for it in parameters(function)
    ]
    numbers = [result.constant for result in count.substitute(known)]
    if None in numbers:
        raise Undefined(function, "has a workgroup count that divides by zero or overflows")
    return Launch(tuple(number or 0 for number in numbers), size)


def records_count(function: FunctionLike) -> bool:
    return bool(launch.workgroup_count(function) or _known_grid(function))


def records_size(function: FunctionLike) -> bool:
    return bool(launch.workgroup_size(function) or _local_size(function))


def _known_grid(function: FunctionLike) -> Triple | None:
    known = function.attributes.get("known_grid_size") or function.attributes.get("gpu.known_grid_size")
    return known.values if isinstance(known, DenseArrayAttr) and len(known.values) == launch.DIMENSIONS else None


def _local_size(function: FunctionLike) -> Triple | None:
    """What a SPIR-V module says of its entry point."""
    module = function.parent_op
    for mode in module.walk(spirv.ExecutionMode) if isinstance(module, spirv.Module) else ():
        if (mode.function, mode.execution_mode, len(mode.values)) == (function.sym_name, "LocalSize", 3):
            return tuple(mode.values)
    return None


def _least_size(function: FunctionLike) -> Triple:
    """It takes a warp to run a function that uses WMMA, or that calls one that does."""
    symbols, reached = Symbols(), [function]
    for caller in reached:
        for op in caller.walk():
            if op.enclosing(gpu.Launch):  # which has its own grid
                continue
            if op.name.startswith(("gpu.subgroup_mma_", "nvvm.wmma.", "spirv.KHR.CooperativeMatrix")):
                return ONE_WARP
            callee = symbols.lookup(op, op.called) if isinstance(op, CallLike) and op.called else None
            if isinstance(callee, FunctionLike) and callee not in reached:
                reached.append(callee)
    return _ONE


# What is chosen.


def grid_for(function: FunctionLike, original: FunctionLike, inputs: Sequence[Datum], extent: int) -> Launch:
    """`function` is `original`, or what became of it. `inputs` are the arguments, and then the bindings.

    `extent` is for the axes that the function asks about, where nothing says how long they are.
    """
    count, size = launch_of(function, inputs) if function.signature is original.signature else Launch()
    if function.name != original.name or function.signature is not original.signature:
        count, size = grid_for(original, original, inputs, extent)
    shapes = [input.shape for input in inputs if isinstance(input, View)]
    if count == _ONE and not records_count(function):
        asker = original if launch.uses_workgroup_ids(original) else function
        count = _count_from_workload(function, shapes) or _spread(_axes(asker, by_thread=False), extent)
    threads = _axes(function, by_thread=True)
    if not threads and any(op.is_on_memrefs for op in function.walk(linalg.Structured)):
        return Launch(count)  # it is not mapped to invocations yet
    if size == _ONE and not launch.workgroup_size(function):
        size = _spread(_axes(original, by_thread=True), extent)
        size = tuple(map(max, size, _covering(original, shapes))) if threads else size
    return Launch(count, size)


def _axes(function: FunctionLike, by_thread: bool) -> list[int]:
    """The dimensions along which the function tells invocations, or workgroups, apart."""
    kinds = (gpu.ThreadId if by_thread else gpu.BlockId, gpu.GlobalId)
    queries = [op for op in function.walk(gpu.GridQuery) if not op.enclosing(gpu.Launch)]  # a launch has its own grid
    axes = [gpu.DIMENSIONS.index(op.dimension) for op in queries if isinstance(op, kinds)]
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
            size[axis] = max(size[axis], min(Bounds().upper_bound(Dimension(*dimension)) or longest, longest))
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
