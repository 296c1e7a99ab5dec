"""Puts the arrays of a trial into buffers: with gaps where a layout is dynamic, and together where they may alias."""

import math
import random
from collections.abc import Hashable, Sequence
from itertools import combinations

import numpy as np

from pyopt.analysis.aliasing import WORKGROUP_COUNT, Aliasing
from pyopt.dialects import bufferization, gpu
from pyopt.interpreter.memory.buffers import Buffer, View
from pyopt.interpreter.values import Array, lanes_of
from pyopt.ir.graph import Value
from pyopt.ir.interfaces.functions import FunctionLike
from pyopt.ir.layouts import StridedLayout
from pyopt.ir.operation import Op
from pyopt.ir.shaped import MemRefType
from pyopt.ir.types import Type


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


def aliasing_arguments(function: FunctionLike, changed: Sequence[Op]) -> set[tuple[int, int]]:
    """The positions of the pairs that a caller may pass in one buffer. A grid demands distinct ones where it writes."""
    arguments = function.body.arguments[: len(function.signature.inputs)]
    buffers = [argument for argument in arguments if isinstance(argument.type, MemRefType)]
    has_new_kernels = any(op.walk(gpu.LaunchFunc) for op in changed) and not function.walk(gpu.GridLaunch)
    is_mapped = has_new_kernels or any(WORKGROUP_COUNT in op.attributes for op in changed)
    aliasing = Aliasing(function.top_level_op, is_mapped)
    restricted = {it for value in _restricted_in(function) for it in aliasing.buffers(value)}
    buffers = [argument for argument in buffers if argument not in restricted]
    return {
        (first.index, second.index)
        for first, second in combinations(buffers, 2)
        if _kind(first.type) == _kind(second.type) and aliasing.may_share_buffer(first, second)
    }


def _restricted_in(function: FunctionLike) -> list[Value]:
    """The memrefs that the function promises to bufferization as its alone."""
    sources = [op.memref for op in function.walk(bufferization.ToTensor) if op.restrict]
    return sources + [op.dest for op in function.walk(bufferization.MaterializeInDestination) if op.restrict]


def _kind(type: Type) -> Hashable:
    assert isinstance(type, MemRefType)
    return type.element, type.space


def choose_groups(pairs: set[tuple[int, int]], chance: random.Random) -> list[list[int]]:
    """Arguments that will share a buffer: one pair, and now and then more."""
    groups: list[list[int]] = []
    for pair in chance.sample(sorted(pairs), len(pairs)):
        new = [position for position in pair if not any(position in group for group in groups)]
        if len(new) == 2 and (not groups or chance.random() < 0.5):
            groups.append(new)
        elif len(new) == 1 and chance.random() < 0.25:
            group = next(group for group in groups if set(pair) & set(group))
            group += new if all((min(it, *new), max(it, *new)) in pairs for it in group) else []
    return [sorted(group) for group in groups]


def overlay(views: Sequence[View]) -> list[View]:
    """The same views, of one buffer. It has the contents of the longest."""
    longest = max((view.buffer for view in views), key=lambda buffer: len(buffer.data))
    shared = Buffer(longest.data, longest.element)
    return [view._replace(buffer=shared) for view in views]
