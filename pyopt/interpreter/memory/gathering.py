"""Reads and writes many elements of a view at once.

Subscripts are one integer or array for each dimension of the view, and broadcast against each other.
"""

import math
from collections.abc import Sequence

import numpy as np

from pyopt.interpreter.faults import Undefined, Unsupported
from pyopt.interpreter.machine import Frame
from pyopt.interpreter.memory.buffers import View
from pyopt.interpreter.memory.shaped import charge, check_same_shape
from pyopt.interpreter.values import Array, Datum, extremes, filled, first_poison, lanes_of, narrow, updated
from pyopt.ir.operation import Op

Subscripts = Sequence[int | Array]


def defined_array(op: Op, array: Array) -> Array:
    """Integers that `op` can't do without, such as indices or a mask."""
    if poison := first_poison(array):
        raise poison.reaching(op)
    return array.astype(np.int64, copy=False)


def block_at(start: Sequence[int], shape: Sequence[int], axes: Sequence[int | None] | None = None) -> list[Datum]:
    """The subscripts of a block. Its dimensions run along `axes`, by default the last ones; `None` stands still."""
    subscripts: list[Datum] = list(start)
    axes = range(len(start) - len(shape), len(start)) if axes is None else axes
    for axis, steps in zip(axes, np.indices(shape, sparse=True), strict=True):
        if axis is not None:
            subscripts[axis] = subscripts[axis] + steps
    return subscripts


def is_inside(view: View, subscripts: Subscripts, axes: Sequence[int]) -> Array:
    """Where the subscripts are in bounds along `axes`."""
    inside = np.array(True)
    for axis in axes:
        inside = inside & (subscripts[axis] >= 0) & (subscripts[axis] < view.shape[axis])
    return np.asarray(inside)


def addresses_at(op: Op, view: View, subscripts: Subscripts, mask: Array | None = None) -> Array:
    """With a mask, gives a list of the addresses at which it is set."""
    addresses = np.full(() if mask is None else np.count_nonzero(mask), view.offset)
    for axis, (size, stride) in enumerate(zip(view.shape, view.strides, strict=True)):
        indices = np.asarray(subscripts[axis]) if mask is None else np.broadcast_to(subscripts[axis], mask.shape)[mask]
        for index in extremes(indices):
            if not 0 <= index < size:
                raise Undefined(op, f"is out of bounds: it reaches {index} in dimension {axis} of {list(view.shape)}")
        addresses = addresses + indices * stride
    return np.asarray(addresses)


def gather(op: Op, frame: Frame, view: View, subscripts: Subscripts) -> Datum:
    """One element if all subscripts are integers, and otherwise an array."""
    integers = [index for index in subscripts if isinstance(index, int)]
    if len(integers) == len(subscripts):
        return view.load(op, frame.stamp, integers)
    addresses = addresses_at(op, view, subscripts)
    charge(op, frame, addresses.size)
    return view.buffer.read(op, frame.stamp, addresses)


def gather_masked(op: Op, frame: Frame, view: View, subscripts: Subscripts, mask: Array, otherwise: Datum) -> Array:
    """An array in the shape of `mask`, with `otherwise` where that isn't set."""
    element = view.buffer.element
    charge(op, frame, mask.size)
    found = view.buffer.read(op, frame.stamp, addresses_at(op, view, subscripts, mask))
    background = np.broadcast_to(filled((), otherwise, element), mask.shape + lanes_of(element))
    return narrow(updated(background, mask, found), element)


def scatter(op: Op, frame: Frame, view: View, subscripts: Subscripts, value: Datum) -> None:
    integers = [index for index in subscripts if isinstance(index, int)]
    if len(integers) == len(subscripts):
        return view.store(op, frame.stamp, integers, value)
    addresses = addresses_at(op, view, subscripts)
    charge(op, frame, addresses.size)
    return view.buffer.write(op, frame.stamp, addresses, value)


def scatter_masked(op: Op, frame: Frame, view: View, subscripts: Subscripts, mask: Array, value: Array) -> None:
    charge(op, frame, mask.size)
    view.buffer.write(op, frame.stamp, addresses_at(op, view, subscripts, mask), value[mask])


def read_whole(op: Op, frame: Frame, view: View) -> Array:
    charge(op, frame, math.prod(view.shape))
    return view.read_all(op, frame.stamp)


def write_whole(op: Op, frame: Frame, view: View, array: Array) -> None:
    charge(op, frame, math.prod(view.shape))
    check_same_shape(op, array.shape, view.shape + lanes_of(view.buffer.element))
    view.write_all(op, frame.stamp, array)


def vector_subscripts(op: Op, view: View, start: Sequence[int], shape: Sequence[int]) -> list[Datum]:
    """The subscripts of a vector in memory, whose elements may be vectors themselves."""
    outer = shape[: len(shape) - len(lanes_of(view.buffer.element))]
    if len(outer) > len(start):
        raise Unsupported(op, "has a vector of a higher rank than its memref")
    return block_at(start, outer)


def load_vector(op: Op, frame: Frame, view: View, start: Sequence[int], shape: Sequence[int]) -> Array:
    return filled((), gather(op, frame, view, vector_subscripts(op, view, start, shape)), view.buffer.element)


def store_vector(op: Op, frame: Frame, view: View, start: Sequence[int], vector: Array) -> None:
    scatter(op, frame, view, vector_subscripts(op, view, start, vector.shape), vector)


def move_run(op: Op, frame: Frame, ends: Sequence[tuple[View, Sequence[int]]], count: int, *stepping: int) -> None:
    """A DMA transfer between two elements and those that follow them in memory. It is done at once."""
    if stepping:
        raise Unsupported(op, "has a stride, which the interpreter doesn't run")
    runs = [View(view.buffer, view.address(op, start), (count,), (1,)) for view, start in ends]
    write_whole(op, frame, runs[1], read_whole(op, frame, runs[0]))
