"""Transposes constants at compile time."""

import math
from array import array
from collections.abc import MutableSequence, Sequence
from itertools import product
from operator import mul

from pyopt.dialects import linalg
from pyopt.ir.attributes import Attribute
from pyopt.ir.effects import constant_of
from pyopt.ir.elements import DenseAttr, ResourceAttr
from pyopt.ir.graph import Value
from pyopt.ir.packing import size_of, unpack
from pyopt.ir.shaped import TensorType
from pyopt.ir.types import ScalarType
from pyopt.rewrite.rewriter import Rewriter

_TYPE_CODES = {1: "B", 2: "H", 4: "I", 8: "Q"}  # by the size of a number


def transpose_of_constant(op: linalg.Structured, rewriter: Rewriter) -> Value | None:
    """Only where the old constant then goes, so that the file doesn't grow."""
    if len(op.inputs) != 1 or len(op.results) != 1 or not isinstance(constant := constant_of(op.inputs[0]), DenseAttr):
        return None
    payload, type, (read, written) = op.body.entry, op.result.type, op.indexing_maps
    if payload.first is not payload.last or payload.terminator.operands[0] is not op.element_arguments[0]:
        return None
    if not (isinstance(type, TensorType) and isinstance(type.element, ScalarType) and op.inputs[0].sole_user):
        return None
    if not (read.is_permutation and written.is_permutation):
        return None
    result = transposed(constant, [read.results.index(loop) for loop in written.results])
    return rewriter.constant(result) if result and result.type is type else None


def transposed(constant: Attribute | None, axes: Sequence[int]) -> DenseAttr | None:
    """Axis `i` of the result is `axes[i]` of the constant, which may be a resource. Its numbers stay bytes."""
    if not (
        isinstance(constant, DenseAttr | ResourceAttr) and isinstance(element := constant.type.element, ScalarType)
    ):
        return None
    shape, count = constant.type.static_shape, constant.type.element_count
    type = constant.type.replace(shape=tuple(shape[axis] for axis in axes))
    if isinstance(constant, DenseAttr) and constant.number_count <= 1:
        return DenseAttr(type, constant.contents)
    data = constant.data if isinstance(constant, DenseAttr) else constant.resource.data
    if not data or len(data) != count * size_of(element):
        return None
    if code := _TYPE_CODES.get(size_of(element)):
        (source := array(code)).frombytes(data)
        _transpose_into(target := source[:], source, shape, axes)
        return DenseAttr(type, target.tobytes())
    _transpose_into(numbers := [0] * count, unpack(data, element), shape, axes)
    return DenseAttr(type, tuple(numbers))


def _transpose_into(
    result: MutableSequence[int], raw: Sequence[int], shape: Sequence[int], axes: Sequence[int]
) -> None:
    """Copies the longest rows there are, each by one slice."""
    sizes = [shape[axis] for axis in axes]
    steps = [math.prod(shape[axis + 1 :]) for axis in axes]
    strides = [math.prod(sizes[axis + 1 :]) for axis in range(len(sizes))]
    along = sizes.index(length := max(sizes))
    step, stride = steps[along], strides[along]
    for point in product(*[range(1 if axis == along else size) for axis, size in enumerate(sizes)]):
        start, place = sum(map(mul, point, steps)), sum(map(mul, point, strides))
        result[place : place + length * stride : stride] = raw[start : start + length * step : step]
