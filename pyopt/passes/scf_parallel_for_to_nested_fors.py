"""Turns each `scf.parallel` into a nest of `scf.for`, which carries the values of its reductions.

    scf.parallel (%i, %j) = (%c0, %c0) to (%m, %n) step (%c1, %c1) { ... }

becomes

    scf.for %i = %c0 to %m step %c1 {
      scf.for %j = %c0 to %n step %c1 { ... }
    }
"""

from pyopt.dialects import scf
from pyopt.ir.operation import Op
from pyopt.rewrite.passes import define_pass
from pyopt.transforms.loops.lowering import serialize


@define_pass(title="SCFParallelForToNestedFors", parallel=True)
def scf_parallel_for_to_nested_fors(root: Op) -> None:
    for loop in root.walk(scf.Parallel):
        serialize(loop)
