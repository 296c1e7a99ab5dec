"""The contents of the vector dialect's sets of patterns."""

from collections.abc import Sequence

from pyopt.conversions.llvm.vector import matrices
from pyopt.dialects import transform
from pyopt.rewrite.patterns import Rule
from pyopt.scheduling.definitions import pattern_set
from pyopt.transforms.vector_lowering import (
    accesses,
    broadcasts,
    contractions,
    masks,
    outer_products,
    reductions,
    rows,
    shape_casts,
    transfer_loops,
    transfers,
    transposes,
)
from pyopt.transforms.vector_patterns import partial_transfers, sinking, unit_dims
from pyopt.transforms.vector_patterns.contractions import EXTENSIONS, FROM_REDUCTIONS, OUTER_PRODUCTS

_SETS: dict[type[transform.VectorPatterns], Sequence[Rule]] = {
    transform.LowerBitCast: rows.BITCASTS,
    transform.LowerBroadcast: broadcasts.PATTERNS,
    transform.LowerCreateMask: masks.UNROLLING,
    transform.LowerGather: accesses.GATHERS,
    transform.LowerInterleave: rows.INTERLEAVES,
    transform.InterleaveToShuffle: rows.INTERLEAVES_AS_SHUFFLES,
    transform.LowerMasks: masks.UNROLLING,
    transform.LowerMaskedTransfers: masks.MASKED_ACCESSES,
    transform.MaterializeMasks: [*masks.comparisons(64), masks.choice_of_uniform_masks, *transfers.BOUNDS_AS_MASKS],
    transform.LowerOuterProduct: outer_products.PATTERNS,
    transform.LowerScan: reductions.SCANS,
    transform.LowerShapeCast: shape_casts.PATTERNS,
    transform.UnrollFromElements: [rows.unroll_from_elements],
    transform.UnrollToElements: [rows.unroll_to_elements],
    transform.TransferPermutations: transfers.PERMUTATIONS,
    transform.ReductionToContract: [*FROM_REDUCTIONS, *sinking.PATTERNS],
    transform.FoldArithExtension: EXTENSIONS,
    transform.ElementwiseToVector: OUTER_PRODUCTS,
    transform.DropLeadingUnitDims: unit_dims.LEADING,
    transform.DropUnitDims: unit_dims.ALL,
    transform.RankReducingSubviews: unit_dims.SUBVIEWS,
    transform.SinkOps: sinking.PATTERNS,
    transform.SinkMemoryOps: sinking.ACCESSES,
}


@pattern_set
def without_options(op: transform.VectorPatterns) -> Sequence[Rule]:
    return _SETS[type(op)]


@pattern_set
def lower_contraction(op: transform.LowerContraction) -> Sequence[Rule]:
    return {
        "dot": contractions.AS_DOTS,
        "llvmintr": [matrices.product_as_intrinsic, *contractions.UNROLLING],
        "outerproduct": contractions.AS_OUTER_PRODUCTS,
        "parallelarith": contractions.AS_ELEMENTWISE,
    }[op.lowering_strategy]


@pattern_set
def lower_multi_reduction(op: transform.LowerMultiReduction) -> Sequence[Rule]:
    return reductions.INNER_PARALLEL if op.lowering_strategy == "innerparallel" else reductions.INNER_REDUCTION


@pattern_set
def lower_transpose(op: transform.LowerTranspose) -> Sequence[Rule]:
    if op.lowering_strategy == "llvmintr":
        return [matrices.transpose_as_intrinsic, *transposes.BY_ELEMENTS]
    return transposes.BY_ELEMENTS if op.lowering_strategy == "eltwise" else transposes.BY_SHUFFLE


@pattern_set
def lower_transfer(op: transform.LowerTransfer) -> Sequence[Rule]:
    return transfers.to_loads_and_stores(op.max_transfer_rank)


@pattern_set
def transfer_to_scf(op: transform.TransferToScf) -> Sequence[Rule]:
    return transfer_loops.to_loops(op.max_transfer_rank, op.full_unroll)


@pattern_set
def split_transfers(op: transform.SplitTransfers) -> Sequence[Rule]:
    if op.strategy in ("none", "force-in-bounds"):
        return [] if op.strategy == "none" else [partial_transfers.assume_in_bounds]
    return partial_transfers.splitting_patterns(by_copy=op.strategy == "linalg-copy")
