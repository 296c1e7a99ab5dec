"""The pointers of LLVM and SPIR-V: a buffer, and a distance into it in bytes.

A buffer keeps its elements as numbers. An access of another type goes through their bits.
"""

from collections.abc import Sequence
from itertools import repeat

import numpy as np

from pyopt.dialects import llvm, spirv
from pyopt.interpreter.faults import Poison, Undefined, Unsupported
from pyopt.interpreter.memory.aggregates import POINTER_TYPES, assembled, lanes, locate, members_of, size_of
from pyopt.interpreter.memory.buffers import Buffer
from pyopt.interpreter.memory.races import Stamp
from pyopt.interpreter.values import Array, Datum, array_of, item, narrow, reinterpret, updated
from pyopt.ir.attributes import wrap
from pyopt.ir.operation import Op
from pyopt.ir.shaped import VectorType
from pyopt.ir.types import IndexType, IntegerType, ScalarType, Type, i8


class Pointer:
    """`element` is how the buffer's elements lie in memory: an `index` is an integer of the target's width there."""

    __slots__ = ("buffer", "element", "offset")

    def __init__(self, buffer: Buffer, element: Type, offset: int = 0) -> None:
        self.buffer, self.element, self.offset = buffer, element, offset

    @staticmethod
    def allocate(op: Op, type: Type, count: int = 1) -> "Pointer":
        """Room for `count` values of the type. Unless they are numbers or arrays of them, it is a buffer of bytes."""
        if count < 0:
            raise Undefined(op, f"has the negative size {count}")
        element = type
        while isinstance(element, llvm.ArrayType | spirv.ArrayType):
            element = element.element
        element = element if isinstance(element.scalar, ScalarType) else i8
        return Pointer(Buffer.uninitialized(op, count * size_of(op, type) // size_of(op, element), element), element)

    @staticmethod
    def to_copy_of(op: Op, type: Type, value: Datum) -> "Pointer":
        pointer = Pointer.allocate(op, type)
        pointer.store(op, None, type, value)
        return pointer

    def __add__(self, distance: int) -> "Pointer":
        return Pointer(self.buffer, self.element, self.offset + distance)

    def into(self, op: Op, type: Type, indices: Sequence[int]) -> "Pointer":
        """From a value of the type to a member, to a member of that, and so on."""
        distance = 0
        for index in indices:
            offset, type = locate(op, type, index)
            distance += offset
        return self + distance

    def is_same(self, other: "Pointer") -> bool:
        return self.buffer is other.buffer and self.offset == other.offset

    def load(self, op: Op, stamp: Stamp | None, type: Type) -> Datum:
        if isinstance(type, ScalarType):
            return self._load_scalar(op, stamp, type)
        if isinstance(type, VectorType):
            return self.gather(op, stamp, type.element, np.arange(type.element_count).reshape(type.static_shape))
        if isinstance(type, POINTER_TYPES):
            found = self.buffer.read(op, stamp, self.offset // size_of(op, self.element))
            if not isinstance(found, Pointer | Poison):
                raise Unsupported(op, "reads a number as a pointer")
            return found
        return tuple(pointer.load(op, stamp, member) for pointer, member in self._members(op, type))

    def store(self, op: Op, stamp: Stamp | None, type: Type, value: Datum) -> None:
        if isinstance(type, ScalarType):
            self._store_scalar(op, stamp, type, value)
        elif isinstance(type, VectorType):
            self.scatter(op, stamp, type.element, np.arange(type.element_count), value.ravel())
        elif isinstance(type, POINTER_TYPES):
            self.buffer.data = self.buffer.data.astype(object, copy=False)
            self.buffer.write(op, stamp, self.offset // size_of(op, self.element), value)
        else:
            for (pointer, member), part in zip(self._members(op, type), value, strict=True):
                pointer.store(op, stamp, member, part)

    def gather(self, op: Op, stamp: Stamp | None, type: Type, distances: Array) -> Array:
        """The scalars that lie `distances` of their own size from here."""
        size = _lane_size(op, type)
        if type is self.element is self.buffer.element and self.offset % size == 0:
            found: Array = self.buffer.read(op, stamp, distances + self.offset // size)
            return found
        scalars = [(self + distance * size).load(op, stamp, type) for distance in distances.ravel().tolist()]
        return array_of(scalars, distances.shape, type)

    def scatter(self, op: Op, stamp: Stamp | None, type: Type, distances: Array, values: Array) -> None:
        size = _lane_size(op, type)
        if type is self.element and self.offset % size == 0:
            self.buffer.write(op, stamp, distances + self.offset // size, narrow(values, type))
            return
        for distance, value in zip(distances.ravel().tolist(), lanes(values), strict=True):
            (self + distance * size).store(op, stamp, type, value)

    def _members(self, op: Op, type: Type) -> list[tuple["Pointer", Type]]:
        members = members_of(op, type)
        if members is None:
            raise Unsupported(op, f"accesses a '{type}', whose layout the interpreter doesn't know")
        return [(self.into(op, type, [index]), member) for index, member in enumerate(members)]

    def _load_scalar(self, op: Op, stamp: Stamp | None, type: ScalarType) -> Datum:
        stored = self._stored_scalar(op)
        size, width = size_of(op, type), size_of(op, stored)
        if type is stored is self.buffer.element.scalar and self.offset % size == 0:
            return self._read(op, stamp, self.offset)
        skipped = self.offset % width
        starts = range(self.offset - skipped, self.offset + size, width)
        found = [byte for start in starts for byte in _to_bytes(op, self._read(op, stamp, start), stored)]
        return _from_bytes(op, found[skipped : skipped + size], type)

    def _store_scalar(self, op: Op, stamp: Stamp | None, type: ScalarType, value: Datum) -> None:
        stored = self._stored_scalar(op)
        width = size_of(op, stored)
        if type is stored and self.offset % width == 0:
            self._write(op, stamp, self.offset, value)
            return
        written, skipped = _to_bytes(op, value, type), self.offset % width
        first, kept = self.offset - skipped, -(skipped + len(written)) % width
        if skipped:
            written = _to_bytes(op, self._read(op, stamp, first), stored)[:skipped] + written
        if kept:
            written += _to_bytes(op, self._read(op, stamp, first + len(written) + kept - width), stored)[-kept:]
        for start in range(0, len(written), width):
            self._write(op, stamp, first + start, _from_bytes(op, written[start : start + width], stored))

    def _stored_scalar(self, op: Op) -> ScalarType:
        if not isinstance(self.element.scalar, ScalarType):
            raise Unsupported(op, f"reaches into a buffer of '{self.element}'")
        return self.element.scalar

    def _read(self, op: Op, stamp: Stamp | None, offset: int) -> Datum:
        address, within = divmod(offset, size_of(op, self.element))
        found = self.buffer.read(op, stamp, address)
        if isinstance(found, Pointer):
            raise Unsupported(op, "reads a pointer as a number")
        if not isinstance(found, np.ndarray):
            return found
        lane = self._lane(op, found, within)
        return Poison(op, "it reads the padding after a vector") if lane is None else item(found.flat[lane])

    def _lane(self, op: Op, vector: Array, offset: int) -> int | None:
        """The lane at an offset into an element, unless that is in the padding after a row."""
        length = vector.shape[-1] if vector.ndim else 1
        row, within = divmod(offset, size_of(op, self.element) * length // vector.size)
        lane = within // size_of(op, self.element.scalar)
        return row * length + lane if lane < length else None

    def _write(self, op: Op, stamp: Stamp | None, offset: int, value: Datum) -> None:
        address, within = divmod(offset, size_of(op, self.element))
        if isinstance(self.element, VectorType):
            lane = self._lane(op, vector := self.buffer.read(op, None, address), within)
            value = vector if lane is None else updated(vector.ravel(), lane, value).reshape(vector.shape)
        self.buffer.write(op, stamp, address, value)


NULL = Pointer(Buffer(np.zeros(0, np.int64), i8), i8)


def _lane_size(op: Op, type: Type) -> int:
    if isinstance(type, ScalarType) and type.bit_width % 8:
        raise Unsupported(op, f"accesses a vector of '{type}', whose lanes are packed")
    return size_of(op, type)


def _padded(op: Op, type: ScalarType) -> ScalarType:
    return IntegerType(8 * size_of(op, type)) if isinstance(type, IntegerType | IndexType) else type


def _to_bytes(op: Op, value: Datum, type: ScalarType) -> list[Datum]:
    return reinterpret(value, _padded(op, type), i8)


def _from_bytes(op: Op, parts: Sequence[Datum], type: ScalarType) -> Datum:
    value = reinterpret(np.array(parts, object), i8, _padded(op, type))[0]
    return wrap(value, type) if isinstance(value, int) and isinstance(type, IntegerType | IndexType) else value


def zero_of(op: Op, type: Type) -> Datum:
    members = members_of(op, type)
    if members is not None:
        return tuple(zero_of(op, member) for member in members)
    scalar = type.scalar
    zero = _from_bytes(op, [0] * size_of(op, scalar), scalar) if isinstance(scalar, ScalarType) else NULL
    return assembled(op, type, repeat(zero))
