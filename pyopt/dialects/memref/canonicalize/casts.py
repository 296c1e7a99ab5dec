"""Ops look through casts, to work on the type that says more."""

from typing import cast

from pyopt.dialects import memref
from pyopt.dialects._shaped.reshape_ops import collapse
from pyopt.dialects._shaped.sizes import cast_back, has_constant_operand, keeps_static
from pyopt.dialects._shaped.slice_ops import Slice, static_part, with_constants
from pyopt.ir.graph import Value
from pyopt.ir.operation import Op
from pyopt.ir.shaped import MemRefType, compatible_shapes
from pyopt.rewrite.folding import fold
from pyopt.rewrite.patterns import canonicalization
from pyopt.rewrite.rewriter import Rewriter


def bypass_casts(op: Op, stored: Value | None = None) -> Op | None:
    """A fold: gives `op` the ranked sources of the casts among its operands, except for a `stored` value."""
    before = op.operands
    if memref.Cast not in [type(operand.owner) for operand in before]:
        return None
    op.set_operands([operand if operand is stored else _ranked_source(operand) or operand for operand in before])
    return op if op.operands != before else None


def _ranked_source(value: Value) -> Value[MemRefType] | None:
    match value.owner:
        case memref.Cast(source=source) if isinstance(source.type, MemRefType):
            return cast(Value[MemRefType], source)
    return None


def more_static_source(value: Value) -> Value[MemRefType] | None:
    """The source of a cast that only forgets sizes, strides or the offset."""
    source = _ranked_source(value)
    if not (source and isinstance(value.type, MemRefType)):
        return None
    before, after = source.type.strided, value.type.strided
    if not (before and after):
        return None
    known = (*source.type.shape, before.offset, *before.strides)
    return source if keeps_static(known, of=(*value.type.shape, after.offset, *after.strides)) else None


def rebuild_subview(rewriter: Rewriter, op: memref.SubView, source: Value[MemRefType], slice: Slice) -> Value | None:
    """The same view from a source and a slice that say more, unless they contradict the bounds or the op's type."""
    if not slice.fits(source.type.shape):
        return None
    view = memref.SubView.build(source, *slice, op.dropped_dims)
    if memref.can_cast(view.result.type, op.result.type):
        return cast_back(rewriter, view, op)
    view.erase()
    return None


@fold
def cast_to_own_type(op: memref.Cast | memref.MemorySpaceCast) -> Value | None:
    return op.source if op.source.type is op.result.type else None


@fold
def cast_of_cast(op: memref.Cast) -> Op | None:
    source = _ranked_source(op.source)
    fits = source and memref.can_cast(source.type, op.result.type)
    return bypass_casts(op) if fits else None


@fold
def space_cast_of_space_cast(op: memref.MemorySpaceCast) -> Op | None:
    if not isinstance(inner := op.source.owner, memref.MemorySpaceCast):
        return None
    op.source = inner.source
    return op


@fold
def access_through_cast(
    op: memref.Load | memref.Prefetch | memref.Dealloc | memref.DmaStart | memref.DmaWait,
) -> Op | None:
    return bypass_casts(op)


@fold
def store_through_cast(op: memref.Store | memref.AtomicRmw) -> Op | None:
    return bypass_casts(op, stored=op.value)


@fold
def copy_through_cast(op: memref.Copy) -> Op | None:
    before = op.operands
    operands = [more_static_source(operand) or operand for operand in before]
    shapes = [operand.type.shape for operand in operands if isinstance(operand.type, MemRefType)]
    if shapes and compatible_shapes(shapes[0], shapes[-1]):
        op.set_operands(operands)
    return op if op.operands != before else None


@canonicalization
def subview_of_cast(op: memref.SubView, rewriter: Rewriter) -> Value | None:
    """Waits until constant operands are static, so that the type is inferred from all that is known."""
    source = None if has_constant_operand(op) else more_static_source(op.source)
    return rebuild_subview(rewriter, op, source, op.slice) if source else None


@canonicalization
def collapse_of_cast(op: memref.CollapseShape, rewriter: Rewriter) -> Value | None:
    source = more_static_source(op.source)
    if not source:
        return None
    type = memref.collapsed_type(source.type, op.reassociation)
    if not (type and memref.can_cast(type, op.result.type)):
        return None
    return cast_back(rewriter, memref.CollapseShape.build(source, op.reassociation), op)


@canonicalization
def expand_of_cast(op: memref.ExpandShape, rewriter: Rewriter) -> Value | None:
    """Applies if, with constant sizes made static, the groups multiply to the sizes of the cast's source."""
    source, sizes = more_static_source(op.source), op.mixed_output_shape
    if not source or sizes is None:
        return None
    sizes = with_constants(sizes)
    if collapse(static_part(sizes), op.reassociation) != source.type.shape:
        return None
    type = memref.expanded_type(source.type, op.reassociation, static_part(sizes))
    if not memref.can_cast(type, op.result.type):
        return None
    return cast_back(rewriter, memref.ExpandShape.build(source, op.reassociation, type, sizes), op)


@fold
def view_through_cast(op: memref.View) -> Op | None:
    source = _ranked_source(op.source)
    return bypass_casts(op) if source and memref.has_identity_layout(source.type) else None
