"""Patterns that merge a slice of a tensor with the transfer or the other slice next to it."""

from collections.abc import Sequence

from pyopt.dialects import tensor, vector
from pyopt.dialects._shaped.slice_ops import Slice, SliceOp, all_equal
from pyopt.ir.affine_expr import AffineDim
from pyopt.ir.affine_map import AffineMap
from pyopt.ir.builder import Builder
from pyopt.ir.effects import integer_of
from pyopt.ir.graph import Value
from pyopt.ir.indices import StaticOrDynamic
from pyopt.ir.operation import Op
from pyopt.ir.shaped import Shape, TensorType
from pyopt.rewrite.patterns import Rule
from pyopt.rewrite.rewriter import Rewriter
from pyopt.transforms.memrefs.view_indices import subview_indices
from pyopt.transforms.vector_lowering.building import leave_mask


def read_of_slice(op: vector.TransferRead, rewriter: Rewriter) -> bool:
    """A read that may overhang the slice stays, since it would find elements where it should pad."""
    extract = op.base.owner
    if not (isinstance(extract, tensor.ExtractSlice) and _is_direct(op, extract)):
        return False
    leave_mask(op, rewriter)
    _redirect(rewriter, op, extract, extract.source)
    rewriter.changed(op)
    return True


def insertion_of_write(op: tensor.InsertSlice, rewriter: Rewriter) -> Op | None:
    """Applies if the write leaves nothing of the tensor that it starts from."""
    write = op.source.owner
    if not (isinstance(write, vector.TransferWrite) and _is_direct(write, op)) or write.mask:
        return None
    type, moved = write.base.type, write.vector_type
    lengths = dict(zip(write.axes, moved.shape, strict=False))
    if moved.is_scalable or type.element is not moved.element:
        return None
    if type.shape != tuple(lengths.get(axis, 1) for axis in range(type.rank)):
        return None
    direct = write.create(write.operands, op.result_types, write.attributes)
    _redirect(rewriter, direct, op, op.dest)
    return direct


def _is_direct(transfer: vector.Transfer, slice: SliceOp) -> bool:
    return all(transfer.in_bounds) and all_equal(slice.mixed_strides, 1)


def _redirect(builder: Builder, transfer: vector.Transfer, slice: SliceOp, whole: Value[TensorType]) -> None:
    axes = [AffineDim(axis) for axis in _kept_axes(slice)]
    transfer.permutation_map = AffineMap(whole.type.rank, 0, transfer.permutation_map.substitute(axes))
    transfer.indices = tuple(map(builder.index, subview_indices(builder, slice, transfer.indices)))
    transfer.base = whole


def _kept_axes(op: SliceOp) -> list[int]:
    dropped = op.dropped_dims
    return [axis for axis in range(len(op.static_sizes)) if axis not in dropped]


def insertion_of_insertion(op: tensor.SliceInsertion, rewriter: Rewriter) -> Op | None:
    """Applies if the inner one replaces all of the tensor between the two."""
    inner = op.source.owner
    if not (isinstance(inner, tensor.InsertSlice) and all_equal(inner.mixed_strides + op.mixed_strides, 1)):
        return None
    if list(map(_settled, inner.mixed_sizes)) != list(map(_settled, op.part_sizes)):
        return None
    # Only insertions may stand in the terminator of a parallel loop.
    anchor = op.parent_op if isinstance(op, tensor.ParallelInsertSlice) and op.parent_op else op
    with rewriter.at(anchor.block, anchor):
        slice = _within(rewriter, op, inner, op.dest.type.shape)
    return op.build(inner.source, op.dest, *slice) if slice else None


def slice_of_slice(op: tensor.ExtractSlice, rewriter: Rewriter) -> Op | None:
    outer = op.source.owner
    if not (isinstance(outer, tensor.ExtractSlice) and all_equal(outer.mixed_strides, 1)):
        return None
    slice = _within(rewriter, outer, op, outer.source.type.shape)
    return tensor.ExtractSlice(outer.source, result=op.result.type, **slice.fields()) if slice else None


def _settled(size: StaticOrDynamic) -> StaticOrDynamic:
    return size if (number := integer_of(size)) is None else number


def _within(builder: Builder, outer: SliceOp, inner: SliceOp, shape: Shape) -> Slice | None:
    """Where a slice of a slice with strides of 1 lies in the whole, unless that is known to be outside."""
    offsets, sizes, strides = list(map(_settled, outer.mixed_offsets)), outer.mixed_sizes, outer.mixed_strides
    for axis, offset, size, stride in zip(_kept_axes(outer), *inner.slice, strict=True):
        sizes[axis], strides[axis] = size, stride
        if isinstance(start := offsets[axis], int):
            offsets[axis] = offset if (step := integer_of(offset)) is None else start + step
    if not Slice(offsets, sizes, strides).fits(shape) or any(it < 0 for it in offsets if isinstance(it, int)):
        return None
    return Slice(subview_indices(builder, outer, inner.mixed_offsets), sizes, strides)


TRANSFER_PATTERNS: Sequence[Rule] = (read_of_slice, insertion_of_write)
SUBSET_PATTERNS: Sequence[Rule] = (*TRANSFER_PATTERNS, insertion_of_insertion)
