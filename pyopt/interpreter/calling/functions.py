"""Runs a function, alone or as a grid."""

from collections.abc import Sequence

import numpy as np

from pyopt.interpreter.kernels.grid import Kernel, Launch, run_grid
from pyopt.interpreter.kernels.launches import launch_of
from pyopt.interpreter.kernels.overlap import check_distinct_buffers
from pyopt.interpreter.machine import Frame, Invocation, Machine, Running
from pyopt.interpreter.memory.allocation import allocate
from pyopt.interpreter.values import Datum
from pyopt.ir.interfaces.functions import FunctionLike
from pyopt.support.limits import allow_deep_recursion


def run_function(
    function: FunctionLike, arguments: Sequence[Datum], machine: Machine | None = None, grid: Launch | None = None
) -> Sequence[Datum]:
    """Gives the results; the buffers of memref arguments change in place. Raises a `Fault` if there are none."""

    def kernel(invocation: Invocation) -> Running[Sequence[Datum]]:
        declared = function.body.arguments[len(arguments) :]  # a gpu.func's workgroup and private buffers
        buffers = [allocate(function, argument, (), invocation) for argument in declared]
        return Frame(invocation).call(function, function.body, [*arguments, *buffers])

    check_distinct_buffers(function, function, arguments)
    return run_kernel(function, kernel, machine, grid or launch_of(function, arguments))


def run_kernel(function: FunctionLike, kernel: Kernel, machine: Machine | None, grid: Launch) -> Sequence[Datum]:
    """Runs a grid with room for deep nests, and without NumPy's warnings of overflow."""
    allow_deep_recursion()
    with np.errstate(all="ignore"):
        return run_grid(function, machine or Machine(), grid, kernel)
