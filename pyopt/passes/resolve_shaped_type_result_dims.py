"""Computes `dim` of an op's result from that op's operands, so that the op may become unused.

    %padded = tensor.pad %t low[1] high[%n] {...} : tensor<?xf32> to tensor<?xf32>
    %size = tensor.dim %padded, %c0 : tensor<?xf32>

becomes

    %dim = tensor.dim %t, %c0 : tensor<?xf32>
    %size = affine.apply affine_map<()[s0, s1] -> (s0 + s1 + 1)>()[%dim, %n]

The dimension must be a constant. An op takes part through the interface `ResultShapes`.
`--resolve-ranked-shaped-type-result-dims` is another name for this pass.
"""

from typing import Annotated

from pyopt.ir.operation import Op
from pyopt.rewrite.greedy import apply_greedily
from pyopt.rewrite.passes import define_pass
from pyopt.transforms.result_dims import result_dim_patterns


@define_pass(title="ResolveShapedTypeResultDimsPass", parallel=True)
def resolve_shaped_type_result_dims(
    op: Op, *, error_on_pattern_iteration_limit: Annotated[bool, "Fail if the rewriting doesn't come to rest."] = True
) -> None:
    if not apply_greedily(op, result_dim_patterns()).converged and error_on_pattern_iteration_limit:
        raise op.error("still had dims to resolve in the last sweep")
