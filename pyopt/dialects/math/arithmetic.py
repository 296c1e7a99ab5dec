"""What the ops of math compute for one element. `arith.arithmetic` is the way in.

Transcendental functions are the C library's in f64, rounded to the type; a GPU's may differ in the last digits.
Python raises an error where C gives an infinity, so those places are spelled out.
"""

import math
from collections.abc import Callable
from fractions import Fraction

from pyopt.dialects import math as ops
from pyopt.dialects.arith import element_width
from pyopt.dialects.arith.arithmetic.floats import divide, maximum, minimum, rounded
from pyopt.dialects.arith.arithmetic.numbers import (
    format_of,
    least_exponent,
    round_exact,
    signed_view,
    stored_view,
    unsigned_view,
)
from pyopt.dialects.arith.arithmetic.rules import PoisonResult, ScalarFunction, UndefinedBehaviour, rule
from pyopt.ir.operation import Op

Unary = Callable[[float], float]


def _growing(function: Unary, odd: bool = False) -> Unary:
    """Gives an infinity where `function` overflows: for an `odd` function, the one with the operand's sign."""

    def apply(value: float) -> float:
        try:
            return function(value)
        except OverflowError:
            return math.copysign(math.inf, value) if odd else math.inf

    return apply


def _logarithm(function: Unary, pole: float = 0.0) -> Unary:
    return lambda value: -math.inf if value == pole else function(value)


def _whole(function: Callable[[float], int]) -> Unary:
    """Rounds with `function`, but keeps the sign of a zero result, and passes on what isn't finite."""
    return lambda value: math.copysign(function(value), value) if math.isfinite(value) else value


def _round_half_away(value: float) -> int:
    fraction, whole = math.modf(abs(value))
    return int(whole) + (fraction >= 0.5)


def _power(base: float, exponent: float) -> float:
    if base < 0 and math.isfinite(base) and math.isfinite(exponent) and exponent % 1:
        return math.nan
    try:
        return math.pow(base, exponent)
    except (OverflowError, ValueError):
        return math.copysign(math.inf, base) if exponent % 2 == 1 else math.inf


_FUNCTIONS: dict[type[Op], Callable[..., float]] = {
    ops.Acos: math.acos,
    ops.Acosh: math.acosh,
    ops.Asin: math.asin,
    ops.Asinh: math.asinh,
    ops.Atan: math.atan,
    ops.Atan2: math.atan2,
    ops.Atanh: lambda value: value * math.inf if abs(value) == 1 else math.atanh(value),
    ops.Cbrt: math.cbrt,
    ops.Ceil: _whole(math.ceil),
    ops.Cos: math.cos,
    ops.Cosh: _growing(math.cosh),
    ops.Erf: math.erf,
    ops.Erfc: math.erfc,
    ops.Exp: _growing(math.exp),
    ops.Exp2: _growing(math.exp2),
    ops.ExpM1: _growing(math.expm1),
    ops.Floor: _whole(math.floor),
    ops.Log: _logarithm(math.log),
    ops.Log10: _logarithm(math.log10),
    ops.Log1p: _logarithm(math.log1p, pole=-1.0),
    ops.Log2: _logarithm(math.log2),
    ops.PowF: _power,
    ops.Round: _whole(_round_half_away),
    ops.RoundEven: _whole(round),
    ops.Rsqrt: lambda value: divide(1.0, math.sqrt(value)),
    ops.Sin: math.sin,
    ops.Sinh: _growing(math.sinh, odd=True),
    ops.Sqrt: math.sqrt,
    ops.Tan: math.tan,
    ops.Tanh: math.tanh,
    ops.Trunc: _whole(math.trunc),
}
_CLASSES: dict[type[Op], Callable[[float], bool]] = {
    ops.IsFinite: math.isfinite,
    ops.IsInf: math.isinf,
    ops.IsNaN: math.isnan,
}
_COUNTS: dict[type[Op], Callable[[int, int], int]] = {
    ops.Ctlz: lambda bits, width: width - bits.bit_length(),
    ops.Cttz: lambda bits, width: (bits & -bits).bit_length() - 1 if bits else width,
    ops.CtPop: lambda bits, width: bits.bit_count(),
}


@rule(*_FUNCTIONS)
def _function(op: Op) -> ScalarFunction:
    return rounded(_FUNCTIONS[type(op)], op.result.type)


@rule(ops.AbsF, ops.CopySign)
def _sign_change(op: Op) -> ScalarFunction:
    return math.fabs if isinstance(op, ops.AbsF) else math.copysign


@rule(ops.SinCos)
def _sine_and_cosine(op: ops.SinCos) -> ScalarFunction:
    sine, cosine = rounded(math.sin, op.source.type), rounded(math.cos, op.source.type)
    return lambda angle: (sine(angle), cosine(angle))


@rule(ops.Fma)
def _fused_multiply_add(op: ops.Fma) -> ScalarFunction:
    format = format_of(op.result.type)

    def compute(lhs: float, rhs: float, acc: float) -> float:
        if not (math.isfinite(lhs) and math.isfinite(rhs)):
            return lhs * rhs + acc
        if not math.isfinite(acc):
            return acc
        exact = Fraction(lhs) * Fraction(rhs) + Fraction(acc)
        return round_exact(exact, format) if exact else lhs * rhs + acc  # which has the right sign of zero

    return rounded(compute, op.result.type)


@rule(ops.ClampF)
def _clamp(op: ops.ClampF) -> ScalarFunction:
    def clamp(value: float, lower: float, upper: float) -> float:
        if lower > upper:
            raise PoisonResult("the lower bound is above the upper one")
        return maximum(minimum(value, upper), lower)

    return clamp


@rule(ops.FPowI)
def _float_to_integer_power(op: ops.FPowI) -> ScalarFunction:
    view = signed_view(op.rhs.type)

    def compute(base: float, stored: int) -> float:
        exponent = view(stored)
        magnitude = _power(abs(base), float(max(min(exponent, 1 << 64), -(1 << 64))))
        return math.copysign(magnitude, base) if exponent % 2 else magnitude

    return rounded(compute, op.result.type)


@rule(*_CLASSES)
def _classification(op: ops.Classification) -> ScalarFunction:
    holds = _CLASSES[type(op)]
    return lambda value: int(holds(value))


@rule(ops.IsNormal)
def _is_normal(op: ops.IsNormal) -> ScalarFunction:
    least = Fraction(2) ** least_exponent(format_of(op.source.type))
    return lambda value: int(math.isfinite(value) and abs(value) >= least)


@rule(*_COUNTS)
def _bit_count(op: ops.IntegerUnary) -> ScalarFunction:
    count, width = _COUNTS[type(op)], element_width(op.result.type)
    view, store = unsigned_view(op.result.type), stored_view(op.result.type)
    return lambda value: store(count(view(value), width))


@rule(ops.AbsI)
def _magnitude(op: ops.AbsI) -> ScalarFunction:
    store = stored_view(op.result.type)
    return lambda value: store(abs(value))


@rule(ops.IPowI)
def _integer_power(op: ops.IPowI) -> ScalarFunction:
    view, store, modulus = signed_view(op.result.type), stored_view(op.result.type), 1 << element_width(op.result.type)

    def power(lhs: int, rhs: int) -> int:
        base, exponent = view(lhs), view(rhs)
        if exponent < 0 and base == 0:
            raise UndefinedBehaviour("zero to a negative power")
        return 0 if exponent < 0 and abs(base) > 1 else store(pow(base, abs(exponent), modulus))

    return power
