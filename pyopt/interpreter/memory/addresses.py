"""Numbers for the places of buffers, for programs that take pointers as integers."""

from bisect import bisect_right

from pyopt.interpreter.machine import Machine
from pyopt.interpreter.memory.buffers import Buffer
from pyopt.interpreter.memory.pointers import NULL, Pointer
from pyopt.ir.types import Type

_PAGE = 1 << 16
_LARGEST_ELEMENT = 64  # bytes that are set aside for one whose size the interpreter doesn't know


class Addresses:
    """A buffer gets its place when it is first asked for. Each starts on a page of its own, and null is 0.

    `gap` is a number of pages to leave before each.
    """

    def __init__(self, gap: int = 0) -> None:
        self._gap = gap * _PAGE
        self._bases = {NULL.buffer: 0}
        self._starts = [(0, NULL)]
        self._end = _PAGE

    @staticmethod
    def of(machine: Machine) -> "Addresses":
        addresses: Addresses = machine.globals.setdefault(Addresses, Addresses())
        return addresses

    @property
    def is_used(self) -> bool:
        return len(self._starts) > 1

    def base(self, buffer: Buffer, element: Type | None = None) -> int:
        if buffer not in self._bases:
            self._bases[buffer] = self._end = self._end + self._gap
            self._starts.append((self._end, Pointer(buffer, element or buffer.element)))
            self._end += (buffer.data.size * _LARGEST_ELEMENT // _PAGE + 2) * _PAGE
        return self._bases[buffer]

    def number(self, pointer: Pointer) -> int:
        return self.base(pointer.buffer, pointer.element) + pointer.offset

    def pointer(self, number: int) -> Pointer:
        """One that lies in no buffer is out of the bounds of the buffer before it."""
        base, start = self._starts[max(bisect_right(self._starts, number, key=lambda it: it[0]) - 1, 0)]
        return start + (number - base) if number < self._end else NULL + number
