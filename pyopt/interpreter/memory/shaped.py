"""Lets one meaning serve both tensors and memrefs: for the length of an op, a tensor is a view too."""

import math
from collections.abc import Sequence
from typing import Any

from pyopt.interpreter.faults import Undefined
from pyopt.interpreter.machine import Frame
from pyopt.interpreter.memory.buffers import Buffer, View
from pyopt.interpreter.memory.races import Stamp
from pyopt.interpreter.values import Array, lanes_of, narrow
from pyopt.ir.graph import Value
from pyopt.ir.operation import Op
from pyopt.ir.shaped import MemRefType, ShapedType, UnrankedMemRefType, compatible_shapes
from pyopt.ir.types import Type

ELEMENTS_PER_STEP = 1000  # of one NumPy function
_MOVES_PER_STEP = 100


class TensorBuffer(Buffer):
    """Only the running op knows of it, so accesses can't race."""

    def _touch(self, op: Op, stamp: Stamp | None, where: int | Array, writes: bool) -> None:
        super()._touch(op, None, where, writes)


def charge(op: Op, frame: Frame, elements: int) -> None:
    """Counts the work of moving elements. In a grid, each of them is checked for races."""
    frame.machine.spend(op, elements if frame.stamp else elements // _MOVES_PER_STEP)


def row_major(buffer: Buffer, offset: int, shape: Sequence[int]) -> View:
    return View(buffer, offset, tuple(shape), tuple(math.prod(shape[axis + 1 :]) for axis in range(len(shape))))


def view_of_array(array: Array, element: Type) -> View:
    lanes = lanes_of(element)
    shape = array.shape[: array.ndim - len(lanes)]
    return row_major(TensorBuffer(array.reshape(math.prod(shape), *lanes), element), 0, shape)


def is_memref(value: Value) -> bool:
    return isinstance(value.type, MemRefType | UnrankedMemRefType)


def source(frame: Frame, value: Value[Any]) -> View:
    """A tensor or memref, to read from."""
    return frame.view(value) if is_memref(value) else view_of_array(frame.defined(value), value.type.element)


def destination(op: Op, frame: Frame, value: Value[Any]) -> View:
    """A memref, or a copy of a tensor, to write to."""
    if is_memref(value):
        return frame.view(value)
    frame.machine.spend(op, frame.defined(value).size // ELEMENTS_PER_STEP)
    return view_of_array(frame[value].copy(), value.type.element)


def tensor_in(view: View) -> Array:
    """What has become of a tensor that was a `destination`."""
    buffer = view.buffer
    return narrow(buffer.data, buffer.element).reshape(view.shape + lanes_of(buffer.element))


def new_tensors(destinations: Sequence[View]) -> list[Array]:
    """The results of an op that has one for each tensor among its destinations."""
    return [tensor_in(view) for view in destinations if isinstance(view.buffer, TensorBuffer)]


def size_along(op: Op, view: View, axis: int) -> int:
    if axis not in range(len(view.shape)):
        raise Undefined(op, f"asks for dimension {axis}, and the rank is {len(view.shape)}")
    return view.shape[axis]


def check_sizes(op: Op, sizes: Sequence[int]) -> None:
    if any(size < 0 for size in sizes):
        raise Undefined(op, f"has a negative size in {list(sizes)}")


def check_fits(op: Op, shape: Sequence[int], type: Type) -> None:
    if isinstance(type, ShapedType) and not compatible_shapes(shape, type.shape):
        raise Undefined(op, f"has the shape {list(shape)}, which is not that of '{type}'")


def check_same_shape(op: Op, first: Sequence[int], second: Sequence[int]) -> None:
    if tuple(first) != tuple(second):
        raise Undefined(op, f"needs the shapes {list(first)} and {list(second)} to be the same")
