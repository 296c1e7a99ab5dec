"""Turns each `scf.forall` on memrefs into an `scf.parallel`, which keeps its `mapping`.

    scf.forall (%i, %j) in (%m, 8) { ... }

becomes

    scf.parallel (%i, %j) = (%c0, %c0) to (%m, %c8) step (%c1, %c1) { ... }
"""

from pyopt.dialects import scf
from pyopt.ir.operation import Op
from pyopt.rewrite.passes import define_pass
from pyopt.transforms.loops.lowering import forall_to_parallel


@define_pass(title="SCFForallToParallelLoop", parallel=True)
def scf_forall_to_parallel(root: Op) -> None:
    for loop in root.walk(scf.Forall):
        forall_to_parallel(loop)
