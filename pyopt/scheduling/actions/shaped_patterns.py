"""The contents of the sets of patterns for linalg, tensor and memref."""

from collections.abc import Sequence

from pyopt.dialects import transform
from pyopt.rewrite.patterns import Rule
from pyopt.scheduling.definitions import pattern_set
from pyopt.transforms.destinations import add_into_destination
from pyopt.transforms.fusion import subsets
from pyopt.transforms.fusion.common import always, has_one_use
from pyopt.transforms.fusion.empties import empty_tensor_patterns
from pyopt.transforms.fusion.operands import erase_unused_operands
from pyopt.transforms.fusion.unit_dims import unit_dim_patterns
from pyopt.transforms.memrefs import alias_folding, reshapes, strided_metadata
from pyopt.transforms.memrefs.addresses import indices_into_subview
from pyopt.transforms.memrefs.allocations import stack_patterns
from pyopt.transforms.packing.lowering import decompose_single_tiles
from pyopt.transforms.padding.pads import decompose_pad
from pyopt.transforms.result_dims import result_dim_patterns
from pyopt.transforms.tensor_patterns import constant_patterns, decompose_concat
from pyopt.transforms.tiling.slices import SLICES_OF_RESHAPES
from pyopt.transforms.vectorization.pads import padding_into_users


@pattern_set
def without_options(op: transform.ShapedPatterns) -> Sequence[Rule]:
    sets: dict[type, Sequence[Rule]] = {  # made anew each time, since some patterns remember what they have seen
        transform.EraseUnnecessaryInputs: [erase_unused_operands],
        transform.DecomposePacking: [decompose_single_tiles],
        transform.DecomposePad: [decompose_pad],
        transform.UnitDimsByReshapes: unit_dim_patterns(),
        transform.UnitDimsBySlices: unit_dim_patterns(by_slices=True),
        transform.AddIntoDestination: [add_into_destination],
        transform.PadVectorization: [padding_into_users],
        transform.DecomposeConcat: [decompose_concat],
        transform.FoldSubsets: subsets.SUBSET_PATTERNS,
        transform.FoldSubsetsIntoTransfers: subsets.TRANSFER_PATTERNS,
        transform.MergeSlices: [subsets.slice_of_slice, subsets.insertion_of_insertion],
        transform.BubbleUpSlices: SLICES_OF_RESHAPES,
        transform.ExpandMemrefOps: reshapes.PATTERNS,
        transform.ExpandStridedMetadata: strided_metadata.PATTERNS.patterns,
        transform.ExtractAddresses: [indices_into_subview],
        transform.FoldAliases: alias_folding.PATTERNS,
        transform.ResolveResultDims: result_dim_patterns(),
    }
    return sets[type(op)]


@pattern_set
def fold_empty(op: transform.FoldEmpty | transform.FoldPackedEmpty) -> Sequence[Rule]:
    of_parts, of_relayouts = empty_tensor_patterns(has_one_use if op.fold_single_use_only else always)
    return [of_parts if isinstance(op, transform.FoldEmpty) else of_relayouts]


@pattern_set
def rewrite_as_constant(op: transform.RewriteAsConstant) -> Sequence[Rule]:
    return constant_patterns(op.aggressive)


@pattern_set
def alloc_to_alloca(op: transform.AllocToAlloca) -> Sequence[Rule]:
    return stack_patterns(op.size_limit)
