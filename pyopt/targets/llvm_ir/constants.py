"""How LLVM IR writes constants."""

import struct
from collections.abc import Iterator, Sequence

from pyopt.dialects import llvm
from pyopt.ir.attributes import ArrayAttr, Attribute, FloatAttr, IntegerAttr, StringAttr, quote, to_signed
from pyopt.ir.elements import DenseAttr, ElementsAttr, ResourceAttr, number_type, raw_value, scalar_attr
from pyopt.ir.packing import Buffer, unpack
from pyopt.ir.shaped import VectorType
from pyopt.ir.types import IntegerType, ScalarType, Type, bf16, f16, f32
from pyopt.targets.llvm_ir.spelling import Untranslatable, spell_type

_MOST_ELEMENTS = 1 << 20  # of a splat that has to be written out
_FEWEST_BYTES, _MOST_BYTES = 1 << 14, 1 << 30  # of an array that is written as bytes
_PLACEHOLDERS = {llvm.ZeroAttr(): "zeroinitializer", llvm.UndefAttr(): "undef", llvm.PoisonAttr(): "poison"}

_Scalar = IntegerAttr | FloatAttr


def spell_constant(value: Attribute, type: Type) -> str:
    """`type` has the last word on an integer's width, and on how elements are nested."""
    match value:
        case StringAttr():
            return f"c{quote(value.value)}"
        case IntegerAttr() | FloatAttr():
            return _splat([value], type)
        case llvm.PlaceholderAttr():
            return _PLACEHOLDERS[value]
        case ArrayAttr(items=items) if len(items) == len(members := member_types(type)):
            return spell_aggregate(type, list(map(spell_constant, items, members)))
        case DenseAttr() | ResourceAttr() if part := number_type(value.type.element):
            scalars = [scalar_attr(raw, part) for raw in _raw(value, part)]
            if isinstance(value, DenseAttr) and value.is_splat:
                return _splat(scalars, type)
            if len(scalars) == _scalar_count(type):
                return _nested(iter(scalars), type)
    raise Untranslatable(f"a constant of type '{type}' must be a number, a string, or dense<...> with as many numbers")


def _raw(value: DenseAttr | ResourceAttr, part: ScalarType) -> Sequence[int]:
    if isinstance(value, DenseAttr):
        return value.raw
    return unpack(_blob(value), part)


def _blob(value: ResourceAttr) -> Buffer:
    if value.resource.data is None:
        raise Untranslatable(f"the file lacks the data of the resource '{value.resource.name}'")
    return value.resource.data


def as_bytes(value: Attribute, type: Type) -> Buffer | None:
    """A large array of numbers as it lies in memory, little-endian. That is far quicker to write and to read."""
    element = type
    while isinstance(element, llvm.ArrayType):
        element = element.element
    if not (
        isinstance(value, ElementsAttr) and isinstance(element, ScalarType) and element.bit_width in (8, 16, 32, 64)
    ):
        return None
    size, part = _scalar_count(type) * element.bit_width // 8, value.type.element
    if not (
        _FEWEST_BYTES <= size <= _MOST_BYTES and isinstance(part, ScalarType) and part.bit_width == element.bit_width
    ):
        return None
    data = _blob(value) if isinstance(value, ResourceAttr) else b""
    if isinstance(value, DenseAttr) and value.contents != (0,):
        data = bytes(value.data) * value.type.element_count if value.is_splat else value.data
    return data if len(data) == size else None


def spell_bytes(data: Buffer) -> str:
    return 'c"\\' + data.hex("\\") + '"'


def member_types(type: Type) -> Sequence[Type]:
    match type:
        case llvm.StructType():
            return type.members or ()
        case llvm.ArrayType(size=count) | VectorType(element_count=count):
            return [type.element] * count
    return ()


def spell_aggregate(type: Type, members: Sequence[str]) -> str:
    items = ", ".join([f"{spell_type(kind)} {text}" for kind, text in zip(member_types(type), members, strict=True)])
    if isinstance(type, llvm.StructType):
        return f"<{{ {items} }}>" if type.packed else f"{{ {items} }}"
    return f"[{items}]" if isinstance(type, llvm.ArrayType) else f"<{items}>"


def _scalar_count(type: Type) -> int:
    match type:
        case llvm.StructType():
            return sum(map(_scalar_count, member_types(type)))
        case llvm.ArrayType():
            return type.size * _scalar_count(type.element)
    return type.element_count if isinstance(type, VectorType) else 1


def _splat(element: Sequence[_Scalar], type: Type) -> str:
    """`element` is a number, or the two parts of a complex one."""
    if not isinstance(type, ScalarType) and not any(map(raw_value, element)):
        return "zeroinitializer"
    if isinstance(type, VectorType) and type.is_scalable:
        return f"splat ({spell_type(type.element)} {_number(element[0], type.element)})"
    if (count := _scalar_count(type)) > _MOST_ELEMENTS:
        raise Untranslatable(f"a splat of anything but zero may have at most {_MOST_ELEMENTS} elements")
    return _nested(iter([*element] * count), type)


def _nested(scalars: Iterator[_Scalar], type: Type) -> str:
    if not isinstance(type, llvm.ArrayType | llvm.StructType | VectorType):
        return _number(next(scalars), type)
    return spell_aggregate(type, [_nested(scalars, member) for member in member_types(type)])


def _number(scalar: _Scalar, type: Type) -> str:
    """Floats go by their bits, which keeps them exact."""
    if isinstance(type, IntegerType):
        return str(to_signed(raw_value(scalar), type.width))
    if not (isinstance(scalar, FloatAttr) and scalar.type is type):
        raise Untranslatable(f"the value {scalar} doesn't fit the type '{type}'")
    if type in (f16, bf16):
        return f"0x{'H' if type is f16 else 'R'}{scalar.bits:04X}"
    if scalar.type.bit_width == 80:
        return f"0xK{scalar.bits:020X}"
    if scalar.type.bit_width == 128:  # the lower half comes first
        return f"0xL{scalar.bits % (1 << 64):016X}{scalar.bits >> 64:016X}"
    return f"0x{_as_double(scalar) if type is f32 else scalar.bits:016X}"


def _as_double(single: FloatAttr) -> int:
    """LLVM writes an f32 as the f64 of the same value. A NaN keeps its sign and payload."""
    sign, exponent, fraction = single.bits >> 31, single.bits >> 23 & 0xFF, single.bits & 0x7FFFFF
    if exponent == 0xFF:
        return sign << 63 | 0x7FF << 52 | fraction << 29
    return int.from_bytes(struct.pack(">d", single.value))
