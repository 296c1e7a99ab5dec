"""Simplifies sizes, minimums and maximums with what loops say about their values.

    %r = scf.for %i = %c0 to %c16 step %c4 iter_args(%t = %init) -> (tensor<?xf32>) {
      %tile = affine.min affine_map<(i) -> (4, 16 - i)>(%i)
      %size = tensor.dim %t, %c0 : tensor<?xf32>
      ...

becomes

    %r = scf.for %i = %c0 to %c16 step %c4 iter_args(%t = %init) -> (tensor<?xf32>) {
      %tile = arith.constant 4 : index
      %size = tensor.dim %init, %c0 : tensor<?xf32>
      ...

The size of a carried value or a result comes from the initial value only if the body just updates it.
An `affine.min` or `affine.max` goes if one of its results wins for every value of the induction variables that it
takes. The pass also folds ops and removes dead ones.
"""

from pyopt.ir.operation import Op
from pyopt.rewrite.greedy import apply_greedily
from pyopt.rewrite.passes import define_pass
from pyopt.transforms.loops.simplification import LOOP_SIMPLIFICATIONS


@define_pass(title="SCFForLoopCanonicalization", parallel=True)
def scf_for_loop_canonicalization(root: Op) -> None:
    apply_greedily(root, LOOP_SIMPLIFICATIONS)
