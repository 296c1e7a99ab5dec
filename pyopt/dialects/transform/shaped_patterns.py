"""Sets of patterns for the linalg, tensor and memref dialects."""

from pyopt.dialects.transform.base import PatternSetOp
from pyopt.ir.fields import attribute, optional_attribute
from pyopt.syntax.attributes.constraints import BoolKind, I64Kind, UnitKind

_SET = "transform.apply_patterns."


class ShapedPatterns(PatternSetOp):
    """A set that has no options."""


class EraseUnnecessaryInputs(ShapedPatterns, name=_SET + "linalg.erase_unnecessary_inputs"):
    """Drops the repeated and unused operands of `linalg.generic`."""


class DecomposePacking(ShapedPatterns, name=_SET + "linalg.decompose_pack_unpack"):
    """Lowers the `linalg.pack` and `linalg.unpack` ops that have one tile."""


class DecomposePad(ShapedPatterns, name=_SET + "linalg.decompose_pad"):
    """Writes `tensor.pad` as a fill and an insertion."""


class UnitDimsByReshapes(ShapedPatterns, name=_SET + "linalg.fold_unit_extent_dims_via_reshapes"):
    """Drops dimensions of size 1 from structured ops, by reshapes."""


class UnitDimsBySlices(ShapedPatterns, name=_SET + "linalg.fold_unit_extent_dims_via_slices"):
    """Drops dimensions of size 1 from structured ops, by slices."""


class AddIntoDestination(ShapedPatterns, name=_SET + "linalg.fold_add_into_dest"):
    """Starts a sum from what `linalg.add` would add to it, in place of zero."""

    reorders = True


class PadVectorization(ShapedPatterns, name=_SET + "linalg.pad_vectorization"):
    """Lets the transfers and insertions that use a `tensor.pad` do the padding."""


class DecomposeConcat(ShapedPatterns, name=_SET + "tensor.decompose_concat"):
    """Writes `tensor.concat` as insertions."""


class FoldSubsets(ShapedPatterns, name=_SET + "tensor.fold_tensor_subset_ops"):
    """Folds slices and insertions into each other and into transfers."""


class FoldSubsetsIntoTransfers(ShapedPatterns, name=_SET + "tensor.fold_tensor_subset_ops_into_vector_transfers"):
    """Folds slices and insertions into transfers."""


class MergeSlices(ShapedPatterns, name=_SET + "tensor.merge_consecutive_insert_extract_slice"):
    """Merges a slice of a slice, and an insertion of an insertion."""


class BubbleUpSlices(ShapedPatterns, name=_SET + "tensor.bubble_up_extract_slice"):
    """Moves slices in front of reshapes."""


class ExpandMemrefOps(ShapedPatterns, name=_SET + "memref.expand_ops"):
    """Writes `memref.reshape` as a cast."""


class ExpandStridedMetadata(ShapedPatterns, name=_SET + "memref.expand_strided_metadata"):
    """Spells out views as arithmetic on offsets, sizes and strides."""


class ExtractAddresses(ShapedPatterns, name=_SET + "memref.extract_address_computations"):
    """Moves the indices of loads, stores and transfers into subviews."""


class FoldAliases(ShapedPatterns, name=_SET + "memref.fold_memref_alias_ops"):
    """Lets loads, stores and transfers go to the source of a view."""


class ResolveResultDims(ShapedPatterns, name=_SET + "memref.resolve_ranked_shaped_type_result_dims"):
    """Takes the sizes of results from the operands of their ops."""


class FoldEmpty(PatternSetOp, name=_SET + "tensor.fold_tensor_empty"):
    """Makes an empty tensor in the shape that is wanted, in place of one that is cut, reshaped or joined."""

    fold_single_use_only = attribute(BoolKind, default=False)


class FoldPackedEmpty(PatternSetOp, name=_SET + "linalg.fold_pack_unpack_into_empty"):
    """Drops the packing or unpacking of an empty tensor."""

    fold_single_use_only = attribute(BoolKind, default=False)


class RewriteAsConstant(PatternSetOp, name=_SET + "tensor.rewrite_as_constant"):
    """Computes generated and padded constants. If `aggressive`, also where the plain constant stays in use."""

    aggressive = optional_attribute(UnitKind, default=False)
    syntax = "(`aggressive` $aggressive^)? attr-dict"


class AllocToAlloca(PatternSetOp, name=_SET + "memref.alloc_to_alloca"):
    """Puts each buffer on the stack that is freed in its own block, and has fewer bytes than the limit."""

    size_limit = optional_attribute(I64Kind)
    syntax = "(`size_limit` `(` $size_limit^ `)`)? attr-dict"
