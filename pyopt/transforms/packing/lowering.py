"""Writes `linalg.pack` as padding, a reshape and a transpose, and `linalg.unpack` as the reverse."""

from typing import NamedTuple

from pyopt.dialects import linalg, tensor, ub
from pyopt.dialects._shaped.reshape_ops import collapse
from pyopt.dialects._shaped.sizes import cast_to, size_of
from pyopt.dialects._shaped.slice_ops import find_dropped_dims, static_part
from pyopt.dialects.affine.index_math import apply
from pyopt.ir.affine_map import affine_dims
from pyopt.ir.indices import StaticOrDynamic
from pyopt.ir.operation import Op
from pyopt.ir.shaped import Shape
from pyopt.rewrite.patterns import pattern
from pyopt.rewrite.rewriter import Rewriter
from pyopt.transforms.packing.layouts import packing_order, split_groups
from pyopt.transforms.padding.pads import make_pad
from pyopt.transforms.padding.trips import can_zero, emit_zero
from pyopt.transforms.transposition import emit_transpose, inverse, stated_sizes

_D0, _D1, _D2 = affine_dims(3)


class LoweredPack(NamedTuple):
    pad: Op
    expansion: Op | None = None
    transpose: Op | None = None


class LoweredUnpack(NamedTuple):
    empty: Op | None
    transpose: Op | None
    collapse: Op | None
    slice: Op


def lower_pack(op: linalg.Pack, *, as_insertion: bool = True) -> LoweredPack:
    """With `as_insertion`, an op that makes just one tile pads its source and inserts it."""
    rewriter, plain, groups, order = Rewriter(op), op.source.type, split_groups(op), packing_order(op)
    split_type = plain.replace(shape=tuple(op.dest.type.shape[axis] for axis in inverse(order)))
    packed = [*stated_sizes(rewriter, op.dest)[: plain.rank], *op.tiles]
    split = [packed[axis] for axis in inverse(order)]
    high: list[StaticOrDynamic] = [
        apply(rewriter, _D0 * _D1 - _D2, [*split[group[0] : group[1] + 1], size_of(rewriter, op.source, axis)])
        if group[1:]
        else 0
        for axis, group in enumerate(groups)
    ]
    value = op.padding_value or (
        emit_zero(rewriter, plain.element)
        if can_zero(plain.element)
        else rewriter.value(ub.Poison(result=plain.element))
    )
    wanted = collapse(split_type.shape, groups)
    known = tensor.padded_shape(plain.shape, (0,) * plain.rank, static_part(high))
    shape = tuple(size if size is not None else other for size, other in zip(known, wanted, strict=True))
    pad = rewriter.add(make_pad(op.source, [0] * plain.rank, high, value, plain.replace(shape=shape)))
    if as_insertion and _is_one_tile(op, shape):
        rank = len(packed)
        rewriter.replace(op, tensor.InsertSlice.build(pad.result, op.dest, [0] * rank, packed, [1] * rank))
        return LoweredPack(pad)
    padded = cast_to(rewriter, pad.result, plain.replace(shape=wanted))
    expansion = rewriter.add(tensor.ExpandShape.build(padded, groups, split_type, split))
    rewriter.replace(op, transpose := linalg.Transpose.build([expansion.result], [op.dest], permutation=tuple(order)))
    return LoweredPack(pad, expansion, transpose)


def lower_unpack(op: linalg.Unpack, *, as_extraction: bool = True) -> LoweredUnpack:
    """With `as_extraction`, an op that has just one tile is a slice of it."""
    rewriter, rank = Rewriter(op), op.dest.type.rank
    sizes = stated_sizes(rewriter, op.dest)
    if as_extraction and len(op.tiles) == rank and _is_one_tile(op, op.source.type.shape[rank:]):
        part = tensor.ExtractSlice.build(op.source, [0] * 2 * rank, [*[1] * rank, *sizes], [1] * 2 * rank, range(rank))
        rewriter.replace(op, cast_to(rewriter, rewriter.value(part), op.result.type))
        return LoweredUnpack(None, None, None, part)
    transpose = emit_transpose(rewriter, op.source, inverse(packing_order(op)))
    flat = rewriter.add(tensor.CollapseShape.build(transpose.result, split_groups(op)))
    part = rewriter.add(tensor.ExtractSlice.build(flat.result, [0] * rank, sizes, [1] * rank))
    rewriter.replace(op, linalg.Copy.build([part.result], [op.dest]))
    return LoweredUnpack(transpose.prev, transpose, flat, part)


def _is_one_tile(op: linalg.Relayout, padded: Shape) -> bool:
    plain, packed = op.plain_and_packed
    is_in_order = list(op.inner_dims_pos) == list(range(len(op.tiles))) and packed.is_static
    return (
        is_in_order and set(packed.shape[: plain.rank]) <= {1} and find_dropped_dims(packed.shape, padded) is not None
    )


@pattern
def decompose_single_tiles(op: linalg.Pack | linalg.Unpack) -> bool:
    """Lowers the ops that tiling has left with one tile along each tiled dimension."""
    plain, packed = op.plain_and_packed
    outer = dict(zip(op.outer_dims_perm or range(plain.rank), packed.shape, strict=False))
    if any(outer[axis] != 1 for axis in op.inner_dims_pos):
        return False
    return bool(lower_pack(op) if isinstance(op, linalg.Pack) else lower_unpack(op))
