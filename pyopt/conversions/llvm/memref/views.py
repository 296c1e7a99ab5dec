"""Lowers views and casts of memrefs. Each is a new descriptor for the same memory."""

from collections.abc import Sequence

from pyopt.conversions.llvm.building import add, bitcast, converted_quantities, index_value, move_to_space, multiply
from pyopt.conversions.llvm.descriptors import ALIGNED, Descriptor, build_descriptor, layout_of, running_products
from pyopt.conversions.llvm.types import LlvmRewriter
from pyopt.dialects import memref
from pyopt.ir.graph import Value
from pyopt.ir.shaped import MemRefType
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
def reinterpret_cast(op: memref.ReinterpretCast, rewriter: LlvmRewriter) -> Value:
    pointers = Descriptor(rewriter, op.source).pointers()
    (offset,) = converted_quantities(rewriter, op.mixed_offsets)
    sizes = converted_quantities(rewriter, op.mixed_sizes)
    strides = converted_quantities(rewriter, op.mixed_strides)
    return build_descriptor(rewriter, op.result.type, pointers, offset, sizes, strides)


@lowering
def static_reshape(op: memref.ExpandShape | memref.CollapseShape, rewriter: LlvmRewriter) -> Value:
    source, type = Descriptor(rewriter, op.source), op.result.type
    strides = [stride for stride in layout_of(type).strides if stride is not None]
    if not type.is_static or len(strides) != type.rank:
        raise Refused("the result's sizes and strides must be static")
    return build_descriptor(rewriter, type, source.pointers(), source.offset(), type.static_shape, strides)


@lowering
def view(op: memref.View, rewriter: LlvmRewriter) -> Value:
    source, type = Descriptor(rewriter, op.source), op.result.type
    first_byte = source.step(source.member(ALIGNED), rewriter.converted(op.byte_shift))
    start = bitcast(rewriter, first_byte, rewriter.types.pointer_into(type))
    sizes = [index_value(rewriter, size) for size in converted_quantities(rewriter, op.mixed_sizes)]
    _, *strides = running_products(rewriter, type, sizes)
    return build_descriptor(rewriter, type, (start, start), 0, sizes, strides)


@lowering
def cast(op: memref.Cast, rewriter: LlvmRewriter) -> Value:
    """A descriptor holds even what the type says, so it suits both types."""
    rewriter.types.convert(op.result.type)
    return rewriter.converted(op.source)


@lowering
def memory_space_cast(op: memref.MemorySpaceCast, rewriter: LlvmRewriter) -> Value:
    source, type = Descriptor(rewriter, op.source), op.result.type
    assert isinstance(type, MemRefType)
    allocated, aligned = (move_to_space(rewriter, it, rewriter.types.pointer_into(type)) for it in source.pointers())
    return build_descriptor(rewriter, type, (allocated, aligned), source.offset(), source.sizes(), source.strides())


@lowering
def assume_alignment(op: memref.AssumeAlignment, rewriter: LlvmRewriter) -> Sequence[Value]:
    """The promise is dropped. Older text has no result."""
    return [rewriter.converted(op.memref) for _ in op.results]
