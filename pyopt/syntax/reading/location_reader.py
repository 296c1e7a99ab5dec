"""The grammar of `loc(...)`."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from pyopt.ir.locations import CallSiteLocation, FileLocation, LocationAttr, NameLocation, UnknownLocation, fuse

if TYPE_CHECKING:
    from pyopt.syntax.reading.parser import Parser

_FILE_LOCATION = re.compile(r'loc\("([^"\\\n]*+)":(\d{1,9}):(\d{1,9})\)', re.ASCII)  # a file may have one for each op


def read_location(parser: Parser) -> LocationAttr:
    if plain := parser.match(_FILE_LOCATION):
        return FileLocation(plain[1], int(plain[2]), int(plain[3]), None)
    parser.expect("loc", "(")
    location = _read_body(parser)
    parser.expect(")")
    return location


def _read_body(parser: Parser) -> LocationAttr:
    if parser.peek("#"):
        return parser.read_attribute_of(LocationAttr, "a location")
    if parser.accept("unknown"):
        return UnknownLocation()
    if parser.accept("callsite"):
        parser.expect("(")
        callee = parser.nested(_read_body)
        parser.expect("at")
        caller = parser.nested(_read_body)
        parser.expect(")")
        return CallSiteLocation(callee, caller)
    if parser.accept("fused"):
        metadata = None
        if parser.accept("<"):
            metadata = parser.read_attribute()
            parser.expect(">")
        return fuse(parser.read_list("[", lambda: parser.nested(_read_body)), metadata)
    if not parser.peek('"'):
        raise parser.expected("a location")
    name = parser.read_string()
    if parser.accept(":"):
        return _read_range(parser, name)
    if parser.accept("("):
        child = parser.nested(_read_body)
        parser.expect(")")
        return NameLocation(name, child)
    return NameLocation(name)


def _read_range(parser: Parser, file: str) -> LocationAttr:
    line = parser.read_integer()
    column = parser.read_integer() if parser.accept(":") else 0
    if not parser.accept("to"):
        return FileLocation(file, line, column)
    last_line = line if parser.peek(":") else parser.read_integer()
    parser.expect(":")
    return FileLocation(file, line, column, (last_line, parser.read_integer()))
