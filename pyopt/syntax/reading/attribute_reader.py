"""The grammar of builtin attributes."""

from __future__ import annotations

from typing import TYPE_CHECKING

from pyopt.editions.history import DENSE_ARRAYS, STRIDED_LAYOUTS
from pyopt.ir.attributes import (
    FALSE,
    TRUE,
    UNIT,
    ArrayAttr,
    Attribute,
    DenseArrayAttr,
    DictAttr,
    StringAttr,
    SymbolRef,
    TypeAttr,
    wrap,
)
from pyopt.ir.elements import scalar_attr
from pyopt.ir.layouts import StridedLayout
from pyopt.ir.types import FloatType, IntegerType, Type, f64, i64
from pyopt.syntax.attributes.dialect_values import DialectAttr, read_dialect_value
from pyopt.syntax.reading import affine_reader, elements_reader, location_reader
from pyopt.syntax.reading.numbers import NUMBER, raw_number, read_literal
from pyopt.syntax.reading.type_reader import read_extent, starts_type

if TYPE_CHECKING:
    from pyopt.syntax.reading.parser import Parser

_WORDS = {"true": TRUE, "false": FALSE, "unit": UNIT}


def read_attribute(parser: Parser, type: Type | None) -> Attribute:
    if number := parser.match(NUMBER):
        type = type or (parser.read_type() if parser.accept(":") else f64 if "." in number[0] else i64)
        return scalar_attr(raw_number(parser, number, type), type)
    match parser.text[parser.pos : parser.pos + 1]:
        case '"':
            return StringAttr(parser.read_string(), parser.read_type() if not type and parser.accept(":") else None)
        case "[":
            return ArrayAttr(tuple(parser.read_list("[", parser.read_attribute)))
        case "{":
            return DictAttr.of(read_dictionary(parser))
        case "@":
            return read_symbol_ref(parser)
        case "#":
            attribute = read_dialect_value(parser)
            assert isinstance(attribute, Attribute)
            return attribute
    return _read_by_keyword(parser, type)


def _read_by_keyword(parser: Parser, type: Type | None) -> Attribute:
    match keyword := parser.peek_keyword():
        case "true" | "false" | "unit":
            parser.expect(keyword)
            return _WORDS[keyword]
        case "dense" | "sparse" | "dense_resource":
            return elements_reader.read_elements(parser, type)
        case "affine_map" | "affine_set":
            parser.expect(keyword, "<")
            read = affine_reader.read_map if keyword == "affine_map" else affine_reader.read_set
            attribute = read(parser)
            parser.expect(">")
            return attribute
        case "opaque":
            return elements_reader.read_opaque_elements(parser, type)
        case "distinct":
            return _read_distinct(parser)
        case "array":
            return _read_dense_array(parser)
        case "strided":
            return _read_strided(parser)
        case "loc":
            return location_reader.read_location(parser)
    if not starts_type(parser):
        raise parser.expected("an attribute")
    return TypeAttr(parser.read_type())


def read_dictionary(parser: Parser) -> dict[str, Attribute]:
    entries: dict[str, Attribute] = {}

    def read_entry() -> None:
        start, key = parser.pos, parser.read_key("an attribute name")
        if not key or key in entries:
            raise parser.error(f"duplicate key '{key}' in dictionary" if key else "expected an attribute name", start)
        entries[key] = parser.read_attribute() if parser.accept("=") else UNIT
        if isinstance(entries[key], DialectAttr) and parser.accept(":"):
            parser.read_type()  # any dialect's attribute may have a type, which those that pyopt knows ignore

    parser.read_list("{", read_entry)
    return entries


def read_symbol_ref(parser: Parser) -> SymbolRef:
    names = [parser.read_symbol_name()]
    while parser.accept("::"):
        names.append(parser.read_symbol_name())
    return SymbolRef(names[0], tuple(names[1:]))


def read_array_element(parser: Parser, element: IntegerType | FloatType) -> int:
    raw = raw_number(parser, read_literal(parser), element)
    return wrap(raw, element) if isinstance(element, IntegerType) else raw


def _read_dense_array(parser: Parser) -> Attribute:
    parser.saw(DENSE_ARRAYS, True)
    parser.expect("array", "<")
    element = parser.read_type()
    if not isinstance(element, IntegerType | FloatType):
        raise ValueError(f"expected integer or float type, got '{element}'")
    values = parser.read_separated(lambda: read_array_element(parser, element)) if parser.accept(":") else []
    parser.expect(">")
    return DenseArrayAttr(tuple(values), element)


def _read_distinct(parser: Parser) -> Attribute:
    parser.expect("distinct", "[")
    number = parser.read_integer()
    parser.expect("]", "<")
    value = UNIT if parser.peek(">") else parser.read_attribute()
    parser.expect(">")
    if (earlier := parser.distinct_values.setdefault(number, value)) is not value:
        raise ValueError(f"referenced attribute does not match previous definition: {earlier}")
    return parser.distinct(number, value)


def _read_strided(parser: Parser) -> Attribute:
    parser.saw(STRIDED_LAYOUTS, True)
    parser.expect("strided", "<")
    layout = StridedLayout(tuple(parser.read_list("[", lambda: read_extent(parser))))
    if parser.accept(","):
        parser.expect("offset", ":")
        layout = layout.replace(offset=read_extent(parser))
    parser.expect(">")
    return layout
