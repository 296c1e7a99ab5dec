"""Moves the mask of each `vector.mask` into the transfer or gather that it holds.

    %row = vector.mask %mask { vector.transfer_read %in[%i], %zero : memref<?xf32>, vector<8xf32> } : ...

becomes

    %row = vector.transfer_read %in[%i], %zero, %mask : memref<?xf32>, vector<8xf32>
"""

from pyopt.ir.interfaces.functions import FunctionLike
from pyopt.rewrite.greedy import apply_greedily
from pyopt.rewrite.passes import define_pass
from pyopt.transforms.vector_lowering import masks


@define_pass(title="LowerVectorMaskPass")
def lower_vector_mask(function: FunctionLike) -> None:
    apply_greedily(function, masks.MASKED_ACCESSES)
