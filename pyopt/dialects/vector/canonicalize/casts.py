"""Folds and patterns of broadcasts, shape casts, bit casts and transposes."""

import itertools
import math

from pyopt.dialects import ub
from pyopt.dialects.vector import BitCast, Broadcast, ShapeCast, Splat, Transpose, lane_bits
from pyopt.dialects.vector.canonicalize.facts import can_reshape, dense_of, respread, splat_maker
from pyopt.dialects.vector.shapes import UNIT_DIM, broadcasts_to, dims_of
from pyopt.ir.attributes import Attribute, to_unsigned
from pyopt.ir.effects import constant_of
from pyopt.ir.elements import DenseAttr, splat_of
from pyopt.ir.graph import Value
from pyopt.ir.operation import Op
from pyopt.ir.shaped import VectorType
from pyopt.ir.types import IntegerType, Type, f16, f32
from pyopt.rewrite.folding import Folded, fold, skip_inner_cast
from pyopt.rewrite.patterns import canonicalization


@fold
def cast_to_own_type(op: ShapeCast | BitCast | Broadcast) -> Value | None:
    return op.source if op.source.type is op.result.type else None


@fold
def rearranged_uniform_constant(op: Broadcast | Splat | ShapeCast | Transpose) -> Attribute | None:
    constant = constant_of(op.source)
    if constant is None or constant is ub.POISON:
        return constant
    splat = splat_of(constant)
    return DenseAttr.splat(op.result.type, splat) if splat else None


# Broadcasts.


@fold
def broadcast_of_shape_cast(op: Broadcast) -> Op | None:
    """A broadcast needs no help with adding or dropping leading unit dimensions."""
    cast = op.source.owner
    if not isinstance(cast, ShapeCast) or not broadcasts_to(cast.source.type, op.result.type):
        return None
    pairs = zip(reversed(dims_of(cast.source.type)), reversed(dims_of(cast.result.type)), strict=False)
    if any(before != after for before, after in pairs):
        return None
    op.source = cast.source
    return op


@canonicalization
def broadcast_of_broadcast(op: Broadcast) -> Op | None:
    inner = op.source.owner
    return Broadcast(inner.source, result=op.result.type) if isinstance(inner, Broadcast) else None


# Shape casts.


def _keeps_lane_order(op: Transpose) -> bool:
    dims = dims_of(op.source.type)
    moved = [axis for axis in op.permutation if dims[axis] != UNIT_DIM]
    return moved == sorted(moved)


@fold
def shape_cast_of_reshaped(op: ShapeCast) -> Folded:
    inner = op.source.owner
    if isinstance(inner, Broadcast) and inner.source.type is op.result.type:
        return inner.source
    if not isinstance(inner, (ShapeCast, Transpose)) or not can_reshape(inner.source.type, op.result.type):
        return None
    if isinstance(inner, Transpose) and not _keeps_lane_order(inner):
        return None
    return skip_inner_cast(op, inner)


@fold
def shape_cast_of_constant(op: ShapeCast) -> Attribute | None:
    dense = dense_of(op.source)
    return DenseAttr(op.result.type, dense.contents) if dense else None


def _repetition(source: Type, target: VectorType) -> list[tuple[bool, int, int]]:
    """How a broadcast orders its lanes: runs of dimensions that repeat the source or step through it.

    Each run has its number of lanes, and of scalable dimensions.
    """
    pairs = itertools.zip_longest(reversed(dims_of(source)), reversed(dims_of(target)), fillvalue=UNIT_DIM)
    steps = [(old != new, new) for old, new in pairs if new != UNIT_DIM]
    runs = []
    for repeats, run in itertools.groupby(steps, key=lambda step: step[0]):
        dims = [dim for _, dim in run]
        runs.append((repeats, math.prod(dim.size for dim in dims), sum(dim.scalable for dim in dims)))
    return runs


@canonicalization
def shape_cast_of_broadcast(op: ShapeCast) -> Op | None:
    inner, target = op.source.owner, op.result.type
    if maker := splat_maker(op.source):
        return respread(maker, target)
    if not isinstance(inner, Broadcast):
        return None
    source = inner.source.type
    if can_reshape(source, target):
        return ShapeCast(inner.source, result=target)
    if broadcasts_to(source, target) and _repetition(source, target) == _repetition(source, op.source.type):
        return Broadcast(inner.source, result=target)
    return None


# Bit casts.


@fold
def bitcast_of_bitcast(op: BitCast) -> Folded:
    inner = op.source.owner
    return skip_inner_cast(op, inner) if isinstance(inner, BitCast) else None


@fold
def widening_bitcast_of_splat(op: BitCast) -> Attribute | None:
    """Each wide lane is the narrow lane's bits, repeated."""
    dense, narrow, wide = dense_of(op.source), op.source.type.element, op.result.type.element
    are_integers = isinstance(narrow, IntegerType) and isinstance(wide, IntegerType)
    if not dense or not dense.is_splat or not (are_integers or (narrow, wide) == (f16, f32)):
        return None
    width, total = lane_bits(narrow), lane_bits(wide)
    if not 0 < width < total or total % width:
        return None
    repeater = ((1 << total) - 1) // ((1 << width) - 1)  # has the lowest bit of each narrow lane set
    return DenseAttr(op.result.type, (to_unsigned(dense.raw[0], width) * repeater,))


# Transposes.


@fold
def transpose_that_moves_nothing(op: Transpose) -> Value | None:
    return op.source if op.source.type is op.result.type and _keeps_lane_order(op) else None


@canonicalization
def transpose_of_shape_cast(op: Transpose) -> Op | None:
    cast = op.source.owner
    if isinstance(cast, ShapeCast) and _keeps_lane_order(op) and can_reshape(cast.source.type, op.result.type):
        return ShapeCast(cast.source, result=op.result.type)
    return None


@canonicalization
def transpose_of_transpose(op: Transpose) -> Op | None:
    inner = op.source.owner
    if not isinstance(inner, Transpose):
        return None
    return Transpose(inner.source, permutation=tuple(inner.permutation[axis] for axis in op.permutation))


@canonicalization
def transpose_of_broadcast(op: Transpose) -> Op | None:
    """Neighbouring dimensions that only repeat the source may trade places."""
    inner = op.source.owner
    if not isinstance(inner, Broadcast | Splat):
        return None
    dims, permutation = dims_of(inner.source.type), op.permutation
    for axis, dim in enumerate(dims, len(permutation) - len(dims)):
        if dim != UNIT_DIM and not permutation[axis] == max(permutation[: axis + 1]) == axis:
            return None
    return respread(inner, op.result.type)
