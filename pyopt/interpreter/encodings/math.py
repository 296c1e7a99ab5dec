"""The ops of math. Those that IEEE 754 doesn't pin to the last bit are uninterpreted functions."""

import z3

from pyopt.dialects import math
from pyopt.dialects.arith.arithmetic.numbers import format_of
from pyopt.interpreter.encodings.arith.floats import extreme, float_formula, in_order, result_of, rounded, some_nan
from pyopt.interpreter.symbolic.elementwise import Computed, formula
from pyopt.interpreter.symbolic.floats import (
    NEAREST,
    as_float,
    is_finite,
    is_infinite,
    is_nan,
    magnitude,
    sign,
    sort_of,
    with_sign,
)
from pyopt.interpreter.symbolic.terms import Bits, as_bit, resized
from pyopt.ir.operation import Op

_TOWARD: dict[type[Op], z3.FPRMRef] = {
    math.Ceil: z3.RTP(),
    math.Floor: z3.RTN(),
    math.Trunc: z3.RTZ(),
    math.Round: z3.RNA(),
    math.RoundEven: NEAREST,
}


@float_formula
def unknown_function(op: math.FloatFunction, *operands: Bits) -> Bits:
    return result_of(op, *operands)


@float_formula
def sine_and_cosine(op: math.SinCos, angle: Bits) -> Computed:
    return Computed((result_of(op, angle, name=math.Sin.name), result_of(op, angle, name=math.Cos.name)))


@float_formula
def whole(op: math.Ceil | math.Floor | math.Trunc | math.Round | math.RoundEven, value: Bits) -> Computed:
    return rounded(op, z3.fpRoundToIntegral(_TOWARD[type(op)], as_float(value, op.result.type)), value)


@float_formula
def square_root(op: math.Sqrt, value: Bits) -> Computed:
    return rounded(op, z3.fpSqrt(NEAREST, as_float(value, op.result.type)), value)


@float_formula
def fused_multiply_add(op: math.Fma, lhs: Bits, rhs: Bits, acc: Bits) -> Computed:
    operands = [*in_order(lhs, rhs), acc]
    return rounded(op, z3.fpFMA(NEAREST, *(as_float(it, op.result.type) for it in operands)), *operands)


@float_formula
def sign_change(op: math.AbsF | math.CopySign, value: Bits, *model: Bits) -> Bits:
    sort_of(op.result.type)
    return with_sign(sign(*model) if model else z3.BitVecVal(0, 1), value)


@float_formula
def clamp(op: math.ClampF, value: Bits, lower: Bits, upper: Bits) -> Computed:
    type, nan = op.result.type, some_nan(op, value, lower, upper)
    number = extreme(extreme(value, upper, is_maximum=False), lower, is_maximum=True)
    result = z3.If(z3.Or([is_nan(it, type) for it in (value, lower, upper)]), nan, number)
    return Computed(result, z3.fpGT(as_float(lower, type), as_float(upper, type)))


@float_formula
def classification(op: math.IsNaN | math.IsInf | math.IsFinite, value: Bits) -> Bits:
    test = is_nan if isinstance(op, math.IsNaN) else is_infinite if isinstance(op, math.IsInf) else is_finite
    return as_bit(test(value, op.source.type))


@float_formula
def is_normal(op: math.IsNormal, value: Bits) -> Bits:
    least = 1 << format_of(op.source.type).fraction_bits
    return as_bit(z3.And(is_finite(value, op.source.type), z3.UGE(magnitude(value), least)))


@formula
def absolute(op: math.AbsI, value: Bits) -> Bits:
    return z3.If(value < 0, -value, value)


def bits_of(value: Bits) -> list[Bits]:
    """The lowest comes first."""
    return [z3.Extract(position, position, value) for position in range(value.size())]


def zeros_before_a_one(bits: list[Bits]) -> Bits:
    count = z3.BitVecVal(len(bits), len(bits))
    for position, bit in reversed(list(enumerate(bits))):
        count = z3.If(bit == 1, z3.BitVecVal(position, len(bits)), count)
    return count


@formula
def count_zeros(op: math.Ctlz | math.Cttz, value: Bits) -> Bits:
    return zeros_before_a_one(bits_of(value)[:: -1 if isinstance(op, math.Ctlz) else 1])


@formula
def count_ones(op: math.CtPop, value: Bits) -> Bits:
    return sum(resized(bit, value.size(), is_signed=False) for bit in bits_of(value))


@float_formula
def integer_power(op: math.IPowI, base: Bits, exponent: Bits) -> Computed:
    return Computed(result_of(op, base, exponent), undefined=z3.And(base == 0, exponent < 0))
