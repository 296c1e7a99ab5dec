"""Has the payload of a `linalg.generic` on tensors read the inputs whose subscripts are all constants.

    linalg.generic {...} ins(%row, %scale : tensor<4xf32>, tensor<f32>) outs(...) {
    ^bb0(%x: f32, %s: f32, %out: f32):

becomes

    linalg.generic {...} ins(%row : tensor<4xf32>) outs(...) {
    ^bb0(%x: f32, %out: f32):
      %s = tensor.extract %scale[] : tensor<f32>
"""

from pyopt.ir.operation import Op
from pyopt.rewrite.greedy import apply_greedily
from pyopt.rewrite.passes import define_pass
from pyopt.transforms.fusion.operands import inline_scalar_inputs


@define_pass(title="LinalgInlineScalarOperandsPass", parallel=True)
def linalg_inline_scalar_operands(op: Op) -> None:
    apply_greedily(op, [inline_scalar_inputs])
