"""Transposes constants at compile time."""

import math
from collections.abc import Sequence
from itertools import product
from operator import mul

from pyopt.dialects import linalg
from pyopt.ir.effects import constant_of
from pyopt.ir.elements import DenseAttr
from pyopt.ir.graph import Value
from pyopt.ir.shaped import TensorType
from pyopt.ir.types import ScalarType
from pyopt.rewrite.rewriter import Rewriter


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
    shape, axes = constant.type.static_shape, [read.results.index(loop) for loop in written.results]
    if type.shape != tuple(shape[axis] for axis in axes):
        return None
    raw = constant.raw if constant.is_splat or not constant.raw else _transposed(constant.raw, shape, axes)
    return rewriter.constant(DenseAttr(type, raw))


def _transposed(raw: tuple[int, ...], shape: Sequence[int], axes: Sequence[int]) -> tuple[int, ...]:
    """Copies the longest rows there are, each by one slice. Axis `i` of the result is `axes[i]` of the source."""
    sizes = [shape[axis] for axis in axes]
    steps = [math.prod(shape[axis + 1 :]) for axis in axes]
    strides = [math.prod(sizes[axis + 1 :]) for axis in range(len(sizes))]
    along = sizes.index(length := max(sizes))
    step, stride, result = steps[along], strides[along], [0] * len(raw)
    for point in product(*[range(1 if axis == along else size) for axis, size in enumerate(sizes)]):
        start, place = sum(map(mul, point, steps)), sum(map(mul, point, strides))
        result[place : place + length * stride : stride] = raw[start : start + length * step : step]
    return tuple(result)
