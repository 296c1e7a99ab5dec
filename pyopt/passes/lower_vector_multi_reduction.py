"""Lowers `vector.multi_reduction` to elementwise ops on rows, or to a `vector.reduction` for each lane.

    %sums = vector.multi_reduction <add>, %matrix, %acc [0] : vector<2x4xf32> to vector<4xf32>

becomes

    %first = vector.extract %matrix[0] : vector<4xf32> from vector<2x4xf32>
    %partial = arith.addf %first, %acc : vector<4xf32>
    %second = vector.extract %matrix[1] : vector<4xf32> from vector<2x4xf32>
    %sums = arith.addf %second, %partial : vector<4xf32>
"""

from typing import Annotated, Literal

from pyopt.ir.interfaces.functions import FunctionLike
from pyopt.rewrite.greedy import apply_greedily
from pyopt.rewrite.passes import define_pass
from pyopt.transforms.vector_lowering import reductions

_STRATEGIES = {"inner-parallel": reductions.INNER_PARALLEL, "inner-reduction": reductions.INNER_REDUCTION}


@define_pass(title="LowerVectorMultiReduction")
def lower_vector_multi_reduction(
    function: FunctionLike,
    *,
    lowering_strategy: Annotated[
        Literal["inner-parallel", "inner-reduction"], "Whether rows are combined lane by lane, or each is reduced."
    ] = "inner-parallel",
) -> None:
    apply_greedily(function, _STRATEGIES[lowering_strategy])
