"""Views that change nothing, and views whose constant operands can be static."""

from pyopt.dialects import memref
from pyopt.dialects._shaped.sizes import cast_back, cast_to
from pyopt.dialects._shaped.slice_ops import all_equal, with_constants
from pyopt.dialects.memref.canonicalize.casts import rebuild_subview
from pyopt.ir.effects import integer_of
from pyopt.ir.graph import Value
from pyopt.ir.indices import split_mixed
from pyopt.rewrite.folding import Folded, fold
from pyopt.rewrite.patterns import canonicalization
from pyopt.rewrite.rewriter import Rewriter


@fold
def subview_of_own_type(op: memref.SubView) -> Value | None:
    """Equal types prove nothing about the sizes, strides and offset that they leave open."""
    type = op.result.type
    if op.source.type is not type:
        return None
    layout = memref.strides_of(type)
    if None not in (*type.shape, layout.offset, *layout.strides):
        return op.source
    inner = op.source.owner
    same_sizes = isinstance(inner, memref.SubView) and inner.mixed_sizes == op.mixed_sizes
    return op.source if same_sizes and all_equal(op.mixed_offsets, 0) and all_equal(op.mixed_strides, 1) else None


@canonicalization
def subview_with_constants(op: memref.SubView, rewriter: Rewriter) -> Value | None:
    slice = op.slice.with_constants()
    return None if slice == op.slice else rebuild_subview(rewriter, op, op.source, slice)


@canonicalization
def subview_of_everything(op: memref.SubView, rewriter: Rewriter) -> Value | None:
    if op.dropped_dims or not op.slice.covers(op.source.type.shape):
        return None
    return cast_to(rewriter, op.source, op.result.type)


@fold
def transpose_in_order(op: memref.Transpose) -> Value | None:
    return op.source if op.permutation.is_identity and op.source.type is op.result.type else None


@fold
def transpose_of_transpose(op: memref.Transpose) -> Folded:
    if not isinstance(inner := op.source.owner, memref.Transpose):
        return None
    op.source, op.permutation = inner.source, op.permutation.compose(inner.permutation)
    return op


@fold
def view_of_own_type(op: memref.View) -> Value | None:
    same = op.source.type is op.result.type and op.result.type.is_static
    return op.source if same and integer_of(op.byte_shift) == 0 else None


@canonicalization
def view_of_constant_size(op: memref.View, rewriter: Rewriter) -> Value | None:
    dynamic, shape = split_mixed(with_constants(op.mixed_sizes))
    if shape == op.result.type.shape:
        return None
    static = memref.View(op.source, op.byte_shift, dynamic, result=op.result.type.replace(shape=shape))
    return cast_back(rewriter, static, op)


@fold
def alignment_assumed_twice(op: memref.AssumeAlignment) -> Value | None:
    inner = op.memref.owner
    repeated = isinstance(inner, memref.AssumeAlignment) and inner.alignment == op.alignment
    return op.memref if repeated and op.aligned else None
