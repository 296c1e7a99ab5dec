"""Folds and patterns of the ops that name each lane: shuffles, lists of elements, and steps."""

import math

from pyopt.dialects import arith, ub
from pyopt.dialects.vector import (
    POISON_INDEX,
    Broadcast,
    Extract,
    FromElements,
    Interleave,
    ShapeCast,
    Shuffle,
    Step,
    ToElements,
    Transpose,
)
from pyopt.dialects.vector.canonicalize.facts import can_reshape, common_splat, dense_of, respread, splat_maker
from pyopt.dialects.vector.canonicalize.row_major import lane_at, strided_lanes, strides_of
from pyopt.ir.attributes import Attribute, FloatAttr, IntegerAttr
from pyopt.ir.effects import constant_of
from pyopt.ir.elements import DenseAttr, splat_of
from pyopt.ir.graph import Value
from pyopt.ir.operation import Op
from pyopt.ir.shaped import VectorType
from pyopt.rewrite.folding import Folded, add_folded, fold
from pyopt.rewrite.patterns import Outcome, canonicalization
from pyopt.rewrite.rewriter import Rewriter

# Shuffles.


@fold
def shuffle_that_picks_one_operand(op: Shuffle) -> Value | None:
    mask = op.mask
    if mask != tuple(range(mask[0], mask[0] + len(mask))):
        return None
    for operand, start in ((op.lhs, 0), (op.rhs, op.lengths[0])):
        if operand.type is op.result.type and mask[0] == start:
            return operand
    return None


@fold
def shuffle_of_constants(op: Shuffle) -> Attribute | None:
    """A constant can't be poison in part, so such lanes get the first lane of an operand."""
    lhs, rhs = dense_of(op.lhs), dense_of(op.rhs)
    if not op.lhs.type.rank or not (lhs or ub.is_poison(op.lhs)) or not (rhs or ub.is_poison(op.rhs)):
        return None
    if not (filler := lhs or rhs):
        return ub.POISON
    if op.lhs.type.rank != 1:
        return None
    length = op.lengths[0]

    def pick(index: int) -> IntegerAttr | FloatAttr:
        source, lane = (lhs, index) if index < length else (rhs, index - length)
        return source.at(lane) if source and index != POISON_INDEX else filler.at(0)

    return DenseAttr.of(op.result.type, map(pick, op.mask))


@canonicalization
def shuffle_of_one_splat(op: Shuffle) -> Op | None:
    maker = common_splat(op.lhs, op.rhs)
    return respread(maker, op.result.type) if maker else None


@canonicalization(needs=Interleave.since)
def shuffle_that_interleaves(op: Shuffle) -> Op | None:
    length = op.lengths[0]
    if op.result.type.shape != (2 * length,) or op.lhs.type is not op.rhs.type:
        return None
    alternating = tuple(index for lane in range(length) for index in (lane, length + lane))
    return Interleave(op.lhs, op.rhs) if op.mask == alternating else None


@canonicalization
def shuffle_of_one_scalar_vector(op: Shuffle) -> Op | None:
    if op.lhs.type.rank or len(op.mask) != 1:
        return None
    return Broadcast(op.rhs if op.mask[0] else op.lhs, result=op.result.type)


# Lists of elements.


@fold
def known_elements(op: ToElements) -> Folded:
    if isinstance(maker := op.source.owner, FromElements):
        return maker.elements
    splat = splat_maker(op.source)
    return [splat.source] * len(op.results) if splat else None


@canonicalization
def elements_of_broadcast(op: ToElements, rewriter: Rewriter) -> Outcome:
    maker = op.source.owner
    if not isinstance(maker, Broadcast) or not isinstance(small := maker.source.type, VectorType):
        return None
    shape = (1,) * (op.source.type.rank - small.rank) + small.shape
    strides = [0 if size == 1 else stride for size, stride in zip(shape, strides_of(shape), strict=True)]
    elements = rewriter.add(ToElements(maker.source)).elements
    return [elements[lane] for lane in strided_lanes(op.source.type.shape, strides)]


@fold
def reassembled_vector(op: FromElements) -> Value | None:
    split = op.elements[0].owner
    if isinstance(split, ToElements) and split.source.type is op.result.type and split.elements == op.elements:
        return split.source
    return None


@fold
def constant_elements(op: FromElements) -> Attribute | None:
    scalars = [constant for constant in map(constant_of, op.elements) if isinstance(constant, IntegerAttr | FloatAttr)]
    return DenseAttr.of(op.result.type, scalars) if len(scalars) == len(op.elements) else None


@canonicalization
def equal_elements(op: FromElements) -> Op | None:
    first, *others = op.elements
    return Broadcast(first, result=op.result.type) if all(other is first for other in others) else None


@canonicalization
def elements_that_are_a_part(op: FromElements, rewriter: Rewriter) -> Op | None:
    """The lanes of a trailing part of one vector, in their order, are that part in another shape."""
    first = op.elements[0].owner
    if not isinstance(first, Extract) or not (position := first.fixed_position):
        return None
    whole, count = first.source.type, len(op.elements)
    depths = [depth for depth in range(len(position) + 1) if math.prod(whole.shape[depth:]) == count]
    if not depths or depths[-1] == whole.rank or any(position[depths[-1] :]):
        return None
    for lane, element in enumerate(op.elements, lane_at(whole.shape, position)):
        extract = element.owner
        if not isinstance(extract, Extract) or extract.source is not first.source or not extract.is_exact:
            return None
        if extract.fixed_position is None or lane_at(whole.shape, extract.fixed_position) != lane:
            return None
    depth = depths[-1]
    if not can_reshape(VectorType(whole.shape[depth:], whole.element, whole.scalable[depth:]), op.result.type):
        return None
    return ShapeCast(add_folded(rewriter, Extract.build(first.source, position[:depth])), result=op.result.type)


@canonicalization
def transpose_of_elements(op: Transpose) -> Op | None:
    maker = op.source.owner
    if not isinstance(maker, FromElements):
        return None
    strides = strides_of(op.source.type.shape)
    lanes = strided_lanes(op.result.type.shape, [strides[axis] for axis in op.permutation])
    return FromElements([maker.elements[lane] for lane in lanes], result=op.result.type)


# Steps.

# For each predicate, how far a bound must exceed the last lane to give all lanes one answer, and that answer.
_PAST_THE_STEP = {
    "ult": (1, True),
    "uge": (1, False),
    "ule": (0, True),
    "ugt": (0, False),
    "eq": (1, False),
    "ne": (1, True),
}


@canonicalization
def step_compared_with_large_bound(op: Step, rewriter: Rewriter) -> bool:
    if op.result.type.is_scalable:
        return False
    for user in op.result.users:
        if not isinstance(user, arith.CmpI) or user.predicate not in _PAST_THE_STEP:
            continue
        bound, (margin, answer) = splat_of(constant_of(user.rhs)), _PAST_THE_STEP[user.predicate]
        if bound and bound.value >= op.result.type.element_count - 1 + margin:
            rewriter.replace(user, rewriter.constant(answer, user.result.type))
            return True
    return False
