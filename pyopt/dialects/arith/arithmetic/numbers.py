"""Python numbers at the width and the precision of a type."""

import math
import struct
from collections.abc import Callable
from functools import cache
from typing import TYPE_CHECKING

from pyopt.dialects.arith import element_width
from pyopt.ir.floats import FloatFormat
from pyopt.ir.types import FloatType, Type, f16, f32, f64

if TYPE_CHECKING:
    from fractions import Fraction

Number = int | float
View = Callable[[int], int]

_DOUBLE = f64.format
_PACKED: dict[Type, struct.Struct] = {f16: struct.Struct("<e"), f32: struct.Struct("<f"), f64: struct.Struct("<d")}


@cache
def unsigned_view(type: Type) -> View:
    """Reads the low bits of any integer as an unsigned one of the type's width."""
    mask = (1 << element_width(type)) - 1
    return lambda value: value & mask


@cache
def signed_view(type: Type) -> View:
    modulus = 1 << element_width(type)
    half, mask = modulus >> 1, modulus - 1
    return lambda value: ((value + half) & mask) - half


def stored_view(type: Type) -> View:
    """Wraps any integer to the form in which those of the type are kept."""
    return unsigned_view(type) if element_width(type) == 1 else signed_view(type)


def format_of(type: Type) -> FloatFormat:
    element = type.scalar
    assert isinstance(element, FloatType), f"{type} holds no floats"
    return element.format


def exceeds_double(type: Type) -> bool:
    """Whether the type has floats that Python lacks."""
    return isinstance(type, FloatType) and type.bit_width > 64


def to_number(raw: int, type: Type) -> Number:
    """The number for an integer's value or a float's bits. A NaN keeps its sign and its payload."""
    if not isinstance(type, FloatType):
        return raw
    format = type.format
    number = format.decode(raw)
    if not math.isnan(number) or not _has_payloads(format):
        return number
    payload = raw % (1 << format.fraction_bits) << (_DOUBLE.fraction_bits - format.fraction_bits)
    bits = _DOUBLE.encode(math.copysign(math.inf, number)) | payload
    return float(_PACKED[f64].unpack(bits.to_bytes(8, "little"))[0])


def to_raw(number: Number, type: Type) -> int:
    """The inverse of `to_number`."""
    if not isinstance(type, FloatType):
        return int(number)
    format = type.format
    if not math.isnan(number):
        return format.encode(number)
    if not _has_payloads(format):
        return format.nan | (format.sign_bit if math.copysign(1, number) < 0 else 0)
    bits = int.from_bytes(_PACKED[f64].pack(number), "little")
    payload = bits % (1 << _DOUBLE.fraction_bits) >> (_DOUBLE.fraction_bits - format.fraction_bits)
    return format.encode(math.copysign(math.inf, number)) | (payload or format.nan)


def _has_payloads(format: FloatFormat) -> bool:
    return format.specials == "ieee" and format.width <= 64


@cache
def rounder(type: Type) -> Callable[[float], float]:
    """Rounds a Python float to the nearest one of the type; ties go to even."""
    format, packing = format_of(type), _PACKED.get(type.scalar)
    if format.width >= 64:
        return float
    if not packing:
        return lambda value: value if math.isnan(value) else format.decode(format.encode(value))
    pack, unpack = packing.pack, packing.unpack

    def round_natively(value: float) -> float:
        try:
            rounded: float = unpack(pack(value))[0]
        except OverflowError:
            return math.copysign(math.inf, value)
        return rounded

    return round_natively


def round_exact(value: "float | Fraction", format: FloatFormat, mode: str = "to_nearest_even") -> float:
    """Rounds once, in any of `arith.truncf`'s modes. Zero becomes +0."""
    from fractions import Fraction  # it loads `decimal`, which most folds are spared

    magnitude, negative = abs(Fraction(value)), value < 0
    if mode != "to_nearest_even" and magnitude:
        exponent = magnitude.numerator.bit_length() - magnitude.denominator.bit_length()
        exponent -= magnitude < Fraction(2) ** exponent
        step = Fraction(2) ** (max(exponent, least_exponent(format)) - format.fraction_bits)
        if mode == "to_nearest_away":
            magnitude = math.floor(magnitude / step + Fraction(1, 2)) * step
        elif mode == ("downward" if negative else "upward"):
            magnitude = math.ceil(magnitude / step) * step
        else:
            magnitude = min(math.floor(magnitude / step) * step, Fraction(_largest(format)))
    return format.decode(format.round(magnitude.numerator, magnitude.denominator, negative))


def least_exponent(format: FloatFormat) -> int:
    """The exponent of the least normal float. A format without a fraction reserves none for subnormals."""
    return 1 - format.bias if format.fraction_bits else -format.bias


def _largest(format: FloatFormat) -> float:
    all_ones = (1 << (format.exponent_bits + format.fraction_bits)) - 1
    if format.specials == "ieee":
        return format.decode(all_ones - (1 << format.fraction_bits))
    return format.decode(all_ones - 1 if format.specials == "nan is all ones" else all_ones)
