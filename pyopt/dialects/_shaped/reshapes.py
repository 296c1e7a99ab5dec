"""Two reshapes in a row, on tensors or on memrefs, as one or none."""

import math
from collections.abc import Sequence
from functools import cache, reduce
from itertools import chain

from pyopt.dialects import arith
from pyopt.dialects._shaped.reshape_ops import (
    OUTPUT_SHAPES,
    Collapse,
    Expand,
    Groups,
    Reassociating,
    extent_product,
    groups_of_sizes,
    implies_sizes,
)
from pyopt.dialects._shaped.sizes import cast_to
from pyopt.editions import current_edition
from pyopt.ir import registry
from pyopt.ir.effects import integer_of
from pyopt.ir.graph import Value
from pyopt.ir.indices import StaticOrDynamic
from pyopt.ir.layouts import StridedLayout
from pyopt.ir.operation import Op
from pyopt.ir.shaped import MemRefType, Shape
from pyopt.rewrite.folding import fold
from pyopt.rewrite.patterns import canonicalization
from pyopt.rewrite.rewriter import Rewriter


@fold
def reshape_to_own_type(op: Reassociating) -> Value | None:
    return op.source if op.source.type is op.result.type else None


@fold
def reshape_undone(op: Reassociating) -> Value | None:
    inner = op.source.owner
    if not isinstance(inner, Reassociating) or inner.source.type is not op.result.type:
        return None
    shape = op.result.type.shape
    same_groups = inner.reassociation == op.reassociation
    same_sizes = same_groups and (isinstance(op, Collapse) or implies_sizes(shape, op.reassociation))
    return inner.source if shape.count(None) < 2 or same_sizes else None


@canonicalization
def collapse_of_collapse(op: Collapse) -> Op | None:
    inner = op.source.owner
    if not (isinstance(inner, Collapse) and _is_contiguous(inner, op)):
        return None
    return _collapse(op, inner.source, _nest(op.reassociation, inner.reassociation))


@canonicalization
def expand_of_expand(op: Expand) -> Op | None:
    inner = op.source.owner
    if not (isinstance(inner, Expand) and _is_contiguous(inner, op)):
        return None
    return _expand(op, inner.source, _nest(inner.reassociation, op.reassociation), op.mixed_output_shape)


@canonicalization
def collapse_of_expand(op: Collapse, rewriter: Rewriter) -> Op | Value | None:
    """Applies if the groups of one op are unions of those of the other."""
    inner = op.source.owner
    if not (isinstance(inner, Expand) and _is_contiguous(inner, op)) or inner.source.type is op.result.type:
        return None
    fine, coarse = sorted((inner.reassociation, op.reassociation), key=len, reverse=True)
    groups = _regroup(fine, coarse)
    if groups is None:
        return None
    if len(fine) == len(coarse):
        return cast_to(rewriter, inner.source, op.result.type)
    if inner.source.type.rank > op.result.type.rank:
        return _collapse(op, inner.source, groups)
    sizes = inner.mixed_output_shape
    if sizes is None or not current_edition().has(OUTPUT_SHAPES):
        return _expand(op, inner.source, groups, None)
    products = [_multiply(rewriter, [sizes[dim] for dim in group]) for group in op.reassociation]
    return _expand(op, inner.source, groups, products)


@canonicalization
def expand_of_collapse(op: Expand) -> Op | None:
    """Applies if the sizes show how each group of one op splits into those of the other."""
    inner = op.source.owner
    if not (isinstance(inner, Collapse) and _is_contiguous(inner, op)):
        return None
    source, result = inner.source.type, op.result.type
    if source.rank > result.rank:
        groups = _match_groups(source.shape, inner.reassociation, result.shape, op.reassociation)
        return None if groups is None else _collapse(op, inner.source, groups)
    if source.rank < result.rank:
        groups = _match_groups(result.shape, op.reassociation, source.shape, inner.reassociation)
        return None if groups is None else _expand(op, inner.source, groups, op.mixed_output_shape)
    return None


def _is_contiguous(inner: Reassociating, outer: Reassociating) -> bool:
    types = (inner.source.type, inner.result.type, outer.result.type)
    return all(type.layout in (None, StridedLayout((1,))) for type in types if isinstance(type, MemRefType))


def _collapse(op: Reassociating, source: Value, groups: Groups) -> Op:
    return registry.op_class(f"{op.dialect}.collapse_shape")(source, reassociation=groups, result=op.result.type)


def _expand(op: Reassociating, source: Value, groups: Groups, sizes: Sequence[StaticOrDynamic] | None) -> Op | None:
    if sizes is None and not implies_sizes(op.result.type.shape, groups):
        return None
    kind = registry.op_class(f"{op.dialect}.expand_shape")
    assert issubclass(kind, Expand)
    return kind.build(source, groups, op.result.type, sizes)


def _nest(outer: Groups, inner: Groups) -> Groups:
    """Puts the groups of `inner` in the place of the dimensions that `outer` lists."""
    return tuple(tuple(chain(*[inner[dim] for dim in group])) for group in outer)


def _regroup(fine: Groups, coarse: Groups) -> Groups | None:
    """The reassociation that, nested with `fine`, gives `coarse`."""
    groups = tuple(tuple(at for at, part in enumerate(fine) if part[-1] in group) for group in coarse)
    return groups if _nest(groups, fine) == coarse else None


def _multiply(rewriter: Rewriter, factors: Sequence[StaticOrDynamic]) -> StaticOrDynamic:
    dynamic = [factor for factor in factors if isinstance(factor, Value) and integer_of(factor) is None]
    static = math.prod(number for number in map(integer_of, factors) if number is not None)
    if not dynamic:
        return static
    product = reduce(lambda left, right: rewriter.value(arith.MulI(left, right)), dynamic)
    return product if static == 1 else rewriter.value(arith.MulI(product, rewriter.constant(static)))


def _match_groups(wide: Shape, wide_groups: Groups, narrow: Shape, narrow_groups: Groups) -> Groups | None:
    """How `wide` collapses to `narrow`, given how both collapse to one shape."""
    if not narrow:
        return ()
    parts = [
        (tuple(wide[dim] for dim in wide_group), tuple(narrow[dim] for dim in narrow_group))
        for wide_group, narrow_group in zip(wide_groups, narrow_groups, strict=True)
    ]
    sizes: list[int] = []
    for many, few in parts or [(wide, narrow)]:
        found = _group_sizes(many, few) if few.count(None) < 2 else None
        if found is None:
            return None
        sizes += found
    return groups_of_sizes(sizes)


@cache
def _group_sizes(many: Shape, few: Shape) -> tuple[int, ...] | None:
    """How many of `many` make up each of `few`, with earlier groups as short as they can be."""
    if not few:
        return None if many else ()
    for count in range(1, len(many) - len(few) + 2):
        if extent_product(many[:count]) == few[0] and (rest := _group_sizes(many[count:], few[1:])) is not None:
            return (count, *rest)
    return None
