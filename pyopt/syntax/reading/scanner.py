"""Reads tokens straight from the text. There is no token list: the position always rests on a token."""

import re
from collections.abc import Callable, Sequence
from typing import TypeVar

from pyopt.support.diagnostics import CompileError
from pyopt.support.limits import MAX_LITERAL_DIGITS
from pyopt.support.source import Location, Source, from_bytes, to_bytes

T = TypeVar("T")
C = TypeVar("C")

SPACE = r"[ \t\n\0]*+(?://[^\n]*+[ \t\n\0]*+)*+"
SUFFIX_NAME = r"(?:\d+|[A-Za-z_$.-][\w$.-]*+)"  # what follows %, ^, # or !
DEFINITION = re.compile(rf"%{SUFFIX_NAME}", re.ASCII)  # the name of a new value
LABEL = re.compile(rf"\^{SUFFIX_NAME}", re.ASCII)
KEYWORD = re.compile(r"[A-Za-z_][\w$.]*", re.ASCII)
_skip_space = re.compile(SPACE).match
_WORD_CHARACTERS = frozenset("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_$.")
_INTEGER = re.compile(r"(-?) *(0x[0-9A-Fa-f]+|\d+)(?![\d.])", re.ASCII)
_STRING = re.compile(r'"((?:[^"\\\n]++|\\.)*+)"')
_ESCAPE = rb"\\([0-9A-Fa-f]{2}|.)"
_ESCAPED = {b"n": b"\n", b"t": b"\t", b'"': b'"', b"\\": b"\\"}
_BRACKETS = {"(": ")", "[": "]", "{": "}", "<": ">"}
_BALANCED_TOKEN = r'->|"(?:[^"\\\n\0-\x08]++|\\.)*+"|[][(){}<>"\0-\x08]'


class ParseError(CompileError):
    """Text that doesn't fit. `reach` tells which of several failed readings came furthest."""

    reach = 0
    final = False  # it arose inside a region, where trying again would take exponential time


class Scanner:
    """`peek` looks, `accept` takes a token if it is there, and `expect` and `read_*` insist on one."""

    def __init__(self, source: Source, start: int = 0, end: int | None = None) -> None:
        self.source, self.base = source, start
        self.text = source.text[start:end]
        self.pos = self.last_end = 0
        self.advance(0)

    def advance(self, end: int) -> None:
        """Moves past a token that ends at `end`, and the space after it."""
        self.last_end = end
        self.pos = _skip_space(self.text, end).end()  # type: ignore[union-attr]

    @property
    def at_end(self) -> bool:
        return self.pos >= len(self.text)

    def location(self, pos: int | None = None) -> Location:
        return self.source, self.base + (self.pos if pos is None else pos)

    def error(self, message: str, pos: int | None = None) -> ParseError:
        error = ParseError(self.location(pos), message)
        error.reach = self.pos
        return error

    def expected(self, what: str) -> ParseError:
        """An error at the next token, or at the end of the last one if the line stops there."""
        on_later_line = self.last_end and "\n" in self.text[self.last_end : self.pos]
        return self.error(f"expected {what}", self.last_end if on_later_line else self.pos)

    def peek(self, token: str) -> bool:
        if not self.text.startswith(token, self.pos):
            return False
        if token == "{":
            return not self.text.startswith("{-#", self.pos)  # which opens the resources
        end = self.pos + len(token)
        return token[-1] not in _WORD_CHARACTERS or self.text[end : end + 1] not in _WORD_CHARACTERS

    def accept(self, token: str) -> bool:
        """Does what `peek` and `advance` do, without the calls: this is the reader's most used method."""
        text, end = self.text, self.pos + len(token)
        if text[self.pos : end] != token:
            return False
        following = text[end : end + 1]
        if following in _WORD_CHARACTERS and token[-1] in _WORD_CHARACTERS:
            return False
        self.last_end = end
        self.pos = _skip_space(text, end).end() if following in " \n\t/" else end  # type: ignore[union-attr]
        return True

    def expect(self, *tokens: str) -> None:
        for token in tokens:
            if not self.accept(token):
                raise self.expected(f"'{token}'")

    def match(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        if found := pattern.match(self.text, self.pos):
            self.advance(found.end())
        return found

    def attempt(self, read: Callable[[], T]) -> T | None:
        """What `read` gives, or `None` if it fails on the very first token."""
        start, last_end = self.pos, self.last_end
        try:
            return read()
        except ParseError as error:
            if error.reach > start:
                raise
            self.pos, self.last_end = start, last_end
            return None

    def first_reading(self, choices: Sequence[C], read: Callable[[C], T]) -> T:
        """Tries each choice from here. If all fail, the error is that of the one that came furthest."""
        start, last_end = self.pos, self.last_end
        errors = []
        for choice in choices:
            try:
                return read(choice)
            except ParseError as error:
                errors.append(error)
                if error.final:
                    break
                self.pos, self.last_end = start, last_end
        raise max(errors, key=lambda error: error.reach)

    def peek_keyword(self) -> str | None:
        found = KEYWORD.match(self.text, self.pos)
        return found[0] if found else None

    def accept_one_of(self, *keywords: str) -> str | None:
        keyword = self.peek_keyword()
        return keyword if keyword and keyword in keywords and self.accept(keyword) else None

    def read_keyword(self, what: str = "a keyword") -> str:
        if found := self.match(KEYWORD):
            return found[0]
        raise self.expected(what)

    def accept_integer(self) -> int | None:
        found = self.match(_INTEGER)
        return self.integer_value(found[1], found[2], found.start()) if found else None

    def integer_value(self, sign: str, digits: str, pos: int) -> int:
        if not digits.startswith("0x") and len(digits) > MAX_LITERAL_DIGITS:
            raise self.error(f"a number has over {MAX_LITERAL_DIGITS} digits; write it in hexadecimal", pos)
        magnitude = int(digits, 16 if digits.startswith("0x") else 10)
        return -magnitude if sign else magnitude

    def read_integer(self) -> int:
        """An integer that fits in 64 bits."""
        start, value = self.pos, self.accept_integer()
        if value is None:
            raise self.expected("an integer")
        if not -(1 << 63) <= value < 1 << 63:
            raise self.error("integer value too large", start)
        return value

    def read_string(self) -> str:
        found = self.match(_STRING)
        if not found:
            raise self.error("the string has no closing '\"'") if self.peek('"') else self.expected("a string")

        def unescape(escape: re.Match[bytes]) -> bytes:
            if len(escape[1]) == 1 and escape[1] not in _ESCAPED:
                raise self.error("unknown escape in string literal", found.start())
            return _ESCAPED.get(escape[1]) or bytes([int(escape[1], 16)])

        return from_bytes(re.sub(_ESCAPE, unescape, to_bytes(found[1]))) if "\\" in found[1] else found[1]

    def read_key(self, what: str = "a name") -> str:
        """A keyword, or a string for a name that is none."""
        return self.read_string() if self.peek('"') else self.read_keyword(what)

    def read_symbol_name(self) -> str:
        if not self.accept("@"):
            raise self.expected("a symbol name such as @f")
        return self.read_key("a name after '@'")

    def read_separated(self, read: Callable[[], T]) -> list[T]:
        """One or more items with commas between them."""
        items = [read()]
        while self.accept(","):
            items.append(read())
        return items

    def read_list(self, opener: str, read: Callable[[], T]) -> list[T]:
        """Any number of items between `opener` and its closing bracket."""
        closer = _BRACKETS[opener]
        self.expect(opener)
        items = [] if self.peek(closer) else self.read_separated(read)
        if not self.accept(closer):
            raise self.expected(f"',' or '{closer}'")
        return items

    def read_balanced(self) -> str:
        """The text from an opening bracket to its partner, uninterpreted."""
        start = self.pos
        closers: list[str] = []
        if self.text[start : start + 1] not in _BRACKETS:
            raise self.expected("'<'")
        for token in re.compile(_BALANCED_TOKEN).finditer(self.text, start):
            if token[0] in _BRACKETS:
                closers.append(_BRACKETS[token[0]])
            elif len(token[0]) == 1 and token[0] != closers.pop():
                raise self.error(f"unbalanced {token[0]!r}", token.start())
            if not closers:
                self.advance(token.end())
                return self.text[start : token.end()]
        raise self.error(f"unbalanced {self.text[start]!r}", start)
