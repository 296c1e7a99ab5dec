"""Spells out views as arithmetic on the offset, sizes and strides of their source."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from pyopt.dialects import arith, memref
from pyopt.dialects._shaped.sizes import cast_to
from pyopt.dialects._shaped.slice_ops import Slice
from pyopt.dialects.affine import index_math
from pyopt.dialects.memref.canonicalize.metadata import static_metadata
from pyopt.ir.affine_expr import AffineExpr, AffineSymbol, as_expr
from pyopt.ir.affine_map import affine_symbols
from pyopt.ir.builder import Builder
from pyopt.ir.graph import Value
from pyopt.ir.indices import StaticOrDynamic
from pyopt.ir.layouts import Extent
from pyopt.ir.operation import Op
from pyopt.ir.shaped import MemRefType
from pyopt.rewrite.patterns import Decorator, Outcome, PatternSet, pattern
from pyopt.rewrite.rewriter import Rewriter

PATTERNS = PatternSet([pattern(benefit=2)(static_metadata)])
_pattern = Decorator(PATTERNS)


class _Metadata(NamedTuple):
    base: Value
    offset: StaticOrDynamic
    sizes: Sequence[StaticOrDynamic]
    strides: Sequence[StaticOrDynamic]

    def values(self, builder: Builder) -> list[Value]:
        return [self.base, *map(builder.index, [self.offset, *self.sizes, *self.strides])]

    def reinterpreted(self, builder: Builder, type: MemRefType) -> Value:
        """Where the type has a number, the op must state it too."""
        layout = memref.strides_of(type)
        stated = [self.offset], self.sizes, self.strides
        slice = Slice(*map(_prefer_static, ([layout.offset], type.shape, layout.strides), stated))
        return builder.value(memref.ReinterpretCast(self.base, result=type, **slice.fields()))


@_pattern
def subview(op: memref.SubView, rewriter: Rewriter) -> Value:
    source = _extract(rewriter, op.source)
    strides = [_product(rewriter, pair) for pair in zip(op.mixed_strides, source.strides, strict=True)]
    factors = [item for pair in zip(op.mixed_offsets, source.strides, strict=True) for item in pair]
    start, *symbols = affine_symbols(1 + len(factors))
    formula = sum((index * stride for index, stride in zip(symbols[::2], symbols[1::2], strict=True)), start)
    offset = index_math.apply(rewriter, formula, [source.offset, *factors])
    kept = [dim for dim in range(len(strides)) if dim not in op.dropped_dims]
    view = _Metadata(source.base, offset, [op.mixed_sizes[dim] for dim in kept], [strides[dim] for dim in kept])
    return view.reinterpreted(rewriter, op.result.type)


@_pattern
def expand_shape(op: memref.ExpandShape, rewriter: Rewriter) -> Value:
    source, type = _extract(rewriter, op.source), op.result.type
    sizes = _prefer_static(type.shape, op.mixed_output_shape or [0] * type.rank)
    strides: list[StaticOrDynamic] = [1] * type.rank
    for group, total, stride in zip(op.reassociation, source.sizes, source.strides, strict=True):
        dynamic = [dim for dim in group if type.shape[dim] is None]
        if len(dynamic) == 1 and (known := math.prod(type.shape[dim] or 0 for dim in group if dim not in dynamic)):
            sizes[dynamic[0]] = index_math.apply(rewriter, AffineSymbol(0) // known, [total])
        for dim in reversed(group):
            strides[dim] = _product(rewriter, [*sizes[dim + 1 : group[-1] + 1], stride])
    return source._replace(sizes=sizes, strides=strides).reinterpreted(rewriter, type)


@_pattern
def collapse_shape(op: memref.CollapseShape, rewriter: Rewriter) -> Value:
    source, sizes, strides = _extract(rewriter, op.source), [], []
    for group, static in zip(op.reassociation, memref.strides_of(op.result.type).strides, strict=True):
        sizes.append(_product(rewriter, [source.sizes[dim] for dim in group]))
        strides.append(_collapsed_stride(rewriter, op, source, group) if static is None else static)
    return source._replace(sizes=sizes, strides=strides).reinterpreted(rewriter, op.result.type)


def _collapsed_stride(
    builder: Builder, op: memref.CollapseShape, source: _Metadata, group: Sequence[int]
) -> StaticOrDynamic:
    """That of the innermost dimension whose size isn't 1. In a view, a dynamic size of 1 may have any stride."""
    outermost, *others = [dim for dim in group if op.source.type.shape[dim] != 1] or group[:1]
    stride = source.strides[outermost]
    for dim in others:
        size = source.sizes[dim]
        if isinstance(size, int) or not op.source.type.layout:
            stride = source.strides[dim]
        else:
            is_unit = builder.value(arith.CmpI(size, builder.constant(1), predicate="eq"))
            stride = builder.value(arith.Select(is_unit, builder.index(stride), builder.index(source.strides[dim])))
    return stride


@_pattern
def metadata_of_producer(op: memref.ExtractStridedMetadata, rewriter: Rewriter) -> Outcome:
    type, base_type = op.source.type, op.results[0].type
    match op.source.owner:
        case memref.Allocation(mixed_sizes=sizes) if not type.layout:
            found = _contiguous(rewriter, op, sizes)
        case memref.GetGlobal() if not type.layout:
            found = _contiguous(rewriter, op, type.static_shape)
        case memref.ReinterpretCast(source=source) as cast if _is_strided(source):
            found = _Metadata(
                _extract(rewriter, source).base, cast.mixed_offsets[0], cast.mixed_sizes, cast.mixed_strides
            )
        case memref.MemorySpaceCast(source=source):
            found = _extract(rewriter, source)
            found = found._replace(base=rewriter.value(memref.MemorySpaceCast(found.base, result=base_type)))
        case memref.AssumeAlignment(memref=source):
            found = _extract(rewriter, source)
        case memref.ExtractStridedMetadata():
            found = _Metadata(op.source, 0, [], [])
        case _:
            return None
    return found._replace(base=cast_to(rewriter, found.base, base_type)).values(rewriter)


def _contiguous(builder: Builder, op: memref.ExtractStridedMetadata, sizes: Sequence[StaticOrDynamic]) -> _Metadata:
    strides = [_product(builder, sizes[dim + 1 :]) for dim in reversed(range(len(sizes)))][::-1]
    base = builder.value(memref.ReinterpretCast(op.source, result=op.results[0].type, **Slice([0], [], []).fields()))
    return _Metadata(base, 0, sizes, strides)


@_pattern
def pointer_of_view(op: memref.ExtractAlignedPointerAsIndex) -> Op | None:
    """These views keep the pointer of their source. `memref.view` moves it."""
    match op.source.owner:
        case memref.ReinterpretCast(source=source) | memref.Cast(source=source) | memref.Reshape(source=source):
            return memref.ExtractAlignedPointerAsIndex(source)
        case memref.ExtractStridedMetadata(source=source) | memref.AssumeAlignment(memref=source):
            return memref.ExtractAlignedPointerAsIndex(source)
    return None


def _is_strided(buffer: Value) -> bool:
    return isinstance(buffer.type, MemRefType) and buffer.type.strided is not None


def _extract(builder: Builder, buffer: Value) -> _Metadata:
    """The metadata of a buffer, with numbers wherever its type has them."""
    type = buffer.type
    assert isinstance(type, MemRefType)
    base, *numbers = builder.add(memref.ExtractStridedMetadata(buffer)).results
    layout = memref.strides_of(type)
    offset, *rest = _prefer_static([layout.offset, *type.shape, *layout.strides], numbers)
    return _Metadata(base, offset, rest[: type.rank], rest[type.rank :])


def _prefer_static(static: Sequence[Extent], items: Sequence[StaticOrDynamic]) -> list[StaticOrDynamic]:
    return [item if number is None else number for number, item in zip(static, items, strict=True)]


def _product(builder: Builder, factors: Sequence[StaticOrDynamic]) -> StaticOrDynamic:
    formula: AffineExpr = as_expr(1)
    for symbol in affine_symbols(len(factors)):
        formula *= symbol
    return index_math.apply(builder, formula, factors)
