"""Translates op names at the text boundary: `addf` in a file is `arith.addf` in memory."""

from functools import cache
from typing import NamedTuple

from pyopt.editions.edition import Change, Edition
from pyopt.editions.history import RENAMES, SYNONYMS


class Meaning(NamedTuple):
    """An op that a written name stood for, from the change `since` up to the change `until`."""

    name: str
    since: Change | None
    until: Change | None


# For each change, the new and the old prefix of those of its renamings that are about all ops with one.
_PREFIXES = {change: [pair for pair in change.renamed.items() if pair[0].endswith(".")] for change in RENAMES}


def _name_before(change: Change, name: str) -> str | None:
    if name in change.renamed:
        return change.renamed[name]
    for new, old in _PREFIXES[change]:
        if name.startswith(new):
            return old + name.removeprefix(new)
    return None


@cache
def _spellings(name: str) -> list[tuple[str, Meaning]]:
    """Every name that the op has had, oldest first."""
    spellings, since = [], None
    for change in RENAMES:
        if old := _name_before(change, name):
            spellings.append((old, Meaning(name, since, change)))
            since = change
    return [*spellings, (name, Meaning(name, since, None))]


@cache
def spell_name(name: str, edition: Edition) -> str:
    """The full name of an op, type or attribute in the text of `edition`."""
    for synonym in edition.synonyms:
        if name.startswith(SYNONYMS[synonym]):
            return synonym + name.removeprefix(SYNONYMS[synonym])
    return next(text for text, meaning in _spellings(name) if not (meaning.until and edition.has(meaning.until)))


@cache
def meanings(written: str) -> list[Meaning]:
    """What a full name may stand for, today's meaning first."""
    names = {written: None}
    for change in RENAMES:
        for new, old in change.renamed.items() if written in change.renamed.values() else _PREFIXES[change]:
            if old == written:
                names[new] = None
            elif old.endswith(".") and written.startswith(old):
                names[new + written.removeprefix(old)] = None
    names |= {name + written.removeprefix(other): None for other, name in SYNONYMS.items() if written.startswith(other)}
    found = [meaning for name in names for text, meaning in _spellings(name) if text == written]
    return found + [Meaning(name, None, None) for name in names if synonym_in(written) and name != written]


@cache
def synonym_in(written: str) -> str | None:
    return next((synonym for synonym in SYNONYMS if written.startswith(synonym)), None)
