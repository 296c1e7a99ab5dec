"""Gives each iteration of a public function's outermost `scf.parallel` to one workgroup.

    scf.parallel (%i, %j) = (%c0, %c0) to (%c64, %c48) step (%c8, %c16) {
      ...
    }

becomes, with 3 by 8 workgroups recorded on the function,

    %i = arith.muli %block_id_y, %c8 : index
    %j = arith.muli %block_id_x, %c16 : index
    ...

The first three dimensions are mapped, the innermost of them to x, and further ones become `scf.for`.
If the function already records another count, or the bounds don't follow from its arguments, the loop
is distributed cyclically, which is right for any count. Inside a `hal.executable` nothing is recorded:
without `cyclic`, the host must launch one workgroup for each iteration. Workgroups can't wait for each
other, so the loop must be the only one at its level, outside other loops, and without reductions. Ops
beside it may write only their own allocations, and may not read what it writes. The design is IREE's.
"""

from typing import Annotated

from pyopt.dialects import scf
from pyopt.ir.affine_expr import AffineExpr
from pyopt.ir.interfaces.functions import FunctionLike
from pyopt.ir.operation import Op
from pyopt.rewrite.passes import define_pass
from pyopt.transforms.mapping import distribution, launch
from pyopt.transforms.mapping.accesses import Share, loops_around
from pyopt.transforms.mapping.legality import check_grid
from pyopt.transforms.mapping.parameters import in_parameters


@define_pass(title="MapParallelLoopsToWorkgroups", reads_callers=True)
def map_parallel_loops_to_workgroups(
    root: Op, *, cyclic: Annotated[bool, "Keep a loop, so that any number of workgroups is right."] = False
) -> None:
    for function in launch.public_functions(root):
        loops = [loop for loop in function.walk(scf.Parallel) if not loop.enclosing(scf.Parallel)]
        if loops:
            _check_mappable(loops)
            if launch.uses_workgroup_ids(function):
                raise loops[0].error("can't be mapped to workgroups in a function that asks for their ids already")
            check_grid(function, [Share(loops[0])])
            loop = distribution.fit_to_grid(loops[0], _spanned_dimensions(function))
            exact = launch.in_executable(function) or _record_count(function, loop)
            processors = distribution.processors_for(loop, distribution.workgroups)
            if exact and not cyclic:
                distribution.distribute_one_each(loop, processors, guard=False)
            else:
                distribution.distribute_cyclically(loop, processors)
            launch.state_distinct_buffers(function)


def _check_mappable(loops: list[scf.Parallel]) -> None:
    loop, *others = loops
    if others:
        error = others[0].error("can't be mapped to workgroups, which can't wait for an earlier loop to end")
        raise error.note(loop.location, "give this loop a function of its own")
    if loop.results:
        raise loop.error("has reductions, which can't be mapped to workgroups")
    if loops_around(loop):
        raise loop.error("is inside a sequential loop, between whose trips workgroups can't wait for each other")


def _spanned_dimensions(function: FunctionLike) -> int:
    count = launch.workgroup_count(function)
    return launch.spanned_axes([along.constant for along in count.results]) if count else 0


def _record_count(function: FunctionLike, loop: scf.Parallel) -> bool:
    """Says whether the function now has exactly one workgroup for each iteration."""
    bounds = zip(loop.lower, loop.upper, loop.step, strict=True)
    trips = [_trip_count(*(in_parameters(bound, function) for bound in triple)) for triple in bounds][::-1]
    if recorded := launch.workgroup_count(function):
        return list(recorded.results[: len(trips)]) == trips
    launch.set_workgroup_count(function, [count or 1 for count in trips])
    return None not in trips


def _trip_count(lower: AffineExpr | None, upper: AffineExpr | None, step: AffineExpr | None) -> AffineExpr | None:
    count = (upper - lower).ceildiv(step) if lower and upper and step else None
    return None if count and (count.constant or 0) < 0 else count
