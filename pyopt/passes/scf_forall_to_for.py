"""Turns each `scf.forall` on memrefs into a nest of `scf.for`.

    scf.forall (%i, %j) in (%m, 8) { ... }

becomes

    scf.for %i = %c0 to %m step %c1 {
      scf.for %j = %c0 to %c8 step %c1 { ... }
    }
"""

from pyopt.dialects import scf
from pyopt.ir.operation import Op
from pyopt.rewrite.passes import define_pass
from pyopt.transforms.loops.lowering import forall_to_for


@define_pass(title="SCFForallToForLoop", parallel=True)
def scf_forall_to_for(root: Op) -> None:
    for loop in root.walk(scf.Forall):
        forall_to_for(loop)
