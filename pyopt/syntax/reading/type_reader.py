"""The grammar of builtin types."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING

from pyopt.editions.history import STRIDED_LAYOUTS
from pyopt.ir.affine_map import AffineMap
from pyopt.ir.attributes import Attribute
from pyopt.ir.floats import FLOAT_FORMATS
from pyopt.ir.layouts import Extent, StridedLayout
from pyopt.ir.shaped import MemRefType, TensorType, UnrankedMemRefType, UnrankedTensorType, VectorType
from pyopt.ir.types import ComplexType, FloatType, FunctionType, IntegerType, ScalarType, TupleType, Type, index, none
from pyopt.syntax.attributes.dialect_values import read_dialect_value

if TYPE_CHECKING:
    from pyopt.syntax.reading.parser import Parser

_INTEGER_TYPE = re.compile(r"([su]?)i(\d{1,9})")
_SHAPE = re.compile(r"(?:\s*(?:\d+|\?)\s*x)+", re.ASCII)
_VECTOR_SIZE = re.compile(r"(?:(\d+)|\[\s*(\d+)\s*\])\s*x", re.ASCII)
_SIMPLE_SHAPED = re.compile(r"(memref|tensor)<((?:(?:\d{1,18}+|\?)x)++)([a-z]\w*+)>", re.ASCII)
_UNRANKED = re.compile(r"\*\s*x")


def starts_type(parser: Parser) -> bool:
    keyword = parser.peek_keyword()
    if keyword is None:
        return parser.peek("!") or parser.peek("(")
    return keyword in _CONTAINERS or _scalar(keyword) is not None


def read_type(parser: Parser) -> Type:
    keyword = parser.peek_keyword()
    if keyword is None and parser.peek("!"):
        type = read_dialect_value(parser)
        assert isinstance(type, Type)
        return type
    if keyword is None and parser.peek("("):
        inputs = parser.read_list("(", parser.read_type)
        parser.expect("->")
        return FunctionType(tuple(inputs), tuple(parser.read_result_types()))
    if keyword in _CONTAINERS:
        parser.expect(keyword, "<")
        type = _CONTAINERS[keyword](parser)
        parser.expect(">")
        return type
    if keyword and (scalar := _scalar(keyword)):
        parser.expect(keyword)
        return scalar
    raise parser.expected("a type")


def with_known_element(text: str, known: Mapping[str, Type]) -> Type | None:
    """A shortcut for the likes of `memref<4x?xf32>`, of which large programs have thousands."""
    found = _SIMPLE_SHAPED.fullmatch(text)
    if not (found and isinstance(element := known.get(found[3]), ScalarType)):
        return None
    shape = tuple([None if size == "?" else int(size) for size in found[2][:-1].split("x")])
    return MemRefType(shape, element, None, None) if found[1] == "memref" else TensorType(shape, element, None)


def _scalar(keyword: str) -> Type | None:
    if keyword in FLOAT_FORMATS:
        return FloatType(keyword)
    if integer := _INTEGER_TYPE.fullmatch(keyword):
        return IntegerType(int(integer[2]), integer[1])
    return {"index": index, "none": none}.get(keyword)


def _size(digits: str) -> int:
    if len(digits) > 19 or int(digits) >> 63:
        raise ValueError("a dimension's size must fit in 64 bits")
    return int(digits)


def read_shape(parser: Parser) -> tuple[Extent, ...]:
    """The `4x?x` that precedes an element type."""
    found = parser.match(_SHAPE)
    sizes = found[0].replace("x", " ").split() if found else []
    return tuple([None if size == "?" else _size(size) for size in sizes])


def read_extent(parser: Parser) -> Extent:
    return None if parser.accept("?") else parser.read_integer()


def _read_vector(parser: Parser) -> Type:
    sizes = []
    while size := parser.match(_VECTOR_SIZE):
        sizes.append(size)
    shape = tuple(_size(size[1] or size[2]) for size in sizes)
    return VectorType(shape, parser.read_type(), tuple(not size[1] for size in sizes))


def _read_tensor(parser: Parser) -> Type:
    if parser.match(_UNRANKED):
        return UnrankedTensorType(parser.read_type())
    return TensorType(read_shape(parser), parser.read_type(), parser.read_attribute() if parser.accept(",") else None)


def _read_memref(parser: Parser) -> Type:
    if parser.match(_UNRANKED):
        return UnrankedMemRefType(parser.read_type(), parser.read_attribute() if parser.accept(",") else None)
    shape, element = read_shape(parser), parser.read_type()
    extra = _accept_extra(parser)
    if isinstance(extra, AffineMap | StridedLayout):
        return MemRefType(shape, element, extra, _accept_extra(parser))
    return MemRefType(shape, element, None, extra)


def _accept_extra(parser: Parser) -> Attribute | None:
    if not parser.accept(","):
        return None
    if not parser.peek("offset"):
        return parser.read_attribute()
    parser.saw(STRIDED_LAYOUTS, False)
    parser.expect("offset", ":")
    offset = read_extent(parser)
    parser.expect(",", "strides", ":")
    return StridedLayout(tuple(parser.read_list("[", lambda: read_extent(parser))), offset).as_map()


_CONTAINERS: dict[str, Callable[[Parser], Type]] = {
    "vector": _read_vector,
    "tensor": _read_tensor,
    "memref": _read_memref,
    "complex": lambda parser: ComplexType(parser.read_type()),
    "tuple": lambda parser: TupleType(() if parser.peek(">") else tuple(parser.read_types())),
}
