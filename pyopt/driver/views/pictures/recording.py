"""Runs a function, and records for each launch who writes what. Of a large grid it runs a sample."""

import itertools
import math
import random
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from pyopt.dialects import bufferization, gpu
from pyopt.driver.views.changes import describe
from pyopt.driver.views.pictures.owners import Owners, owners_of
from pyopt.driver.views.pictures.patterns import extended, neighbours
from pyopt.interpreter.calling.abi import run_as
from pyopt.interpreter.faults import OverLimit
from pyopt.interpreter.kernels.grid import Launch, rank_of
from pyopt.interpreter.machine import Frame, Machine
from pyopt.interpreter.meanings import Meaning
from pyopt.interpreter.memory.buffers import Buffer, View
from pyopt.interpreter.memory.races import AccessLog, Triple
from pyopt.interpreter.values import Datum
from pyopt.ir.graph import Value
from pyopt.ir.interfaces.functions import FunctionLike
from pyopt.ir.operation import Op
from pyopt.support.diagnostics import CompileError

LARGEST_BUFFER = 1 << 22  # elements
_STEPS = 1_500_000  # for a function
_STEPS_FOR_SAMPLE = 250_000  # for a launch, if its workgroups follow a pattern
_STEPS_FOR_LAUNCH = 750_000  # if they don't
_MOST_LAUNCHES = 8
_SCATTERED = 64  # workgroups that are picked at random, before the rest go in order
_TESTS = 5  # of those, that are run at any cost


@dataclass
class Recorded:
    """One launch. `ran` has the ranks of the workgroups that were run to their end."""

    launcher: Op
    number: int
    grid: Launch
    ran: list[int] = field(default_factory=list)
    owners: dict[Buffer, Owners] = field(default_factory=dict)
    is_extended: bool = False  # whether `owners` has the workgroups that were not run too

    @property
    def kernel(self) -> str:
        return str(self.launcher.kernel) if isinstance(self.launcher, gpu.LaunchFunc) else describe(self.launcher)


class Recorder(Machine):
    def __init__(self, function: FunctionLike, inputs: Mapping[str, Datum], grid: Launch) -> None:
        super().__init__(_STEPS)
        self.recorded: list[Recorded] = []
        self.fault: CompileError | None = None
        self.views: dict[Buffer, View] = {}  # the first that the host had of each buffer
        self.names: dict[Buffer, str] = {}
        self._launcher: Op = function
        self._host: Mapping[Value, Datum] = {}  # the values of the call that made the latest launch
        self._name(inputs)
        try:
            results = run_with(self, function, inputs, grid)
        except CompileError as fault:
            self.fault = fault
            self._read_logs()
        else:
            self._name({f"result {position}": result for position, result in enumerate(results)})
            self._name({f"result {at}": self._host.get(memref) for at, memref in _returned_as_tensors(function)})

    def _name(self, data: Mapping[str, Datum]) -> None:
        for name, view in data.items():
            if isinstance(view, View):
                self.views.setdefault(view.buffer, view)
                self.names.setdefault(view.buffer, name)

    def meaning_of(self, op: Op) -> Meaning | None:
        """A launch also notes which buffers the host has by then."""
        meaning = super().meaning_of(op)
        if not (meaning and isinstance(op, gpu.GridLaunch)):
            return meaning

        def launch(op: gpu.GridLaunch, frame: Frame) -> Any:
            self._launcher, self._host = op, frame.values
            for view in frame.values.values():
                if isinstance(view, View):
                    self.views.setdefault(view.buffer, view)
            return meaning.function(op, frame)

        return meaning._replace(function=launch)

    def workgroups_to_run(self, workgroups: Triple, size: Triple) -> Iterator[int]:
        if Launch(workgroups, size) == Launch():  # as the host is; such accesses are not logged
            yield 0
            return
        if len(self.recorded) == _MOST_LAUNCHES:
            raise OverLimit(self._launcher, f"comes after the first {_MOST_LAUNCHES} launches")
        self.recorded.append(launch := Recorded(self._launcher, self.launches, Launch(workgroups, size)))
        start, waiting = self.steps, _sampling_order(workgroups)
        for limit in (_STEPS_FOR_SAMPLE, _STEPS_FOR_LAUNCH):
            for rank in waiting:
                yield rank
                launch.ran.append(rank)
                if self.steps - start > limit and _may_stop(launch):
                    break
            self._read_logs()
            if len(launch.ran) == math.prod(workgroups) or _extend(launch):
                break
        for buffer in self.views:
            buffer.log = AccessLog()

    def _read_logs(self) -> None:
        for launch, (buffer, view) in itertools.product(self.recorded[-1:], self.views.items()):
            if len(buffer.data) <= LARGEST_BUFFER and (owners := owners_of(view, launch.number, launch.grid)):
                launch.owners[buffer] = owners


def run_with(machine: Machine, function: FunctionLike, inputs: Mapping[str, Datum], grid: Launch) -> Sequence[Datum]:
    machine.globals.update(inputs.items())
    arguments = list(inputs.values())[: len(function.signature.inputs)]
    return run_as(function.signature, function, arguments, machine, grid)


def _returned_as_tensors(function: FunctionLike) -> Iterator[tuple[int, Value]]:
    """The positions of the results that are made of a memref, and those memrefs."""
    for position, value in enumerate(function.body.blocks[-1].terminator.operands):
        if isinstance(value.owner, bufferization.ToTensor):
            yield position, value.owner.memref


def _may_stop(launch: Recorded) -> bool:
    """Not before the landmarks, and not when half is done."""
    count = launch.grid.workgroups
    return 2 * len(launch.ran) < math.prod(count) and set(_landmarks(count)).issubset(launch.ran)


def _extend(launch: Recorded) -> bool:
    whole = {buffer: extended(it, launch.ran, launch.grid.workgroups) for buffer, it in launch.owners.items()}
    launch.is_extended = all(whole.values())
    if launch.is_extended:
        launch.owners = {buffer: owners for buffer, owners in whole.items() if owners}
    return launch.is_extended


def _landmarks(count: Triple) -> list[int]:
    """The workgroups that show a pattern, and those that put it to the test: the corners, and a few anywhere."""
    doublings = [1 << power for power in range((math.prod(count) - 1).bit_length())]
    corners = itertools.product(*[(0, extent - 1) for extent in count])
    return [0, *neighbours(count), *doublings, *(rank_of(it, count) for it in corners), *_scattered(count)[:_TESTS]]


def _scattered(count: Triple) -> list[int]:
    return random.Random(0).sample(range(math.prod(count)), min(math.prod(count), _SCATTERED))


def _sampling_order(count: Triple) -> Iterator[int]:
    ranks = range(math.prod(count))
    first: Iterable[int] = dict.fromkeys([*_landmarks(count), *_scattered(count)] if ranks else [])
    return itertools.chain(first, (rank for rank in ranks if rank not in first))
