"""Spells out each named linalg op as a `linalg.generic`.

    linalg.dot ins(%a, %b : memref<8xf32>, memref<8xf32>) outs(%c : memref<f32>)

becomes

    linalg.generic {indexing_maps = [#each, #each, #scalar], iterator_types = ["reduction"]}
        ins(%a, %b : memref<8xf32>, memref<8xf32>) outs(%c : memref<f32>) {
    ^bb0(%in: f32, %in_0: f32, %out: f32):
      %0 = arith.mulf %in, %in_0 : f32
      %1 = arith.addf %out, %0 : f32
      linalg.yield %1 : f32
    }

Other attributes of the op are dropped. The old `linalg.conv` and `linalg.pooling_*` stay if they have
padding, which indexing maps can't express.
"""

from pyopt.ir.operation import Op
from pyopt.rewrite.greedy import apply_greedily
from pyopt.rewrite.passes import define_pass
from pyopt.transforms.named_ops import generalize


@define_pass(title="LinalgGeneralizeNamedOpsPass", parallel=True)
def linalg_generalize_named_ops(op: Op) -> None:
    apply_greedily(op, [generalize])
