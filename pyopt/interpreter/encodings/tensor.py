"""Tensors, whose sizes must be known once the constants are. One without contents is poison throughout."""

import math
from collections.abc import Iterator, Sequence

import numpy as np

from pyopt.dialects import tensor
from pyopt.dialects._shaped.slice_ops import SliceOp
from pyopt.interpreter.encodings.memref import check_fits, checked_slice, size_along
from pyopt.interpreter.symbolic.frames import Frame, as_its_meaning
from pyopt.interpreter.symbolic.lanes import Lane, Symbolic, lane_array, poison_value, shape_of, width_of
from pyopt.interpreter.symbolic.table import NoEncoding, declare_encoding, encoding
from pyopt.interpreter.symbolic.tensors import Tensor, points_of
from pyopt.interpreter.symbolic.terms import Bits, index_constant
from pyopt.interpreter.values import Array
from pyopt.ir.graph import Value
from pyopt.ir.shaped import TensorType

declare_encoding(as_its_meaning, tensor.FromElements)


def _tensor(frame: Frame, value: Value) -> Tensor:
    return Tensor(frame[value], value.type.scalar)


@encoding
def filled(op: tensor.Empty | tensor.Splat, frame: Frame) -> Array:
    shape, element = frame.sizes(op.mixed_sizes), op.result.type.element
    width_of(element)
    lane = frame[op.value] if isinstance(op, tensor.Splat) else poison_value(op, element)
    return lane_array((lane for _ in points_of(shape)), shape)


@encoding
def generate(op: tensor.Generate, frame: Frame) -> Array:
    shape = frame.sizes(op.mixed_sizes)
    width_of(op.result.type.element)
    points = [[Lane(index_constant(index)) for index in point] for point in points_of(shape)]
    return lane_array([frame.region(op.body, point)[0] for point in points], shape)


@encoding
def extract(op: tensor.Extract, frame: Frame) -> Symbolic:
    return _tensor(frame, op.tensor).load(frame, frame.integers(op.indices))


@encoding
def insert(op: tensor.Insert, frame: Frame) -> Array:
    target = _tensor(frame, op.dest)
    target.store(frame, frame.integers(op.indices), frame[op.scalar])
    return target.array


def _slice_of(op: SliceOp, frame: Frame, whole: Tensor) -> tuple[list[int], Iterator[Sequence[Bits]]]:
    """The shape, less the dimensions that the op drops, and the indices of each element in the whole."""
    (offsets, _, steps), sizes = checked_slice(op, frame, whole.shape), frame.sizes(op.slice[1])
    places = (
        [offset + index * step for offset, index, step in zip(offsets, point, steps, strict=True)]
        for point in points_of(sizes)
    )
    return [size for axis, size in enumerate(sizes) if axis not in op.dropped_dims], places


@encoding
def extract_slice(op: tensor.ExtractSlice, frame: Frame) -> Array:
    shape, places = _slice_of(op, frame, whole := _tensor(frame, op.source))
    return lane_array([whole.part(frame, place) for place in places], shape)


@encoding
def insert_slice(op: tensor.InsertSlice, frame: Frame) -> Array:
    shape, places = _slice_of(op, frame, whole := _tensor(frame, op.dest))
    if frame[op.source].shape != tuple(shape):
        raise NoEncoding("has operands of different shapes")
    for place, lane in zip(places, frame[op.source].flat, strict=True):
        whole.replace(frame, place, lane)
    return whole.array


@encoding
def concat(op: tensor.Concat, frame: Frame) -> Array:
    for type in (*op.operand_types, op.result.type):
        shape_of(type)
    return np.concatenate(frame.all(op.inputs), op.dim)


@encoding
def dim(op: tensor.Dim, frame: Frame) -> Lane:
    return size_along(frame, _tensor(frame, op.source).shape, *frame.integers([op.index]))


@encoding
def cast(op: tensor.Cast, frame: Frame) -> Symbolic:
    check_fits(frame, _tensor(frame, op.source).shape, op.result.type)
    return frame[op.source]


@encoding
def reshape(op: tensor.CollapseShape | tensor.ExpandShape | tensor.Bitcast, frame: Frame) -> Symbolic:
    is_plain = len(op.operands) == 1 and all(isinstance(it, TensorType) for it in (op.source.type, op.result.type))
    if not is_plain or math.prod(shape_of(op.source.type)) != math.prod(shape_of(op.result.type)):
        raise NoEncoding("has a size that is not fixed")
    return frame[op.source].reshape(shape_of(op.result.type))
