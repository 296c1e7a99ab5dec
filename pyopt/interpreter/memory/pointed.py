"""Views the memory behind a pointer as the buffer of a memref, whatever that memory has held so far."""

import numpy as np

from pyopt.interpreter.memory.aggregates import lanes, size_of
from pyopt.interpreter.memory.buffers import Buffer
from pyopt.interpreter.memory.pointers import Pointer
from pyopt.interpreter.memory.races import Stamp
from pyopt.interpreter.values import Array, Datum, array_of, filled, item, lanes_of
from pyopt.ir.operation import Op
from pyopt.ir.types import Type


class Pointed(Buffer):
    """Each element is loaded and stored through a pointer, as a `stored`: there, an `index` is an integer."""

    def __init__(self, start: Pointer, element: Type, stored: Type) -> None:
        super().__init__(np.empty(0), element)
        self.start, self.stored = start, stored

    @property
    def allocation(self) -> Buffer:
        return self.start.buffer.allocation

    def read(self, op: Op, stamp: Stamp | None, where: int | Array) -> Datum:
        elements = [pointer.load(op, stamp, self.stored) for pointer in self._pointers(op, where)]
        if isinstance(where, int):
            return elements[0]
        scalars = [scalar for element in elements for scalar in lanes(element)]
        return array_of(scalars, np.shape(where) + lanes_of(self.element), self.element)

    def write(self, op: Op, stamp: Stamp | None, where: int | Array, value: Datum) -> None:
        shape = lanes_of(self.element)
        elements = np.broadcast_to(filled((), value, self.element), np.shape(where) + shape).reshape(-1, *shape)
        for pointer, element in zip(self._pointers(op, where), elements, strict=True):
            pointer.store(op, stamp, self.stored, item(element))

    def _pointers(self, op: Op, where: int | Array) -> list[Pointer]:
        size = size_of(op, self.stored)
        return [self.start + address * size for address in np.ravel(where).tolist()]
