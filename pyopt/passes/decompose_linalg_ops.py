"""Writes `linalg.softmax`, `linalg.pack` and `linalg.unpack`, which have no loop nest of their own, as generic ops.

    %plain = linalg.unpack %tiles inner_dims_pos = [0] inner_tiles = [4] into %out : tensor<2x4xf32> -> tensor<7xf32>

becomes

    %plain = linalg.generic {...} outs(%out : tensor<7xf32>) {
    ^bb0(%old: f32):
      %i = linalg.index 0 : index
      %tile = arith.divui %i, %c4 : index
      %place = arith.remui %i, %c4 : index
      %0 = tensor.extract %tiles[%tile, %place] : tensor<2x4xf32>
      linalg.yield %0 : f32
    } -> tensor<7xf32>

Tile sizes may be dynamic. A softmax takes four ops: the greatest score, the exponentials, their sum, and the quotients.
"""

from pyopt.dialects import linalg
from pyopt.ir.operation import Op
from pyopt.rewrite.passes import define_pass
from pyopt.transforms.decompositions import decompose_pack, decompose_softmax, decompose_unpack


@define_pass(title="DecomposeLinalgOps", parallel=True)
def decompose_linalg_ops(root: Op) -> None:
    for op in root.walk():
        match op:
            case linalg.Softmax():
                decompose_softmax(op)
            case linalg.Pack():
                decompose_pack(op)
            case linalg.Unpack():
                decompose_unpack(op)
