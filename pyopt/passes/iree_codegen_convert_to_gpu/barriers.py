"""Decides where the invocations of a workgroup must wait for each other around tiles."""

from collections.abc import Sequence
from itertools import product

from pyopt.dialects.gpu.spelling import barrier
from pyopt.ir.interfaces.functions import FunctionLike
from pyopt.ir.operation import Op
from pyopt.ir.tiling import Tileable
from pyopt.rewrite.rewriter import Rewriter
from pyopt.transforms.linalg_loops import outer_parallel_loops
from pyopt.transforms.mapping.accesses import Share, loops_around
from pyopt.transforms.mapping.launch import DIMENSIONS
from pyopt.transforms.mapping.legality import check_workgroup
from pyopt.transforms.mapping.markers import COPY_TO_WORKGROUP_MEMORY, marker_of
from pyopt.transforms.mapping.workgroup_memory import is_workgroup_memory


def insert_barriers(function: FunctionLike, tiles: Sequence[Tileable]) -> None:
    """Puts one after each tile on workgroup memory, and between accesses that pass data among invocations."""
    accesses = check_workgroup(function, [_share(op) for op in tiles])
    order = {op: position for position, op in enumerate(function.walk())}
    shared = [access for listed in accesses.shared.values() for access in listed]
    beside = [access for access in accesses.beside if access.effect == "read"]

    def may_follow(later: Op, earlier: Op) -> bool:
        return order[earlier] < order[later] or any(loop.contains(later) for loop in loops_around(earlier)[-1:])

    for op, own in accesses.shared.items():
        before = [other for other in beside if may_follow(op, other.op)]
        after = [other for other in [*shared, *beside] if may_follow(other.op, op)]
        if any(accesses.conflict(*pair) for pair in product(own, before)):
            Rewriter(op).add(barrier())
        if any(map(is_workgroup_memory, op.operands)) or any(accesses.conflict(*it) for it in product(own, after)):
            Rewriter.after(op).add(barrier())


def _share(op: Tileable) -> Share:
    if marker_of(op) == COPY_TO_WORKGROUP_MEMORY:
        return Share(op)
    return Share(op, [(loop, 1) for loop in reversed(outer_parallel_loops(op)[:DIMENSIONS])])
