"""Puts the arrays of a trial into buffers: with gaps where a layout is dynamic, and together where they may alias."""

import math
import random
from collections.abc import Sequence

import numpy as np

from pyopt.interpreter.memory.buffers import Buffer, View
from pyopt.interpreter.values import Array, lanes_of
from pyopt.ir.layouts import StridedLayout
from pyopt.ir.operation import Op
from pyopt.ir.shaped import MemRefType


def choose_layout(type: MemRefType, shape: Sequence[int], chance: random.Random) -> StridedLayout | None:
    """Numbers for what the type leaves open. If that is every stride, the axes lie in any order."""
    stated = type.strided
    if not stated or type.layout is None or None not in (*stated.strides, stated.offset):
        return stated
    axes, strides, span = list(reversed(range(type.rank))), list(stated.strides), 1
    if set(strides) == {None}:
        chance.shuffle(axes)
    for axis in axes:
        stride = stated.strides[axis]
        strides[axis] = stride = span + chance.randint(0, 2) if stride is None else stride
        span += max(shape[axis] - 1, 0) * abs(stride)
    return StridedLayout(tuple(strides), chance.randint(1, 5) if stated.offset is None else stated.offset)


def place(op: Op, type: MemRefType, array: Array, layout: StridedLayout | None) -> View:
    """The gaps hold numbers too, so that it shows if they are read or written."""
    view = View.holding(op, array, type.element, layout)
    if has_gaps(view):
        lanes = lanes_of(type.element)
        view.buffer.data = np.resize(array.reshape(-1, *lanes)[::-1], view.buffer.data.shape)
        view.write_all(op, None, array)
    return view


def has_gaps(view: View) -> bool:
    return 0 < math.prod(view.shape) < len(view.buffer.data)


def overlay(views: Sequence[View]) -> list[View]:
    """The same views, of one buffer. It has the contents of the longest."""
    longest = max((view.buffer for view in views), key=lambda buffer: len(buffer.data))
    shared = Buffer(longest.data, longest.element)
    return [view._replace(buffer=shared) for view in views]
