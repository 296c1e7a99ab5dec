"""Moves ops that give the same result in every trip in front of their loop.

    scf.for %i = %lb to %ub step %s {
      %area = arith.muli %width, %height : index
      func.call @visit(%i, %area) : (index, index) -> ()
    }

becomes

    %area = arith.muli %width, %height : index
    scf.for %i = %lb to %ub step %s {
      func.call @visit(%i, %area) : (index, index) -> ()
    }

A loop may never run, so an op moves only if it touches no memory, is sure to end, and is defined for any operands.
A division needs a harmless constant divisor, a slice or an element must be known to be in bounds, a cast may assert
nothing, and an inner loop needs a step of 1. Subgroup ops stay. Nothing moves out of a conditional, though a whole
conditional may.
"""

from pyopt.ir.interfaces.loops import LoopLike
from pyopt.ir.interfaces.speculation import can_run_early
from pyopt.ir.operation import Op
from pyopt.ir.traits import DependsOnParent, Terminator
from pyopt.rewrite.passes import define_pass
from pyopt.rewrite.rewriter import Rewriter


@define_pass(title="LoopInvariantCodeMotion", parallel=True)
def loop_invariant_code_motion(root: Op) -> None:
    for loop in reversed(root.walk(LoopLike)):  # inner loops first, so that an op can leave a whole nest
        rewriter = Rewriter(loop)
        for op in [op for region in loop.regions if region.blocks for op in region.entry]:
            if _is_invariant(op, loop) and can_run_early(op):
                rewriter.move(op)


def _is_invariant(op: Op, loop: Op) -> bool:
    """A value from inside the loop that `op` can see is defined in the very block of `op`."""
    if op.has(Terminator) or op.has(DependsOnParent):
        return False
    return all(operand.block.parent_op is not loop for nested in op.walk() for operand in nested.operands)
