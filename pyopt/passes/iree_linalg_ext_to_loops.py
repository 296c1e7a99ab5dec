"""Spells out each `linalg_ext` op on memrefs as `scf.for` loops around its scalar implementation.

    linalg_ext.reverse dimensions(dense<0> : tensor<1xi64>) ins(%in : memref<8xi32>) outs(%out : memref<8xi32>)

becomes

    scf.for %i = %c0 to %c8 step %c1 {
      %mirrored = arith.subi %c7, %i : index
      %element = memref.load %in[%i] : memref<8xi32>
      memref.store %element, %out[%mirrored] : memref<8xi32>
    }

A sort becomes a bubble sort, and each block of an fft becomes a `linalg.generic`. Ops on tensors stay.
The pass also folds ops and removes unused ones.
"""

from pyopt.ir.interfaces.functions import FunctionLike
from pyopt.ir.tiling import Tileable
from pyopt.rewrite.greedy import apply_greedily
from pyopt.rewrite.passes import define_pass
from pyopt.rewrite.releases import AS_OF_THE_INPUT, AsOf, rules_as_of
from pyopt.transforms.linalg_loops import lower_to_loops


@define_pass(title="LinalgExtToLoopsPass")
def iree_linalg_ext_to_loops(function: FunctionLike, *, as_of: AsOf = AS_OF_THE_INPUT) -> None:
    for op in reversed(function.walk(Tileable)):
        if not (op.has_tensors or op.dialect == "linalg"):  # which has a pass of its own
            lower_to_loops(op, parallel=False)
    with rules_as_of(as_of):
        apply_greedily(function)
