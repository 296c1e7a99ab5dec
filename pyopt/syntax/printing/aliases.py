"""The last step of printing: replaces the marks in the text, and hoists aliases out of it.

Aliases are numbered in the order in which mlir-opt first visits them. That is not always the order of
the text, so the printer can separate a mark's visit from its appearance.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import count
from typing import NamedTuple, cast

from pyopt.ir.attributes import DistinctAttr, spell_key
from pyopt.ir.elements import HexDigits, Resource, ResourceName
from pyopt.ir.interned import MARK, Spelled, Style, marked
from pyopt.ir.locations import LocationBody

_SHOW, _VISIT, _VISIT_TRAILING = "\1", "\2", "\3"
_ANY_MARK = re.compile(r"([\0-\3])(\d+);")
_DIGITS_MARK = re.compile(MARK + r"(\d+);")  # no other kind is left in the end

Piece = str | HexDigits  # of a finished text, whose weights take no memory until they are written


class ForeignResources(NamedTuple):
    """The groups of a file's resources that pyopt doesn't look into, as text."""

    dialects: str = ""
    external: str = ""


def unvisited(text: str) -> str:
    """`text`, whose marks don't count as visits."""
    return text.replace(MARK, _SHOW)


def visit_only(text: str, trailing: bool = False) -> str:
    """Visits the marks of `text` and shows nothing. Aliases with only `trailing` visits follow the module."""
    flavour = _VISIT_TRAILING if trailing else _VISIT
    return "".join([f"{flavour}{number};" for _, number in _ANY_MARK.findall(text)]) if MARK in text else ""


def marks_in(text: str) -> dict[str, Spelled]:
    """What each number in the marks of `text` stands for, so that another process can adopt it."""
    return {number: marked[int(number)] for _, number in _ANY_MARK.findall(text)} if _has_marks(text) else {}


def adopt_marks(text: str, values: dict[str, Spelled]) -> str:
    return _ANY_MARK.sub(lambda mark: mark[1] + values[mark[2]].text[1:], text) if values else text


def _has_marks(text: str) -> bool:
    return MARK in text or _SHOW in text or _VISIT in text


def finish(text: str, style: Style, use_aliases: bool, resources: ForeignResources | None) -> list[Piece]:
    """Without `resources`, the text is a part of a file, and gets no section of blobs."""
    if not (any(resources or ()) or _has_marks(text)):
        return [text]
    aliases = _Aliases(style, use_aliases)
    text = aliases.finish(text) + (aliases.resource_section(resources) if resources else "")
    parts = _DIGITS_MARK.split(text)
    return [cast(HexDigits, marked[int(part)]) if position % 2 else part for position, part in enumerate(parts)]


def spell_pieces(pieces: Iterable[Piece]) -> Iterator[str]:
    for piece in pieces:
        yield from [piece] if isinstance(piece, str) else piece.spell_in_parts()


class _Aliases:
    def __init__(self, style: Style, enabled: bool) -> None:
        self.style, self.enabled = style, enabled
        self.depths: dict[Spelled, int] = {}  # in order of first visit
        self.leading: set[Spelled] = set()
        self.names: dict[Spelled, str] = {}
        self.texts: dict[str, str] = {}
        self.distinct: dict[DistinctAttr, int] = {}
        self.resources: dict[Resource, str] = {}  # with the names that they are printed under
        self.resource_names: set[str] = set()

    def finish(self, text: str) -> str:
        for flavour, number in dict.fromkeys(_ANY_MARK.findall(text)):
            if flavour != _SHOW:
                self.visit(marked[int(number)], leading=flavour != _VISIT_TRAILING)
        self.assign_names()
        leading = self.definitions(leading=True)
        body = self.expand(text)
        trailing = self.definitions(leading=False)
        return leading + body + ("\n" + trailing.rstrip() if trailing else "")

    def visit(self, value: Spelled, leading: bool) -> int:
        """Gives the number of aliases in the longest chain from `value` down."""
        if isinstance(value, HexDigits):
            return 0
        if isinstance(value, LocationBody):
            value = value.location
        if value in self.depths and (value in self.leading or not leading):
            return self.depths[value]
        self.depths[value] = 0
        if leading:
            self.leading.add(value)
        inner = [
            self.visit(marked[int(number)], leading) for _, number in _ANY_MARK.findall(value.spell_in(self.style))
        ]
        self.depths[value] = max(inner, default=0) + bool(value.alias())
        return self.depths[value]

    def assign_names(self) -> None:
        counts: Counter[str] = Counter()
        stems = {value: stem for value in self.depths if self.enabled and (stem := value.alias())}
        for value in sorted(stems, key=lambda value: (self.depths[value], stems[value])):
            self.names[value] = f"{stems[value]}{counts[stems[value]] or ''}"
            counts[stems[value]] += 1

    def definitions(self, leading: bool) -> str:
        return "".join(
            f"{name} = {self.spell(value)}\n"
            for value, name in self.names.items()
            if (value in self.leading) == leading
        )

    def spell(self, value: Spelled) -> str:
        if isinstance(value, DistinctAttr):
            value = value.replace(number=self.distinct.setdefault(value, len(self.distinct)))
        return self.expand(value.spell_in(self.style))

    def expand(self, text: str) -> str:
        return _ANY_MARK.sub(lambda mark: self.texts.get(mark[0]) or self.expand_mark(mark), text)

    def expand_mark(self, mark: re.Match[str]) -> str:
        if mark[1] in (_VISIT, _VISIT_TRAILING):
            return ""
        value = marked[int(mark[2])]
        if isinstance(value, HexDigits):
            return value.text
        if isinstance(value, ResourceName):
            return self.resources.get(value.resource) or self.name_resource(value.resource)
        name = self.names.get(value.location if isinstance(value, LocationBody) else value)
        self.texts[mark[0]] = name or self.spell(value)
        return self.texts[mark[0]]

    def name_resource(self, resource: Resource) -> str:
        """Ops that came from different files may have different blobs of one name."""
        names = (f"{resource.name}_{number}" if number else resource.name for number in count())
        name = next(name for name in names if name not in self.resource_names)
        self.resource_names.add(name)
        self.resources[resource] = spell_key(name)
        return self.resources[resource]

    def resource_section(self, foreign: ForeignResources) -> str:
        blobs = [
            f'      {name}: "0x{it.alignment.to_bytes(4, "little").hex().upper()}{HexDigits(it.data).text}"'
            for it, name in self.resources.items()
            if it.data is not None
        ]
        own = "    builtin: {\n" + ",\n".join(blobs) + "\n    }" if blobs else ""
        dialects = ",\n".join(filter(None, (own, foreign.dialects)))
        bodies = {"dialect_resources": dialects, "external_resources": foreign.external}
        sections = [f"  {name}: {{\n{body}\n  }}" for name, body in bodies.items() if body]
        return "\n\n{-#\n" + ",\n".join(sections) + "\n#-}" if sections else ""
