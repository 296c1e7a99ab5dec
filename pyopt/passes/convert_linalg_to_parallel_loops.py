"""Replaces each structured linalg op on memrefs by loops, with `scf.parallel` for its parallel iterators.

    linalg.matmul ins(%a, %b : memref<4x2xf32>, memref<2x8xf32>) outs(%c : memref<4x8xf32>)

becomes

    scf.parallel (%m, %n) = (%c0, %c0) to (%c4, %c8) step (%c1, %c1) {
      scf.for %k = %c0 to %c2 step %c1 {
        ...
      }
    }

Adjacent parallel iterators share one loop, and the order of iterators is kept. Ops on tensors stay as they are.
"""

from pyopt.ir.operation import Op
from pyopt.rewrite.passes import define_pass
from pyopt.rewrite.releases import AS_OF_THE_INPUT, AsOf, rules_as_of
from pyopt.transforms.linalg_loops import lower_all_to_loops


@define_pass(title="ConvertLinalgToParallelLoopsPass", parallel=True)
def convert_linalg_to_parallel_loops(op: Op, *, as_of: AsOf = AS_OF_THE_INPUT) -> None:
    with rules_as_of(as_of):
        lower_all_to_loops(op, parallel=True)
