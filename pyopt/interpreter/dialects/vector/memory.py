"""The ops that move vectors from and to memrefs and tensors."""

import numpy as np

from pyopt.dialects import vector
from pyopt.interpreter.dialects.vector.masks import set_lanes
from pyopt.interpreter.faults import Undefined, Unsupported
from pyopt.interpreter.machine import Frame
from pyopt.interpreter.meanings import meaning
from pyopt.interpreter.memory import gathering
from pyopt.interpreter.memory.buffers import View
from pyopt.interpreter.memory.gathering import gather_masked, scatter_masked
from pyopt.interpreter.memory.regrouping import Regrouped, Rows, is_row_of
from pyopt.interpreter.memory.shaped import destination, new_tensors, row_major, source
from pyopt.interpreter.values import Array, Datum

_Lanes = tuple[View, gathering.Subscripts, Array]  # where each lane lies, and whether it is moved


@meaning
def load(op: vector.Load, frame: Frame) -> Array:
    return gathering.load_vector(op, frame, frame.view(op.base), frame.integers(op.indices), op.result.type.shape)


@meaning
def store(op: vector.Store, frame: Frame) -> None:
    gathering.store_vector(op, frame, frame.view(op.base), frame.integers(op.indices), frame[op.value])


@meaning
def type_cast(op: vector.TypeCast, frame: Frame) -> View:
    type, view = op.result.type, frame.view(op.source)
    if is_row_of(type.element, view.buffer.element):
        rows = Rows(view.buffer, type.element)
        return row_major(rows, view.offset * rows.count, type.static_shape)
    return row_major(Regrouped(op, view, type.element), 0, type.static_shape)


def _transferred_lanes(op: vector.Transfer, frame: Frame, view: View) -> _Lanes:
    if op.vector_type.scalar is not op.base.type.element.scalar:
        raise Unsupported(op, "changes the type of the elements, which the interpreter doesn't run")
    axes = op.axes
    shape = op.vector_type.shape[: len(axes)]
    start = frame.integers(op.indices)
    if min(start, default=0) < 0:
        raise Undefined(op, f"is out of bounds: it starts at {start}, and only the far end is padded")
    if max(start, default=0) + max(shape, default=0) > 1 << 63:
        raise Undefined(op, f"starts at {start}, so the index of its last lane overflows")
    subscripts = gathering.block_at(start, shape, axes)
    unsure = [axis for axis, is_sure in zip(axes, op.in_bounds, strict=True) if axis is not None and not is_sure]
    moved = gathering.is_inside(view, subscripts, unsure) & in_vector_order(set_lanes(op, frame, op.mask), axes)
    return view, subscripts, np.broadcast_to(moved, shape)


def in_vector_order(mask: Array, axes: list[int | None]) -> Array:
    """A transfer's mask has its dimensions in the order of memory, and none for those that are broadcast."""
    used = [axis for axis in axes if axis is not None]
    if mask.size == 1:
        return mask.reshape(())
    ordered = mask.transpose([sorted(used).index(axis) for axis in used])
    return np.expand_dims(ordered, [place for place, axis in enumerate(axes) if axis is None])


@meaning
def transfer_read(op: vector.TransferRead, frame: Frame) -> Array:
    lanes = _transferred_lanes(op, frame, source(frame, op.base))
    return gather_masked(op, frame, *lanes, frame[op.padding])


@meaning
def transfer_write(op: vector.TransferWrite, frame: Frame) -> list[Array]:
    target = destination(op, frame, op.base)
    scatter_masked(op, frame, *_transferred_lanes(op, frame, target), frame[op.value])
    return new_tensors([target])


def _masked_lanes(op: vector.MaskedAccess, frame: Frame, view: View) -> _Lanes:
    start, mask = frame.integers(op.indices), set_lanes(op, frame, op.mask)
    if isinstance(op, vector.MaskedLoad | vector.MaskedStore):
        return view, gathering.vector_subscripts(op, view, start, mask.shape), mask
    if isinstance(op, vector.Gather | vector.Scatter):
        offsets = gathering.defined_array(op, np.where(mask, frame[op.offsets], 0))
    else:
        offsets = np.cumsum(mask).reshape(mask.shape) - 1
    return view, _offset_subscripts(op, view, start, offsets), mask


def _offset_subscripts(op: vector.MaskedAccess, view: View, start: list[int], offsets: Array) -> list[Datum]:
    """An offset counts along the last dimension, and carries over into the others."""
    if not start and offsets.any():
        raise Undefined(op, "is out of bounds: it has an offset from the only element")
    subscripts: list[Datum] = []
    for index, size in reversed(list(zip(start[1:], view.shape[1:], strict=True))):
        offsets, subscript = np.divmod(index + offsets, max(size, 1))
        subscripts.insert(0, subscript)
    return [start[0] + offsets, *subscripts] if start else []


@meaning
def masked_read(op: vector.MaskedLoad | vector.ExpandLoad | vector.Gather, frame: Frame) -> Array:
    return gather_masked(op, frame, *_masked_lanes(op, frame, source(frame, op.base)), frame[op.pass_thru])


@meaning
def masked_write(op: vector.MaskedStore | vector.CompressStore | vector.Scatter, frame: Frame) -> list[Array]:
    target = destination(op, frame, op.base)
    scatter_masked(op, frame, *_masked_lanes(op, frame, target), frame[op.value])
    return new_tensors([target])
