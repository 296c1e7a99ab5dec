"""Converts to and from bf16, f8E8M0FNU and f4E2M1FN by working on their bits."""

from itertools import pairwise

from pyopt.dialects import arith
from pyopt.ir.builder import Builder
from pyopt.ir.graph import Value
from pyopt.ir.operation import Op
from pyopt.ir.types import FloatType, IntegerType, Type, bf16, f16, f32, f64, i8, i32
from pyopt.rewrite.patterns import Outcome, Refusal, pattern
from pyopt.rewrite.rewriter import Rewriter
from pyopt.transforms.expansions.arith import SCALE, compare, splat

F4 = FloatType("f4E2M1FN")

_F4_SIGN = 8
_F4_MAGNITUDES = [F4.format.decode(bits) for bits in range(_F4_SIGN)]
_NEAREST = (None, "to_nearest_even")
_FRACTION_BITS = f32.format.fraction_bits
_INFINITY = f32.format.encode(float("inf"))


def _cast(builder: Builder, kind: type[Op], value: Value, element: Type) -> Value:
    return (
        value if value.type.scalar is element else builder.value(kind(value, result=value.type.with_element(element)))
    )


def _apply(builder: Builder, kind: type[Op], value: Value, number: int) -> Value:
    return builder.value(kind(value, splat(builder, number, value.type)))


def _holds(builder: Builder, value: Value, predicate: str, number: float) -> Value:
    return compare(builder, value, predicate, splat(builder, number, value.type))


def _replace_if(builder: Builder, condition: Value, number: float, otherwise: Value) -> Value:
    return builder.value(arith.Select(condition, splat(builder, number, otherwise.type), otherwise))


def _bits(builder: Builder, value: Value) -> Value:
    return _cast(builder, arith.Bitcast, value, IntegerType(arith.element_width(value.type)))


def _from_f32_bits(op: arith.ExtF, builder: Builder, bits: Value) -> Value:
    element = op.result.type.scalar
    kind = arith.ExtF if arith.element_width(element) > f32.bit_width else arith.TruncF
    return _cast(builder, kind, _cast(builder, arith.Bitcast, bits, f32), element)


# bf16 is the upper half of an f32.


@pattern
def extend_bf16(op: arith.ExtF, rewriter: Rewriter) -> Outcome:
    if op.source.type.scalar is not bf16:
        return None
    bits = _cast(rewriter, arith.ExtUI, _bits(rewriter, op.source), i32)
    return _from_f32_bits(op, rewriter, _apply(rewriter, arith.ShLI, bits, 16))


@pattern
def truncate_to_bf16(op: arith.TruncF, rewriter: Rewriter) -> Outcome:
    """Adding just under half a step, and one more to an odd number, rounds to the nearest with ties to even."""
    if op.result.type.scalar is not bf16:
        return None
    if op.source.type.scalar is not f32 or op.rounding not in _NEAREST:
        return Refusal("it must round an f32 to the nearest")
    bits, sixteen = _bits(rewriter, op.source), splat(rewriter, 16, op.source.type.with_element(i32))
    parity = _apply(rewriter, arith.AndI, rewriter.value(arith.ShRUI(bits, sixteen)), 1)
    rounded = rewriter.value(arith.AddI(bits, _apply(rewriter, arith.AddI, parity, 0x7FFF)))
    upper = _cast(rewriter, arith.TruncI, rewriter.value(arith.ShRUI(rounded, sixteen)), IntegerType(16))
    is_nan = compare(rewriter, op.source, "une", op.source)
    return _cast(rewriter, arith.Bitcast, _replace_if(rewriter, is_nan, bf16.format.nan, upper), bf16)


# f8E8M0FNU is the exponent of an f32, except that all ones are NaN and all zeros 2^-127.


@pattern
def extend_scale(op: arith.ExtF, rewriter: Rewriter) -> Outcome:
    if op.source.type.scalar is not SCALE:
        return None
    exponent = _bits(rewriter, op.source)
    bits = _apply(rewriter, arith.ShLI, _cast(rewriter, arith.ExtUI, exponent, i32), _FRACTION_BITS)
    bits = _replace_if(rewriter, _holds(rewriter, exponent, "eq", -1), f32.format.nan, bits)
    bits = _replace_if(rewriter, _holds(rewriter, exponent, "eq", 0), f32.format.encode(2.0**-127), bits)
    return _from_f32_bits(op, rewriter, bits)


@pattern
def truncate_to_scale(op: arith.TruncF, rewriter: Rewriter) -> Outcome:
    if op.result.type.scalar is not SCALE:
        return None
    if op.source.type.scalar not in (f16, bf16, f32) or op.rounding not in (*_NEAREST, "toward_zero"):
        return Refusal("it must round an f16, a bf16 or an f32, to the nearest or toward zero")
    bits = _bits(rewriter, _cast(rewriter, arith.ExtF, op.source, f32))
    if op.rounding in _NEAREST:
        magnitude = _apply(rewriter, arith.AndI, bits, f32.format.sign_bit - 1)
        bits = _apply(rewriter, arith.AddI, magnitude, 1 << _FRACTION_BITS - 1)
        bits = _replace_if(rewriter, _holds(rewriter, magnitude, "ugt", _INFINITY), _INFINITY, bits)
        bits = _replace_if(rewriter, _holds(rewriter, magnitude, "ult", f32.format.encode(1.5 * 2.0**-127)), 0, bits)
    exponent = _cast(rewriter, arith.TruncI, _apply(rewriter, arith.ShRUI, bits, _FRACTION_BITS), i8)
    return _cast(rewriter, arith.Bitcast, exponent, SCALE)


# f4E2M1FN has only eight magnitudes, so they are tried in turn.


@pattern
def extend_f4(op: arith.ExtF, rewriter: Rewriter) -> Outcome:
    if op.source.type.scalar is not F4:
        return None
    narrow = _cast(rewriter, arith.ExtUI, _bits(rewriter, op.source), i32)
    position, bits = _apply(rewriter, arith.AndI, narrow, _F4_SIGN - 1), splat(rewriter, 0, narrow.type)
    for at, magnitude in enumerate(_F4_MAGNITUDES[1:], start=1):
        bits = _replace_if(rewriter, _holds(rewriter, position, "eq", at), f32.format.encode(magnitude), bits)
    sign = _apply(rewriter, arith.ShLI, _apply(rewriter, arith.AndI, narrow, _F4_SIGN), f32.bit_width - F4.bit_width)
    return _from_f32_bits(op, rewriter, rewriter.value(arith.OrI(bits, sign)))


@pattern
def truncate_to_f4(op: arith.TruncF, rewriter: Rewriter) -> Outcome:
    """The bits of positive floats are in the order of their values. Large ones and NaN give the greatest."""
    element = op.source.type.scalar
    if op.result.type.scalar is not F4:
        return None
    if element not in (f16, bf16, f32, f64) or op.rounding not in _NEAREST:
        return Refusal("it must round an f16, a bf16, an f32 or an f64 to the nearest")
    assert isinstance(element, FloatType)
    bits, type = _bits(rewriter, op.source), op.source.type.with_element(IntegerType(F4.bit_width))
    magnitude, narrow = _apply(rewriter, arith.AndI, bits, element.format.sign_bit - 1), splat(rewriter, 0, type)
    for at, (below, above) in enumerate(pairwise(_F4_MAGNITUDES), start=1):
        reaches = _holds(rewriter, magnitude, "ugt" if at % 2 else "uge", element.format.encode((below + above) / 2))
        narrow = _replace_if(rewriter, reaches, at, narrow)
    sign = _replace_if(rewriter, _holds(rewriter, bits, "slt", 0), -_F4_SIGN, splat(rewriter, 0, type))
    return _cast(rewriter, arith.Bitcast, rewriter.value(arith.OrI(narrow, sign)), F4)


PATTERNS = [extend_bf16, truncate_to_bf16, extend_scale, truncate_to_scale, extend_f4, truncate_to_f4]
