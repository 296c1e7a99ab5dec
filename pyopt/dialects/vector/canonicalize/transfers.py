"""Folds and patterns of transfers. Those on tensors follow the written values from op to op."""

from pyopt.dialects import tensor
from pyopt.dialects._shaped.sizes import keeps_static
from pyopt.dialects._shaped.slice_ops import all_equal, with_constants
from pyopt.dialects.vector import Broadcast, Transfer, TransferRead, TransferWrite, Transpose, is_masked, lane_bits
from pyopt.dialects.vector.canonicalize.facts import chain_of, uniform_mask
from pyopt.dialects.vector.shapes import UNIT_DIM, Dim, dims_of, vector_of
from pyopt.ir.effects import constant_of, integer_of
from pyopt.ir.elements import splat_of
from pyopt.ir.graph import Value
from pyopt.ir.operation import Op
from pyopt.ir.shaped import TensorType
from pyopt.rewrite.folding import fold
from pyopt.rewrite.patterns import canonicalization
from pyopt.rewrite.rewriter import Rewriter


def _extents(op: Transfer) -> list[Dim] | None:
    """How far the transfer reaches along each dimension of its base, unless it regroups the bits of elements."""
    dims, element = dims_of(op.vector_type), op.base.type.element
    if lane_bits(element) != lane_bits(op.vector_type) or dims[len(op.axes) :] != dims_of(element):
        return None
    along = dict(zip(op.axes, dims, strict=False))
    return [along.get(axis, UNIT_DIM) for axis in range(op.base.type.rank)]


def _same_block(first: Transfer, second: Transfer) -> bool:
    same_layout = first.vector_type is second.vector_type and first.permutation_map is second.permutation_map
    return same_layout and first.indices == second.indices


def _are_disjoint(first: Transfer, second: Transfer) -> bool:
    extents, other_extents = _extents(first), _extents(second)
    if first.vector_type is not second.vector_type or not extents or not other_extents:
        return False
    starts, other_starts = map(integer_of, first.indices), map(integer_of, second.indices)
    for start, extent, other_start, other_extent in zip(starts, extents, other_starts, other_extents, strict=True):
        if start is not None and other_start is not None:
            lower = extent if start < other_start else other_extent
            if not lower.scalable and abs(start - other_start) >= lower.size:
                return True
    return False


def _is_unconditional(op: Transfer) -> bool:
    """Whether every lane is transferred."""
    return all(op.in_bounds) and not op.mask and not is_masked(op)


def _spans_base(op: Transfer) -> bool:
    """Whether the block is all of the memref or tensor."""
    whole = [None if size is None else Dim(size) for size in op.base.type.shape]
    return _extents(op) == whole and all_equal(op.indices, 0)


@fold
def read_of_written_block(op: TransferRead) -> Value | None:
    if is_masked(op):
        return None
    for write in chain_of(TransferWrite, op.base, "base"):
        if _same_block(write, op) and all(write.in_bounds) and _sees_every_lane(op, write):
            return write.value
        if not _are_disjoint(write, op):
            break
    return None


def _sees_every_lane(read: TransferRead, write: TransferWrite) -> bool:
    if not read.mask:
        return not write.mask
    # The lanes that are masked off get the padding, which may be what was written anyway.
    written = splat_of(constant_of(write.value))
    return write.mask in (None, read.mask) and written is not None and written is constant_of(read.padding)


@fold
def write_of_read_block(op: TransferWrite) -> Value | None:
    """Writing a block back to where it came from changes nothing, and neither does copying all of a tensor."""
    read = op.value.owner
    if not op.results or not isinstance(read, TransferRead) or op.mask or read.mask or is_masked(op):
        return None
    if read.base is op.base and _same_block(read, op):
        return read.base
    copies_all = all(_is_unconditional(each) and _spans_base(each) and each.has_minor_identity for each in (read, op))
    return read.base if copies_all and read.base.type is op.base.type else None


@fold
def known_to_be_in_bounds(op: Transfer) -> Op | None:
    if all(op.in_bounds) or (extents := _extents(op)) is None:
        return None

    def fits(axis: int) -> bool:
        start, room, extent = integer_of(op.indices[axis]), op.base.type.shape[axis], extents[axis]
        return start is not None and room is not None and not extent.scalable and 0 <= start <= room - extent.size

    stated = list(zip(op.axes, op.in_bounds, strict=True))
    unproven = [axis for axis, flag in stated if axis is not None and not flag and not fits(axis)]
    # A broadcast dimension is in bounds once all others are.
    flags = tuple(flag or (not unproven if axis is None else axis not in unproven) for axis, flag in stated)
    if flags == op.in_bounds:
        return None
    op.stated_in_bounds = flags
    return op


@fold
def transfer_mask_that_is_all_set(op: Transfer) -> Op | None:
    if not op.mask or not uniform_mask(op.mask):
        return None
    op.mask = None
    return op


@fold
def read_through_tensor_cast(op: TransferRead) -> Op | None:
    cast = op.base.owner
    if not isinstance(cast, tensor.Cast) or not isinstance(source := cast.source.type, TensorType):
        return None
    if not keeps_static(source.shape, of=op.base.type.shape):
        return None
    op.set_operand(0, cast.source)
    return op


@canonicalization
def read_of_rearranged_block(op: TransferRead, rewriter: Rewriter) -> Op | None:
    """A read of the block that was just written, in another order or with repeats, rearranges the written vector."""
    write = op.base.owner
    if not isinstance(write, TransferWrite) or not _is_unconditional(op) or not _is_unconditional(write):
        return None
    if op.indices != write.indices or op.base.type.element is not op.result.type.element:
        return None
    if _extents(op) != _extents(write) or any(axis not in op.axes for axis in write.axes):
        return None
    repeated = [position for position, axis in enumerate(op.axes) if axis not in write.axes]
    order = repeated + [op.axes.index(axis) for axis in write.axes]
    dims = dims_of(op.result.type)
    spread = Broadcast(write.value, result=vector_of([dims[position] for position in order], op.result.type.element))
    return Transpose(rewriter.value(spread), permutation=tuple(map(order.index, range(len(order)))))


@canonicalization
def overwritten_write(op: TransferWrite, rewriter: Rewriter) -> bool:
    """Drops an earlier write of the same block from the chain, if nothing else sees the tensors in between."""
    if is_masked(op):
        return False
    follower = op
    for earlier in chain_of(TransferWrite, op.base, "base"):
        if _same_block(earlier, op) and earlier.mask is op.mask:
            follower.set_operand(1, earlier.base)
            rewriter.changed(follower)
            return True
        if not _are_disjoint(earlier, op) or not earlier.result.sole_user:
            break
        follower = earlier
    return False


@canonicalization
def write_that_is_sliced_and_inserted(op: TransferWrite, rewriter: Rewriter) -> bool:
    """Writes straight into a slice of the tensor that the values end up in, so that one buffer serves both."""
    cut = op.updated.sole_user if op.updated else None
    if not isinstance(cut, tensor.ExtractSlice) or not isinstance(insert := cut.result.sole_user, tensor.InsertSlice):
        return False
    if not _spans_base(op) or op.mask or insert.source is not cut.result or cut.result.type.rank != len(op.axes):
        return False
    if cut.dropped_dims or with_constants(cut.mixed_sizes) != with_constants(insert.mixed_sizes):
        return False
    if not (all_equal(cut.mixed_offsets, 0) and all_equal(cut.mixed_strides + insert.mixed_strides, 1)):
        return False
    rewriter.start_at(insert)
    target = rewriter.value(tensor.ExtractSlice(insert.dest, result=cut.result.type, **insert.slice.fields()))
    unproven = (False,) * len(op.axes)
    moved = TransferWrite(op.value, target, op.indices, permutation_map=op.permutation_map, stated_in_bounds=unproven)
    rewriter.replace(cut, rewriter.value(moved))
    return True
