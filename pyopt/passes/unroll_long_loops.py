"""Unrolls the innermost loops of each kernel that would iterate too often for lavapipe.

    %sum = scf.for %i = %c0 to %c100001 step %c1 iter_args(%partial = %zero) -> f32 { BODY(%i) }

becomes

    %most = scf.for %i = %c0 to %c100000 step %c2 iter_args(%partial = %zero) -> f32 { BODY(%i) BODY(%i + 1) }
    %sum = BODY(%c100000)

That driver silently stops an invocation's loops after 65,535 iterations in all. The trips of each innermost loop
with constant bounds are halved until the kernel is within `budget`, or the loop's body has 2,048 ops. Everything runs
in its old order. It takes kernels with `known_grid_size` and `known_block_size`, after `--lower-affine`.
"""

from collections.abc import Sequence
from typing import Annotated

from pyopt.dialects import arith, gpu, scf
from pyopt.dialects.scf.trips import constant_bound, trips_of
from pyopt.ir.builder import Builder
from pyopt.ir.graph import Value
from pyopt.ir.interfaces.loops import LoopLike
from pyopt.rewrite.passes import define_pass
from pyopt.rewrite.rewriter import Rewriter
from pyopt.transforms.mapping.loop_budget import LAVAPIPE_BUDGET, IterationCounter

_LARGEST_BODY = 2048  # ops; a driver's compile time grows faster than the body


@define_pass(title="UnrollLongLoopsPass")
def unroll_long_loops(
    kernel: gpu.Func, *, budget: Annotated[int, "The iterations that one invocation may run."] = LAVAPIPE_BUDGET
) -> None:
    grid, block = kernel.known_grid_size, kernel.known_block_size
    while grid and block and IterationCounter(grid, block, {}).passes_in(kernel) > budget:
        loops = list(filter(_can_halve, kernel.walk(scf.For)))
        if not loops:
            return
        for loop in loops:
            _halve(loop)


def _can_halve(loop: scf.For) -> bool:
    ops = loop.body.walk()
    is_innermost = not any(isinstance(op, LoopLike) for op in ops)
    is_constant = None not in map(constant_bound, (loop.lower, loop.upper, loop.step))
    return is_innermost and is_constant and 2 * len(ops) <= _LARGEST_BODY


def _halve(loop: scf.For) -> None:
    """Pairs of trips stay in a loop, if there are several. The trips that are left follow it."""
    first, step = (constant_bound(bound, loop.unsigned) or 0 for bound in (loop.lower, loop.step))
    trips, builder, type = trips_of(loop) or 0, Rewriter(loop), loop.lower.type
    paired = trips - trips % 2 if trips >= 4 else 0
    carried = list(loop.inits)
    if paired:
        upper = loop.upper if paired == trips else builder.constant(first + paired * step, type)
        halved = builder.add(scf.For.build(loop.lower, upper, builder.constant(2 * step, type), loop.inits))
        halved.unsigned = loop.unsigned
        inside = Rewriter(halved.terminator)
        between = _copy_trip(inside, loop, halved.induction_variable, halved.carried)
        second = inside.value(arith.AddI(halved.induction_variable, loop.step))
        inside.set_operands(halved.terminator, _copy_trip(inside, loop, second, between))
        carried = list(halved.results)
    for trip in range(paired, trips):
        carried = _copy_trip(builder, loop, builder.constant(first + trip * step, type), carried)
    builder.replace(loop, carried)


def _copy_trip(builder: Builder, loop: scf.For, counter: Value, carried: Sequence[Value]) -> list[Value]:
    """Gives what the copy yields."""
    copies = dict(zip(loop.body.arguments, [counter, *carried], strict=True))
    for op in loop.body.entry.ops[:-1]:
        builder.add(op.clone(copies))
    return [copies.get(value, value) for value in loop.terminator.operands]
