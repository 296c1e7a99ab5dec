"""Types and attributes that dialects define, such as `!gpu.mma_matrix<...>` and `#gpu<dim x>`."""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, ClassVar, Self

from pyopt.editions import NAMED_EDITIONS, Change
from pyopt.editions.names import meanings, spell_name
from pyopt.ir import registry
from pyopt.ir.attributes import Attribute
from pyopt.ir.elements import ResourceName
from pyopt.ir.interned import Spelled, Style
from pyopt.ir.plugins import load_installed
from pyopt.ir.types import Type
from pyopt.support.diagnostics import did_you_mean
from pyopt.syntax.reading.scanner import SUFFIX_NAME

if TYPE_CHECKING:
    from pyopt.syntax.reading.parser import Parser

UNQUOTED_BODIES = Change("2022-07-05", "#gpu<dim x> without quotes around its body")

PREFIXED_NAME = re.compile(rf"[#!]{SUFFIX_NAME}", re.ASCII)
_REFERENCE = (  # strings are matched only to pass over them
    rf'"(?:[^"\\]|\\.)*+"|\bdense_resource<\s*(?P<resource>[\w$.]+|"[^"\\]*")|(?P<alias>[#!]{SUFFIX_NAME})(?!<)'
)


class DialectValue(Spelled):
    """Subclasses give `name="dialect.mnemonic"`, and read and spell what follows the mnemonic."""

    sigil: ClassVar[str]
    full_name: ClassVar[str]

    def __init_subclass__(cls, name: str = "") -> None:
        super().__init_subclass__()
        if name:
            cls.full_name = name
            registry.readers[cls.sigil + name] = cls.read

    @classmethod
    def read(cls, parser: Parser) -> Self:
        return cls()

    def spell_body(self) -> str:
        return ""

    def written_name(self) -> str:
        return self.full_name

    def depends_on_style(self) -> bool:
        return spell_name(self.written_name(), NAMED_EDITIONS["12"]) != self.written_name()

    def spell(self) -> str:
        return self.spell_in(Style())

    def spell_in(self, style: Style) -> str:
        name, body = spell_name(self.written_name(), style.edition), self.spell_body()
        if not body or (body.startswith("<") and body.endswith(">")):
            return f"{self.sigil}{name}{body}"
        dialect, _, mnemonic = name.partition(".")
        quote = "" if style.edition.has(UNQUOTED_BODIES) else '"'
        return f"{self.sigil}{dialect}<{quote}{mnemonic}{body}{quote}>"


class DialectType(DialectValue, Type):
    sigil = "!"


class DialectAttr(DialectValue, Attribute):
    sigil = "#"
    is_builtin = False


# Text as written, in which the aliases and resources that it names stand as values.
_Written = tuple[str | Spelled, ...]


class OpaqueType(Type):
    """A type of a dialect that pyopt doesn't know, kept as written."""

    written: _Written

    def spell(self) -> str:
        return _joined(self.written)


class OpaqueAttr(Attribute):
    """An attribute that pyopt doesn't look into, kept as written."""

    is_builtin = False

    written: _Written
    type: Type | None = None

    def spell(self) -> str:
        return _joined(self.written) + (f" : {self.type.text}" if self.type else "")


def _joined(written: _Written) -> str:
    return "".join([part if isinstance(part, str) else part.text for part in written])


def keep_as_written(*names: str, until: Change | None = None) -> None:
    """Declares types (`!a.b`) or attributes (`#a.b`) of a known dialect whose contents no pass reads."""

    def read(name: str, parser: Parser) -> Spelled:
        if until:
            parser.saw(until, False)
        return _read_opaque(parser, name)

    registry.readers.update({name: partial(read, name) for name in names})


def read_dialect_value(parser: Parser) -> Spelled:
    """Reads an alias, `!dialect.mnemonic<...>`, `!dialect<mnemonic ...>`, or the same with `#`."""
    start = parser.pos
    found = parser.match(PREFIXED_NAME)
    if not found:
        raise parser.error("expected a name after this")
    sigil, name = found[0][0], found[0][1:]
    if "." in name:
        read = _find_reader(parser, sigil, name, start)
        return read(parser) if read else _read_unregistered(parser, found[0], start)
    if not parser.text.startswith("<", found.end()):
        return parser.use_alias(found[0], start)
    parser.expect("<")
    is_quoted = parser.accept('"')
    if not (read := _find_reader(parser, sigil, f"{name}.{parser.peek_keyword() or ''}", start)):
        parser.advance(found.end())
        return _read_unregistered(parser, found[0], start)
    if is_quoted:
        parser.saw(UNQUOTED_BODIES, False, start)
    parser.read_keyword()
    value = read(parser)
    parser.expect(*['"'] * is_quoted, ">")
    return value


def _find_reader(parser: Parser, sigil: str, name: str, pos: int) -> Callable[[Parser], Spelled] | None:
    is_mistake = False
    for meaning in meanings(name):
        dialect = meaning.name.partition(".")[0]
        is_mistake |= (registry.has_whole_dialect if parser.allow_unregistered else registry.load_dialect)(dialect)
        if read := registry.readers.get(sigil + meaning.name):
            parser.saw_between(meaning, pos)
            return read
    if load_installed():
        return _find_reader(parser, sigil, name, pos)
    if is_mistake:
        noun = "type" if sigil == "!" else "attribute"
        raise parser.error(f"unknown {noun} '{sigil}{name}'{did_you_mean(sigil + name, registry.readers)}", pos)
    return None


def _read_unregistered(parser: Parser, name: str, pos: int) -> Spelled:
    if not parser.allow_unregistered:
        raise parser.error(f"'{name}' is of an unknown dialect; --allow-unregistered-dialect keeps it as written", pos)
    return _read_opaque(parser, name)


def _read_opaque(parser: Parser, name: str) -> Spelled:
    start = parser.pos
    body = parser.read_balanced() if parser.text.startswith("<", parser.last_end) else ""
    written = _with_references(parser, name, body, start)
    if name.startswith("!"):
        return OpaqueType(written)
    return OpaqueAttr(written, parser.read_type() if parser.accept(":") else None)


def _with_references(parser: Parser, name: str, body: str, start: int) -> _Written:
    """The printer defines aliases anew and keeps only the blobs in use, so it must see which ones the text names."""
    parts: list[str | Spelled] = [name]
    end = 0
    for found in re.finditer(_REFERENCE, body, re.ASCII):
        if key := found["resource"]:
            parts += [body[end : found.start("resource")], ResourceName(parser.resource(key.strip('"')))]
        elif found["alias"] in parser.aliases:
            parts += [body[end : found.start()], parser.use_alias(found["alias"], start + found.start())]
        else:
            continue
        end = found.end()
    return tuple(parts) + ((body[end:],) if body else ())
