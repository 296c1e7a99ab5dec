"""The ops that move vectors from and to memrefs and tensors."""

from collections.abc import Sequence
from itertools import accumulate

import numpy as np
import z3

from pyopt.dialects import vector
from pyopt.interpreter.dialects.vector.memory import in_vector_order
from pyopt.interpreter.encodings.vector.masks import set_lanes
from pyopt.interpreter.symbolic.frames import Frame
from pyopt.interpreter.symbolic.lanes import Lane, Symbolic, from_lanes, lanes_in, merged
from pyopt.interpreter.symbolic.memory import ZERO, View
from pyopt.interpreter.symbolic.table import NoEncoding, encoding
from pyopt.interpreter.symbolic.tensors import Tensor, new_tensors, points_of, shaped
from pyopt.interpreter.symbolic.terms import (
    FALSE,
    INDEX_WIDTH,
    TRUE,
    Bits,
    Condition,
    all_of,
    any_of,
    as_bit,
    folded,
    is_below,
    resized,
)
from pyopt.interpreter.values import Array
from pyopt.ir.shaped import VectorType

_Places = Sequence[tuple[Sequence[Bits], Condition]]  # for each lane, where it lies and whether it is moved


def _block_at(
    start: Sequence[Bits], shape: Sequence[int], axes: Sequence[int | None] | None = None
) -> list[list[Bits]]:
    """The subscripts of each lane. The dimensions run along `axes`, by default the last ones; `None` stands still."""
    if axes is None and len(shape) > len(start):
        raise NoEncoding("has a vector of a higher rank than its memref")
    along = range(len(start) - len(shape), len(start)) if axes is None else axes
    steps = [dict(zip(along, point, strict=True)) for point in points_of(shape)]
    return [[folded(index + step.get(axis, 0)) for axis, index in enumerate(start)] for step in steps]


def _read(frame: Frame, source: View | Tensor, places: _Places, otherwise: Sequence[Lane]) -> Symbolic:
    lanes = list(otherwise)
    for position, (indices, is_moved) in enumerate(places):
        if is_moved is not FALSE:
            with frame.under(is_moved):
                lanes[position] = merged(is_moved, source.load(frame, indices), lanes[position])
    return from_lanes(frame.op, frame.op.result.type, lanes)


def _write(frame: Frame, target: View | Tensor, places: _Places, value: Array) -> list[Array]:
    for (indices, is_moved), lane in zip(places, lanes_in(value), strict=True):
        if is_moved is not FALSE:
            target.store(frame, indices, lane, is_moved)
    return new_tensors(target)


@encoding
def load(op: vector.Load, frame: Frame) -> Symbolic:
    view, start = frame[op.base], frame.integers(op.indices)
    if view.element is op.result.type:
        return view.load(frame, start)
    _check_scalars(view)
    return from_lanes(op, op.result.type, [view.load(frame, it) for it in _block_at(start, op.result.type.shape)])


@encoding
def store(op: vector.Store, frame: Frame) -> None:
    view, start = frame[op.base], frame.integers(op.indices)
    if view.element is op.value.type:
        view.store(frame, start, frame[op.value])
    else:
        _check_scalars(view)
        _write(frame, view, [(it, TRUE) for it in _block_at(start, op.value.type.shape)], frame[op.value])


def _check_scalars(base: View | Tensor) -> None:
    if isinstance(base.element, VectorType):
        raise NoEncoding("has no encoding on a memref of vectors")


def _transferred(op: vector.Transfer, frame: Frame, base: View | Tensor) -> _Places:
    if op.vector_type.scalar is not base.element:
        raise NoEncoding("changes the type of the elements, which has no encoding")
    start, shape, axes = frame.integers(op.indices), op.vector_type.shape, op.axes
    last_start = (1 << INDEX_WIDTH - 1) - max(shape, default=1)
    frame.undefined_if(any_of(*(folded(z3.UGT(index, last_start)) for index in start)))
    unsure = [axis for axis, is_sure in zip(axes, op.in_bounds, strict=True) if axis is not None and not is_sure]
    mask = np.broadcast_to(in_vector_order(set_lanes(op, frame, op.mask), axes), shape)
    return [
        (indices, all_of(is_set, *(is_below(indices[axis], base.shape[axis]) for axis in unsure)))
        for indices, is_set in zip(_block_at(start, shape, axes), mask.flat, strict=True)
    ]


@encoding
def transfer_read(op: vector.TransferRead, frame: Frame) -> Symbolic:
    places = _transferred(op, frame, source := shaped(frame, op.base))
    return _read(frame, source, places, [frame[op.padding]] * len(places))


@encoding
def transfer_write(op: vector.TransferWrite, frame: Frame) -> list[Array]:
    target = shaped(frame, op.base)
    return _write(frame, target, _transferred(op, frame, target), frame[op.value])


def _masked(op: vector.MaskedAccess, frame: Frame, base: View | Tensor) -> _Places:
    _check_scalars(base)
    start, mask = frame.integers(op.indices), set_lanes(op, frame, op.mask)
    if isinstance(op, vector.MaskedLoad | vector.MaskedStore):
        return list(zip(_block_at(start, mask.shape), mask.flat, strict=True))
    if len(start) != 1:
        raise NoEncoding("has an encoding only on a base of one dimension")
    if isinstance(op, vector.Gather | vector.Scatter):
        given = lanes_in(frame[op.offsets])
        frame.undefined_if(any_of(*(all_of(is_set, it.poison) for is_set, it in zip(mask.flat, given, strict=True))))
        offsets = [resized(it.bits, INDEX_WIDTH, it.bits.size() > 1) for it in given]
    else:
        offsets = list(accumulate((resized(as_bit(it), INDEX_WIDTH, False) for it in mask.flat), initial=ZERO))
    return [([folded(start[0] + offset)], is_set) for is_set, offset in zip(mask.flat, offsets, strict=False)]


@encoding
def masked_read(op: vector.MaskedLoad | vector.ExpandLoad | vector.Gather, frame: Frame) -> Symbolic:
    source = shaped(frame, op.base)
    return _read(frame, source, _masked(op, frame, source), lanes_in(frame[op.pass_thru]))


@encoding
def masked_write(op: vector.MaskedStore | vector.CompressStore | vector.Scatter, frame: Frame) -> list[Array]:
    target = shaped(frame, op.base)
    return _write(frame, target, _masked(op, frame, target), frame[op.value])
