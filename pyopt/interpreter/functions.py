"""Runs a function from the outside: alone, or as the grid that its IR describes."""

from collections.abc import Sequence

import numpy as np

from pyopt.dialects import spirv
from pyopt.interpreter.allocation import allocate
from pyopt.interpreter.faults import Undefined
from pyopt.interpreter.grid import WARP_SIZE, Launch, run_grid
from pyopt.interpreter.machine import Frame, Invocation, Machine, Running
from pyopt.interpreter.races import Triple
from pyopt.interpreter.values import Datum
from pyopt.ir.attributes import DenseArrayAttr
from pyopt.ir.graph import Value
from pyopt.ir.operation import Op
from pyopt.ir.symbols import Symbols
from pyopt.support.limits import allow_deep_recursion
from pyopt.syntax.functions import FunctionLike
from pyopt.transforms import launch, sizes

ONE_WARP = (WARP_SIZE, 1, 1)


def launch_of(function: FunctionLike, arguments: Sequence[Datum]) -> Launch:
    """The workgroup count and size that the function records. What it leaves open is 1, or a warp for WMMA."""
    size = launch.workgroup_size(function) or _local_size(function) or _least_size(function)
    count = launch.workgroup_count(function)
    if not count:
        known_grid = function.attributes.get("known_grid_size") or function.attributes.get("gpu.known_grid_size")
        return (
            Launch(known_grid.values, size)
            if isinstance(known_grid, DenseArrayAttr) and len(known_grid.values) == 3
            else Launch(size=size)
        )
    known = [
        arguments[it.index] if isinstance(it, Value) else arguments[it.shaped.index].shape[it.axis]
        for it in sizes.parameters(function)
    ]
    numbers = [result.constant for result in count.substitute(known)]
    if None in numbers:
        raise Undefined(function, "has a workgroup count that divides by zero or overflows")
    return Launch(tuple(number or 0 for number in numbers), size)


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
            if op.name.startswith(("gpu.subgroup_mma_", "nvvm.wmma.")):
                return ONE_WARP
            name = getattr(op, "callee", None)
            callee = symbols.lookup(op, name) if isinstance(name, str) else None
            if isinstance(callee, FunctionLike) and callee not in reached:
                reached.append(callee)
    return Launch().size


def run_function(
    function: FunctionLike, arguments: Sequence[Datum], machine: Machine | None = None, grid: Launch | None = None
) -> Sequence[Datum]:
    """Gives the results; the buffers of memref arguments change in place. Raises a `Fault` if there are none."""
    allow_deep_recursion()
    with np.errstate(all="ignore"):
        return launch_function(
            function, function, arguments, machine or Machine(), grid or launch_of(function, arguments)
        )


def launch_function(
    launcher: Op, function: FunctionLike, arguments: Sequence[Datum], machine: Machine, grid: Launch
) -> Sequence[Datum]:
    def kernel(invocation: Invocation) -> Running[Sequence[Datum]]:
        declared = function.body.arguments[len(arguments) :]  # a gpu.func's workgroup and private buffers
        buffers = [allocate(function, argument, (), invocation) for argument in declared]
        return Frame(invocation).call(launcher, function.body, [*arguments, *buffers])

    return run_grid(launcher, machine, grid, kernel)
