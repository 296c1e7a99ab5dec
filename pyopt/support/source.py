"""Source text, and positions in it."""

import codecs
import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from functools import cached_property
from io import BytesIO
from itertools import chain
from typing import BinaryIO, NamedTuple, Protocol

BYTECODE_MAGIC = b"ML\xefR"

_PART_SIZE = 1 << 20  # bytes

scripts_read: dict[str, None] = {}  # the files that passes have opened, which are inputs too


def to_bytes(text: str) -> bytes:
    """MLIR strings are bytes. Those that aren't UTF-8 travel through `str` as lone surrogates."""
    return text.encode("utf-8", "surrogateescape")


def from_bytes(data: bytes) -> str:
    return data.decode("utf-8", "surrogateescape")


class Position(NamedTuple):
    """A place as people name it. Lines and columns count from 1, and columns count bytes."""

    file: str
    line: int
    column: int

    def __str__(self) -> str:
        return f"{self.file}:{self.line}:{self.column}"


class Source:
    """One input file."""

    def __init__(self, text: str, name: str = "<string>") -> None:
        self.text = text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text
        self.name = name

    @classmethod
    def decode(cls, data: bytes, name: str) -> "Source":
        return cls.read(BytesIO(data), name)

    @classmethod
    def read(cls, file: BinaryIO, name: str, start: bytes = b"") -> "Source":
        """`start` is what has been read of the file already.

        It may be bytecode, UTF-8, UTF-16 or UTF-32. Like JSON, text starts with a byte order mark or with ASCII.
        """
        start += file.read(_PART_SIZE)
        if start.startswith(BYTECODE_MAGIC):
            whole = BytesIO()  # it grows in place, and hands its bytes over without a copy
            whole.writelines(_parts(start, file))
            return Bytecode(whole.getvalue(), name)
        if not (encoding := _encoding_of(start)).startswith("utf-8"):
            return cls((start + file.read()).decode(encoding, "surrogateescape"), name)
        text = ""
        for part in codecs.iterdecode(_parts(start.removeprefix(codecs.BOM_UTF8), file), "utf-8", "surrogateescape"):
            text += part  # CPython grows it in place, where a `join` would hold a file of weights twice
        return cls(text, name)

    @cached_property
    def _line_starts(self) -> list[int]:
        return [0, *(match.end() for match in re.finditer("\n", self.text))]

    @cached_property
    def _extra_bytes(self) -> list[int]:
        """The offset of each character, once for every byte that it has beyond the first."""
        wide = () if self.text.isascii() else re.finditer(r"[^\x00-\x7f\ud800-\udfff]", self.text)
        return [match.start() for match in wide for _ in match[0].encode()[1:]]

    def position(self, offset: int) -> Position:
        if offset < 0:
            return Position(self.name, 0, 0)
        line = bisect_right(self._line_starts, offset)
        start, extra = self._line_starts[line - 1], self._extra_bytes
        return Position(self.name, line, offset - start + 1 + bisect_left(extra, offset) - bisect_left(extra, start))

    def line(self, number: int) -> str | None:
        starts = self._line_starts
        if not 1 <= number <= len(starts):
            return None
        return self.text[starts[number - 1] : starts[number] - 1 if number < len(starts) else None]


def _encoding_of(start: bytes) -> str:
    if start[:4].isascii() and 0 not in start[:4]:
        return "utf-8"
    import json  # which would be a fiftieth of a short run

    return json.detect_encoding(start)


class Bytecode(Source):
    """An input file in MLIR's binary format. It has no text, so each place in it is the file as a whole."""

    def __init__(self, data: bytes, name: str) -> None:
        super().__init__("", name)
        self.data = data

    def position(self, offset: int) -> Position:
        return Position(self.name, 0, 0)

    def line(self, number: int) -> None:
        return None


def _parts(start: bytes, file: BinaryIO) -> Iterator[bytes]:
    return chain([start], iter(lambda: file.read(_PART_SIZE), b""))


class Located(Protocol):
    """A location that the input spelled out with `loc(...)`."""

    def position(self) -> Position | None: ...


# An offset costs nothing until someone asks for its line. Offset -1 is the file as a whole.
Location = tuple[Source, int] | Located | None


def position_of(location: Location) -> Position | None:
    if isinstance(location, tuple):
        source, offset = location
        return source.position(offset)
    return location.position() if location else None
