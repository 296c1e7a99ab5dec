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
from pyopt.rewrite.releases import AS_OF_THE_INPUT, AsOf, rules_as_of
from pyopt.transforms.linalg_loops import lower_all_to_loops


@define_pass(title="ConvertLinalgToLoopsPass", parallel=True)
def convert_linalg_to_loops(op: Op, *, as_of: AsOf = AS_OF_THE_INPUT) -> None:
    with rules_as_of(as_of):
        lower_all_to_loops(op, parallel=False)
