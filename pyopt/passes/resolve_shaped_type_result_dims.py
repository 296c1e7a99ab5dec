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

from pyopt.dialects import memref, scf, tensor
from pyopt.dialects._shaped.sizes import known_dim
from pyopt.ir.graph import Block, Value
from pyopt.ir.interfaces.shapes import ResultShapes
from pyopt.ir.operation import Op
from pyopt.rewrite.greedy import apply_greedily
from pyopt.rewrite.passes import define_pass
from pyopt.rewrite.patterns import pattern
from pyopt.rewrite.rewriter import Rewriter


@define_pass(title="ResolveShapedTypeResultDimsPass", parallel=True)
def resolve_shaped_type_result_dims(
    op: Op, *, error_on_pattern_iteration_limit: Annotated[bool, "Fail if the rewriting doesn't come to rest."] = True
) -> None:
    if not apply_greedily(op, [dim_of_result, dim_of_shared_tensor]).converged and error_on_pattern_iteration_limit:
        raise op.error("still had dims to resolve in the last sweep")


@pattern
def dim_of_result(op: tensor.Dim | memref.Dim, rewriter: Rewriter) -> Value | None:
    maker, dim = op.source.owner, known_dim(op.source, op.index)
    if not isinstance(maker, ResultShapes) or dim is None:
        return None
    return rewriter.index(maker.reify_result_shape(rewriter, op.source.index)[dim])


@pattern
def dim_of_shared_tensor(op: tensor.Dim) -> Op | None:
    """The threads of a parallel loop write into their shared tensors, which so keep their sizes."""
    loop = op.source.owner.parent_op if isinstance(op.source.owner, Block) else None
    if not isinstance(loop, scf.Forall):
        return None
    return tensor.Dim(loop.inits[op.source.index - loop.rank], op.index)
