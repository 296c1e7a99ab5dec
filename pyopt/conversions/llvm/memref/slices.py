"""Lowers slices and static reshapes directly, for targets that don't run `--expand-strided-metadata` first."""

from pyopt.conversions.llvm.building import add, converted_quantities, multiply
from pyopt.conversions.llvm.descriptors import Descriptor, build_descriptor, layout_of
from pyopt.conversions.llvm.types import LlvmRewriter
from pyopt.dialects import memref
from pyopt.ir.graph import Value
from pyopt.rewrite.conversion import Refused
from pyopt.rewrite.patterns import Decorator, Pattern

PATTERNS: list[Pattern] = []
lowering = Decorator(PATTERNS)


@lowering
def subview(op: memref.SubView, rewriter: LlvmRewriter) -> Value:
    source, dropped = Descriptor(rewriter, op.source), op.dropped_dims
    offset = add(rewriter, source.offset(), source.distance(converted_quantities(rewriter, op.mixed_offsets)))
    sizes, steps = converted_quantities(rewriter, op.mixed_sizes), converted_quantities(rewriter, op.mixed_strides)
    kept = [dim for dim in range(source.type.rank) if dim not in dropped]
    strides = [multiply(rewriter, source.stride(dim), steps[dim]) for dim in kept]
    return build_descriptor(rewriter, op.result.type, source.pointers(), offset, [sizes[dim] for dim in kept], strides)


@lowering
def static_reshape(op: memref.ExpandShape | memref.CollapseShape, rewriter: LlvmRewriter) -> Value:
    source, type = Descriptor(rewriter, op.source), op.result.type
    strides = [stride for stride in layout_of(type).strides if stride is not None]
    if not type.is_static or len(strides) != type.rank:
        raise Refused("the result's sizes and strides must be static")
    return build_descriptor(rewriter, type, source.pointers(), source.offset(), type.static_shape, strides)
