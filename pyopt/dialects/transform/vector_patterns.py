"""Sets of patterns for the vector dialect."""

from pyopt.dialects.transform.base import PatternSetOp
from pyopt.ir.fields import attribute
from pyopt.ir.types import i32, i64
from pyopt.syntax.attributes.constraints import BoolKind, IntegerKind
from pyopt.syntax.attributes.enums import IntegerEnum

_VECTOR = "transform.apply_patterns.vector."
_Rank = IntegerKind(i64, least=0)
_STRATEGY = "(`lowering_strategy` `=` $lowering_strategy^)?"


class VectorPatterns(PatternSetOp):
    """A set that has no options."""


class LowerBitCast(VectorPatterns, name=_VECTOR + "lower_bitcast"):
    """Unrolls `vector.bitcast` to rows."""


class LowerBroadcast(VectorPatterns, name=_VECTOR + "lower_broadcast"):
    """Lowers broadcasts of vectors to insertions."""


class LowerCreateMask(VectorPatterns, name=_VECTOR + "lower_create_mask"):
    """Unrolls the ops that make masks to rows."""


class LowerGather(VectorPatterns, name=_VECTOR + "lower_gather"):
    """Unrolls `vector.gather` to rows."""


class LowerInterleave(VectorPatterns, name=_VECTOR + "lower_interleave"):
    """Unrolls `vector.interleave` and `vector.deinterleave` to rows."""


class InterleaveToShuffle(VectorPatterns, name=_VECTOR + "interleave_to_shuffle"):
    """Writes the interleaving of rows as a `vector.shuffle`."""


class LowerMasks(VectorPatterns, name=_VECTOR + "lower_masks"):
    """Unrolls the ops that make masks to rows."""


class LowerMaskedTransfers(VectorPatterns, name=_VECTOR + "lower_masked_transfers"):
    """Moves the mask of a `vector.mask` into the transfer or gather that it holds."""


class MaterializeMasks(VectorPatterns, name=_VECTOR + "materialize_masks"):
    """Makes the masks of rows by comparisons, and masks the rows that may be out of bounds."""


class LowerOuterProduct(VectorPatterns, name=_VECTOR + "lower_outerproduct"):
    """Lowers `vector.outerproduct` to a `vector.fma` or a product for each row."""

    reorders = True


class LowerScan(VectorPatterns, name=_VECTOR + "lower_scan"):
    """Unrolls `vector.scan`."""


class LowerShapeCast(VectorPatterns, name=_VECTOR + "lower_shape_cast"):
    """Lowers `vector.shape_cast` to extractions and insertions."""


class UnrollFromElements(VectorPatterns, name=_VECTOR + "unroll_from_elements"):
    """Unrolls `vector.from_elements` to rows."""


class UnrollToElements(VectorPatterns, name=_VECTOR + "unroll_to_elements"):
    """Unrolls `vector.to_elements` to rows."""


class TransferPermutations(VectorPatterns, name=_VECTOR + "transfer_permutation_patterns"):
    """Writes the permutations of transfers as transposes and broadcasts."""


class ReductionToContract(VectorPatterns, name=_VECTOR + "reduction_to_contract"):
    """Forms `vector.contract` from sums of products, and folds broadcasts and transposes into it."""

    reorders = True


class FoldArithExtension(VectorPatterns, name=_VECTOR + "fold_arith_extension"):
    """Folds the extension of both factors into a `vector.contract`."""


class ElementwiseToVector(VectorPatterns, name=_VECTOR + "elementwise_to_vector"):
    """Forms `vector.outerproduct` from the product of a repeated column and a repeated row."""


class SinkOps(VectorPatterns, name=_VECTOR + "sink_ops"):
    """Moves broadcasts and transposes behind elementwise ops, and extractions in front of them."""


class SinkMemoryOps(VectorPatterns, name=_VECTOR + "sink_mem_ops"):
    """Loads just the part of a vector that is extracted, and stores a broadcast to one lane as a scalar."""


class DropLeadingUnitDims(VectorPatterns, name=_VECTOR + "cast_away_vector_leading_one_dim"):
    """Drops leading dimensions of size 1 from transfers, contractions and elementwise ops."""


class DropUnitDims(VectorPatterns, name=_VECTOR + "drop_unit_dims_with_shape_cast"):
    """Drops all dimensions of size 1 from elementwise ops and transposes."""


class RankReducingSubviews(VectorPatterns, name=_VECTOR + "rank_reducing_subview_patterns"):
    """Lets transfers go through a subview that lacks the dimensions of size 1."""


class SplitTransfers(PatternSetOp, name=_VECTOR + "split_transfer_full_partial"):
    """Gives each transfer that may be out of bounds a fast path, and a slow one through a buffer."""

    strategy = attribute(
        IntegerEnum("none vector-transfer linalg-copy force-in-bounds", i32),
        "split_transfer_strategy",
        default="linalg-copy",
    )
    syntax = "(`split_transfer_strategy` `=` $strategy^)? attr-dict"


class LowerContraction(PatternSetOp, name=_VECTOR + "lower_contraction"):
    """Lowers `vector.contract` to dot products, outer products, LLVM's intrinsic or elementwise ops."""

    lowering_strategy = attribute(IntegerEnum("dot llvmintr outerproduct parallelarith", i32), default="outerproduct")
    syntax = _STRATEGY + " attr-dict"
    reorders = True


class LowerMultiReduction(PatternSetOp, name=_VECTOR + "lower_multi_reduction"):
    """Lowers `vector.multi_reduction` to elementwise ops on rows, or to a `vector.reduction` for each lane."""

    lowering_strategy = attribute(IntegerEnum("innerparallel innerreduction", i32), default="innerparallel")
    syntax = _STRATEGY + " attr-dict"
    reorders = True


class LowerTranspose(PatternSetOp, name=_VECTOR + "lower_transpose"):
    """Lowers `vector.transpose` to moves of single lanes, to a shuffle or to LLVM's intrinsic."""

    lowering_strategy = attribute(IntegerEnum("eltwise llvmintr shuffle_1d shuffle_16x16", i32), default="eltwise")
    avx2_lowering_strategy = attribute(BoolKind, default=False)
    syntax = _STRATEGY + " (`avx2_lowering_strategy` `=` $avx2_lowering_strategy^)? attr-dict"


class LowerTransfer(PatternSetOp, name=_VECTOR + "lower_transfer"):
    """Lowers the transfers on memrefs that are in bounds to loads and stores."""

    max_transfer_rank = attribute(_Rank, default=1)
    syntax = "(`max_transfer_rank` `=` $max_transfer_rank^)? attr-dict"


class TransferToScf(PatternSetOp, name=_VECTOR + "transfer_to_scf"):
    """Lowers transfers of many dimensions to loops over those of few."""

    max_transfer_rank = attribute(_Rank, default=1)
    full_unroll = attribute(BoolKind, default=False)
    syntax = "(`max_transfer_rank` `=` $max_transfer_rank^)? (`full_unroll` `=` $full_unroll^)? attr-dict"
