"""Spells out `affine.linearize_index` and `affine.delinearize_index` in the arith dialect.

    %index = affine.linearize_index [%row, %column] by (4, 8) : index

becomes

    %start = arith.muli %row, %c8 overflow<nsw> : index
    %index = arith.addi %start, %column overflow<nsw> : index

An op stays if an affine loop, condition or access needs its result as a dimension, which no op of arith gives.
"""

from pyopt.dialects import affine
from pyopt.dialects.affine.validity import is_symbol
from pyopt.ir.graph import Value
from pyopt.ir.operation import Op
from pyopt.rewrite.greedy import apply_greedily
from pyopt.rewrite.passes import define_pass
from pyopt.rewrite.patterns import Outcome, Refusal, pattern
from pyopt.rewrite.rewriter import Rewriter
from pyopt.transforms.expansions import affine as indices


@define_pass(title="AffineExpandIndexOps", parallel=True)
def affine_expand_index_ops(op: Op) -> None:
    apply_greedily(op, [expand])


@pattern
def expand(op: affine.LinearizeIndex | affine.DelinearizeIndex, rewriter: Rewriter) -> Outcome:
    if any(not is_symbol(result) and _serves_as_dimension(result) for result in op.results):
        return Refusal("an affine op needs its result as a dimension")
    if isinstance(op, affine.LinearizeIndex):
        return indices.expand_linearize(rewriter, op)
    return indices.expand_delinearize(rewriter, op)


def _serves_as_dimension(value: Value) -> bool:
    for user in value.users:
        if isinstance(user, affine.Access | affine.Dma | affine.For | affine.If | affine.Parallel):
            return True
        if isinstance(user, affine.Apply | affine.BasisOp) and any(map(_serves_as_dimension, user.results)):
            return True
    return False
