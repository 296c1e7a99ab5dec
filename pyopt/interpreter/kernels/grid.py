"""Runs a kernel as a grid: workgroups one after the other, and their invocations from meeting to meeting."""

import math
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

from pyopt.interpreter.faults import TooLarge, Undefined
from pyopt.interpreter.machine import Invocation, Machine, Meeting, Running
from pyopt.interpreter.memory.races import Stamp, Triple
from pyopt.interpreter.values import Datum
from pyopt.ir.operation import Op

WARP_SIZE = 32
_LARGEST_WORKGROUP = 1 << 16

Kernel = Callable[[Invocation], Running[Sequence[Datum]]]


class Launch(NamedTuple):
    """The number of workgroups and the size of each, in the order x, y, z."""

    workgroups: Triple = (1, 1, 1)
    size: Triple = (1, 1, 1)


class Divergence(Undefined):
    pass


def points(extents: Triple) -> Iterator[Triple]:
    """All ids in a grid, x fastest."""
    for rank in range(math.prod(max(extent, 0) for extent in extents)):
        yield point_at(rank, extents)


def point_at(rank: Datum, extents: Triple) -> tuple[Datum, ...]:
    """The id with this position among the `points`. An array of ranks gives arrays."""
    return rank % extents[0], rank // extents[0] % extents[1], rank // (extents[0] * extents[1])


def rank_of(point: Triple, extents: Triple) -> int:
    return point[0] + extents[0] * (point[1] + extents[1] * point[2])


def run_grid(op: Op, machine: Machine, launch: Launch, kernel: Kernel) -> Sequence[Datum]:
    """Gives what the first invocation returns. Accesses are checked for races if there is more than one."""
    if math.prod(launch.size) > _LARGEST_WORKGROUP:
        raise TooLarge(op, f"has workgroups of over {_LARGEST_WORKGROUP} invocations")
    machine.launches += 1
    first: Sequence[Datum] | None = None
    for rank in machine.workgroups_to_run(*launch):
        machine.spend(op, math.prod(launch.size))
        returned = _Workgroup(machine, launch, point_at(rank, launch.workgroups), kernel).run()
        first = returned if first is None else first
    return first or ()


class _Workgroup:
    def __init__(self, machine: Machine, launch: Launch, workgroup_id: Triple, kernel: Kernel) -> None:
        self.invocations = [Invocation(machine) for _ in range(math.prod(launch.size))]
        memory: dict[Any, Any] = {}
        for rank, (invocation, local_id) in enumerate(zip(self.invocations, points(launch.size), strict=True)):
            invocation.workgroup_count, invocation.workgroup_size = launch
            invocation.workgroup_id, invocation.local_id, invocation.rank = workgroup_id, local_id, rank
            invocation.workgroup_memory = memory
            invocation.stamp = None if launch == Launch() else Stamp(machine.launches, workgroup_id, local_id)
        self.threads = list(map(kernel, self.invocations))
        self.waiting: list[Meeting | None] = [None] * len(self.threads)
        self.returned: Sequence[Datum] = ()

    def run(self) -> Sequence[Datum]:
        everyone = range(len(self.threads))
        warps = [everyone[start : start + WARP_SIZE] for start in everyone[::WARP_SIZE]]
        self._resume(everyone, None)
        while any(self.waiting):
            warp = next((warp for warp in warps if any(self._waits_in_warp(rank) for rank in warp)), None)
            contributions = self._gather(warp or everyone)
            for invocation in () if warp else self.invocations:
                invocation.stamp = invocation.stamp and invocation.stamp._replace(phase=invocation.stamp.phase + 1)
            self._resume(warp or everyone, contributions)
        return self.returned

    def _waits_in_warp(self, rank: int) -> bool:
        meeting = self.waiting[rank]
        return meeting is not None and meeting.scope == "warp"

    def _gather(self, group: range) -> list[object]:
        """All of the group must wait at one op."""
        meetings = [self.waiting[rank] for rank in group]
        first = min(filter(None, meetings), key=lambda meeting: meeting.scope != "warp")
        for rank, meeting in zip(group, meetings, strict=True):
            if not meeting or meeting.op is not first.op:
                absent = self.invocations[rank]
                error = Divergence(first.op, f"is not reached by all of its {first.scope}")
                where = f"invocation {absent.local_id} of workgroup {absent.workgroup_id}"
                raise error.note((meeting or first).op.location, f"{where} {'waits here' if meeting else 'has ended'}")
        return [meeting.contribution for meeting in filter(None, meetings)]

    def _resume(self, group: range, answer: object) -> None:
        for rank in group:
            try:
                self.waiting[rank] = self.threads[rank].send(answer)
            except StopIteration as end:
                self.waiting[rank] = None
                self.returned = self.returned if rank else end.value
