"""Gives each kernel's pictures as the page's script takes them, with all that they assume."""

import base64
import math
import zlib
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import numpy as np

from pyopt.dialects import gpu
from pyopt.driver.views.changes import describe
from pyopt.driver.views.pictures.inputs import assumed_sizes, blank_inputs, made_up_inputs, times
from pyopt.driver.views.pictures.patterns import covering_count
from pyopt.driver.views.pictures.recording import LARGEST_BUFFER, Recorded, Recorder, run_with
from pyopt.driver.views.pictures.thinning import thin_out
from pyopt.interpreter.faults import OverLimit, Undefined
from pyopt.interpreter.kernels.grid import Launch
from pyopt.interpreter.kernels.launches import grid_for, records_count, records_size
from pyopt.interpreter.machine import Machine
from pyopt.interpreter.memory.races import DataRace, Triple
from pyopt.interpreter.values import Array, Datum
from pyopt.ir.interfaces.functions import FunctionLike
from pyopt.ir.operation import Op
from pyopt.ir.traits import UsesGrid
from pyopt.support.diagnostics import CompileError

Picture = dict[str, Any]

_MOST_FUNCTIONS = 4
_GRID_EXTENT = 2  # where a function doesn't record its grid
_PROBED_WORKGROUPS, _PROBE_STEPS = 2, 150_000
_NO_WRITES = (
    f"No grid of several invocations stored to a buffer of up to {LARGEST_BUFFER:,} elements."
    " Atomic updates are not recorded."
)


class _Run(NamedTuple):
    recorder: Recorder
    grid: Launch  # that the function itself runs as
    assumed: list[str]
    has_data: bool = False


def draw_kernels(root: Op) -> list[Picture]:
    """For each function that is a kernel or launches one, its pictures, or why it has none."""
    launched = {op.kernel.nested[-1] for op in root.walk(gpu.LaunchFunc) if op.kernel.nested}
    thinned = root.clone()
    pairs = [
        (function, twin)
        for function, twin in zip(root.walk(FunctionLike), thinned.walk(FunctionLike), strict=True)
        if any(op.has(UsesGrid) for op in function.walk())
        and not (function.sym_name in launched and function.enclosing(gpu.Module))
    ]
    thin_out(thinned)
    pictures = [picture for function, twin in pairs[:_MOST_FUNCTIONS] for picture in _draw(function, twin)]
    if rest := pairs[_MOST_FUNCTIONS:]:
        note = f"Only the first {_MOST_FUNCTIONS} functions are run."
        pictures.append({"title": f"{len(rest)} more", "notes": [note]})
    return pictures


def _draw(function: FunctionLike, thinned: FunctionLike) -> list[Picture]:
    try:
        recorder, _, assumed, has_data = _best_run(function, thinned)
    except CompileError as error:
        return [{"title": describe(function), "notes": [_told(error, function)]}]
    notes = [f"The picture assumes that {', and that '.join(assumed)}. The IR doesn't say."] if assumed else []
    notes += ["The data may decide what is written, so the picture assumes made-up inputs."] * has_data
    if fault := recorder.fault or _probe(function):
        notes.append(_told(fault, function))
    pictures = [picture for launch in recorder.recorded for picture in _pictures(function, recorder, launch)]
    for picture in pictures:
        picture.update(notes=notes, isAssumed=bool(assumed or has_data))
    return pictures or [{"title": describe(function), "notes": notes if recorder.fault else [*notes, _NO_WRITES]}]


def _told(error: CompileError, function: FunctionLike) -> str:
    if isinstance(error, OverLimit):
        return f"The run was cut short: {error.message}."
    return f"A run on made-up inputs stopped: {error.position or describe(function)}: {error.message}."


def _best_run(function: FunctionLike, thinned: FunctionLike) -> _Run:
    """The thinned copy faults if the data decide where it writes. Then only the function itself can tell."""
    run = _covering_run(function, thinned, blank_inputs)
    if not run.recorder.fault or isinstance(run.recorder.fault, OverLimit):
        return run
    return _covering_run(function, function, made_up_inputs)._replace(has_data=True)


def _covering_run(
    function: FunctionLike, version: FunctionLike, make_inputs: Callable[[FunctionLike], dict[str, Datum]]
) -> _Run:
    """A grid that the function leaves open starts small, and grows until it covers the buffers."""

    def run(count: Triple | None = None) -> _Run:
        inputs = make_inputs(function)
        grid = grid_for(function, function, list(inputs.values()), _GRID_EXTENT)
        grid = grid._replace(workgroups=count or grid.workgroups)
        assumed = [*_assumed_grid(function, grid), *assumed_sizes(function, inputs)]
        return _Run(Recorder(version, inputs, grid), grid, assumed)

    first = run()
    if first.recorder.fault or first.grid == Launch() or records_count(function):
        return first
    counts = [covering_count(it, first.grid.workgroups) for it in first.recorder.recorded[0].owners.values()]
    if (count := next(filter(None, counts), None)) in (None, first.grid.workgroups):
        return first
    second = run(count)
    return first if second.recorder.fault else second


def _assumed_grid(function: FunctionLike, grid: Launch) -> Iterator[str]:
    if grid != Launch() and not records_count(function):
        yield f"there are {times(grid.workgroups)} workgroups"
    if grid != Launch() and not records_size(function):
        yield f"a workgroup has {times(grid.size)} invocations"


class _Prober(Machine):
    has_skipped = False  # from then on, buffers lack what some workgroups would have written

    def workgroups_to_run(self, workgroups: Triple, size: Triple) -> Iterator[int]:
        yield from range(min(math.prod(workgroups), _PROBED_WORKGROUPS))
        self.has_skipped |= math.prod(workgroups) > _PROBED_WORKGROUPS


def _probe(function: FunctionLike) -> Undefined | None:
    """Runs the first workgroups in full, for the races and bad reads that the thinned copy has lost."""
    prober = _Prober(_PROBE_STEPS)
    try:
        inputs = made_up_inputs(function)
        grid = grid_for(function, function, list(inputs.values()), _GRID_EXTENT)
        run_with(prober, function, inputs, grid)
    except Undefined as fault:
        return fault if isinstance(fault, DataRace) or not prober.has_skipped else None
    except CompileError:
        pass
    return None


def _pictures(function: FunctionLike, recorder: Recorder, launch: Recorded) -> Iterator[Picture]:
    for buffer, owners in launch.owners.items():
        yield {
            "title": f"{describe(function)}: {recorder.names.get(buffer, 'a temporary buffer')}",
            "kernel": launch.kernel,
            "count": launch.grid.workgroups,
            "size": launch.grid.size,
            "ran": launch.ran,
            "isExtended": launch.is_extended,
            "shape": recorder.views[buffer].shape,
            "cast": owners.cast,
            "workgroups": _packed(owners.workgroups),
            "writers": _packed(owners.writers),
        }


def _packed(numbers: Array) -> str:
    """The differences between neighbours repeat, so they compress far better than the numbers."""
    differences = np.diff(numbers.ravel(), prepend=0).astype("<i4")
    return base64.b64encode(zlib.compress(differences.tobytes())).decode()
