"""Conversions between types of number."""

import math

from pyopt.dialects import arith
from pyopt.dialects.arith.arithmetic.numbers import (
    View,
    format_of,
    round_exact,
    rounder,
    signed_view,
    stored_view,
    to_number,
    to_raw,
    unsigned_view,
)
from pyopt.dialects.arith.arithmetic.rules import PoisonResult, ScalarFunction, rule
from pyopt.ir.types import FloatType, Type

_EXACT_IN_DOUBLE = 1 << 53


def _view(op: arith.Cast, type: Type) -> View:
    unsigned = isinstance(op, arith.ExtUI | arith.IndexCastUI | arith.UIToFP | arith.FPToUI)
    return unsigned_view(type) if unsigned else signed_view(type)


@rule(arith.ExtSI, arith.ExtUI, arith.TruncI, arith.IndexCast, arith.IndexCastUI)
def _between_integers(op: arith.Cast) -> ScalarFunction:
    view, store = _view(op, op.source.type), stored_view(op.result.type)
    return lambda value: store(view(value))


@rule(arith.SIToFP, arith.UIToFP)
def _integer_to_float(op: arith.Cast) -> ScalarFunction:
    view, round_to_type, format = _view(op, op.source.type), rounder(op.result.type), format_of(op.result.type)

    def convert(stored: int) -> float:
        value = view(stored)
        return round_to_type(float(value)) if abs(value) <= _EXACT_IN_DOUBLE else round_exact(value, format)

    return convert


@rule(arith.FPToSI, arith.FPToUI)
def _float_to_integer(op: arith.Cast) -> ScalarFunction:
    target = op.result.type.scalar
    view, store = _view(op, target), stored_view(target)

    def convert(value: float) -> int:
        if not math.isfinite(value) or view(whole := int(value)) != whole:
            raise PoisonResult(f"{value} is out of range for {target}")
        return store(whole)

    return convert


@rule(arith.ExtF, arith.TruncF)
def _between_floats(op: arith.FloatResize) -> ScalarFunction:
    round_to_nearest, format = rounder(op.result.type), format_of(op.result.type)
    mode = (op.rounding if isinstance(op, arith.TruncF) else None) or "to_nearest_even"

    def convert(value: float) -> float:
        if math.isnan(value) and format.specials == "none":
            raise PoisonResult(f"'{op.result.type.scalar}' has no NaN")
        if math.isnan(value):
            return value + 0.0  # quiet from here on
        if mode == "to_nearest_even" or value == 0 or math.isinf(value):
            return round_to_nearest(value)
        return round_exact(value, format, mode)

    return convert


@rule(arith.ScalingExtF, arith.ScalingTruncF)
def _scaled(op: arith.ScalingExtF | arith.ScalingTruncF) -> ScalarFunction:
    """A scale of any type counts as the f8E8M0FNU that has its exponent."""
    convert, scales = _between_floats(op), FloatType("f8E8M0FNU").format

    def power_of_two(scale: float) -> float:
        return round_exact(abs(scale), scales, "toward_zero") if math.isfinite(scale) else math.nan

    if isinstance(op, arith.ScalingExtF):
        return lambda value, scale: convert(value * power_of_two(scale))
    return lambda value, scale: convert(value / power_of_two(scale))


@rule(arith.Bitcast)
def _same_bits(op: arith.Bitcast) -> ScalarFunction:
    source, target = op.source.type.scalar, op.result.type.scalar
    store = unsigned_view(target) if isinstance(target, FloatType) else stored_view(target)
    return lambda value: to_number(store(to_raw(value, source)), target)
