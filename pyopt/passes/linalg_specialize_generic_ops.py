"""Replaces each `linalg.generic` that does the work of a named op with that op.

    linalg.generic {indexing_maps = [#same, #same], ...} ins(%a : tensor<8xf32>) outs(%b : tensor<8xf32>) {
    ^bb0(%in: f32, %out: f32):
      %0 = math.exp %in : f32
      linalg.yield %0 : f32
    }

becomes

    linalg.exp ins(%a : tensor<8xf32>) outs(%b : tensor<8xf32>)

It finds fills, copies, transposes, broadcasts, the elementwise functions, `linalg.matmul`, `linalg.batch_matmul`,
convolutions and poolings. An elementwise op with several inputs of static shape first has those transposed and
broadcast by ops of their own. A payload with fast-math or overflow flags matches no named op.

Text in a spelling from before October 2024 stays as it is, since it can't hold all of these ops.
"""

from pyopt.dialects.linalg.contractions import MATMUL_MAPS
from pyopt.ir.operation import Op
from pyopt.rewrite.greedy import apply_greedily
from pyopt.rewrite.passes import define_pass
from pyopt.rewrite.patterns import pattern
from pyopt.transforms.named_ops import specialize, unfold_projections


@define_pass(title="LinalgSpecializeGenericOpsPass", parallel=True)
def linalg_specialize_generic_ops(op: Op) -> None:
    in_new_text = pattern(needs=MATMUL_MAPS)
    apply_greedily(op, [in_new_text(specialize), in_new_text(unfold_projections)])
