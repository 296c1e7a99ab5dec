"""Decides where the invocations of a workgroup must wait for each other between tiles."""

from collections.abc import Hashable, Iterator, Sequence
from itertools import combinations
from typing import NamedTuple

from pyopt.dialects import scf
from pyopt.ir.builder import Builder
from pyopt.ir.graph import Value
from pyopt.ir.shaped import MemRefType
from pyopt.ir.tiling import Tileable
from pyopt.transforms.buffers import may_overlap, view_op
from pyopt.transforms.launch import DIMENSIONS
from pyopt.transforms.linalg_loops import outer_parallel_loops
from pyopt.transforms.markers import COPY_TO_WORKGROUP_MEMORY, marker_of
from pyopt.transforms.workgroup_memory import barrier, is_workgroup_memory


class _Access(NamedTuple):
    """Two accesses with equal `owners` give each element to the same invocation. `None` equals nothing."""

    buffer: Value
    owners: Hashable | None
    writes: bool

    def conflicts_with(self, other: "_Access") -> bool:
        same_owners = self.owners is not None and self.owners == other.owners
        return (self.writes or other.writes) and not same_owners and may_overlap(self.buffer, other.buffer)


def insert_barriers(ops: Sequence[Tileable]) -> None:
    """Puts one after each op on workgroup memory, and after each whose data another invocation needs next."""
    accesses = {op: list(_accesses(op)) for op in ops}
    for position, op in enumerate(ops):
        loops = [loop for loop in op.ancestors() if isinstance(loop, scf.For | scf.Parallel | scf.While)]
        repeated = [other for other in ops[: position + 1] if loops and loops[-1].contains(other)]
        following = [
            access for other in [*repeated, *ops[position + 1 :]] if other is not op for access in accesses[other]
        ]
        hands_over = any(mine.conflicts_with(theirs) for mine in accesses[op] for theirs in following)
        feeds_itself = loops and any(one.conflicts_with(other) for one, other in combinations(accesses[op], 2))
        if hands_over or feeds_itself or any(map(is_workgroup_memory, op.operands)):
            Builder.after(op).add(barrier())


def _accesses(op: Tileable) -> Iterator[_Access]:
    distributed = outer_parallel_loops(op)[:DIMENSIONS]
    for position, operand in enumerate(op.operands):
        if isinstance(operand.type, MemRefType):
            axes = [op.walked_axis(position, loop) for loop in distributed]
            owned = None not in axes and marker_of(op) != COPY_TO_WORKGROUP_MEMORY
            writes = position >= len(op.operands) - len(op.outputs)
            yield _Access(operand, (_view(operand), *axes) if owned else None, writes)


def _view(value: Value) -> Hashable:
    """Equal for two copies of one view."""
    view = view_op(value)
    return (view.name, view.attributes, view.operands) if view else value
