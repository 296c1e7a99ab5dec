"""Lowers the ops that make masks, and moves the mask of a `vector.mask` into the op that it holds."""

from typing import Any

from pyopt.analysis.bounds import Bounds
from pyopt.dialects import arith, vector
from pyopt.ir.builder import Builder
from pyopt.ir.effects import number_of
from pyopt.ir.elements import DenseAttr
from pyopt.ir.graph import Value
from pyopt.ir.operation import Op
from pyopt.ir.shaped import VectorType
from pyopt.ir.types import IntegerType, index
from pyopt.rewrite.folding import add_folded
from pyopt.rewrite.patterns import Outcome, Pattern, Refusal, pattern
from pyopt.rewrite.rewriter import Rewriter
from pyopt.transforms.vector_lowering.building import broadcast, cannot_unroll, part_type, stacked


@pattern
def unroll_create_mask(op: vector.CreateMask, rewriter: Rewriter) -> Outcome:
    type = op.result.type
    if type.rank < 2:
        return Refusal("it has one row")
    if (refusal := cannot_unroll(op.dims[:1])) is not None:
        return refusal
    inside = rewriter.value(vector.CreateMask(op.sizes[1:], result=part_type(type)))
    outside = rewriter.constant(0, inside.type)

    def make_row(row: int) -> Value:
        is_inside = rewriter.value(arith.CmpI(rewriter.constant(row), op.sizes[0], predicate="slt"))
        return rewriter.value(arith.Select(is_inside, inside, outside))

    return stacked(rewriter, rewriter.constant(0, type), map(make_row, range(type.shape[0])))


@pattern
def unroll_constant_mask(op: vector.ConstantMask, rewriter: Rewriter) -> Outcome:
    type, (size, *inner) = op.result.type, op.sizes
    if not size or op.sizes == tuple(dim.size for dim in op.dims):
        return rewriter.constant(int(size > 0), type)
    if (refusal := cannot_unroll(op.dims[:1])) is not None:
        return refusal
    if not inner:
        return rewriter.constant(DenseAttr(type, tuple(int(lane < size) for lane in range(type.shape[0]))))
    inside = rewriter.value(vector.ConstantMask(sizes=tuple(inner), result=part_type(type)))
    return stacked(rewriter, rewriter.constant(0, type), [inside] * size)


def comparisons(width: int = 32) -> list[Pattern]:
    """Makes a mask of one row by comparing its size with the numbers of its lanes, as integers of `width` bits."""

    @pattern
    def mask_as_comparison(op: vector.CreateMask, rewriter: Rewriter) -> Outcome:
        if op.result.type.rank > 1:
            return Refusal("it has several rows")
        if (refusal := cannot_unroll(op.dims)) is not None:
            return refusal
        type = op.result.type.with_element(IntegerType(width))
        lanes = rewriter.constant(DenseAttr(type, tuple(range(type.element_count))))
        sizes = broadcast(rewriter, narrowed_size(rewriter, op.sizes[0], width), type)
        return arith.CmpI(sizes, lanes, predicate="sgt")

    return [mask_as_comparison]


def narrowed_size(builder: Builder, size: Value, width: int) -> Value:
    """The size of a mask in `width` bits. One that may not fit is clamped, or its low bits would decide."""
    if width < index.bit_width:
        limit, (least, most) = 1 << width - 1, Bounds()[size].range
        if most >= limit:
            size = add_folded(builder, arith.MinSI(size, builder.constant(limit - 1)))
        if least < -limit:
            size = add_folded(builder, arith.MaxSI(size, builder.constant(0)))
    return add_folded(builder, arith.IndexCast(size, result=IntegerType(width)))


@pattern
def choice_of_uniform_masks(op: arith.Select) -> Op | None:
    """Choosing between all lanes and none repeats the condition."""
    is_mask = isinstance(op.result.type, VectorType) and op.result.type.element is op.condition.type
    if is_mask and (number_of(op.if_true), number_of(op.if_false)) == (1, 0):
        return vector.Broadcast(op.condition, result=op.result.type)
    return None


@pattern
def mask_into_access(op: vector.Mask, rewriter: Rewriter) -> Op | Refusal:
    """Transfers and gathers have masks of their own."""
    access = op.masked
    if not isinstance(access, vector.Transfer | vector.Gather):
        return Refusal("the op inside has no mask of its own")
    if isinstance(access.base.type.element, VectorType):
        return Refusal("a transfer of elements that are vectors takes no mask")
    if op.passthru and isinstance(access, vector.TransferRead) and not access.has_minor_identity:
        return Refusal("its mask may not have the order of the lanes that pass through")
    unwrapped = access.clone()
    mask: Value[Any] = rewriter.value(arith.AndI(op.mask, access.mask)) if access.mask else op.mask
    unwrapped.mask = mask
    return arith.Select(op.mask, rewriter.value(unwrapped), op.passthru) if op.passthru else unwrapped


UNROLLING = [unroll_create_mask, unroll_constant_mask]
MASKED_ACCESSES = [mask_into_access]
