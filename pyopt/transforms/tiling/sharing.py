"""Decides whether the ops of a function can share one grid of workgroups.

Every workgroup runs the whole function, and none can wait for another. So an element that one op writes
and another touches must belong to the same workgroup in both: their tiles must *line up*.
"""

from collections.abc import Hashable, Sequence
from itertools import combinations_with_replacement, product, takewhile
from typing import NamedTuple

from pyopt.dialects import memref, scf
from pyopt.ir.effects import integer_of
from pyopt.ir.graph import Value
from pyopt.ir.interfaces.functions import FunctionLike
from pyopt.ir.interfaces.tiling import Tileable
from pyopt.ir.operation import Op
from pyopt.ir.shaped import MemRefType
from pyopt.ir.traits import IsolatedFromAbove, RecursiveEffects
from pyopt.transforms.buffers import Access, accesses_of, buffer_of, may_overlap, view_key
from pyopt.transforms.workgroup_memory import is_workgroup_memory


class Share(NamedTuple):
    """How an op is split among workgroups: by x, y and z, a loop and its tile size. It may have fewer, or none."""

    op: Tileable
    axes: Sequence[tuple[int, int]]


def check_sharing(function: FunctionLike, shares: Sequence[Share]) -> None:
    accesses = {share.op: _accesses(share) for share in shares}
    for earlier, later in combinations_with_replacement(accesses, 2):
        if earlier is later and not _loops_around(later):
            continue
        if not any(one.conflicts_with(other) for one, other in product(accesses[earlier], accesses[later])):
            continue
        if earlier is later:
            raise later.error("can't be distributed inside a loop, between whose trips workgroups can't wait")
        error = later.error("can't share a grid with an earlier op: their tiles of a buffer don't line up")
        raise error.note(earlier.location, "tile both ops alike, or give this one a function of its own")
    written = [access.buffer for listed in accesses.values() for access in listed if access.writes]
    _check_buffers(written)
    for op in function.body.walk():
        if not isinstance(op, Tileable) and RecursiveEffects not in op.traits:
            _check_bystander(op, written)


def _accesses(share: Share) -> list[Access]:
    op = share.op

    def owners_at(position: int) -> Hashable | None:
        rulers = [_ruler(op, op.operands[position], op.walked_axis(position, loop)) for loop, _ in share.axes]
        tile_sizes = [size for _, size in share.axes]
        return None if None in rulers else (*rulers, *tile_sizes)

    return accesses_of(op, owners_at)


def _ruler(op: Op, view: Value, axis: int | None) -> Hashable | None:
    """Equal for two views that number the elements along an axis alike, in every trip of the loops around `op`."""
    if axis is None:
        return None
    steps = []
    while isinstance(maker := view.owner, memref.SubView | memref.Cast) and isinstance(maker.source.type, MemRefType):
        if isinstance(maker, memref.SubView):
            axis = [kept for kept in range(maker.source.type.rank) if kept not in maker.dropped_dims][axis]
            offset, stride = (_known(it[axis]) for it in (maker.mixed_offsets, maker.mixed_strides))
            steps += [offset, stride] if (offset, stride) != (0, 1) else []
        view = maker.source
    values = [view, *[step for step in steps if isinstance(step, Value)]]
    if any(region.defines(value) for loop in _loops_around(op) for region in loop.regions for value in values):
        return None
    return view_key(view), axis, *steps


def _known(number: Value | int) -> Value | int:
    return number if (constant := integer_of(number)) is None else constant


def _loops_around(op: Op) -> list[Op]:
    around = takewhile(lambda outer: not outer.has(IsolatedFromAbove), op.ancestors())
    return [outer for outer in around if not isinstance(outer, scf.If)]


def _check_buffers(written: Sequence[Value]) -> None:
    for buffer in map(buffer_of, written):
        if isinstance(buffer.owner, memref.Allocation) and not is_workgroup_memory(buffer):
            raise buffer.owner.error("would give each invocation a buffer of its own; pass the buffer as an argument")


def _check_bystander(op: Op, written: Sequence[Value]) -> None:
    """An op that isn't tileable runs in every invocation, at no set time."""
    buffers = [operand for operand in op.operands if isinstance(operand.type, MemRefType)]
    effects = op.effects()
    kinds = ["write"] * len(buffers) if effects is None else [effect for effect, _ in effects]
    if "write" in kinds:
        raise op.error("may write memory, and every invocation of the grid would repeat it")
    if "free" in kinds and not all(map(is_workgroup_memory, buffers)):
        raise op.error("would free its buffer in every invocation of the grid")
    if "read" in kinds and any(may_overlap(buffer, other) for buffer, other in product(buffers, written)):
        raise op.error("reads a buffer that other workgroups may be writing")
