"""Between the interpreter's values and the slots and buffers that a function takes on the CPU."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any

import numpy as np

from pyopt.dialects.arith.arithmetic import to_number, to_raw
from pyopt.interpreter.memory.aggregates import lanes
from pyopt.interpreter.memory.buffers import View
from pyopt.interpreter.memory.shaped import view_of_array
from pyopt.interpreter.values import Array, Datum, array_of, lanes_of, narrow
from pyopt.ir.attributes import wrap
from pyopt.ir.operation import Op
from pyopt.ir.shaped import ShapedType, UnrankedType, VectorType
from pyopt.ir.types import FloatType, IndexType, IntegerType, ScalarType, Type, f16, f32, f64, i8, i16, i32, i64, index
from pyopt.support.diagnostics import UsageError
from pyopt.targets.cpu.process import Address, ResultMemref


def is_buffer(type: Type) -> bool:
    return isinstance(type, ShapedType | UnrankedType) and not isinstance(type, VectorType)


class Arguments:
    """The slots and buffers for a call."""

    def __init__(self, op: Op, types: Sequence[Type], values: Sequence[Datum]) -> None:
        self.slots: list[int | Address] = []
        self.buffers: list[Array] = []
        self._given: list[tuple[Type, Datum]] = []
        for type, value in zip(types, values, strict=True):
            if is_buffer(type):
                value = value if isinstance(value, View) else view_of_array(value, type.scalar)
                self._add_buffer(op, type.scalar, value)
            else:
                _dtype(type.scalar)  # refuses what no slot holds
                self.slots += [to_raw(scalar, type.scalar) for scalar in lanes(value)]
            self._given.append((type, value))

    def _add_buffer(self, op: Op, element: Type, view: View) -> None:
        """The allocated pointer is null, so that a function which frees its argument does no harm."""
        stored = _to_memory(view.read_all(op, None), element)
        buffer = np.zeros(len(view.buffer.data), stored.dtype)
        buffer[view.addresses()] = stored
        self.slots += [0, Address(len(self.buffers)), view.offset, *view.shape, *view.strides]
        self.buffers.append(buffer)

    def afterwards(self, buffers: Sequence[Array]) -> list[Datum]:
        """Each argument as it is once the call has left `buffers`."""
        left = iter(buffers)
        return [
            _from_memory(next(left)[value.addresses()], type.scalar) if is_buffer(type) else value
            for type, value in self._given
        ]


class Results:
    """Where the results of a call lie among its slots."""

    def __init__(self, types: Sequence[Type]) -> None:
        self._types = types
        self.memrefs: list[ResultMemref] = []
        self.count = 0
        for type in types:
            start, self.count = self.count, self.count + _slot_count(type)
            if is_buffer(type):
                self.memrefs.append(
                    ResultMemref(slice(start, self.count), isinstance(type, ShapedType), _dtype(type.scalar))
                )

    def values(self, slots: Sequence[int], memrefs: Sequence[Array]) -> list[Datum]:
        words, arrays = iter(slots), iter(memrefs)
        return [_result(type, list(islice(words, _slot_count(type))), arrays) for type in self._types]


def _slot_count(type: Type) -> int:
    if isinstance(type, UnrankedType):
        return 2
    if isinstance(type, ShapedType) and is_buffer(type):
        return 3 + 2 * type.rank
    _dtype(type.scalar)  # refuses what no slot holds
    return type.element_count if isinstance(type, VectorType) else 1


def _result(type: Type, words: Sequence[int], arrays: Iterator[Array]) -> Datum:
    if is_buffer(type):
        return _from_memory(next(arrays), type.scalar)
    numbers = [_number(word, type.scalar) for word in words]
    return array_of(numbers, lanes_of(type), type.scalar) if isinstance(type, VectorType) else numbers[0]


def _number(bits: int, type: Type) -> Datum:
    """Bits beyond the type's width may be anything."""
    assert isinstance(type, ScalarType)
    return (
        wrap(bits, type) if isinstance(type, IntegerType | IndexType) else to_number(bits % (1 << type.bit_width), type)
    )


def _dtype(element: Type) -> np.dtype[Any]:
    """How an element lies in memory. A float that NumPy lacks is held as its bits."""
    if not isinstance(element, ScalarType) or element.bit_width > 64:
        raise UsageError(f"the CPU device can't pass '{element}' into or out of a function")
    size = next(size for size in (1, 2, 4, 8) if 8 * size >= element.bit_width)
    return np.dtype(f"{'f' if element in (f16, f32, f64) else 'u' if isinstance(element, FloatType) else 'i'}{size}")


def _is_native(element: Type) -> bool:
    return element in (f16, f32, f64, i8, i16, i32, i64, index)


def _to_memory(array: Array, element: Type) -> Array:
    dtype = _dtype(element)
    if _is_native(element):
        return array.astype(dtype)
    assert isinstance(element, ScalarType)
    bits = [to_raw(number, element) % (1 << element.bit_width) for number in array.ravel().tolist()]
    return np.array(bits, np.uint64).astype(dtype).reshape(array.shape)


def _from_memory(array: Array, element: Type) -> Array:
    array = np.asarray(array)
    if _is_native(element):
        return narrow(array, element)
    return array_of([_number(bits, element) for bits in array.ravel().tolist()], array.shape, element)
