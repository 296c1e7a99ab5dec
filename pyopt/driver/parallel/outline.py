"""Finds the functions in a module's text without reading it, and cuts out the text for a run of them.

Functions are found by their indentation alone, so whoever reads that text must check the guess.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

_HEADER = re.compile(r"func (?:private |nested |public )?@([\w$.]+)\([^\n]*\{\n")
_REFERENCE = re.compile(r'@"?([\w$.]+)')


class Piece(NamedTuple):
    """A stretch of the text, from the start of the line numbered `line`."""

    start: int
    end: int
    line: int


class Function(NamedTuple):
    name: str
    start: int
    brace: int
    end: int
    line: int


class Outline:
    """`rest` has what stands around the functions: aliases, the module's header, other symbols and comments."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.functions: list[Function] = []
        self.rest: list[Piece] = []
        end = line = 0
        for name, start, brace, following in _find_functions(text):
            if start > end:
                line = self._add_rest(end, start, line)
            self.functions.append(Function(name, start, brace, following, line))
            end, line = following, line + text.count("\n", start, following)
        self._add_rest(end, len(text), line)
        self._by_name = {function.name: function for function in self.functions}

    def _add_rest(self, start: int, end: int, line: int) -> int:
        if self.text[start:end].strip("\n"):
            self.rest.append(Piece(start, end, line))
        return line + self.text.count("\n", start, end)

    def excerpt(self, first: Function | None, following: Function | None) -> str:
        """The text from `first` up to `following`, and all of the `rest`, with each line in its place.

        Of other functions, it has only `following` and those that it refers to, without their bodies.
        """
        end = following.start if following else len(self.text)
        own = Piece(first.start, end, first.line) if first else Piece(0, end, 0)
        pieces = [own, *[piece for piece in self.rest if not own.start <= piece.start < own.end]]
        names = [name for piece in pieces for name in _REFERENCE.findall(self.text, piece.start, piece.end)]
        for function in dict.fromkeys([following, *map(self._by_name.get, names)]):
            if function and not own.start <= function.start < own.end:
                pieces.append(Piece(function.start, function.brace, function.line))
        parts, line = [], 0
        for piece in sorted(pieces):
            parts += ["\n" * (piece.line - line), self.text[piece.start : piece.end]]
            line = piece.line + parts[-1].count("\n")
        return "".join(parts)


def _find_functions(text: str) -> Iterator[tuple[str, int, int, int]]:
    """Each runs from its first line through the next that has a `}` at the same indentation."""
    end = 0
    while header := _HEADER.search(text, end):
        start = text.rfind("\n", 0, header.start()) + 1
        indent = text[start : header.start()].removesuffix("func.")
        if indent.strip():
            end = header.end()
            continue
        end = text.find("\n", text.find(f"\n{indent}}}", header.end() - 1) + 1) + 1
        if end <= header.end():
            break
        yield header[1], start, header.end() - len("{\n"), end
