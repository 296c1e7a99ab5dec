"""Moves an allocation out of the loops whose trips can all use the same buffer.

    scf.for %i = %a to %b step %c1 {
      %m = memref.alloc() : memref<4xf32>
      ...
    }

becomes

    %m = memref.alloc() : memref<4xf32>
    scf.for %i = %a to %b step %c1 {
      ...
    }

It stays in a parallel loop, in one that passes the buffer on or computes its size, if it is freed already, and if a
size may be negative.
"""

from pyopt.dialects import memref
from pyopt.ir.interfaces.functions import FunctionLike
from pyopt.ir.interfaces.loops import LoopLike
from pyopt.ir.operation import Op
from pyopt.rewrite.passes import define_pass
from pyopt.rewrite.rewriter import Rewriter
from pyopt.transforms.bufferization.placement import Placement


@define_pass(title="BufferLoopHoistingPass")
def buffer_loop_hoisting(function: FunctionLike) -> None:
    placement = Placement(function)
    for op in filter(placement.may_run_early, function.walk(memref.Allocation)):
        while (loop := op.parent_op) and _can_leave(op, loop, placement):
            Rewriter(loop).move(op)


def _can_leave(op: Op, loop: Op, placement: Placement) -> bool:
    if not isinstance(loop, LoopLike) or loop.is_parallel or placement.is_on_cycle(op.block):
        return False
    body, aliases = op.block.region, placement.outermost_aliases(op.result)
    is_passed_on = any(alias.owner is body.entry or not body.defines(alias) for alias in aliases)
    return not (is_passed_on or placement.is_pinned(op.result) or any(map(body.defines, op.operands)))
