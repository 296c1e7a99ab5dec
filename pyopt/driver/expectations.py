"""`--verify-diagnostics`: matches diagnostics against `expected-error {{...}}` comments."""

import re
from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from pyopt.support.diagnostics import CompileError, Diagnostic
from pyopt.support.source import Location, Source, position_of

_EXPECTATION = re.compile(
    r"expected-(error|warning|note|remark)(-re)? *(?:@ *([-+]\d{1,9}|above|below|unknown))? *\{\{(.*)\}\}"
)


class Expectation(NamedTuple):
    severity: str
    line: int | None
    text: str
    pattern: re.Pattern[str]
    location: Location

    def matches(self, diagnostic: Diagnostic) -> bool:
        """For a diagnostic on the expected line."""
        return diagnostic.severity == self.severity and bool(self.pattern.search(diagnostic.message))


def mismatches(source: Source, span: range, diagnostics: Iterable[Diagnostic], only_expected: bool) -> list[Diagnostic]:
    """An error for each diagnostic that this part of the file doesn't expect, and each one that it misses."""
    expectations = _read_expectations(source, span)
    by_line = defaultdict(list)
    for expectation in expectations:
        by_line[expectation.line].append(expectation)
    problems, met = [], set()
    for diagnostic in [item for main in diagnostics for item in (main, *main.notes)]:
        position = position_of(diagnostic.location)
        matching = [it for it in by_line[position.line if position else None] if it.matches(diagnostic)]
        met.update([expectation for expectation in matching if expectation not in met][:1])
        if not matching and not only_expected:
            message = f"unexpected {diagnostic.severity}: {diagnostic.message}"
            problems.append(Diagnostic("error", diagnostic.location, message))
    return problems + [
        Diagnostic("error", it.location, f'expected {it.severity} "{it.text}" was not produced')
        for it in expectations
        if it not in met
    ]


def _read_expectations(source: Source, span: range) -> list[Expectation]:
    found = {source.position(it.start()).line: it for it in _EXPECTATION.finditer(source.text, span.start, span.stop)}
    above: dict[int, int] = {}  # the nearest line that is no expectation itself
    below: dict[int, int] = {}
    for line in found:
        above[line] = above.get(line - 1, line - 1)
    for line in reversed(found):
        below[line] = below.get(line + 1, line + 1)
    expectations = []
    for line, match in found.items():
        severity, is_regex, place, text = match.groups()
        target: int | None = None
        if place in ("above", "below"):
            target = above[line] if place == "above" else below[line]
        elif place != "unknown":
            target = line + int(place or 0)
        location = source, match.start()
        expectations.append(Expectation(severity, target, text, _compile(text, bool(is_regex), location), location))
    return expectations


def _compile(text: str, is_regex: bool, location: Location) -> re.Pattern[str]:
    parts = re.split(r"\{\{(.*?)\}\}", text) if is_regex else [text]
    try:
        return re.compile("".join(f"(?:{part})" if at % 2 else re.escape(part) for at, part in enumerate(parts)))
    except re.error as reason:
        raise CompileError(location, f"invalid regular expression: {reason.msg}") from None
