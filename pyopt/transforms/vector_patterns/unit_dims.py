"""Drops dimensions of size 1 from vector ops, and casts the operands and the results to match."""

from collections.abc import Sequence
from itertools import takewhile

from pyopt.dialects import memref, vector
from pyopt.dialects._shaped.sizes import sizes_of
from pyopt.dialects._shaped.slice_ops import all_equal
from pyopt.dialects.vector.shapes import UNIT_DIM, Dim, dims_of, vector_of
from pyopt.ir.affine_map import AffineMap
from pyopt.ir.builder import Builder
from pyopt.ir.effects import integer_of
from pyopt.ir.graph import Value
from pyopt.ir.operation import Op
from pyopt.ir.shaped import MemRefType
from pyopt.rewrite.patterns import Outcome, Refusal, pattern
from pyopt.rewrite.rewriter import Rewriter
from pyopt.transforms.vector_lowering.building import (
    broadcast,
    extract,
    leave_mask,
    masked,
    replace_with_mask,
    reshaped,
    transposed,
)
from pyopt.transforms.vector_lowering.transfers import layout, moves_scalars
from pyopt.transforms.vector_patterns.contractions import make_contraction
from pyopt.transforms.vector_patterns.sinking import emit_like, is_lanewise


def _leading_units(dims: Sequence[Dim]) -> int:
    """The last dimension stays."""
    return len(list(takewhile(UNIT_DIM.__eq__, dims[:-1])))


def _without_units(dims: Sequence[Dim]) -> list[Dim]:
    return [dim for dim in dims if dim != UNIT_DIM]


@pattern
def elementwise_without_leading_units(op: Op, rewriter: Rewriter) -> Value | None:
    if not is_lanewise(op) or not (count := _leading_units(dims_of(op.result.type))):
        return None
    inner = emit_like(rewriter, op, [extract(rewriter, operand, *[0] * count) for operand in op.operands])
    return broadcast(rewriter, inner, op.result.type)


@pattern
def transfer_without_leading_units(op: vector.Transfer, rewriter: Rewriter) -> Outcome:
    dims = dims_of(op.vector_type)
    count = _leading_units(dims)
    if not count or not moves_scalars(op) or not all(op.in_bounds[:count]):
        return Refusal("it has no leading dimension of size 1 that is in bounds")
    fields, type = layout(op, op.axes[count:], op.in_bounds[count:]), vector_of(dims[count:], op.vector_type.element)
    in_memory = sorted((axis, dim) for axis, dim in zip(op.axes[count:], dims[count:], strict=True) if axis is not None)
    mask = op.mask and reshaped(rewriter, op.mask, [dim for _, dim in in_memory] or [UNIT_DIM])
    if isinstance(op, vector.TransferWrite):
        return vector.TransferWrite(extract(rewriter, op.value, *[0] * count), op.base, op.indices, mask, **fields)
    assert isinstance(op, vector.TransferRead)
    read = vector.TransferRead(op.base, op.indices, op.padding, mask, result=type, **fields)
    return broadcast(rewriter, rewriter.value(read), op.vector_type)


@pattern
def contraction_without_leading_unit(op: vector.Contract, rewriter: Rewriter) -> Outcome:
    if not _leading_units(dims_of(op.acc.type)):
        return Refusal("its accumulator has no leading dimension of size 1")
    mask, dropped, dims = leave_mask(op, rewriter), op.loops[2][0], op.loop_dims

    def without(value: Value, loops: Sequence[int]) -> Value:
        if loops[0] == dropped:
            return extract(rewriter, value, 0)
        return reshaped(rewriter, value, [dims[loop] for loop in loops if loop != dropped])

    operands = [without(*pair) for pair in zip(op.operands, op.loops, strict=True)]
    inner = make_contraction(operands, [[loop for loop in loops if loop != dropped] for loops in op.loops], op.kind)
    sums = masked(rewriter, inner, mask and without(mask, range(len(dims))))
    return replace_with_mask(op, rewriter, broadcast(rewriter, sums, op.result.type))


@pattern
def elementwise_without_units(op: Op, rewriter: Rewriter) -> Value | None:
    dims = dims_of(op.result.type) if is_lanewise(op) else ()
    if len(kept := _without_units(dims) or [UNIT_DIM]) >= len(dims):
        return None
    return reshaped(rewriter, emit_like(rewriter, op, [reshaped(rewriter, it, kept) for it in op.operands]), dims)


@pattern
def transpose_without_units(op: vector.Transpose, rewriter: Rewriter) -> Value | None:
    dims = dims_of(op.source.type)
    kept = [axis for axis, dim in enumerate(dims) if dim != UNIT_DIM]
    if len(kept) == len(dims):
        return None
    source, order = (
        reshaped(rewriter, op.source, _without_units(dims) or [1]),
        [kept.index(it) for it in op.permutation if it in kept],
    )
    return reshaped(rewriter, transposed(rewriter, source, order), dims_of(op.result.type))


@pattern
def transfer_through_subview(op: vector.Transfer, rewriter: Rewriter) -> Outcome:
    base, dims = op.base.type, _without_units(dims_of(op.vector_type))
    if not (isinstance(base, MemRefType) and base.strided and base.element is op.vector_type.element):
        return Refusal("it needs a strided memref of scalars")
    units = [axis for axis, size in enumerate(base.shape) if size == 1]
    walked = [axis for axis, dim in zip(op.axes, dims_of(op.vector_type), strict=True) if dim != UNIT_DIM]
    if not units or walked != [axis for axis in range(base.rank) if axis not in units] or not all_equal(op.indices, 0):
        return Refusal("it must start at 0, and run along just the dimensions that don't have size 1")
    if (vector.is_masked(op) and len(dims) < op.vector_type.rank) or (op.mask and not _can_drop_units(op.mask)):
        return Refusal("its mask can't do without those dimensions")
    outer = leave_mask(op, rewriter)
    mask, rank = op.mask and _mask_without_units(rewriter, op.mask), base.rank
    view = rewriter.value(memref.SubView.build(op.base, [0] * rank, sizes_of(rewriter, op.base), [1] * rank, units))
    view.type = (
        view.type
        if base.layout
        else MemRefType(tuple(it for it in base.shape if it != 1), base.element, None, base.space)
    )
    inside = tuple(op.in_bounds[op.axes.index(axis)] for axis in walked)
    starts, order = [rewriter.constant(0)] * len(dims), AffineMap.identity(len(dims))
    if isinstance(op, vector.TransferWrite):
        lanes = reshaped(rewriter, op.value, dims)
        write = vector.TransferWrite(lanes, view, starts, mask, permutation_map=order, stated_in_bounds=inside)
        rewriter.replace(op, write)
        return True
    assert isinstance(op, vector.TransferRead)
    type = vector_of(dims, base.element)
    read = vector.TransferRead(
        view, starts, op.padding, mask, result=type, permutation_map=order, stated_in_bounds=inside
    )
    if outer:
        rewriter.replace(op, read)
        return True
    return reshaped(rewriter, rewriter.value(read), dims_of(op.vector_type))


def _can_drop_units(mask: Value) -> bool:
    dims = dims_of(mask.type)
    if not isinstance(mask.owner, vector.CreateMask) or not _without_units(dims):
        return UNIT_DIM not in dims
    return all(dim != UNIT_DIM or (integer_of(size) or 0) > 0 for dim, size in zip(dims, mask.owner.sizes, strict=True))


def _mask_without_units(builder: Builder, mask: Value) -> Value:
    dims = dims_of(mask.type)
    if UNIT_DIM not in dims or not isinstance(mask.owner, vector.CreateMask):
        return mask
    sizes = [size for dim, size in zip(dims, mask.owner.sizes, strict=True) if dim != UNIT_DIM]
    return builder.value(vector.CreateMask(sizes, result=vector_of(_without_units(dims), mask.type.scalar)))


LEADING = [elementwise_without_leading_units, transfer_without_leading_units, contraction_without_leading_unit]
ALL = [elementwise_without_units, transpose_without_units]
SUBVIEWS = [transfer_through_subview]
