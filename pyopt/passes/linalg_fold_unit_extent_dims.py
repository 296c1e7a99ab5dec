"""Removes loops of one trip from `linalg.generic`, and dimensions of size 1 from its operands, pads and slices.

    %r = linalg.generic {...} ins(%a : tensor<1x8xf32>) outs(%b : tensor<1x8xf32>) {...}

becomes

    %in = tensor.collapse_shape %a [[0, 1]] : tensor<1x8xf32> into tensor<8xf32>
    %out = tensor.collapse_shape %b [[0, 1]] : tensor<1x8xf32> into tensor<8xf32>
    %flat = linalg.generic {...} ins(%in : tensor<8xf32>) outs(%out : tensor<8xf32>) {...}
    %r = tensor.expand_shape %flat [[0, 1]] output_shape [1, 8] : tensor<8xf32> into tensor<1x8xf32>

The reshapes between two such ops cancel. An op stays if it would have to reshape a memref with a layout, or a tensor
with an encoding. An op on tensors that has no reduction left reads its outputs as inputs, and writes empty tensors.
"""

from typing import Annotated

from pyopt.ir.operation import Op
from pyopt.rewrite.passes import define_pass
from pyopt.transforms.fusion.unit_dims import fold_unit_extent_dims


@define_pass(title="LinalgFoldUnitExtentDimsPass", parallel=True)
def linalg_fold_unit_extent_dims(
    op: Op,
    *,
    use_rank_reducing_slices: Annotated[bool, "Drop dimensions by slices and subviews, not reshapes."] = False,
) -> None:
    fold_unit_extent_dims(op, by_slices=use_rank_reducing_slices)
