"""`--trace-rewrites`: a line for each pattern or fold that was tried on an op."""

from collections.abc import Iterator
from contextlib import contextmanager
from fnmatch import fnmatchcase

from pyopt.driver.output import say, warn
from pyopt.driver.terminal.colours import BOLD, FAINT, GREEN, is_coloured, paint
from pyopt.ir.operation import Op
from pyopt.rewrite.manager import Observer
from pyopt.rewrite.passes import Pass
from pyopt.rewrite.tracing import NO_MATCH, Conclude
from pyopt.support.source import position_of


class _Attempt:
    def __init__(self, kind: str, name: str, op: Op, outer: "_Attempt | None") -> None:
        self.subject = f"{kind} '{name}' on '{op.written_name}'"
        self.location, self.outer = op.location, outer
        self.depth: int = outer.depth + 1 if outer else 0
        self.reason: str | None = "it ended in an error"

    def conclude(self, reason: str | None) -> None:
        self.reason = reason

    @property
    def stands(self) -> bool:
        return self.reason is None and (self.outer is None or self.outer.stands)

    def line(self, is_coloured: bool) -> str:
        if self.stands:
            outcome, styles = "fired", [GREEN]
        elif self.reason is None:
            outcome, styles = "fired, then undone", []
        else:
            outcome, styles = f"not applied: {self.reason}", [FAINT] if self.reason == NO_MATCH else []
        line = f"{position_of(self.location) or '<unknown>:0'}: {'  ' * self.depth}{self.subject}: {outcome}"
        return paint(line, *styles) if is_coloured else line


class TracePrinter(Observer):
    """`wanted` has names of patterns or of ops, with commas between them. They may hold wildcards."""

    def __init__(self, wanted: str) -> None:
        self._wanted = [name.strip() for name in wanted.split(",")]
        self._is_coloured = is_coloured()
        self._heading: list[str] = []  # of a pass that has had no line yet
        self._current: _Attempt | None = None
        self._pending: list[_Attempt] = []  # an outer attempt is listed first, but ends last
        self._has_printed = False

    def before_pass(self, definition: Pass, op: Op) -> None:
        heading = f"// -----// Rewrites In {definition.title} ({definition.name}) //----- //"
        self._heading = [paint(heading, BOLD) if self._is_coloured else heading]

    @contextmanager
    def trying(self, kind: str, name: str, op: Op) -> Iterator[Conclude]:
        attempt = self._current = _Attempt(kind, name, op, self._current)
        if any(fnmatchcase(it, wanted) for it in (name, op.name, op.written_name) for wanted in self._wanted):
            self._pending.append(attempt)
        try:
            yield attempt.conclude
        finally:
            self._current = attempt.outer
            if self._pending and not attempt.outer:
                say("\n".join(self._heading + [it.line(self._is_coloured) for it in self._pending]))
                self._heading, self._pending, self._has_printed = [], [], True

    def finish(self) -> None:
        if not self._has_printed and self._wanted != ["*"]:
            warn(f"--trace-rewrites: no rewrite was tried whose name or op is {' or '.join(map(repr, self._wanted))}")
