"""Runs a function from the outside: alone, or as the grid that its IR describes."""

from collections.abc import Sequence

import numpy as np

from pyopt.interpreter.allocation import allocate
from pyopt.interpreter.faults import Undefined
from pyopt.interpreter.grid import Launch, run_grid
from pyopt.interpreter.machine import Frame, Invocation, Machine, Running
from pyopt.interpreter.values import Datum
from pyopt.ir.graph import Value
from pyopt.ir.operation import Op
from pyopt.support.limits import allow_deep_recursion
from pyopt.syntax.functions import FunctionLike
from pyopt.transforms import launch, sizes


def launch_of(function: FunctionLike, arguments: Sequence[Datum]) -> Launch:
    """The workgroup count and size that the function records. What it leaves open is 1."""
    size = launch.workgroup_size(function) or Launch().size
    count = launch.workgroup_count(function)
    if not count:
        return Launch(size=size)
    known = [
        arguments[it.index] if isinstance(it, Value) else arguments[it.shaped.index].shape[it.axis]
        for it in sizes.parameters(function)
    ]
    numbers = [result.constant for result in count.substitute(known)]
    if None in numbers:
        raise Undefined(function, "has a workgroup count that divides by zero or overflows")
    return Launch(tuple(number or 0 for number in numbers), size)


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
