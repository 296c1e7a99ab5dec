"""Reads the tables of attributes and types. An entry is decoded when it is first used.

It is either text, or in an encoding of its dialect. A dialect that has one keeps it in its module `bytecode`.
"""

from __future__ import annotations

from typing import TypeVar

from pyopt.ir import registry
from pyopt.ir.attributes import Attribute, DistinctAttr, quote
from pyopt.ir.elements import Resource
from pyopt.ir.interned import Spelled
from pyopt.ir.types import Type
from pyopt.support import limits
from pyopt.support.diagnostics import CompileError
from pyopt.support.source import Source, from_bytes
from pyopt.syntax.bytecode import builtin_reader
from pyopt.syntax.bytecode.container import InputFile
from pyopt.syntax.bytecode.encoding import PRODUCER, Decoder, Section, Unsupported, pick
from pyopt.syntax.bytecode.resources import read_resources
from pyopt.syntax.reading.parser import Parser

S = TypeVar("S", bound=Spelled)

_DENSITY = 10  # how much shorter than text bytecode may be
_SHOWN = 100  # characters of a text, in an error

FOR_ANY_TOOL = "have the tool that wrote it print text with --mlir-print-op-generic"


class _Entry:
    __slots__ = ("depth", "dialect", "end", "is_text", "size", "start", "value")

    def __init__(self, dialect: str, is_text: bool, start: int, end: int) -> None:
        self.dialect, self.is_text, self.start, self.end = dialect, is_text, start, end
        self.value: Spelled | None = None
        self.size = self.depth = 0  # with the entries that it refers to written out


class Entries:
    """Entries share their parts as aliases do in text, so the same limits hold for depth and expansion."""

    def __init__(self, file: InputFile, parser: Parser) -> None:
        self.file, self.parser = file, parser
        self.resources = read_resources(file, parser)
        sizes, contents = file.sections[Section.ENTRY_SIZES], file.sections[Section.ENTRIES]
        self.data, attribute_count, type_count = contents.data, sizes.count(), sizes.count()
        entries = []
        for dialect in file.by_dialect(sizes):
            size, is_encoded = sizes.flagged()
            entries.append(_Entry(dialect, not is_encoded, contents.skip(size), contents.pos))
        if len(entries) != attribute_count + type_count:
            raise ValueError(
                f"it announces {attribute_count + type_count} attributes and types, but has {len(entries)}"
            )
        self._attributes, self._types = entries[:attribute_count], entries[attribute_count:]
        self.expansion = self.depth = self._deepest = 0
        self._most = limits.ALIAS_EXPANSION_ALLOWANCE + limits.ALIAS_EXPANSION_FACTOR * _DENSITY * file.size

    def attribute_at(self, index: int, kind: type[S]) -> S:
        return self._value(pick(self._attributes, index, "attribute"), False, kind)

    def type_at(self, index: int, kind: type[S]) -> S:
        return self._value(pick(self._types, index, "type"), True, kind)

    def expand(self, size: int) -> None:
        self.expansion += size
        if self.expansion > self._most:
            raise ValueError(f"its attributes and types expand to over {self._most >> 20} MB, too much for its size")

    def _value(self, entry: _Entry, is_type: bool, kind: type[S]) -> S:
        if entry.value is None:
            self._decode(entry, is_type)
        else:
            self._reach_depth(self.depth + entry.depth)
            self.expand(entry.size)
        if not isinstance(entry.value, kind):
            found = entry.value.__class__.__name__
            raise ValueError(f"the entry at byte {entry.start} is used as {kind.__name__}, but is {found}")
        return entry.value

    def _reach_depth(self, depth: int) -> None:
        if depth > self._deepest:
            if depth > limits.MAX_NESTING_DEPTH:
                raise ValueError(f"types and attributes may nest only {limits.MAX_NESTING_DEPTH} deep")
            self._deepest = depth

    def _decode(self, entry: _Entry, is_type: bool) -> None:
        expansion, deepest, self._deepest = self.expansion, self._deepest, 0
        self.depth += 1
        self._reach_depth(self.depth)
        fields = FieldDecoder(self, entry.start, entry.end, "a type" if is_type else "an attribute")
        entry.value = self._parse(fields, is_type) if entry.is_text else _read_encoded(fields, entry.dialect, is_type)
        fields.finish()
        self.expand(entry.end - entry.start - fields.blob_size)
        self.depth -= 1
        entry.depth, self._deepest = self._deepest - self.depth, max(deepest, self._deepest)
        entry.size = 0 if entry.value.alias() else self.expansion - expansion  # an alias is printed only once

    def _parse(self, fields: FieldDecoder, is_type: bool) -> Spelled:
        text = from_bytes(fields.terminated())
        parser = _EntryParser(text, self)
        try:
            value = parser.read_type() if is_type else parser.read_attribute()
            if not parser.at_end:
                raise parser.expected("the end of the text")
        except CompileError as error:
            raise Unsupported(f"in {quote(text[:_SHOWN])}: {error.message}") from None
        return value


def _read_encoded(fields: FieldDecoder, dialect: str, is_type: bool) -> Spelled:
    if dialect == "builtin":
        return builtin_reader.read_type(fields) if is_type else builtin_reader.read_attribute(fields)
    if not is_type and (module := registry.load_part(dialect, "bytecode")):
        attribute: Attribute = module.read_attribute(fields)
        return attribute
    raise Unsupported(f"it has {fields.title} that only the dialect {quote(dialect)} can decode; {FOR_ANY_TOOL}")


class _EntryParser(Parser):
    def __init__(self, text: str, entries: Entries) -> None:
        outer = entries.parser
        super().__init__(Source(text), allow_unregistered=outer.allow_unregistered, evidence=outer.evidence)
        self.source, self.resources, self._depth = outer.source, outer.resources, entries.depth - 1
        self._entries = entries
        self._distinct: dict[int, DistinctAttr] = {}

    def distinct(self, number: int, value: Attribute) -> Attribute:
        """MLIR numbers them anew in each text. pyopt writes the index of the entry, so that they stay the same."""
        entries = self._entries
        if not entries.file.producer.startswith(PRODUCER):
            return self._distinct.setdefault(number, DistinctAttr.fresh().replace(value=value))
        outer, entries.depth = entries.depth, self._depth
        found = entries.attribute_at(abs(number), DistinctAttr)
        entries.depth = outer
        return found


class FieldDecoder(Decoder):
    """Reads the fields of one attribute or type, or an op's properties, which may refer to the file's tables."""

    def __init__(self, entries: Entries, start: int, end: int, title: str) -> None:
        super().__init__(entries.data, start, end, title)
        self._entries = entries
        self.blob_size = 0

    def attribute(self) -> Attribute:
        return self.attribute_of(Attribute)

    def attribute_of(self, kind: type[S]) -> S:
        return self._entries.attribute_at(self.number(), kind)

    def optional_attribute(self) -> Attribute | None:
        index, is_present = self.flagged()
        return self._entries.attribute_at(index, Attribute) if is_present else None

    def any_type(self) -> Type:
        return self.type_of(Type)

    def type_of(self, kind: type[S]) -> S:
        return self._entries.type_at(self.number(), kind)

    def string(self) -> str:
        string = self._entries.file.string(self.number())
        self._entries.expand(len(string))
        return string

    def blob(self) -> memoryview:
        blob = self.view(self.number())
        self.blob_size += len(blob)
        return blob

    def resource(self) -> Resource:
        if resource := pick(self._entries.resources, self.number(), "resource"):
            return resource
        raise ValueError("an attribute refers to a resource of another dialect")
