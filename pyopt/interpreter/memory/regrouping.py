"""Views a buffer as one of larger elements: bytes as numbers, or scalars as vectors. Or as rows of its own."""

import math

import numpy as np

from pyopt.interpreter.faults import Unsupported
from pyopt.interpreter.memory.buffers import Buffer, View
from pyopt.interpreter.memory.races import Stamp
from pyopt.interpreter.values import Array, Datum, array_of, filled, item, lanes_of, narrow, reinterpret, updated
from pyopt.ir.operation import Op
from pyopt.ir.types import ScalarType, Type


class Regrouped(Buffer):
    """Each element is a run of those of `parts`, from its first on. That buffer holds the data and checks accesses."""

    def __init__(self, op: Op, parts: View, element: Type) -> None:
        super().__init__(np.empty(0), element)
        self.parts, self.start = parts.buffer, parts.offset
        self.run_length, rest = divmod(_bits(op, element), _bits(op, self.parts.element))
        if rest:
            raise Unsupported(op, f"views '{self.parts.element}' as '{element}', which is no whole number of them")

    @property
    def allocation(self) -> Buffer:
        return self.parts.allocation

    def read(self, op: Op, stamp: Stamp | None, where: int | Array) -> Datum:
        found = self.parts.read(op, stamp, self._runs(where))
        elements = _converted(found, self.parts.element, self.element).reshape(np.shape(where) + lanes_of(self.element))
        return item(elements[()]) if isinstance(where, int) else elements

    def write(self, op: Op, stamp: Stamp | None, where: int | Array, value: Datum) -> None:
        elements = np.broadcast_to(filled((), value, self.element), np.shape(where) + lanes_of(self.element))
        runs, part = self._runs(where), self.parts.element
        self.parts.write(op, stamp, runs, _converted(elements, self.element, part).reshape(runs.shape + lanes_of(part)))

    def _runs(self, where: int | Array) -> Array:
        return np.asarray(np.add.outer(where * self.run_length, self.start + np.arange(self.run_length)))


class Rows(Buffer):
    """Each element is a trailing part of one of the vectors that `wholes` holds."""

    def __init__(self, wholes: Buffer, element: Type) -> None:
        super().__init__(np.empty(0), element)
        self.wholes, self.lanes = wholes, lanes_of(element)
        self.count = math.prod(lanes_of(wholes.element)) // math.prod(self.lanes)

    @property
    def allocation(self) -> Buffer:
        return self.wholes.allocation

    def read(self, op: Op, stamp: Stamp | None, where: int | Array) -> Datum:
        wholes, rows = np.divmod(np.ravel(where), self.count)
        found = self.wholes.read(op, stamp, wholes).reshape(-1, self.count, *self.lanes)[np.arange(rows.size), rows]
        return item(narrow(found, self.element).reshape(np.shape(where) + self.lanes)[()])

    def write(self, op: Op, stamp: Stamp | None, where: int | Array, value: Datum) -> None:
        parts = np.broadcast_to(filled((), value, self.element), np.shape(where) + self.lanes).reshape(-1, *self.lanes)
        for address, part in zip(np.ravel(where).tolist(), parts, strict=True):
            whole, row = divmod(address, self.count)
            old = self.wholes.read(op, None, whole)
            self.wholes.write(op, stamp, whole, updated(old.reshape(-1, *self.lanes), row, part).reshape(old.shape))


def is_row_of(part: Type, whole: Type) -> bool:
    """Whether `part` is the vector `whole` without some of its leading dimensions."""
    inner, outer = lanes_of(part), lanes_of(whole)
    return part.scalar is whole.scalar and 0 < len(inner) < len(outer) and outer[-len(inner) :] == inner


def _bits(op: Op, element: Type) -> int:
    if not isinstance(element.scalar, ScalarType):
        raise Unsupported(op, f"needs the bits of '{element}', which the interpreter doesn't know")
    return element.scalar.bit_width * math.prod(lanes_of(element))


def _converted(array: Array, old: Type, new: Type) -> Array:
    return array if old.scalar is new.scalar else bitcast(array, old, new)


def bitcast(array: Array, old: Type, new: Type) -> Array:
    """The bits of an array as a row of other scalars."""
    assert isinstance(old.scalar, ScalarType) and isinstance(new.scalar, ScalarType)
    scalars = reinterpret(array, old.scalar, new.scalar)
    return array_of(scalars, [len(scalars)], new)
