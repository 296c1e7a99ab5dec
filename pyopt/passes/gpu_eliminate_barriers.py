"""Erases each `gpu.barrier` that orders no accesses.

    memref.store %x, %a[%i] : memref<32xf32, 3>
    gpu.barrier
    %y = memref.load %b[%j] : memref<32xf32>

becomes

    memref.store %x, %a[%i] : memref<32xf32, 3>
    %y = memref.load %b[%j] : memref<32xf32>

A barrier stays if something since the barrier before it, and something up to the next, may touch one buffer, and one
of the two writes. In a loop, the neighbouring trips count too. Two arguments may be one buffer, unless one is
`llvm.noalias`. Outside a kernel or a launch, and among branches, a barrier is assumed to be needed.
"""

from collections.abc import Generator, Iterator
from itertools import product

from pyopt.analysis.aliasing import Aliasing
from pyopt.analysis.views import is_allocation, is_buffer
from pyopt.dialects import gpu, scf
from pyopt.ir.effects import Effect
from pyopt.ir.graph import Value
from pyopt.ir.interfaces.loops import LoopLike
from pyopt.ir.interfaces.regions import RegionBranch
from pyopt.ir.operation import Op
from pyopt.ir.traits import Convergent, Terminator
from pyopt.rewrite.passes import define_pass
from pyopt.rewrite.rewriter import Rewriter
from pyopt.transforms.mapping.workgroup_memory import is_workgroup_memory

Access = tuple[Effect, Value | None]

_ANYTHING: Access = "write", None


@define_pass(title="GpuEliminateBarriers", parallel=True)
def gpu_eliminate_barriers(op: Op) -> None:
    aliasing = Aliasing(op)
    for barrier in op.walk(gpu.Barrier):
        before, after = (
            dict.fromkeys(it for it in _accesses_from(barrier, forward) if not _is_private(it[1], barrier, aliasing))
            for forward in (False, True)
        )
        if not any(_conflict(*pair, aliasing) for pair in product(before, after)):
            Rewriter(barrier).erase(barrier)


def _accesses_from(op: Op, forward: bool) -> Iterator[Access]:
    """Those that a thread may make between the op and the next barrier, in one direction."""
    if (yield from _accesses_along(op.next if forward else op.prev, forward)):
        return
    parent = op.parent_op
    assert parent
    if len(op.block.region.blocks) > 1:
        yield _ANYTHING
    elif isinstance(parent, LoopLike | RegionBranch):
        if isinstance(parent, scf.For):
            yield from _accesses_along(op.block.first if forward else op.block.last, forward)
        elif isinstance(parent, LoopLike):
            yield from _accesses_in(parent)
        yield from _accesses_from(parent, forward)
    elif not (isinstance(parent, gpu.Launch) or (isinstance(parent, gpu.Func) and parent.is_kernel)):
        yield _ANYTHING


def _accesses_along(op: Op | None, forward: bool) -> Generator[Access, None, bool]:
    """Within a block. Says whether it ended at a barrier."""
    while op and not isinstance(op, gpu.Barrier):
        yield from _accesses_in(op)
        op = op.next if forward else op.prev
    return op is not None


def _accesses_in(root: Op) -> Iterator[Access]:
    for op in root.walk():
        if (effects := op.effects()) is not None:
            yield from (access for access in effects if access[0] != "allocate")
        elif any(map(is_buffer, op.operands)) or not (op.has(Convergent) or op.has(Terminator)):
            yield _ANYTHING


def _conflict(first: Access, second: Access, aliasing: Aliasing) -> bool:
    (_, one), (_, other) = first, second
    if first[0] == second[0] == "read":
        return False
    if not (one and other):
        return True
    pairs = product(aliasing.buffers(one), aliasing.buffers(other))
    return any(not _are_apart(*pair) and aliasing.may_share_buffer(*pair) for pair in pairs)


def _are_apart(first: Value, second: Value) -> bool:
    """What a kernel or a launch declares lies apart from all that it declares besides, and from what it is given."""
    if first is second:
        return False
    return any(
        _is_attribution(one) and _is_entry_or_outer(other, one) for one, other in ((first, second), (second, first))
    )


def _is_attribution(buffer: Value) -> bool:
    owner = buffer.block.parent_op
    return isinstance(owner, gpu.WithAttributions) and buffer in owner.body.arguments[owner.first_attribution :]


def _is_entry_or_outer(buffer: Value, attribution: Value) -> bool:
    return buffer.owner is attribution.owner or not attribution.block.region.defines(buffer)


def _is_private(value: Value | None, barrier: Op, aliasing: Aliasing) -> bool:
    """Whether each thread has its own such buffer."""
    scope = barrier.enclosing(gpu.WithAttributions)
    if not (value and scope):
        return False
    return all(
        buffer in scope.private_attributions
        or (is_allocation(buffer) and scope.body.defines(buffer) and not is_workgroup_memory(buffer))
        for buffer in aliasing.buffers(value)
    )
