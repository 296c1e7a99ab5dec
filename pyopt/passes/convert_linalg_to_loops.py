"""Replaces each structured linalg op on memrefs by a nest of `scf.for` loops.

    linalg.fill ins(%value : f32) outs(%buffer : memref<8xf32>)

becomes

    scf.for %i = %c0 to %c8 step %c1 {
      memref.store %value, %buffer[%i] : memref<8xf32>
    }

Ops on tensors stay as they are.
"""

from pyopt.ir.operation import Op
from pyopt.rewrite.passes import define_pass
from pyopt.transforms.linalg_loops import lower_all_to_loops


@define_pass("ConvertLinalgToLoopsPass", local=True)
def run(op: Op) -> None:
    lower_all_to_loops(op, parallel=False)
