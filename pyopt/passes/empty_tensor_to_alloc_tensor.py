"""Gives each empty tensor a buffer of its own, which no later pass merges with another or hoists.

    %0 = tensor.empty(%n) : tensor<?xf32>

becomes

    %0 = bufferization.alloc_tensor(%n) : tensor<?xf32>
"""

from pyopt.dialects import bufferization, tensor
from pyopt.ir.operation import Op
from pyopt.rewrite.greedy import apply_greedily
from pyopt.rewrite.passes import define_pass
from pyopt.rewrite.patterns import pattern


@define_pass(title="EmptyTensorToAllocTensorPass", parallel=True)
def empty_tensor_to_alloc_tensor(op: Op) -> None:
    apply_greedily(op, [empty_to_allocation])


@pattern
def empty_to_allocation(op: tensor.Empty) -> Op:
    return bufferization.AllocTensor(op.dynamic_sizes, result=op.result.type)
