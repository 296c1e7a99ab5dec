"""Translates the indices of an element of a view to its indices in the view's source."""

from collections.abc import Sequence

from pyopt.dialects import affine, memref, vector
from pyopt.dialects._shaped.sizes import expanded_sizes, size_of
from pyopt.dialects._shaped.slice_ops import SliceOp
from pyopt.dialects.affine import index_math
from pyopt.editions import Change
from pyopt.ir.affine_expr import AffineExpr, AffineSymbol
from pyopt.ir.affine_map import affine_symbols
from pyopt.ir.builder import Builder
from pyopt.ir.effects import integer_of
from pyopt.ir.graph import Value
from pyopt.ir.indices import StaticOrDynamic
from pyopt.rewrite.releases import follows

LINEARIZING_OPS = Change("2025-05-13", "indices pass through reshapes by affine.linearize_index and its inverse")

View = memref.SubView | memref.ExpandShape | memref.CollapseShape


def unit_steps(view: View) -> dict[int, int]:
    """For each dimension of the view in which a step is one step in a dimension of the source, that dimension."""
    if isinstance(view, memref.SubView):
        kept = [dim for dim in range(view.source.type.rank) if dim not in view.dropped_dims]
        return {at: dim for at, dim in enumerate(kept) if integer_of(view.mixed_strides[dim]) == 1}
    if isinstance(view, memref.ExpandShape):
        return {group[-1]: dim for dim, group in enumerate(view.reassociation)}
    return {at: group[0] for at, group in enumerate(view.reassociation) if len(group) == 1}


def keeps_innermost(view: View, count: int) -> bool:
    """Whether the last `count` dimensions of the view run along the last ones of a source with contiguous rows."""
    steps, source = unit_steps(view), view.source.type
    along = all(steps.get(view.result.type.rank - back) == source.rank - back for back in range(1, count + 1))
    return along and vector.has_contiguous_rows(source)


def has_affine_indices(view: View) -> bool:
    """Whether the translation multiplies and divides by constants only."""
    if isinstance(view, memref.SubView):
        return not view.strides
    shape = (view.result if isinstance(view, memref.ExpandShape) else view.source).type.shape
    return all(shape[dim] for group in view.reassociation for dim in group[1:])


def source_indices(
    builder: Builder,
    view: View,
    indices: Sequence[StaticOrDynamic],
    *,
    in_bounds: bool = False,
    as_affine: bool = False,
) -> tuple[Value, ...]:
    """`in_bounds` promises that the element is in the view. `as_affine` asks for nothing but `affine.apply`."""
    as_affine = as_affine or not follows(LINEARIZING_OPS)
    if isinstance(view, memref.SubView):
        found = subview_indices(builder, view, indices)
    elif isinstance(view, memref.ExpandShape):
        found = _joined_indices(builder, view, indices, in_bounds, as_affine)
    else:
        found = _split_indices(builder, view, indices, as_affine)
    return tuple(map(builder.index, found))


def subview_indices(builder: Builder, view: SliceOp, indices: Sequence[StaticOrDynamic]) -> list[StaticOrDynamic]:
    offset, index, step = affine_symbols(3)
    remaining, dropped = iter(indices), view.dropped_dims
    return [
        start if dim in dropped else index_math.apply(builder, offset + index * step, [start, next(remaining), stride])
        for dim, (start, stride) in enumerate(zip(view.mixed_offsets, view.mixed_strides, strict=True))
    ]


def _joined_indices(
    builder: Builder, view: memref.ExpandShape, indices: Sequence[StaticOrDynamic], in_bounds: bool, as_affine: bool
) -> list[StaticOrDynamic]:
    sizes = expanded_sizes(builder, view)
    joined: list[StaticOrDynamic] = []
    for group in view.reassociation:
        digits, bounds = [indices[dim] for dim in group], [sizes[dim] for dim in group]
        if as_affine or len(group) == 1 or 0 in bounds:
            formula: AffineExpr = AffineSymbol(0)
            for place in range(1, len(group)):
                formula = formula * AffineSymbol(len(group) + place) + AffineSymbol(place)
            joined.append(index_math.apply(builder, formula, digits + bounds, compose=as_affine))
        else:
            values = list(map(builder.index, digits))
            joined.append(builder.value(affine.LinearizeIndex.build(values, bounds, in_bounds)))
    return joined


def _split_indices(
    builder: Builder, view: memref.CollapseShape, indices: Sequence[StaticOrDynamic], as_affine: bool
) -> list[StaticOrDynamic]:
    if not view.reassociation:
        return [0] * view.source.type.rank
    split: list[StaticOrDynamic] = []
    for group, linear in zip(view.reassociation, indices, strict=True):
        if len(group) == 1:
            split.append(linear)
            continue
        bounds = [size_of(builder, view.source, dim) for dim in group]
        if as_affine or 0 in bounds:
            split += index_math.apply_each(builder, _digits(len(group)), [linear, *bounds[1:]])
        else:
            split += builder.add(affine.DelinearizeIndex.build(builder.index(linear), bounds)).results
    return split


def _digits(count: int) -> list[AffineExpr]:
    """The digits of the first symbol, where the other symbols bound all digits but the first."""
    rest, *bounds = affine_symbols(count)
    digits = []
    for bound in reversed(bounds):
        digits.append(rest % bound)
        rest //= bound
    return [rest, *reversed(digits)]
