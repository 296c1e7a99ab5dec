"""The resources of a file. Blobs of the builtin dialect are never copied; other groups are kept as text."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from pyopt.ir.attributes import quote, spell_key
from pyopt.ir.elements import Resource
from pyopt.ir.packing import Buffer
from pyopt.support.limits import ALIAS_EXPANSION_ALLOWANCE
from pyopt.support.source import Source
from pyopt.syntax.bytecode.container import InputFile, OutputFile
from pyopt.syntax.bytecode.encoding import Decoder, Encoder, Section
from pyopt.syntax.printing.aliases import ForeignResources
from pyopt.syntax.reading.parser import Parser

_BLOB, _BOOL, _STRING = range(3)
_HEX_BLOB = re.compile(r"0x(?:[0-9A-Fa-f]{2}){4,}+")
_MAX_ALIGNMENT = 1 << 21  # a large page; it takes up to as many bytes of padding


class _Blob(NamedTuple):
    alignment: int
    data: Buffer


_Value = _Blob | bool | str | None  # a resource may be named without being there
_Group = list[tuple[str, _Value]]


def read_resources(file: InputFile, parser: Parser) -> list[Resource | None]:
    """Gives them to the parser, and lists those of dialects as attributes number them, the builtin ones by value."""
    sizes, values = file.sections.get(Section.RESOURCE_SIZES), file.sections.get(Section.RESOURCES)
    if not (sizes and values):
        if sizes or values:
            raise ValueError("it has only one of the two sections of resources")
        return []

    def read_entry() -> tuple[str, _Value]:
        key, contents = file.string(sizes.number()), values.part(sizes.number(), "a resource")
        value = _read_value(file, sizes.byte(), contents)
        contents.finish()
        parser.expansion += len(key) + (len(value) if isinstance(value, str) else 0)
        if parser.expansion > ALIAS_EXPANSION_ALLOWANCE + file.size:
            raise ValueError("its resources repeat long strings too often for a file of this size")
        return key, value

    for _ in range(sizes.count()):
        group = parser.external_resources.setdefault(file.string(sizes.number()), [])
        group += _spell(sizes.many(read_entry))
    handles: list[Resource | None] = []
    for dialect in file.by_dialect(sizes):
        key, value = read_entry()
        if dialect != "builtin":
            parser.dialect_resources.setdefault(dialect, []).extend(_spell([(key, value)]))
        elif isinstance(value, _Blob):
            parser.resources[key] = Resource(key, value.data, value.alignment)
        elif value is not None:
            raise ValueError(f"the resource {quote(key)} must be a blob")
        handles.append(parser.resource(key) if dialect == "builtin" else None)
    return handles


def _read_value(file: InputFile, kind: int, contents: Decoder) -> _Value:
    if not contents.left:
        return None
    if kind == _BOOL:
        return bool(contents.byte())
    if kind == _STRING:
        return file.string(contents.number())
    if kind != _BLOB:
        raise ValueError(f"the resource at byte {contents.pos} is of the unknown kind {kind}")
    alignment, size = contents.number(), contents.number()
    contents.align(alignment)
    return _Blob(alignment, contents.view(size))


def _spell(group: Iterable[tuple[str, _Value]]) -> list[str]:
    def spell_value(value: _Blob | bool | str) -> str:
        if isinstance(value, _Blob):
            return f'"0x{(value.alignment.to_bytes(4, "little") + value.data).hex().upper()}"'
        return quote(value) if isinstance(value, str) else str(value).lower()

    return [f"{spell_key(key)}: {spell_value(value)}" for key, value in group if value is not None]


def write_resources(
    file: OutputFile, own: Iterable[tuple[Resource, str]], foreign: ForeignResources
) -> dict[Section, Encoder]:
    """`own` has the resources that attributes refer to, in the order of their indices, each with its name."""
    sizes, values = Encoder(), Encoder()

    def write_entry(entry: tuple[str, _Value]) -> None:
        start, kind = values.size, _write_value(file, *entry, values)
        sizes.number(file.strings[entry[0]])
        sizes.number(values.size - start)
        sizes.byte(kind)

    sizes.number(len(external := _parse_groups(foreign.external)))
    for name, group in external:
        sizes.number(file.strings[name])
        sizes.many(group, write_entry)
    blobs: _Group = [(name, None if it.data is None else _Blob(it.alignment, it.data)) for it, name in own]
    groups = [("builtin", blobs), *_parse_groups(foreign.dialects)]
    for entry in file.by_dialect(sizes, [(dialect, entry) for dialect, group in groups for entry in group]):
        write_entry(entry)
    return {Section.RESOURCE_SIZES: sizes, Section.RESOURCES: values}


def _write_value(file: OutputFile, key: str, value: _Value, values: Encoder) -> int:
    """Gives the kind."""
    if isinstance(value, bool):
        values.byte(value)
        return _BOOL
    if isinstance(value, str):
        values.number(file.strings[value])
        return _STRING
    if value:
        alignment = value.alignment or 1
        if not _is_usable(alignment):
            limit = f"a power of two up to {_MAX_ALIGNMENT}"
            raise ValueError(f"the alignment of the resource {quote(key)} must be {limit}, unlike {alignment}")
        values.number(alignment)
        values.number(len(value.data))
        values.align(alignment)
        values.raw(value.data)
    return _BLOB


def _is_usable(alignment: int) -> bool:
    return alignment.bit_count() == 1 and alignment <= _MAX_ALIGNMENT


def _parse_groups(text: str) -> list[tuple[str, _Group]]:
    parser = Parser(Source(text))

    def read_key() -> str:
        key = parser.read_key()
        parser.expect(":")
        return key

    def read_value() -> _Value:
        if word := parser.accept_one_of("true", "false"):
            return word == "true"
        if _HEX_BLOB.fullmatch(string := parser.read_string()):
            data = bytes.fromhex(string[2:])
            if _is_usable(alignment := int.from_bytes(data[:4], "little")):
                return _Blob(alignment, data[4:])
        return string

    def read_group() -> tuple[str, _Group]:
        return read_key(), parser.read_list("{", lambda: (read_key(), read_value()))

    return parser.read_separated(read_group) if text else []
