"""Changes to MLIR's text, and editions as positions among them."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from typing import NamedTuple


class Change:
    """Something that upstream spelled or did differently before `date`.

    `renamed` maps an op's name in memory to the name it had just before. A key that ends in a dot
    renames every op with that prefix.
    """

    def __init__(self, date: str, summary: str, renamed: Mapping[str, str] | None = None) -> None:
        self.date = date
        self.summary = summary
        self.renamed = renamed or {}

    def __repr__(self) -> str:
        return f"Change({self.date!r}, {self.summary!r})"


class Edition(NamedTuple):
    """The text of the day before `until`. `synonyms` are the alternative prefixes that it prefers."""

    until: str
    synonyms: tuple[str, ...] = ()

    def has(self, change: Change) -> bool:
        return change.date < self.until


LATEST = Edition("2026-03-01")  # MLIR 22, the newest release, and the edition of text that shows no other
TODAYS_IREE = Edition("2026-03-02")
NAMED_EDITIONS = {
    "12": Edition("2021-03-01"),
    "13": Edition("2021-07-29"),
    "14": Edition("2022-02-02"),
    "15": Edition("2022-07-27"),
    "16": Edition("2023-01-25"),
    "18": Edition("2024-01-01"),
    "19": Edition("2024-07-24"),
    "22": LATEST,
    "iree": TODAYS_IREE,
}

_current = ContextVar("edition", default=LATEST)


def current_edition() -> Edition:
    """The edition of the text that is being verified, rewritten or printed."""
    return _current.get()


def switch_edition(edition: Edition) -> None:
    """Changes the edition until the enclosing `using_edition` ends. The driver has one around each chunk."""
    _current.set(edition)


@contextmanager
def using_edition(edition: Edition) -> Iterator[None]:
    token = _current.set(edition)
    try:
        yield
    finally:
        _current.reset(token)
