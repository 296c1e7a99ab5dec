"""Floats are held as their bits, and become the solver's floats only where an op looks at their value."""

from typing import TypeAlias

import z3

from pyopt.dialects.arith.arithmetic.numbers import format_of
from pyopt.interpreter.symbolic.table import NoEncoding
from pyopt.interpreter.symbolic.terms import Bits, Condition
from pyopt.ir.types import FloatType, Type

Float: TypeAlias = z3.FPRef

NEAREST = z3.RNE()


def is_ieee(type: Type) -> bool:
    """Whether the type is a float that both the solver and the interpreter compute in."""
    return isinstance(type, FloatType) and type.format.specials == "ieee" and type.bit_width <= 64


def sort_of(type: Type) -> z3.FPSortRef:
    if not is_ieee(type.scalar):
        raise NoEncoding(f"has no encoding on '{type.scalar}'")
    format = format_of(type)
    return z3.FPSort(format.exponent_bits, format.fraction_bits + 1)


def as_float(bits: Bits, type: Type) -> Float:
    return z3.fpBVToFP(bits, sort_of(type))


def float_constant(number: float, type: Type) -> Float:
    format = format_of(type)
    return as_float(z3.BitVecVal(format.encode(number), format.width), type)


def magnitude(bits: Bits) -> Bits:
    return z3.Extract(bits.size() - 2, 0, bits)


def sign(bits: Bits) -> Bits:
    return z3.Extract(bits.size() - 1, bits.size() - 1, bits)


def with_sign(sign: Bits, bits: Bits) -> Bits:
    return z3.Concat(sign, magnitude(bits))


# These tests stay on the bits, so that many questions never need the solver's theory of floats.


def _infinity(type: Type) -> int:
    sort = sort_of(type)
    return int((1 << sort.ebits()) - 1 << sort.sbits() - 1)


def is_nan(bits: Bits, type: Type) -> Condition:
    return z3.UGT(magnitude(bits), _infinity(type))


def is_infinite(bits: Bits, type: Type) -> Condition:
    return magnitude(bits) == _infinity(type)


def is_finite(bits: Bits, type: Type) -> Condition:
    return z3.ULT(magnitude(bits), _infinity(type))


def is_zero(bits: Bits) -> Condition:
    return magnitude(bits) == 0


def ordinal(bits: Bits) -> Bits:
    """A signed integer that compares as the float does, unless that is NaN."""
    size = z3.ZeroExt(1, magnitude(bits))
    return z3.If(sign(bits) == 1, -size, size)
