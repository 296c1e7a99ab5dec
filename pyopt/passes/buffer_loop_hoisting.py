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

It stays in a parallel loop, in one that passes the buffer on or computes its size, and if it is freed already.
"""

from pyopt.dialects import memref
from pyopt.ir.interfaces.functions import FunctionLike
from pyopt.ir.interfaces.loops import LoopLike
from pyopt.ir.operation import Op
from pyopt.rewrite.passes import define_pass
from pyopt.rewrite.rewriter import Rewriter
from pyopt.transforms.bufferization.placement import Reach, is_on_cycle, reach_of


@define_pass(title="BufferLoopHoistingPass")
def buffer_loop_hoisting(function: FunctionLike) -> None:
    rewriter = Rewriter()
    for op in function.walk(memref.Allocation):
        if isinstance(op.parent_op, LoopLike) and not (reach := reach_of(op.result)).is_pinned:
            while (loop := op.parent_op) and _can_leave(op, loop, reach):
                op.move_before(loop)
                rewriter.changed(op)


def _can_leave(op: Op, loop: Op, reach: Reach) -> bool:
    if not isinstance(loop, LoopLike) or loop.is_parallel or is_on_cycle(op.block):
        return False
    body = op.block.region
    is_passed_on = any(alias.owner is body.entry or not body.defines(alias) for alias in reach.aliases)
    return not (is_passed_on or any(map(body.defines, op.operands)))
