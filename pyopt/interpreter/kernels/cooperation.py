"""Runs the ops that a marker assigns to a whole workgroup."""

from collections.abc import Sequence

from pyopt.interpreter.machine import Frame, Meeting, Running
from pyopt.interpreter.values import Datum
from pyopt.ir.operation import Op
from pyopt.transforms.mapping.markers import COPY_TO_WORKGROUP_MEMORY, WORKGROUP, marker_of


def is_done_by_workgroup(op: Op) -> bool:
    return not op.results and marker_of(op) in (WORKGROUP, COPY_TO_WORKGROUP_MEMORY)


def once_per_workgroup(op: Op, frame: Frame, work: Running[Sequence[Datum]]) -> Running[Sequence[Datum]]:
    """If `op` is marked and works in place, the first invocation does the `work` while the others wait."""
    if not (frame.stamp and is_done_by_workgroup(op)):
        return (yield from work)
    yield Meeting(op)
    if frame.invocation.rank == 0:
        yield from work
    yield Meeting(op)
    return ()
