"""Buffers, and the strided views of them that memrefs are."""

import math
from collections.abc import Sequence
from typing import NamedTuple, Protocol

import numpy as np

from pyopt.interpreter.faults import Poison, Undefined, Unsupported
from pyopt.interpreter.memory.races import AccessLog, Stamp
from pyopt.interpreter.values import (
    Array,
    Datum,
    check_size,
    extremes,
    item,
    lanes_of,
    may_be_poison,
    narrow,
    native_dtype,
)
from pyopt.ir.layouts import StridedLayout
from pyopt.ir.operation import Op
from pyopt.ir.shaped import MemRefType, UnrankedMemRefType
from pyopt.ir.types import Type

_MANY_ELEMENTS = 1000


class Watcher(Protocol):
    """Keeps a buffer in step with a copy of it on a device."""

    def before_access(self, writes: bool) -> None: ...
    def release(self) -> None: ...


class Scope:
    """A call, or another part of a run, at whose end the buffers on its stack are gone."""

    has_ended = False


HEAP, STATIC = Scope(), Scope()  # neither ends, and only a buffer on the heap may be freed


class Buffer:
    """A row of elements. A `stamp` is who makes an access; it is `None` outside a grid and for atomics."""

    watcher: Watcher | None = None

    def __init__(self, data: Array, element: Type) -> None:
        self.data, self.element = data, element
        self.log = AccessLog()
        self.is_freed = self.is_constant = False
        self.scope = HEAP

    @property
    def allocation(self) -> "Buffer":
        """The buffer that holds the data, where this one only views it in another way."""
        return self

    @staticmethod
    def uninitialized(op: Op, length: int, element: Type) -> "Buffer":
        if isinstance(element, MemRefType | UnrankedMemRefType):
            raise Unsupported(op, "needs a buffer of memrefs, which the interpreter can't hold")
        check_size(op, shape := (length, *lanes_of(element)))
        return Buffer(np.full(shape, Poison(op, "an element is read before it is written"), object), element)

    def read(self, op: Op, stamp: Stamp | None, where: int | Array) -> Datum:
        """One element, or an array of them in the shape of `where`."""
        self._touch(op, stamp, where, writes=False)
        if isinstance(where, int) and self.data.ndim == 1:
            return item(self.data[where])
        found = self.data[np.ravel(where)].reshape(np.shape(where) + self.data.shape[1:])
        return narrow(found, self.element)

    def write(self, op: Op, stamp: Stamp | None, where: int | Array, value: Datum) -> None:
        if self.is_constant:
            raise Undefined(op, "writes to a constant")
        self._touch(op, stamp, where, writes=True)
        if may_be_poison(value):
            self.data = self.data.astype(object, copy=False)
        elif self.data.dtype == object and self._is_covered(where):  # no poison will be left
            self.data = np.empty(self.data.shape, native_dtype(self.element.scalar))
        if isinstance(value, np.ndarray):
            lanes = self.data.shape[1:]
            where, value = np.ravel(where), np.broadcast_to(value, np.shape(where) + lanes).reshape(-1, *lanes)
        self.data[where] = value

    def _is_covered(self, where: int | Array) -> bool:
        if isinstance(where, int) or where.size < max(len(self.data), _MANY_ELEMENTS):
            return False
        is_written = np.zeros(len(self.data), bool)
        is_written[where] = True
        return bool(is_written.all())

    def free(self, op: Op) -> None:
        buffer = self.allocation
        if buffer.is_freed:
            raise Undefined(op, "frees a buffer that was freed")
        if buffer.scope is not HEAP:
            raise Undefined(op, f"frees a {'global' if buffer.scope is STATIC else 'buffer on the stack'}")
        buffer.is_freed = True
        if buffer.watcher:
            buffer.watcher.release()

    def _touch(self, op: Op, stamp: Stamp | None, where: int | Array, writes: bool) -> None:
        if self.is_freed:
            raise Undefined(op, "uses a buffer that was freed")
        if self.scope.has_ended:
            raise Undefined(op, "uses a buffer on the stack after the end of its scope")
        if self.watcher:
            self.watcher.before_access(writes)
        for address in [where] if isinstance(where, int) else extremes(where):
            if not 0 <= address < len(self.data):
                raise Undefined(op, f"is out of bounds: it reaches element {address} of a buffer of {len(self.data)}")
        if stamp:
            self.log.record(op, stamp, [where] if isinstance(where, int) else where.ravel().tolist(), writes)


class View(NamedTuple):
    buffer: Buffer
    offset: int
    shape: tuple[int, ...]
    strides: tuple[int, ...]

    @staticmethod
    def allocate(op: Op, shape: Sequence[int], element: Type, layout: StridedLayout | None = None) -> "View":
        """A new buffer, row-major wherever `layout` leaves a choice."""
        if any(size < 0 for size in shape):
            raise Undefined(op, f"has a negative size in {list(shape)}")
        strides, span = [], 1
        for size, stride in reversed(list(zip(shape, layout.strides if layout else [None] * len(shape), strict=True))):
            strides.append(span if stride is None else stride)
            span += max(size - 1, 0) * abs(strides[-1])
        offset = (layout and layout.offset) or 0
        buffer = Buffer.uninitialized(op, offset + span if math.prod(shape) else 0, element)
        return View(buffer, offset, tuple(shape), tuple(reversed(strides)))

    @staticmethod
    def holding(op: Op, array: Array, element: Type, layout: StridedLayout | None = None) -> "View":
        """A new buffer with a copy of `array` in it."""
        shape = array.shape[: array.ndim - len(lanes := lanes_of(element))]
        strides = tuple(math.prod(shape[axis + 1 :]) for axis in range(len(shape)))
        is_dense = not layout or (
            not layout.offset and all(it in (None, own) for it, own in zip(layout.strides, strides, strict=True))
        )
        if is_dense and array.size:
            check_size(op, array.shape)
            return View(Buffer(narrow(array, element).flatten().reshape(-1, *lanes), element), 0, shape, strides)
        view = View.allocate(op, shape, element, layout)
        view.write_all(op, None, array)
        view.buffer.data = narrow(view.buffer.data, element)
        return view

    def address(self, op: Op, indices: Sequence[int]) -> int:
        address = self.offset
        for index, size, stride in zip(indices, self.shape, self.strides, strict=True):
            if not 0 <= index < size:
                raise Undefined(op, f"is out of bounds: the index is {list(indices)}, and the shape {list(self.shape)}")
            address += index * stride
        return address

    def addresses(self) -> Array:
        """The address of each element, in the view's shape."""
        if 0 in self.shape:  # its offset and strides may be anything
            return np.zeros(self.shape, int)
        addresses = np.full((), self.offset)
        for size, stride in zip(self.shape, self.strides, strict=True):
            addresses = addresses[..., None] + np.arange(size) * stride
        return addresses

    def load(self, op: Op, stamp: Stamp | None, indices: Sequence[int]) -> Datum:
        return self.buffer.read(op, stamp, self.address(op, indices))

    def store(self, op: Op, stamp: Stamp | None, indices: Sequence[int], value: Datum) -> None:
        self.buffer.write(op, stamp, self.address(op, indices), value)

    def read_all(self, op: Op, stamp: Stamp | None) -> Array:
        check_size(op, self.shape)
        array: Array = self.buffer.read(op, stamp, self.addresses())
        return array

    def write_all(self, op: Op, stamp: Stamp | None, value: Datum) -> None:
        self.buffer.write(op, stamp, self.addresses(), value)


def placed(op: Op, type: Type, value: Datum) -> Datum:
    """An input as a function takes it: the array of a memref goes into a buffer."""
    if isinstance(type, UnrankedMemRefType):
        return View.holding(op, value, type.element)
    return View.holding(op, value, type.element, type.strided) if isinstance(type, MemRefType) else value


def contents(op: Op, value: Datum) -> Datum:
    """The array of a memref, or any other value as it is."""
    return value.read_all(op, None) if isinstance(value, View) else value
