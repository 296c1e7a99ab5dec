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
from pyopt.ir.operation import Op
from pyopt.rewrite.passes import define_pass
from pyopt.transforms.loops.invariants import hoist_invariants


@define_pass(title="LoopInvariantCodeMotion", parallel=True)
def loop_invariant_code_motion(root: Op) -> None:
    for loop in reversed(root.walk(LoopLike)):  # inner loops first, so that an op can leave a whole nest
        hoist_invariants(loop)
