"""Finds out which invocation writes which element, by running a corner of each grid in the interpreter."""

import math
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from pyopt.checking.plans import Plan
from pyopt.checking.sampling import Hints, Limits, Sampler
from pyopt.checking.trials import Trial
from pyopt.dialects import gpu
from pyopt.driver.views.changes import describe
from pyopt.driver.views.kernel_ops import KERNEL_OPS
from pyopt.interpreter.calling.calls import call
from pyopt.interpreter.faults import OutOfSteps
from pyopt.interpreter.machine import Machine
from pyopt.interpreter.memory.buffers import View
from pyopt.interpreter.memory.races import Triple
from pyopt.ir.interfaces.functions import FunctionLike
from pyopt.ir.operation import Op
from pyopt.support.diagnostics import CompileError

Picture = dict[str, Any]  # as the page's script takes it

_STEPS = 600_000  # for each function
_MOST_FUNCTIONS = 4
_DYNAMIC_SIZE = 40
_GRID_EXTENT = 2  # where a function doesn't record its grid
_LEAST_SIDE, _MOST_SIDE = 64, 256  # the rows and columns in a picture of a buffer that has as many
_LINE = 64  # the elements in each row of a buffer that has just one axis
_NO_WRITES = "No invocation of a grid stored to a memref argument, binding or result. Atomic updates are not recorded."


def draw_kernels(root: Op) -> list[Picture]:
    """For each function that is a kernel or launches one, its pictures, or why it has none."""
    launched = {op.kernel.nested[-1] for op in root.walk(gpu.LaunchFunc) if op.kernel.nested}
    functions = [
        function
        for function in root.walk(FunctionLike)
        if any(op.name in KERNEL_OPS for op in function.walk())
        and not (function.sym_name in launched and function.enclosing(gpu.Module))
    ]
    pictures = [picture for function in functions[:_MOST_FUNCTIONS] for picture in _draw(function)]
    if rest := functions[_MOST_FUNCTIONS:]:
        pictures.append({"title": f"{len(rest)} more", "note": f"Only the first {_MOST_FUNCTIONS} functions are run."})
    return pictures


class _CornerMachine(Machine):
    """Runs four workgroups of each grid, and remembers what each launch was."""

    def __init__(self) -> None:
        super().__init__(_STEPS)
        self.grids: dict[int, Picture] = {}

    def workgroups_to_run(self, launcher: Op, workgroups: Triple, size: Triple) -> Triple:
        spread = [axis for axis, extent in enumerate(workgroups) if extent > 1][:2]
        side = 2 if len(spread) == 2 else 4
        corner = tuple(min(extent, side if axis in spread else 1) for axis, extent in enumerate(workgroups))
        kernel = str(launcher.kernel) if isinstance(launcher, gpu.LaunchFunc) else describe(launcher)
        self.grids[self.launches] = {"kernel": kernel, "workgroups": workgroups, "size": size, "corner": corner}
        return corner


def _draw(function: FunctionLike) -> Iterator[Picture]:
    machine, note = _CornerMachine(), ""
    data: dict[str, object] = {}
    try:
        _run(function, machine, data)
    except OutOfSteps as stop:
        note = f"The run was cut short: {stop.message}. Smaller shapes would show more."
    except CompileError as error:
        note = f"The run stopped: {error.position or describe(function)}: {error.message}."
    written = {name: view for name, view in data.items() if isinstance(view, View) and view.buffer.log.writes}
    for name, view in written.items():
        yield {"title": f"{describe(function)}: {name}", "note": note, **_owners(view, machine.grids)}
    if not written:
        yield {"title": describe(function), "note": note or _NO_WRITES}


def _run(function: FunctionLike, machine: Machine, data: dict[str, object]) -> None:
    """Fills `data` with the inputs and then the results, so that a run that stops early still leaves the former."""
    sampler = Sampler(Hints(function), Plan(size=_DYNAMIC_SIZE), Limits())
    data.update(Trial(function, sampler).fresh_inputs(function))
    results = call(function, data, machine, extent=_GRID_EXTENT)
    for position, result in enumerate(results):
        if not any(result is known for known in data.values()):
            data[f"result {position}"] = result


def _owners(view: View, grids: Mapping[int, Picture]) -> Picture:
    """Who wrote each element in the last launch that wrote any. Leading axes are stacked as rows."""
    writes = {address: stamp for address, (stamp, _) in view.buffer.log.writes.items()}
    launch = max(stamp.launch for stamp in writes.values())
    owners: dict[tuple[Triple, Triple], int] = {}
    by_address = np.full(len(view.buffer.data), -1)
    for address, stamp in writes.items():
        if stamp.launch == launch:
            by_address[address] = owners.setdefault((stamp.workgroup, stamp.invocation), len(owners))
    cells = by_address[view.addresses().ravel()]
    width = max(view.shape[-1] if len(view.shape) > 1 else min(math.prod(view.shape), _LINE), 1)
    cells = np.append(cells, np.full(-len(cells) % width if len(cells) else 1, -1)).reshape(-1, width)
    rows, columns = (_window(written.tolist()) for written in np.nonzero(cells >= 0))
    layout = {"shape": view.shape, "width": width, "top": rows.start, "left": columns.start}
    return {**grids[launch], **layout, "cells": cells[rows, columns].tolist(), "owners": list(owners)}


def _window(written: list[int]) -> slice:
    """The part of one axis to show."""
    first, last = min(written, default=0), max(written, default=0)
    start = 0 if last < _LEAST_SIDE else first
    return slice(start, start + min(max(last + 1 - start, _LEAST_SIDE), _MOST_SIDE))
