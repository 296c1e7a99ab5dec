"""The constants of the format, and its smallest parts: numbers, blobs and sections."""

from collections.abc import Callable, Iterable
from enum import IntEnum
from typing import TypeVar

from pyopt.ir.packing import Buffer

T = TypeVar("T")

# The first version of the format that has each feature.
DIALECT_VERSIONS = 1
REGION_SECTIONS = 2
USE_ORDERS = 3
OPTIONAL_ARGUMENT_LOCATIONS = OP_NAME_COUNT = 4
PROPERTIES = 5
NATIVE_SEGMENT_SIZES = NEWEST_VERSION = 6

PRODUCER = "pyopt"

# The bits that say which parts an op has.
HAS_ATTRIBUTES, HAS_RESULTS, HAS_OPERANDS, HAS_SUCCESSORS, HAS_REGIONS, HAS_USE_ORDERS, HAS_PROPERTIES = (
    1 << bit for bit in range(7)
)

DYNAMIC = -(1 << 63)  # stands for `?` in a shape
WORD = (1 << 64) - 1

_PADDING = b"\xcb"
_IS_ALIGNED = 0x80
_COPIED_BELOW = 4096  # bytes


class Section(IntEnum):
    STRINGS = 0
    DIALECTS = 1
    ENTRIES = 2  # attributes and types
    ENTRY_SIZES = 3
    OPS = 4
    RESOURCES = 5
    RESOURCE_SIZES = 6
    DIALECT_VERSION = 7
    PROPERTIES = 8

    @property
    def title(self) -> str:
        return "the section of " + self.name.lower().replace("_", " ")


class Unsupported(ValueError):
    """The file may be sound, but pyopt can't read it. Any other `ValueError` means that it is damaged."""


def pick(items: list[T], index: int, noun: str) -> T:
    if index >= len(items):
        raise ValueError(f"it refers to {noun} {index}, but has only {len(items)}")
    return items[index]


class Decoder:
    """Reads one part of a file, which errors call `title`. Positions count from the start of the file."""

    def __init__(self, data: bytes, start: int, end: int, title: str) -> None:
        self.data, self.pos, self.end, self.title = data, start, end, title

    @property
    def left(self) -> int:
        return self.end - self.pos

    def finish(self) -> None:
        if self.left:
            raise ValueError(f"{self.title} should end at byte {self.pos}")

    def skip(self, size: int) -> int:
        """Gives the position before."""
        start = self.pos
        if size > self.end - start:
            raise ValueError(f"{self.title} ends at byte {self.end}, within {size} bytes that start at byte {start}")
        self.pos += size
        return start

    def byte(self) -> int:
        return self.data[self.skip(1)]

    def number(self) -> int:
        """The zeros at the low end of the first byte count the bytes that follow."""
        pos = self.pos
        if pos >= self.end:
            raise ValueError(f"{self.title} ends early, at byte {pos}")
        if (first := self.data[pos]) & 1:
            self.pos = pos + 1
            return first >> 1
        size = (first & -first).bit_length() or 9
        self.skip(size)
        return int.from_bytes(self.data[pos : pos + size], "little") >> min(size, 8)

    def signed(self) -> int:
        number = self.number()
        return ~(number >> 1) if number & 1 else number >> 1

    def flagged(self) -> tuple[int, int]:
        """A number, and the flag in its lowest bit."""
        return divmod(self.number(), 2)

    def count(self) -> int:
        return self.fitting(self.number())

    def fitting(self, count: int) -> int:
        """A number of items that follow, each of at least one byte."""
        if count > self.left:
            raise ValueError(f"{self.title} has no room for {count} items after byte {self.pos}")
        return count

    def many(self, read: Callable[[], T]) -> tuple[T, ...]:
        return tuple([read() for _ in range(self.count())])

    def view(self, size: int) -> memoryview:
        start = self.skip(size)
        return memoryview(self.data)[start : self.pos]

    def part(self, size: int, title: str) -> "Decoder":
        return Decoder(self.data, self.skip(size), self.pos, title)

    def terminated(self) -> bytes:
        """The bytes up to the next zero."""
        if (stop := self.data.find(0, self.pos, self.end)) < 0:
            raise ValueError(f"{self.title} ends at byte {self.end}, within a string")
        return self.data[self.skip(stop + 1 - self.pos) : stop]

    def align(self, alignment: int) -> None:
        if alignment.bit_count() != 1 or alignment >> 32:
            raise ValueError(f"{self.title} has the alignment {alignment}, which is no power of two of 32 bits")
        start = self.skip(-self.pos % alignment)
        if self.data.count(_PADDING, start, self.pos) != self.pos - start:
            raise ValueError(f"{self.title} lacks its padding at byte {start}")

    def section(self) -> tuple[Section, "Decoder"]:
        code = self.byte()
        if (code & ~_IS_ALIGNED) >= len(Section):
            raise ValueError(f"no section starts at byte {self.pos - 1}")
        section, size = Section(code & ~_IS_ALIGNED), self.number()
        if code & _IS_ALIGNED:
            self.align(self.number())
        return section, self.part(size, section.title)

    def section_of(self, expected: Section) -> "Decoder":
        section, contents = self.section()
        if section is not expected:
            raise ValueError(f"expected {expected.title} at byte {contents.pos}, but got {section.title}")
        return contents


class Encoder:
    """Gathers bytes. Large buffers stay where they are, as parts of their own."""

    def __init__(self) -> None:
        self._done: list[Buffer] = []
        self._done_size = 0
        self._tail = bytearray()
        self.alignment = 1  # that its start needs in the file

    @property
    def size(self) -> int:
        return self._done_size + len(self._tail)

    @property
    def parts(self) -> list[Buffer]:
        return [*self._done, bytes(self._tail)]

    def byte(self, byte: int) -> None:
        self._tail.append(byte)

    def number(self, number: int) -> None:
        if number < 0x80:
            self._tail.append(number << 1 | 1)
        elif (size := (number.bit_length() + 6) // 7) <= 8:
            self._tail += ((number << 1 | 1) << (size - 1)).to_bytes(size, "little")
        else:
            self._tail += (number << 8).to_bytes(9, "little")

    def signed(self, number: int) -> None:
        """Takes 64 bits, with or without a sign."""
        self.number((number << 1 ^ -(number >> 63 & 1)) & WORD)

    def flagged(self, number: int, flag: object) -> None:
        self.number(number << 1 | bool(flag))

    def many(self, items: Iterable[T], write: Callable[[T], None]) -> None:
        self.number(len(listed := list(items)))
        for item in listed:
            write(item)

    def raw(self, data: Buffer) -> None:
        if len(data) < _COPIED_BELOW:
            self._tail += data
        else:
            self._done += [bytes(self._tail), data]
            self._done_size += len(self._tail) + len(data)
            self._tail.clear()

    def extend(self, other: "Encoder") -> None:
        for part in other.parts:
            self.raw(part)

    def align(self, alignment: int) -> None:
        self.alignment = max(self.alignment, alignment)
        self.raw(_PADDING * (-self.size % alignment))

    def section(self, section: Section, contents: "Encoder") -> None:
        is_aligned = contents.alignment > 1
        self.byte(section | _IS_ALIGNED * is_aligned)
        self.number(contents.size)
        if is_aligned:
            self.number(contents.alignment)
            self.align(contents.alignment)
        self.extend(contents)
