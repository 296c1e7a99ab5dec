"""The grammar of `dense<...>`, `sparse<...>` and `dense_resource<...>`."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from pyopt.ir.elements import (
    NO_OPAQUE_ELEMENTS,
    DenseAttr,
    DenseStringsAttr,
    ElementsAttr,
    OpaqueElementsAttr,
    ResourceAttr,
    SparseAttr,
    number_type,
    unpack,
)
from pyopt.ir.shaped import ShapedType, TensorType
from pyopt.ir.types import ComplexType, ScalarType, Type, i64
from pyopt.syntax.reading.numbers import NUMBER, raw_number, read_literal

if TYPE_CHECKING:
    from pyopt.syntax.reading.parser import Parser

_FLAT_ROW = re.compile(r"\[ *+[-+.\deE]++(?:, *+[-+.\deE]++)*+ *+\]", re.ASCII)
_HEX = re.compile(r"0x(?:[0-9A-Fa-f]{2})*+")


def read_elements(parser: Parser, given: Type | None) -> ElementsAttr:
    keyword = parser.read_keyword()
    parser.expect("<")
    if keyword == "dense_resource":
        resource = parser.resource(parser.read_key())
        return ResourceAttr(_read_closing_type(parser, given), resource)
    first = _Literal(parser)
    if keyword == "dense":
        return first.typed(_read_closing_type(parser, given))
    if not parser.peek(">"):
        parser.expect(",")
    second = _Literal(parser)
    return _sparse(_read_closing_type(parser, given), first, second)


def read_opaque_elements(parser: Parser, given: Type | None) -> ElementsAttr:
    parser.saw(NO_OPAQUE_ELEMENTS, False)
    parser.expect("opaque", "<")
    dialect = parser.read_string()
    parser.expect(",")
    data = decode_hex(parser.read_string())
    return OpaqueElementsAttr(_read_closing_type(parser, given), dialect, "0x" + data.hex().upper())


def decode_hex(text: str) -> bytes:
    if not _HEX.fullmatch(text):
        raise ValueError("expected a string of hexadecimal bytes that starts with '0x'")
    return bytes.fromhex(text[2:])


def _read_closing_type(parser: Parser, given: Type | None) -> ShapedType:
    parser.expect(">")
    type = given or parser.read_colon_type()
    if not (isinstance(type, ShapedType) and type.is_static):
        raise ValueError(f"elements need a shaped type with a static shape, but got '{type}'")
    return type


def _sparse(type: ShapedType, indices: _Literal, values: _Literal) -> SparseAttr:
    shape = indices.shape or ((1 if indices.numbers else 0), type.rank)
    positions = indices.typed(TensorType(shape, i64))
    elements = values.typed(TensorType(values.shape or shape[:1], type.element))
    if not isinstance(positions, DenseAttr) or elements.type.shape != shape[:1] or (shape[1:] or (1,)) != (type.rank,):
        raise ValueError(f"the indices and values of a sparse attribute don't fit '{type}'")
    if any(not 0 <= at < type.static_shape[n % type.rank] for n, at in enumerate(positions.expanded())):
        raise ValueError(f"a sparse index lies outside '{type}'")
    return SparseAttr(type, positions, elements)


class _Literal:
    """Nested lists of elements, flattened. The shape is `None` where there are no brackets."""

    def __init__(self, parser: Parser) -> None:
        self.parser = parser
        self.numbers: list[re.Match[str]] = []
        self.strings: list[str] = []
        self.pairs = 0
        self.shape = None if parser.peek(">") else self._read(parser) or None

    def _read(self, parser: Parser) -> tuple[int, ...]:
        if row := _FLAT_ROW.match(parser.text, parser.pos):
            numbers = list(NUMBER.finditer(parser.text, row.start(), row.end()))
            if ",".join([number[0] for number in numbers]).replace(" ", "") == row[0][1:-1].replace(" ", ""):
                self.numbers += numbers
                parser.advance(row.end())
                return (len(numbers),)
        if parser.peek("["):
            shapes = parser.read_list("[", lambda: parser.nested(self._read))
            if len(set(shapes)) > 1:
                raise ValueError("the elements of a list differ in shape")
            return (len(shapes), *(shapes[0] if shapes else ()))
        if parser.peek('"'):
            self.strings.append(parser.read_string())
        elif parser.accept("("):
            self.numbers.append(read_literal(parser))
            parser.expect(",")
            self.numbers.append(read_literal(parser))
            parser.expect(")")
            self.pairs += 1
        else:
            self.numbers.append(read_literal(parser))
        return ()

    def typed(self, type: ShapedType) -> DenseAttr | DenseStringsAttr:
        if self.shape is not None and self.shape != type.shape:
            raise ValueError(f"inferred shape of elements literal ({list(self.shape)}) does not match '{type}'")
        if type.element_count and not (self.numbers or self.strings):
            raise ValueError(f"parsed zero elements, but '{type}' needs at least one")
        part = number_type(type.element)
        step = 2 if isinstance(type.element, ComplexType) else 1
        if part and self.strings and self.shape is None:
            return DenseAttr(type, _from_blob(decode_hex(self.strings[0]), part, step, type.element_count))
        if (self.strings if part else self.numbers) or 2 * self.pairs != len(self.numbers) * (step - 1):
            raise ValueError(f"the elements are not all of type '{type.element}'")
        if not part:
            return DenseStringsAttr(type, tuple(self.strings))
        values = {number[0]: number for number in reversed(self.numbers)}
        raw = {text: raw_number(self.parser, number, part) for text, number in values.items()}
        return DenseAttr(type, tuple([raw[number[0]] for number in self.numbers]))


def _from_blob(blob: bytes, part: ScalarType, step: int, count: int) -> tuple[int, ...]:
    raw = unpack(blob, part)
    if part.bit_width == 1:
        if blob in (b"\0", b"\xff"):
            return raw[:step]
        if len(blob) == (count * step + 7) // 8:
            return raw[: count * step]
    elif len(blob) in [(part.bit_width + 7) // 8 * step * elements for elements in (1, count)]:
        return raw
    raise ValueError("the size of the hexadecimal data doesn't fit the type")
