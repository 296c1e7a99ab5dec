"""Gives a buffer or a tensor sizes that stay the same in the loops around it, so that it can be hoisted.

Each dynamic size grows to a bound that holds in all trips. The users get a slice of the old size.
"""

from collections.abc import Sequence

from pyopt.analysis.bounds import Bounds
from pyopt.dialects import affine, memref, scf, tensor
from pyopt.dialects._shaped.sizes import cast_to
from pyopt.dialects._shaped.slice_ops import static_part
from pyopt.dialects.affine.index_math import apply
from pyopt.ir.affine_expr import AffineExpr
from pyopt.ir.affine_map import affine_dims
from pyopt.ir.affine_simplify import coefficients
from pyopt.ir.builder import Builder
from pyopt.ir.effects import integer_of
from pyopt.ir.graph import Block, Value
from pyopt.ir.indices import StaticOrDynamic, join_mixed
from pyopt.ir.operation import Op
from pyopt.ir.tiling import Tile
from pyopt.rewrite.rewriter import Rewriter
from pyopt.support.diagnostics import plural
from pyopt.transforms.padding.pads import emit_dynamic_sizes, emit_padding_value, make_pad

_D0, _D1 = affine_dims(2)


def make_loop_independent(op: tensor.Pad | tensor.Empty | memref.Alloca, loops: int) -> Op:
    """Gives the op that now stands for `op`, which is itself if none of its sizes changes in that many loops."""
    around = [outer for outer in op.ancestors() if isinstance(outer, scf.For)]
    if not 0 < loops <= len(around):
        raise op.error(f"can't be made independent of {plural(loops, 'loop')}: it is inside {len(around)}")
    if isinstance(op, tensor.Pad) and not op.uniform_value:
        raise op.error("must pad with one value")
    rewriter = Rewriter(op)
    sizes = [*op.mixed_low, *op.mixed_high] if isinstance(op, tensor.Pad) else op.mixed_sizes
    bounds = [bound for size in sizes if (bound := _emit_bound(rewriter, size, around[loops - 1], 1)) is not None]
    if len(bounds) < len(sizes):
        raise op.error("has a size with no known bound that holds in all trips")
    if bounds == sizes:
        return op
    if isinstance(op, tensor.Pad):
        part = _grow_pad(rewriter, op, bounds)
    elif isinstance(op, tensor.Empty):
        part = Tile([0] * len(sizes), sizes).take(
            rewriter, rewriter.value(tensor.Empty.build(bounds, op.result.type.element))
        )
    else:
        part = _grow_buffer(rewriter, op, bounds)
    rewriter.replace(op, cast_to(rewriter, part, op.result.type))
    assert isinstance(part.owner, Op)
    return part.owner


def _grow_pad(builder: Builder, op: tensor.Pad, bounds: Sequence[StaticOrDynamic]) -> Value:
    type = op.result.type
    low, high = bounds[: type.rank], bounds[type.rank :]
    shape = tensor.padded_shape(op.source.type.shape, static_part(low), static_part(high))
    grown = builder.value(make_pad(op.source, low, high, emit_padding_value(builder, op), type.replace(shape=shape)))
    offsets = [apply(builder, _D0 - _D1, pair) for pair in zip(low, op.mixed_low, strict=True)]
    return Tile(offsets, join_mixed(emit_dynamic_sizes(builder, op), type.shape)).take(builder, grown)


def _grow_buffer(builder: Builder, op: memref.Alloca, bounds: Sequence[StaticOrDynamic]) -> Value:
    """The users count on contiguous rows. A subview keeps those only if no inner dimension has grown."""
    type, sizes = op.result.type, op.mixed_sizes
    if type.layout:
        raise op.error("must have no layout")
    grown = memref.Alloca.build(bounds, type.element, type.space)
    grown.alignment = op.alignment
    if bounds[1:] == sizes[1:]:
        return Tile([0] * type.rank, sizes).take(builder, builder.value(grown))
    strides: list[StaticOrDynamic] = [1]
    for size in reversed(sizes[1:]):
        strides.insert(0, apply(builder, _D0 * _D1, [strides[0], size]))
    return builder.value(memref.ReinterpretCast.build(builder.value(grown), 0, sizes, strides))


def _emit_bound(builder: Builder, size: StaticOrDynamic, outermost: scf.For, sign: int) -> StaticOrDynamic | None:
    """The most that a size is in any trip, or with a negative `sign` the least."""
    if isinstance(size, int) or not outermost.body.defines(size) or integer_of(size) is not None:
        return size
    op = size.owner.parent_op if isinstance(size.owner, Block) else size.owner
    if isinstance(op, scf.For) and size is op.induction_variable and not op.unsigned:
        limit = _emit_bound(builder, op.upper if sign > 0 else op.lower, outermost, sign)
        return None if limit is None else apply(builder, _D0 - int(sign > 0), [limit])
    if sign > 0 and isinstance(op, affine.Min) and (most := Bounds().upper_bound(size)) is not None:
        return most
    if isinstance(op, affine.MapOp) and not isinstance(op, affine.Max if sign > 0 else affine.Min):
        for formula in op.map.results:
            if (bound := _emit_linear_bound(builder, op, formula, outermost, sign)) is not None:
                return bound
    return Bounds().upper_bound(size) if sign > 0 else None


def _emit_linear_bound(
    builder: Builder, op: affine.MapOp, formula: AffineExpr, outermost: scf.For, sign: int
) -> StaticOrDynamic | None:
    if (factors := coefficients(formula, op.map.variables)) is None:
        return None
    pairs = zip(op.inputs, factors, strict=False)
    inputs = [
        _emit_bound(builder, it, outermost, sign if factor > 0 else -sign) if factor else 0 for it, factor in pairs
    ]
    known = [it for it in inputs if it is not None]
    return apply(builder, op.map.replace(results=(formula,)), known) if len(known) == len(inputs) else None
