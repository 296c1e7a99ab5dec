"""Spells out the ops of each kernel that combine or reorder the rows of a vector, as inserts, extracts and arithmetic.

    %r = vector.outerproduct %a, %b, %acc : vector<2xf32>, vector<4xf32>

becomes, for each of the two rows,

    %factor = vector.broadcast %a0 : f32 to vector<4xf32>
    %row = vector.fma %factor, %b, %acc0 : vector<4xf32>
    %r0 = vector.insert %row, %zeros [0] : vector<4xf32> into vector<2x4xf32>

It takes contractions, outer products, multi-reductions, transpositions and shape casts with more than one dimension.
A product is fused with its sum, so floats may round differently. The pass also folds ops and removes dead ones.
"""

from pyopt.dialects import gpu, vector
from pyopt.ir.operation import Op
from pyopt.ir.shaped import VectorType
from pyopt.rewrite.greedy import apply_greedily
from pyopt.rewrite.passes import define_pass
from pyopt.transforms.vector_lowering import contractions, outer_products, reductions, shape_casts, transposes

_PATTERNS = [
    *contractions.AS_OUTER_PRODUCTS,
    *outer_products.PATTERNS,
    *reductions.INNER_PARALLEL,
    *transposes.BY_ELEMENTS,
    *shape_casts.PATTERNS,
]
_Lowered = vector.Contract | vector.OuterProduct | vector.MultiReduction | vector.Transpose | vector.ShapeCast


@define_pass(title="LowerVectorProductsPass", reorders=True)
def lower_vector_products(kernel: gpu.Func) -> bool:
    return any(map(_has_rows, kernel.walk())) and apply_greedily(kernel, _PATTERNS).changed


def _has_rows(op: Op) -> bool:
    types = (*op.operand_types, *op.result_types) if isinstance(op, _Lowered) else ()
    return any(isinstance(type, VectorType) and type.rank > 1 for type in types)
