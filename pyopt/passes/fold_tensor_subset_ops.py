"""Makes vector transfers and insertions go straight to the tensor behind a slice.

    %tile = tensor.extract_slice %t[%row, 8] [4, 4] [1, 1] : tensor<16x16xf32> to tensor<4x4xf32>
    %v = vector.transfer_read %tile[%c1, %c0], %zero {in_bounds = [true]} : tensor<4x4xf32>, vector<4xf32>

becomes

    %0 = affine.apply affine_map<()[s0] -> (s0 + 1)>()[%row]
    %v = vector.transfer_read %t[%0, %c8], %zero {in_bounds = [true]} : tensor<16x16xf32>, vector<4xf32>

A `vector.transfer_write` or a `tensor.insert_slice` that replaces a whole tensor is merged with the insertion of that
tensor. Slices must have strides of 1, and transfers must be in bounds and have no mask.
"""

from pyopt.ir.operation import Op
from pyopt.rewrite.greedy import apply_greedily
from pyopt.rewrite.passes import define_pass
from pyopt.transforms.fusion.subsets import SUBSET_PATTERNS


@define_pass(title="FoldTensorSubsetOpsPass", parallel=True)
def fold_tensor_subset_ops(op: Op) -> None:
    apply_greedily(op, SUBSET_PATTERNS)
