"""Errors, warnings and notes, and how they look on a terminal."""

import warnings
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from pyopt.support.source import Location, Position, Source, from_bytes, position_of, to_bytes

_EXCERPT_REACH = 200  # bytes shown on each side of the caret


class Diagnostic:
    """A message about a place in the input."""

    def __init__(self, severity: str, location: Location, message: str) -> None:
        self.severity = severity
        self.location = location
        self.message = message
        self.notes: list[Diagnostic] = []

    @property
    def position(self) -> Position | None:
        return position_of(self.location)

    def note(self, location: Location, message: str) -> "Diagnostic":
        self.notes.append(Diagnostic("note", location, message))
        return self

    def render(self, source: Source | None = None) -> str:
        """Gives `file:line:col: severity: message`, the source line, a caret, and then the notes."""
        lines = [self._heading(), *self._excerpt(source)]
        for note in self.notes:
            lines.append(note._heading())
            if note.location != self.location:
                lines += note._excerpt(source)
        return "\n".join(lines)

    def _heading(self) -> str:
        return f"{self.position or '<unknown>:0'}: {self.severity}: {self.message}"

    def _excerpt(self, source: Source | None) -> list[str]:
        if isinstance(self.location, tuple):
            source = self.location[0]
        position = self.position
        if not (position and source and position.file == source.name):
            return []
        line = source.line(position.line)
        if line is None:
            return []
        data, caret = to_bytes(line), max(position.column - 1, 0)
        before = _printable(data[max(caret - _EXCERPT_REACH, 0) : caret])
        return [before + _printable(data[caret : caret + _EXCERPT_REACH]), " " * len(before) + "^"]


def _printable(data: bytes) -> str:
    text = from_bytes(data).replace("\t", " ")
    return "".join(char if char.isprintable() else "?" for char in text)


class Error(Exception):
    """The base of all that pyopt raises on purpose. `file`, `line` and `column` are `None` where it has no place."""

    @property
    def message(self) -> str:
        return str(self.args[0])

    @property
    def position(self) -> Position | None:
        return None

    @property
    def file(self) -> str | None:
        return self.position.file if self.position else None

    @property
    def line(self) -> int | None:
        return self.position.line if self.position else None

    @property
    def column(self) -> int | None:
        return self.position.column if self.position else None

    def __reduce__(self) -> tuple[object, ...]:
        """Lets an error leave a worker process. The IR stays behind."""
        state = {name: None if name in ("op", "root") else value for name, value in vars(self).items()}
        return _blank_error, (type(self), self.args), state


def _blank_error(kind: type[Error], args: tuple[object, ...]) -> Error:
    return kind.__new__(kind, *args)


class CompileError(Error):
    """The input is wrong, or a pass can't do its job on it."""

    def __init__(self, location: Location, message: str, *, op: object = None) -> None:
        super().__init__(message)
        self.diagnostic = Diagnostic("error", location, message)
        self.op = op  # shown as "see current operation"

    @property
    def message(self) -> str:
        return self.diagnostic.message

    @property
    def position(self) -> Position | None:
        return self.diagnostic.position

    def note(self, location: Location, message: str) -> "CompileError":
        self.diagnostic.note(location, message)
        return self

    def __str__(self) -> str:
        return self.diagnostic.render()


class UsageError(Error):
    """The request is wrong: an unknown pass, a bad option, a file that can't be opened."""


Handler = Callable[[Diagnostic], None]
_handler: ContextVar[Handler | None] = ContextVar("diagnostic_handler", default=None)


def report(diagnostic: Diagnostic) -> None:
    """Passes on a diagnostic that doesn't stop the run: a warning or a remark."""
    if handler := _handler.get():
        handler(diagnostic)
    else:
        warnings.warn(diagnostic.render(), stacklevel=2)


@contextmanager
def reporting_to(handler: Handler) -> Iterator[None]:
    token = _handler.set(handler)
    try:
        yield
    finally:
        _handler.reset(token)


def did_you_mean(word: str, choices: Iterable[str], prefix: str = "") -> str:
    """A clause for the end of a message that names the closest choice, or nothing."""
    if not word:
        return ""
    import difflib

    def likeness(choice: str) -> tuple[float, int]:
        return difflib.SequenceMatcher(None, choice, word).ratio(), sum(map(str.__eq__, choice, word))

    close = difflib.get_close_matches(word[:100], sorted(choices), n=5, cutoff=0.7)
    return f"; did you mean '{prefix}{max(close, key=likeness)}'?" if close else ""


def plural(count: int, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 's'}"
