"""Decides where the invocations of a workgroup must wait for each other between tiles."""

from collections.abc import Hashable, Sequence
from itertools import combinations, product

from pyopt.dialects import scf
from pyopt.ir.builder import Builder
from pyopt.ir.interfaces.tiling import Tileable
from pyopt.transforms.buffers import Access, accesses_of, view_key
from pyopt.transforms.launch import DIMENSIONS
from pyopt.transforms.linalg_loops import outer_parallel_loops
from pyopt.transforms.markers import COPY_TO_WORKGROUP_MEMORY, marker_of
from pyopt.transforms.workgroup_memory import barrier, is_workgroup_memory


def insert_barriers(ops: Sequence[Tileable]) -> None:
    """Puts one after each op on workgroup memory, and after each whose data another invocation needs next."""
    accesses = {op: _accesses(op) for op in ops}
    for position, op in enumerate(ops):
        loops = [loop for loop in op.ancestors() if isinstance(loop, scf.For | scf.Parallel | scf.While)]
        in_next_trip = [earlier for earlier in ops[:position] if loops and loops[-1].contains(earlier)]
        following = [access for other in [*in_next_trip, *ops[position + 1 :]] for access in accesses[other]]
        hands_over = any(mine.conflicts_with(theirs) for mine, theirs in product(accesses[op], following))
        feeds_itself = loops and any(one.conflicts_with(other) for one, other in combinations(accesses[op], 2))
        if hands_over or feeds_itself or any(map(is_workgroup_memory, op.operands)):
            Builder.after(op).add(barrier())


def _accesses(op: Tileable) -> list[Access]:
    distributed = outer_parallel_loops(op)[:DIMENSIONS]

    def owners_at(position: int) -> Hashable | None:
        axes = [op.walked_axis(position, loop) for loop in distributed]
        if None in axes or marker_of(op) == COPY_TO_WORKGROUP_MEMORY:
            return None
        return view_key(op.operands[position]), *axes

    return accesses_of(op, owners_at)
