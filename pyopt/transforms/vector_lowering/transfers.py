"""Lowers transfers: first to those along the last dimensions of their base, and then to loads and stores."""

from collections.abc import Sequence
from typing import Any

from pyopt.dialects import arith, vector
from pyopt.dialects._shaped.sizes import size_of
from pyopt.dialects.vector.shapes import UNIT_DIM, Dim, dims_of, vector_of
from pyopt.ir.affine_expr import AffineDim
from pyopt.ir.affine_map import AffineMap
from pyopt.ir.builder import Builder
from pyopt.ir.graph import Value
from pyopt.ir.operation import Op
from pyopt.ir.shaped import MemRefType, VectorType
from pyopt.rewrite.patterns import Outcome, Pattern, Refusal, pattern
from pyopt.rewrite.rewriter import Rewriter
from pyopt.transforms.vector_lowering.building import broadcast, transposed

Axes = Sequence[int | None]  # for each dimension of a vector, that of the base which it runs along


def layout(op: vector.Transfer, axes: Axes, in_bounds: Sequence[bool]) -> dict[str, Any]:
    """The attributes of a transfer on the base of `op`."""
    results = [0 if axis is None else AffineDim(axis) for axis in axes]
    return {"permutation_map": AffineMap.of(op.base.type.rank, 0, results), "stated_in_bounds": tuple(in_bounds)}


def moves_scalars(op: vector.Transfer) -> bool:
    """Whether each lane is one element of the base, and no `vector.mask` is around the op."""
    return op.base.type.element is op.vector_type.element and not vector.is_masked(op)


def _is_minor(op: vector.Transfer, axes: Axes) -> bool:
    """Whether each dimension is broadcast, or runs along the one that is as far from the end of the base."""
    return all(axis in (None, own) for own, axis in enumerate(axes, op.base.type.rank - len(axes)))


def _minor_order(op: vector.Transfer) -> list[int] | None:
    """The order of the vector's dimensions that is minor, if there is one."""
    axes, first = op.axes, op.base.type.rank - len(op.axes)
    if any(axis is not None and axis < first for axis in axes):
        return None
    spare = (dim for dim, axis in enumerate(axes) if axis is None)
    return [axes.index(axis) if axis in axes else next(spare) for axis in range(first, op.base.type.rank)]


def reordered(builder: Builder, op: vector.Transfer, order: Sequence[int]) -> Op | Value:
    """A transfer with the vector's dimensions in another order, and a transpose. A mask has the order of memory."""
    fields = layout(op, [op.axes[dim] for dim in order], [op.in_bounds[dim] for dim in order])
    if isinstance(op, vector.TransferWrite):
        return vector.TransferWrite(transposed(builder, op.value, order), op.base, op.indices, op.mask, **fields)
    assert isinstance(op, vector.TransferRead)
    type = vector_of([dims_of(op.vector_type)[dim] for dim in order], op.vector_type.element)
    read = builder.value(vector.TransferRead(op.base, op.indices, op.padding, op.mask, result=type, **fields))
    return transposed(builder, read, [order.index(dim) for dim in range(len(order))])


@pattern
def permutation_as_transpose(op: vector.Transfer, rewriter: Rewriter) -> Outcome:
    order = _minor_order(op)
    if order is None or order == sorted(order) or not moves_scalars(op):
        return Refusal("it doesn't permute the last dimensions of its base")
    return reordered(rewriter, op, order)


@pattern
def write_over_skipped_dimensions(op: vector.TransferWrite, rewriter: Rewriter) -> Outcome:
    """Gives the vector a dimension of size 1 for each inner dimension of the base that it doesn't run along."""
    used = [axis for axis in op.axes if axis is not None]
    skipped = [axis for axis in range(min(used, default=len(op.indices)), len(op.indices)) if axis not in used]
    if not skipped or not moves_scalars(op):
        return Refusal("it skips no dimension")
    axes, dims = [*skipped, *used], [UNIT_DIM] * len(skipped) + list(dims_of(op.vector_type))
    value = broadcast(rewriter, op.value, vector_of(dims, op.vector_type.element))
    mask: Value | None = op.mask
    if mask:
        mask = broadcast(rewriter, mask, vector_of([*dims[: len(skipped)], *dims_of(mask.type)], mask.type.scalar))
        mask = transposed(rewriter, mask, [[*skipped, *sorted(used)].index(axis) for axis in sorted(axes)])
    fields = layout(op, axes, [*[True] * len(skipped), *op.in_bounds])
    return vector.TransferWrite(value, op.base, op.indices, mask, **fields)


@pattern
def read_with_leading_broadcast(op: vector.TransferRead, rewriter: Rewriter) -> Outcome:
    count = next((dim for dim, axis in enumerate(op.axes) if axis is not None), len(op.axes))
    axes = op.axes[count:]
    if not count or not _is_minor(op, axes) or not moves_scalars(op) or (op.mask and not axes):
        return Refusal("it doesn't repeat a minor block along leading dimensions")
    type = vector_of(dims_of(op.vector_type)[count:], op.vector_type.element)
    fields = layout(op, axes, op.in_bounds[count:])
    read = rewriter.value(vector.TransferRead(op.base, op.indices, op.padding, op.mask, result=type, **fields))
    return broadcast(rewriter, read, op.vector_type)


@pattern
def bounds_as_mask(op: vector.Transfer, rewriter: Rewriter) -> Outcome:
    """A row that may overhang the end of the base gets a mask for the lanes in front of it."""
    if op.vector_type.rank != 1 or all(op.in_bounds) or not moves_scalars(op) or (axis := op.axes[0]) is None:
        return Refusal("it isn't a row that may be out of bounds")
    left = rewriter.value(arith.SubI(rewriter.index(size_of(rewriter, op.base, axis)), op.indices[axis]))
    inside: Value[Any] = rewriter.value(vector.CreateMask([left], result=op.mask_type))
    if op.mask:
        inside = rewriter.value(arith.AndI(inside, op.mask))
    op.mask, op.stated_in_bounds = inside, (True,)
    return True


def to_loads_and_stores(max_rank: int | None = None) -> list[Pattern]:
    """Lowers the transfers on memrefs that are minor and in bounds, up to a rank of the vector."""

    @pattern
    def transfer_as_access(op: vector.Transfer, rewriter: Rewriter) -> Outcome:
        if max_rank is not None and op.vector_type.rank > max_rank:
            return Refusal(f"its vector has more than {max_rank} dimensions")
        if (refusal := _is_no_block(op)) is not None:
            return refusal
        if isinstance(op, vector.TransferRead):
            return _load(rewriter, op)
        assert isinstance(op, vector.TransferWrite)
        if op.mask:
            return vector.MaskedStore(op.base, op.indices, op.mask, op.value)
        return vector.Store(op.value, op.base, op.indices)

    return [transfer_as_access]


def _is_no_block(op: vector.Transfer) -> Refusal | None:
    base, moved = op.base.type, op.vector_type
    if not isinstance(base, MemRefType) or vector.is_masked(op):
        return Refusal("it needs a memref, and no vector.mask")
    if base.element not in (moved, moved.element) or base.rank < moved.rank:
        return Refusal("the memref has other elements, or too few dimensions")
    if not _is_minor(op, op.axes) or not (vector.has_contiguous_rows(base) or not moved.rank):
        return Refusal("its lanes aren't neighbours in memory")
    if not all(is_inside or axis is None for axis, is_inside in zip(op.axes, op.in_bounds, strict=True)):
        return Refusal("it may be out of bounds")
    if op.mask and moved.rank != 1:
        return Refusal("with a mask it must be one row")
    return None


def _load(builder: Builder, op: vector.TransferRead) -> Value:
    dims = list(dims_of(op.vector_type))
    dims[: len(op.axes)] = [Dim(1) if axis is None else dim for axis, dim in zip(op.axes, dims, strict=False)]
    type: VectorType = vector_of(dims, op.vector_type.element)
    if op.mask:
        load: Op = vector.MaskedLoad(op.base, op.indices, op.mask, broadcast(builder, op.padding, type), result=type)
    else:
        load = vector.Load(op.base, op.indices, result=type)
    return broadcast(builder, builder.value(load), op.vector_type)


PERMUTATIONS = [permutation_as_transpose, write_over_skipped_dimensions, read_with_leading_broadcast]
BOUNDS_AS_MASKS = [bounds_as_mask]
