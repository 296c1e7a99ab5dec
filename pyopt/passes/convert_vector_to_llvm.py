"""Lowers vector ops to the llvm dialect, in which a vector of several rows is an array of 1-D vectors.

    %lane = vector.extract %matrix[1, 2] : f32 from vector<2x4xf32>

becomes

    %row = llvm.extractvalue %rows[1] : !llvm.array<2 x vector<4xf32>>
    %lane = llvm.extractelement %row[%c2 : i64] : vector<4xf32>

Contractions, transposes, masks and the like are first rewritten into simpler vector ops, and some of arith and ub,
which stay for their own passes. `--convert-vector-to-scf` must have lowered transfers of several rows, and the
printing of vectors.
"""

from typing import Annotated, Literal

from pyopt.conversions.llvm.conversion import convert_to_llvm
from pyopt.conversions.llvm.types import LlvmTypes
from pyopt.conversions.llvm.vector import device_patterns, matrices, printing
from pyopt.dialects import vector
from pyopt.ir.operation import Op
from pyopt.rewrite.greedy import apply_greedily
from pyopt.rewrite.passes import define_pass
from pyopt.rewrite.patterns import CANONICALIZATIONS, Pattern
from pyopt.transforms.vector_lowering import (
    accesses,
    broadcasts,
    contractions,
    masks,
    outer_products,
    reductions,
    rows,
    shape_casts,
    slices,
    transfers,
    transposes,
)

_CONTRACTIONS = {
    "dot": contractions.AS_DOTS,
    "llvmintr": [matrices.product_as_intrinsic, *contractions.UNROLLING],
    "outerproduct": contractions.AS_OUTER_PRODUCTS,
    "parallelarith": contractions.AS_ELEMENTWISE,
}
_TRANSPOSES = {
    "eltwise": transposes.BY_ELEMENTS,
    "llvmintr": [matrices.transpose_as_intrinsic, *transposes.BY_ELEMENTS],
    "shuffle1d": transposes.BY_SHUFFLE,
    "shuffle16x16": transposes.BY_SHUFFLE,
}


@define_pass(title="ConvertVectorToLLVMPass", reorders=True)
def convert_vector_to_llvm(
    op: Op,
    *,
    reassociate_fp_reductions: Annotated[bool, "Let LLVM add or multiply the lanes of floats in any order."] = False,
    force_32bit_vector_indices: Annotated[bool, "Number the lanes of masks with 32 bits, and not with 64."] = True,
    use_vector_alignment: Annotated[bool, "Promise that each row in memory is aligned to its own size."] = False,
    vector_contract_lowering: Annotated[
        Literal["dot", "llvmintr", "outerproduct", "parallelarith"], "What a product of matrices becomes."
    ] = "dot",
    vector_transpose_lowering: Annotated[
        Literal["eltwise", "llvmintr", "shuffle1d", "shuffle16x16"], "What the transpose of a matrix becomes."
    ] = "eltwise",
) -> None:
    width = 32 if force_32bit_vector_indices else 64
    chosen = [*_CONTRACTIONS[vector_contract_lowering], *_TRANSPOSES[vector_transpose_lowering]]
    apply_greedily(op, [*_simplifications(), *chosen, *masks.comparisons(width), *_lowerings()])
    patterns = [*device_patterns(reassociate_fp_reductions, use_vector_alignment, width), *printing.PATTERNS]
    convert_to_llvm(op, patterns, LlvmTypes.at(op), legal=["arith", "memref"])


def _simplifications() -> list[Pattern]:
    """They go first, while it still shows that a mask is all set, or all clear."""
    accesses = vector.MaskedLoad, vector.MaskedStore, vector.ExpandLoad, vector.CompressStore
    kinds = *accesses, vector.Gather, vector.Scatter, vector.CreateMask
    rules = dict.fromkeys(rule for kind in kinds for rule in CANONICALIZATIONS.for_op(kind))
    return [Pattern(rule.function, rule.kinds, benefit=4) for rule in rules]


def _lowerings() -> list[Pattern]:
    return [
        *accesses.BLOCKS,
        *accesses.GATHERS,
        *broadcasts.PATTERNS,
        *masks.MASKED_ACCESSES,
        *masks.UNROLLING,
        *outer_products.PATTERNS,
        *reductions.INNER_PARALLEL,
        *reductions.SCANS,
        *rows.BITCASTS,
        *rows.ELEMENTS,
        *rows.FMAS,
        *rows.INTERLEAVES,
        *rows.STEPS,
        *shape_casts.PATTERNS,
        *slices.PATTERNS,
        *transfers.BOUNDS_AS_MASKS,
        *transfers.to_loads_and_stores(max_rank=1),
    ]
