"""Moves what is the same in every trip in front of a loop."""

from pyopt.ir.interfaces.loops import LoopLike
from pyopt.ir.interfaces.speculation import can_run_early
from pyopt.ir.operation import Op
from pyopt.ir.traits import DependsOnParent, Terminator
from pyopt.rewrite.rewriter import Rewriter


def hoist_invariants(loop: LoopLike) -> None:
    """Takes the ops directly in the loop that may also run if it has no trips."""
    rewriter = Rewriter(loop)
    for op in [op for region in loop.regions if region.blocks for op in region.entry]:
        if _is_invariant(op, loop) and can_run_early(op):
            rewriter.move(op)


def _is_invariant(op: Op, loop: Op) -> bool:
    """A value from inside the loop that `op` can see is defined in the very block of `op`."""
    if op.has(Terminator) or op.has(DependsOnParent):
        return False
    return all(operand.block.parent_op is not loop for nested in op.walk() for operand in nested.operands)
