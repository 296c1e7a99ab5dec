"""Decides where the invocations of a workgroup must wait for each other between tiles."""

from collections.abc import Hashable, Iterator, Sequence
from typing import NamedTuple

from pyopt.dialects import linalg, scf
from pyopt.ir.affine_expr import AffineDim
from pyopt.ir.builder import Builder
from pyopt.ir.graph import Value
from pyopt.ir.operation import Op
from pyopt.ir.shaped import MemRefType
from pyopt.ir.traits import Pure
from pyopt.transforms.launch import DIMENSIONS
from pyopt.transforms.markers import COPY_TO_WORKGROUP_MEMORY, marker_of
from pyopt.transforms.workgroup_memory import barrier, is_workgroup_memory


class _Access(NamedTuple):
    """Two accesses with equal `owners` give each element to the same invocation. `None` equals nothing."""

    buffer: Value
    owners: Hashable | None
    writes: bool

    def conflicts_with(self, other: "_Access") -> bool:
        same_owners = self.owners is not None and self.owners == other.owners
        return self.buffer is other.buffer and (self.writes or other.writes) and not same_owners


def insert_barriers(ops: Sequence[linalg.Structured]) -> None:
    """Puts one after each op on workgroup memory, and after each whose data another invocation needs next."""
    accesses = {op: list(_accesses(op)) for op in ops}
    for position, op in enumerate(ops):
        loops = [loop for loop in op.ancestors() if isinstance(loop, scf.For | scf.Parallel | scf.While)]
        repeated = [other for other in ops[: position + 1] if loops and loops[-1].contains(other)]
        following = [
            access for other in [*repeated, *ops[position + 1 :]] if other is not op for access in accesses[other]
        ]
        hands_over = any(mine.conflicts_with(theirs) for mine in accesses[op] for theirs in following)
        if hands_over or any(map(is_workgroup_memory, op.operands)):
            Builder.after(op).add(barrier())


def _accesses(op: linalg.Structured) -> Iterator[_Access]:
    parallel = next((at for at, kind in enumerate(op.iterator_types) if kind != "parallel"), len(op.iterator_types))
    distributed = [AffineDim(position) for position in range(min(parallel, DIMENSIONS))]
    for position, (operand, map) in enumerate(zip(op.operands, op.indexing_maps, strict=False)):
        if isinstance(operand.type, MemRefType):
            owned = all(loop in map.results for loop in distributed) and marker_of(op) != COPY_TO_WORKGROUP_MEMORY
            owners = (_view(operand), *[map.results.index(loop) for loop in distributed]) if owned else None
            yield _Access(_buffer(operand), owners, writes=position >= len(op.inputs))


def _viewed(value: Value) -> Op | None:
    """The op that makes `value` a view of another buffer."""
    op = value.owner
    is_view = isinstance(op, Op) and op.has(Pure) and op.operands and isinstance(op.operands[0].type, MemRefType)
    return op if is_view and isinstance(op, Op) else None


def _buffer(value: Value) -> Value:
    while view := _viewed(value):
        value = view.operands[0]
    return value


def _view(value: Value) -> Hashable:
    """Equal for two copies of one view."""
    view = _viewed(value)
    return (view.name, view.attributes, view.operands) if view else value
