"""Decides whether a function still does the same once the work of some ops is shared out on a grid.

Every invocation then runs the whole function, and only the shared ops are split. Invocations of one workgroup can wait
for each other at a barrier. Workgroups can't, so what passes between two ops must stay inside one of them.
"""

from collections.abc import Container, Iterator, Sequence
from itertools import combinations, combinations_with_replacement, product

from pyopt.analysis.aliasing import Alias, Aliasing
from pyopt.analysis.views import is_buffer
from pyopt.dialects import cf, func, linalg
from pyopt.dialects.linalg.subscripts import loops_in
from pyopt.ir.effects import all_effects
from pyopt.ir.graph import Value
from pyopt.ir.interfaces.calls import CallLike
from pyopt.ir.interfaces.functions import FunctionLike
from pyopt.ir.operation import Op
from pyopt.ir.tiling import Tileable
from pyopt.support.diagnostics import CompileError
from pyopt.transforms.mapping.accesses import Access, Accesses, Kernel, Share, loops_around
from pyopt.transforms.mapping.launch import uses_invocation_ids
from pyopt.transforms.mapping.workgroup_memory import is_workgroup_memory

_MOVE_OUT = "move it to the function that launches this one"


def check_grid(function: Kernel, shares: Sequence[Share]) -> None:
    """Raises an error unless these ops can be shared out among workgroups."""
    accesses = _check_any_mapping(function, shares)
    for earlier, later in combinations_with_replacement(accesses.shared, 2):
        if (earlier is later and not loops_around(later)) or not any(conflicts(accesses, earlier, later)):
            continue
        if earlier is later:
            error = later.error("can't be distributed inside a loop, between whose trips workgroups can't wait")
            raise error.note(loops_around(later)[0].location, "launch the function once for each trip of this loop")
        error = later.error("can't share a grid with an earlier op: their tiles of a buffer don't line up")
        raise error.note(earlier.location, "tile both ops alike, or give this one a function of its own")
    for mine in (access for listed in accesses.shared.values() for access in listed if access.writes):
        if allocation := _private_allocation(mine, accesses):
            raise _not_shared(allocation, mine)
        for other in accesses.beside:
            if other.effect == "read" and accesses.conflict(mine, other):
                error = other.op.error(f"reads a buffer that other workgroups may be writing; {_MOVE_OUT}")
                raise error.note(mine.op.location, "this op may write it")


def check_workgroup(function: Kernel, shares: Sequence[Share]) -> Accesses:
    """Raises an error unless these ops can be shared out within a workgroup, given barriers where accesses conflict."""
    accesses = _check_any_mapping(function, shares)
    everyone = [access for listed in accesses.shared.values() for access in listed]
    for mine in everyone:
        if mine.writes and (allocation := _private_allocation(mine, accesses)):
            others = [it for it in [*everyone, *accesses.beside] if it.op is not mine.op and it.effect != "free"]
            returned = [Access(function, "read", it) for it in function.body.entry.terminator.operands if is_buffer(it)]
            repeats = [mine] if loops_around(mine.op) else []
            if any(accesses.conflict(mine, other) for other in [*others, *returned, *repeats]):
                raise _not_shared(allocation, mine)
    return accesses


def conflicts(accesses: Accesses, first: Op, second: Op) -> Iterator[bool]:
    return (accesses.conflict(*pair) for pair in product(accesses.shared[first], accesses.shared[second]))


def _check_any_mapping(function: Kernel, shares: Sequence[Share]) -> Accesses:
    accesses = Accesses(function, shares)
    for op, axes in shares:
        if isinstance(op, Tileable) and (axes is None or axes):
            check_points_apart(op, accesses.aliasing)
    if isinstance(function, FunctionLike):
        _check_not_called(function, accesses)
        if uses_invocation_ids(function):
            accesses.beside.clear()  # the function is written for one invocation, and orders its other accesses itself
    for access in accesses.beside:
        _check_repeatable(access, accesses)
    return accesses


def _check_not_called(function: FunctionLike, accesses: Accesses) -> None:
    users = [op for op in accesses.call_graph.users_of(function) if isinstance(op, CallLike | func.Constant)]
    if users:
        error = users[0].error(f"would run only one invocation of @{function.sym_name}, which is mapped to a grid")
        raise error.note(function.location, "make this function private and run --inline first, or remove the call")


def is_repeatable(access: Access, accesses: Accesses) -> bool:
    """An op that isn't shared out runs in every invocation, at no set time."""
    buffers = accesses.aliasing.buffers(access.buffer) if access.buffer else []
    are_own = bool(buffers) and all(map(accesses.is_own, buffers))
    return access.effect == "read" or (
        are_own and (access.effect == "free" or not any(map(is_workgroup_memory, buffers)))
    )


def _check_repeatable(access: Access, accesses: Accesses) -> None:
    if not is_repeatable(access, accesses):
        if access.effect == "free":
            raise access.op.error(f"would free its buffer in every invocation of the grid; {_MOVE_OUT}")
        raise access.op.error(f"may write memory, and every invocation of the grid would repeat it; {_MOVE_OUT}")


def _private_allocation(access: Access, accesses: Accesses) -> Op | None:
    for buffer in accesses.aliasing.buffers(access.buffer) if access.buffer else ():
        if isinstance(buffer.owner, Op) and accesses.is_own(buffer) and not is_workgroup_memory(buffer):
            return buffer.owner
    return None


def _not_shared(allocation: Op, access: Access) -> CompileError:
    error = allocation.error(
        "would give each invocation a buffer of its own; pass the buffer as an argument, or put it in workgroup memory"
    )
    return error.note(access.op.location, "here each invocation would write only a part of it")


def check_points_apart(op: Tileable, aliasing: Aliasing, loops: Container[int] | None = None) -> None:
    """The points of the op will run in no set order along `loops`, or all, so none may see what another writes."""
    for inner in op.walk()[1:]:
        _check_payload(inner, op.outputs, aliasing)
    written = op.destination_positions
    for first, second in combinations(range(len(op.operands)), 2):
        one, other = op.operands[first], op.operands[second]
        if second not in written or not (is_buffer(one) and is_buffer(other) and aliasing.may_alias(one, other)):
            continue
        if first in written or not is_in_place(op, first, second, aliasing):
            raise op.error(
                f"can't run in parallel: it writes operand #{second}, which may overlap operand #{first}; "
                "write to a buffer of its own"
            )
    for position in written if isinstance(op, linalg.Structured) else ():
        assert isinstance(op, linalg.Structured)
        moving = {loop for subscript in op.indexing_maps[position].results for loop in loops_in(subscript)}
        for loop, trips in enumerate(op.static_loop_ranges):
            is_shared = op.is_independent(loop) and (loops is None or loop in loops)
            if is_shared and loop not in moving and trips not in (0, 1):
                raise op.error(
                    f"can't run in parallel: all trips of loop #{loop} write the same elements of operand "
                    f"#{position}; make that loop a reduction"
                )


def _check_payload(op: Op, outputs: Sequence[Value], aliasing: Aliasing) -> None:
    effects = [] if isinstance(op, cf.Assert) else all_effects(op)
    if effects is None or any(effect != "read" for effect, _ in effects):
        raise op.error("may have effects, so the op around it can't run in parallel")
    if any(not read or aliasing.may_alias(read, output) for (_, read), output in product(effects, outputs)):
        raise op.error("reads a buffer that the op around it writes, so that op can't run in parallel")


def is_in_place(op: Tileable, read: int, written: int, aliasing: Aliasing) -> bool:
    """Whether each point reads just the element that it alone writes."""
    if not isinstance(op, linalg.Structured) or aliasing.alias(op.operands[read], op.operands[written]) != Alias.MUST:
        return False
    return op.indexing_maps[read] is op.indexing_maps[written] and op.indexing_maps[read].is_permutation


def check_not_permuted_in_place(op: Tileable, aliasing: Aliasing, verb: str = "tiled") -> None:
    """For tiles that run one after another. They change the order of points, which matters if one reads another's."""
    for read, written in product(range(len(op.operands)), op.destination_positions):
        one, other = op.operands[read], op.operands[written]
        is_same = read < written and is_buffer(one) and aliasing.alias(one, other) is Alias.MUST
        if is_same and not is_in_place(op, read, written, aliasing):
            raise op.error(f"can't be {verb}: it writes operand #{written}, and reads other elements of it as #{read}")
