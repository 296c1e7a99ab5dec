"""Writes the tables of attributes and types. Each gets its entry when it is first used, after those of its parts."""

import re
from itertools import count

from pyopt.editions import current_edition
from pyopt.ir import registry
from pyopt.ir.attributes import Attribute, DistinctAttr, spell_key
from pyopt.ir.elements import Resource, ResourceName
from pyopt.ir.interned import MARK, Spelled, Style, marked
from pyopt.ir.packing import Buffer
from pyopt.ir.types import Type
from pyopt.support.source import to_bytes
from pyopt.syntax.attributes.dialect_values import DialectAttr
from pyopt.syntax.bytecode import builtin_writer
from pyopt.syntax.bytecode.container import OutputFile
from pyopt.syntax.bytecode.encoding import Encoder, Section

_MARKS = re.compile(MARK + r"(\d+);")
_DIALECT = re.compile(r"[#!](\w+)")

_Table = list[tuple[str, tuple[Encoder, bool]]]  # the dialect, the contents, and whether those are in its encoding


class Entries(dict[Spelled, int]):
    """The index of each attribute and type."""

    def __init__(self, file: OutputFile) -> None:
        self.file, self._style = file, Style(current_edition())
        self._attributes: _Table = []
        self._types: _Table = []
        self.resources: dict[Resource, int] = {}
        self.resource_names: dict[Resource, str] = {}
        self._taken_names: set[str] = set()
        self._first_texts: dict[DistinctAttr, Spelled] = {}
        self.splits_distinct = False  # whether one `distinct` lies in two texts

    def __missing__(self, value: Spelled) -> int:
        dialect, fields = "builtin", FieldEncoder(self)
        if isinstance(value, Type):
            builtin_writer.write_type(value, fields)
        elif isinstance(value, DialectAttr):
            dialect = value.written_name().partition(".")[0]
            if module := registry.load_part(dialect, "bytecode"):
                module.write_attribute(value, fields)
        elif isinstance(value, Attribute):
            builtin_writer.write_attribute(value, fields)
        if not (is_encoded := fields.size > 0):
            text = self._spell(value.text, value)
            dialect = named[1] if (named := _DIALECT.match(text)) else "builtin"
            fields.raw(to_bytes(text) + b"\0")
        table = self._types if isinstance(value, Type) else self._attributes
        self[value] = len(table)
        table.append((dialect, (fields, is_encoded)))
        return self[value]

    def _spell(self, text: str, whole: Spelled) -> str:
        def spell_mark(mark: re.Match[str]) -> str:
            value = marked[int(mark[1])]
            if isinstance(value, ResourceName):
                return spell_key(self.name_resource(value.resource))
            if isinstance(value, DistinctAttr):
                self.splits_distinct |= self._first_texts.setdefault(value, whole) is not whole
                value = value.replace(number=self[value])
            return self._spell(value.spell_in(self._style), whole)

        return _MARKS.sub(spell_mark, text)

    def name_resource(self, resource: Resource) -> str:
        """Ops that came from different files may have different blobs of one name."""
        if resource not in self.resource_names:
            names = (f"{resource.name}_{number}" if number else resource.name for number in count())
            self.resource_names[resource] = next(name for name in names if name not in self._taken_names)
            self._taken_names.add(self.resource_names[resource])
            self.resources[resource] = len(self.resources)
        return self.resource_names[resource]

    def sections(self) -> dict[Section, Encoder]:
        sizes, contents = Encoder(), Encoder()
        sizes.number(len(self._attributes))
        sizes.number(len(self._types))
        for table in (self._attributes, self._types):
            for entry, is_encoded in self.file.by_dialect(sizes, table):
                sizes.flagged(entry.size, is_encoded)
                contents.extend(entry)
        return {Section.ENTRY_SIZES: sizes, Section.ENTRIES: contents}


class FieldEncoder(Encoder):
    """Writes the fields of one attribute or type, or an op's properties, which may refer to the file's tables."""

    def __init__(self, entries: Entries) -> None:
        super().__init__()
        self._entries = entries

    def start(self, code: int, *values: Spelled | None) -> None:
        self.number(code)
        self.refer(*values)

    def refer(self, *values: Spelled | None) -> None:
        """Writes the index of each attribute or type that is there."""
        for value in values:
            if value is not None:
                self.number(self._entries[value])

    def optional_attribute(self, attribute: Attribute | None) -> None:
        self.flagged(self._entries[attribute] if attribute else 0, attribute)

    def string(self, string: str) -> None:
        self.number(self._entries.file.strings[string])

    def blob(self, data: Buffer) -> None:
        self.number(len(data))
        self.raw(data)

    def resource(self, resource: Resource) -> None:
        self._entries.name_resource(resource)
        self.number(self._entries.resources[resource])
