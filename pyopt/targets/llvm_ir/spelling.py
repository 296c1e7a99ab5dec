"""How LLVM IR writes types and constants. What it can't write is `Untranslatable`."""

import struct
from collections.abc import Iterable, Iterator

from pyopt.dialects import llvm
from pyopt.ir.attributes import ArrayAttr, Attribute, FloatAttr, IntegerAttr, StringAttr, quote, to_signed
from pyopt.ir.elements import DenseAttr, raw_value
from pyopt.ir.shaped import VectorType
from pyopt.ir.types import IntegerType, Type, bf16, f16, f32, f64
from pyopt.targets.blame import Unwritable

_FLOATS: dict[Type, str] = {f16: "half", bf16: "bfloat", f32: "float", f64: "double"}
_MOST_ELEMENTS = 1 << 20  # of a splat that has to be written out


class Untranslatable(Unwritable):
    prefix = "can't be translated to LLVM IR: "


def spell_type(type: Type) -> str:
    match type:
        case IntegerType(width=width) if 0 < width < 1 << 23:
            return f"i{width}"
        case llvm.VoidType():
            return "void"
        case llvm.PointerType(space=space):
            return f"ptr addrspace({space})" if space else "ptr"
        case VectorType():
            return f"<{'vscale x ' * type.is_scalable}{type.element_count} x {spell_type(type.element)}>"
        case llvm.ArrayType():
            return f"[{type.size} x {spell_type(type.element)}]"
        case llvm.StructType(members=tuple(members)):
            body = f"{{ {spell_types(members)} }}"
            return f"<{body}>" if type.packed else body
        case llvm.FuncType():
            inputs = [*map(spell_type, type.inputs), *["..."] * type.is_variadic]
            return f"{spell_type(type.result)} ({', '.join(inputs)})"
    if type not in _FLOATS:
        raise Untranslatable(f"the type '{type}' is not supported")
    return _FLOATS[type]


def spell_types(types: Iterable[Type]) -> str:
    return ", ".join(map(spell_type, types))


def overload_suffix(type: Type) -> str:
    """What tells an intrinsic for one type from the same one for another."""
    match type:
        case VectorType():
            return f"{'nx' * type.is_scalable}v{type.element_count}{overload_suffix(type.element)}"
        case llvm.PointerType():
            return f"p{type.space}"
    return type.text


def spell_constant(value: Attribute, type: Type) -> str:
    """`type` has the last word on an integer's width, and on how elements are nested."""
    match value:
        case StringAttr():
            return f"c{quote(value.value)}"
        case IntegerAttr() | FloatAttr():
            return _splat(value, type)
        case ArrayAttr(items=items) if isinstance(type, llvm.StructType) and type.members and not type.packed:
            members = [
                f"{spell_type(it)} {spell_constant(item, it)}" for item, it in zip(items, type.members, strict=True)
            ]
            return f"{{ {', '.join(members)} }}"
        case DenseAttr() if value.splat_value:
            return _splat(value.splat_value, type)
        case DenseAttr() if len(value.raw) == value.type.element_count == _scalar_count(type):
            return _nested(map(value.at, range(len(value.raw))), type)
    raise Untranslatable(f"a constant of type '{type}' must be a number, a string, or dense<...> with as many numbers")


def _scalar_count(type: Type) -> int:
    if isinstance(type, llvm.ArrayType):
        return type.size * _scalar_count(type.element)
    return type.element_count if isinstance(type, VectorType) else 1


def _splat(scalar: IntegerAttr | FloatAttr, type: Type) -> str:
    if isinstance(type, llvm.ArrayType | VectorType) and raw_value(scalar) == 0:
        return "zeroinitializer"
    if isinstance(type, VectorType) and type.is_scalable:
        return f"splat ({spell_type(type.element)} {_number(scalar, type.element)})"
    if (count := _scalar_count(type)) > _MOST_ELEMENTS:
        raise Untranslatable(f"a splat of anything but zero may have at most {_MOST_ELEMENTS} elements")
    return _nested(iter([scalar] * count), type)


def _nested(scalars: Iterator[IntegerAttr | FloatAttr], type: Type) -> str:
    if not isinstance(type, llvm.ArrayType | VectorType):
        return _number(next(scalars), type)
    count, brackets = (type.size, "[]") if isinstance(type, llvm.ArrayType) else (type.element_count, "<>")
    items = [f"{spell_type(type.element)} {_nested(scalars, type.element)}" for _ in range(count)]
    return brackets[0] + ", ".join(items) + brackets[1]


def _number(scalar: IntegerAttr | FloatAttr, type: Type) -> str:
    """Floats go by their bits, which keeps them exact."""
    if isinstance(type, IntegerType):
        return str(to_signed(raw_value(scalar), type.width))
    if not (isinstance(scalar, FloatAttr) and scalar.type is type):
        raise Untranslatable(f"the value {scalar} doesn't fit the type '{type}'")
    if type in (f16, bf16):
        return f"0x{'H' if type is f16 else 'R'}{scalar.bits:04X}"
    return f"0x{_as_double(scalar) if type is f32 else scalar.bits:016X}"


def _as_double(single: FloatAttr) -> int:
    """LLVM writes an f32 as the f64 of the same value. A NaN keeps its sign and payload."""
    sign, exponent, fraction = single.bits >> 31, single.bits >> 23 & 0xFF, single.bits & 0x7FFFFF
    if exponent == 0xFF:
        return sign << 63 | 0x7FF << 52 | fraction << 29
    return int.from_bytes(struct.pack(">d", single.value))
