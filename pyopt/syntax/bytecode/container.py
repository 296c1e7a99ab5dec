"""The outermost layer of a file: its header, its sections, and the strings and names that they share."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from typing import NamedTuple, TypeVar

from pyopt import __version__
from pyopt.editions import LATEST, NAMED_EDITIONS, Edition
from pyopt.ir.packing import Buffer
from pyopt.support.source import BYTECODE_MAGIC, from_bytes, to_bytes
from pyopt.syntax.bytecode.encoding import (
    DIALECT_VERSIONS,
    NEWEST_VERSION,
    OP_NAME_COUNT,
    PRODUCER,
    PROPERTIES,
    Decoder,
    Encoder,
    Section,
    Unsupported,
    pick,
)

T = TypeVar("T")

_REQUIRED = (Section.STRINGS, Section.DIALECTS, Section.ENTRIES, Section.ENTRY_SIZES, Section.OPS)
_RELEASES = NAMED_EDITIONS | {"17": Edition("2023-07-25"), "20": Edition("2025-01-29"), "21": Edition("2025-07-16")}


class OpName(NamedTuple):
    name: str
    is_registered: bool  # in the producer, which then gave its properties an encoding of their own


class InputFile:
    def __init__(self, data: bytes) -> None:
        file = Decoder(data, len(BYTECODE_MAGIC), len(data), "the file")
        self.size, self.version = len(data), file.number()
        if self.version > NEWEST_VERSION:
            raise Unsupported(f"it has version {self.version}, and pyopt reads 0 to {NEWEST_VERSION}")
        self.producer = from_bytes(file.terminated())
        self.sections = _read_sections(file, _REQUIRED + (Section.PROPERTIES,) * (self.version >= PROPERTIES))
        self.strings = _read_strings(self.sections[Section.STRINGS])
        names = self.sections[Section.DIALECTS]
        self.dialects = list(names.many(lambda: self._read_dialect(names)))
        if self.version >= OP_NAME_COUNT:
            names.count()
        self.op_names = [self._read_op_name(names, dialect) for dialect in self.by_dialect(names)]

    @property
    def edition(self) -> Edition:
        """That of the producer, which decides what properties an op has."""
        release = re.match(r"MLIR(\d{2})\.", self.producer)
        return _RELEASES.get(release[1], NAMED_EDITIONS["iree"] if release[1] > "22" else LATEST) if release else LATEST

    @property
    def notes(self) -> int | None:
        """The index of an attribute that no op uses, in which pyopt notes what the format has no place for."""
        found = re.fullmatch(rf"{PRODUCER} \S+, notes ([0-9]{{1,18}})", self.producer)
        return int(found[1]) if found else None

    def string(self, index: int) -> str:
        return pick(self.strings, index, "string")

    def by_dialect(self, section: Decoder) -> Iterator[str]:
        """The dialect of each item in the rest of a section. The caller reads the item before it asks for the next."""
        while section.left:
            dialect = pick(self.dialects, section.number(), "dialect")
            for _ in range(section.count()):
                yield dialect

    def _read_dialect(self, names: Decoder) -> str:
        index, has_version = names.flagged() if self.version >= DIALECT_VERSIONS else (names.number(), 0)
        if has_version:
            names.section_of(Section.DIALECT_VERSION)
        return self.string(index)

    def _read_op_name(self, names: Decoder, dialect: str) -> OpName:
        index, is_registered = names.flagged() if self.version >= PROPERTIES else (names.number(), 0)
        rest = self.string(index)
        if len(dialect) + len(rest) > 1000:  # many names may share one long string
            raise ValueError("the name of an op has over 1000 characters")
        return OpName(f"{dialect}.{rest}" if rest else dialect, bool(is_registered))


def _read_sections(file: Decoder, required: Sequence[Section]) -> dict[Section, Decoder]:
    sections: dict[Section, Decoder] = {}
    while file.left:
        section, contents = file.section()
        if sections.setdefault(section, contents) is not contents:
            raise ValueError(f"it has {section.title} twice")
    for section in required:
        if section not in sections:
            raise ValueError(f"it ends at byte {file.end} without {section.title}")
    return sections


def _read_strings(section: Decoder) -> list[str]:
    """The sizes come last string first, and each includes a closing zero."""
    strings = [from_bytes(bytes(section.view(size)[:-1])) for size in reversed(section.many(section.number))]
    section.finish()
    return strings


class Numbering(dict[T, int]):
    """Gives each key the next index when it is first looked up."""

    def __missing__(self, key: T) -> int:
        self[key] = len(self)
        return self[key]


class OutputFile:
    def __init__(self, version: int) -> None:
        self.version = version
        self.strings, self.dialects, self.op_names = Numbering[str](), Numbering[str](), Numbering[OpName]()

    def by_dialect(self, section: Encoder, items: Sequence[tuple[str, T]]) -> Iterator[T]:
        """Writes a heading for each run of one dialect. The caller writes each item before it asks for the next."""
        for dialect, run in groupby(items, key=lambda item: item[0]):
            members = [item for _, item in run]
            section.number(self.dialects[dialect])
            section.number(len(members))
            yield from members

    def finish(self, sections: Mapping[Section, Encoder], notes: int | None) -> list[Buffer]:
        """The whole file, given all sections but those of dialects and strings. See `InputFile.notes`."""
        file = Encoder()
        file.raw(BYTECODE_MAGIC)
        file.number(self.version)
        file.raw(f"{PRODUCER} {__version__}{'' if notes is None else f', notes {notes}'}\0".encode())
        file.section(Section.DIALECTS, self._dialect_section())
        file.section(Section.STRINGS, self._string_section())
        for section, contents in sections.items():
            file.section(section, contents)
        return file.parts

    def _dialect_section(self) -> Encoder:
        section, names = Encoder(), Encoder()
        for name, is_registered in self.by_dialect(names, [(it.name.partition(".")[0], it) for it in self.op_names]):
            index = self.strings[name.partition(".")[2]]
            names.number(index << 1 | is_registered if self.version >= PROPERTIES else index)
        section.many([self.strings[it] << (self.version >= DIALECT_VERSIONS) for it in self.dialects], section.number)
        if self.version >= OP_NAME_COUNT:
            section.number(len(self.op_names))
        section.extend(names)
        return section

    def _string_section(self) -> Encoder:
        section, strings = Encoder(), [to_bytes(it) + b"\0" for it in self.strings]
        section.many(map(len, reversed(strings)), section.number)
        section.raw(b"".join(strings))
        return section
