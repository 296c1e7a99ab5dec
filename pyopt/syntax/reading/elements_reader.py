"""The grammar of `dense<...>`, `sparse<...>` and `dense_resource<...>`."""

from __future__ import annotations

import re
from io import BytesIO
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
)
from pyopt.ir.shaped import ShapedType, TensorType
from pyopt.ir.types import ComplexType, Type, i64
from pyopt.syntax.reading.numbers import NUMBER, raw_number, read_literal

if TYPE_CHECKING:
    from pyopt.syntax.reading.parser import Parser

_DIGITS_AT_ONCE = 1 << 21  # a copy of all would add the size of the largest weight to the peak memory
_DECIMAL = r"-?\d++(?:\.\d*+(?:[eE][-+]?\d++)?)?"
_FLAT_ROW = rf"(?a)\[ *+{_DECIMAL}(?:, *+{_DECIMAL})*+ *+\]"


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
    data = read_hex(parser)
    return OpaqueElementsAttr(_read_closing_type(parser, given), dialect, "0x" + data.hex().upper())


def read_hex(parser: Parser) -> bytes:
    """A string such as `"0x00FF"`."""
    data = _accept_hex(parser)
    return _decode_hex(parser.read_string()) if data is None else data


def _accept_hex(parser: Parser) -> bytes | None:
    """Weights are most of a real file, and no regular expression passes over them as fast as `find` does."""
    text, start = parser.text, parser.pos + len('"0x')
    if not text.startswith('"0x', parser.pos) or (end := text.find('"', start)) < 0:
        return None
    data = BytesIO()  # it grows in place, and hands its bytes over without a copy
    try:
        data.writelines(
            bytes.fromhex(text[at : min(at + _DIGITS_AT_ONCE, end)]) for at in range(start, end, _DIGITS_AT_ONCE)
        )
    except ValueError:
        return None
    if 2 * data.tell() != end - start:  # it has skipped spaces
        return None
    parser.advance(end + 1)
    return data.getvalue()


def _decode_hex(text: str) -> bytes:
    if not re.fullmatch(r"0x(?:[0-9A-Fa-f]{2})*+", text):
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
        self.numbers: list[int] = []  # as positions in `spellings`, so that a long list holds no object for each
        self.spellings: list[re.Match[str]] = []
        self._positions: dict[str, int] = {}
        self.strings: list[str] = []
        self.pairs = 0
        self._start, self._blob = parser.pos, _accept_hex(parser)
        self.shape = None if self._blob is not None or parser.peek(">") else self._read(parser) or None

    def _add(self, number: re.Match[str]) -> None:
        position = self._positions.setdefault(number[0], len(self.spellings))
        if position == len(self.spellings):
            self.spellings.append(number)
        self.numbers.append(position)

    def _read(self, parser: Parser) -> tuple[int, ...]:
        is_list = parser.peek("[")
        if is_list and (row := re.compile(_FLAT_ROW).match(parser.text, parser.pos)):
            count = len(self.numbers)
            for number in NUMBER.finditer(parser.text, row.start() + 1, row.end()):
                self._add(number)
            parser.advance(row.end())
            return (len(self.numbers) - count,)
        if is_list:
            shapes = parser.read_list("[", lambda: parser.nested(self._read))
            if len(set(shapes)) > 1:
                raise ValueError("the elements of a list differ in shape")
            return (len(shapes), *(shapes[0] if shapes else ()))
        if parser.peek('"'):
            self.strings.append(parser.read_string())
        elif parser.accept("("):
            self._add(read_literal(parser))
            parser.expect(",")
            self._add(read_literal(parser))
            parser.expect(")")
            self.pairs += 1
        else:
            self._add(read_literal(parser))
        return ()

    def typed(self, type: ShapedType) -> DenseAttr | DenseStringsAttr:
        if self.shape is not None and self.shape != type.shape:
            raise ValueError(f"inferred shape of elements literal ({list(self.shape)}) does not match '{type}'")
        part = number_type(type.element)
        if self._blob is not None:
            if part:
                return DenseAttr.from_blob(type, self._blob)
            start = self._start + len('"')
            return DenseStringsAttr(type, (self.parser.text[start : start + len("0x") + 2 * len(self._blob)],))
        if type.element_count and not (self.numbers or self.strings):
            raise ValueError(f"parsed zero elements, but '{type}' needs at least one")
        step = 2 if isinstance(type.element, ComplexType) else 1
        if part and self.strings and self.shape is None:
            return DenseAttr.from_blob(type, _decode_hex(self.strings[0]))
        if (self.strings if part else self.numbers) or 2 * self.pairs != len(self.numbers) * (step - 1):
            raise ValueError(f"the elements are not all of type '{type.element}'")
        if not part:
            return DenseStringsAttr(type, tuple(self.strings))
        raw = [raw_number(self.parser, number, part) for number in self.spellings]
        return DenseAttr(type, tuple(map(raw.__getitem__, self.numbers)))
