"""Float arithmetic: compute in f64, then round.

Rounding twice does no harm to +, -, *, / and square roots, since f64 has more than twice the digits of
any narrower type.
"""

import math
import operator
from collections.abc import Callable

from pyopt.dialects import arith
from pyopt.dialects.arith.arithmetic.numbers import Number, rounder
from pyopt.dialects.arith.arithmetic.rules import PoisonResult, ScalarFunction, guard, rule
from pyopt.ir.interfaces.flags import fast_math_of
from pyopt.ir.operation import Op
from pyopt.ir.types import Type

Binary = Callable[[float, float], float]


def rounded(compute: Callable[..., float], type: Type) -> ScalarFunction:
    """Makes a Python function one of the type. Outside its domain it gives NaN, the same on every machine."""
    round_to_type = rounder(type)

    def apply(*operands: float) -> float:
        try:
            value = compute(*operands)
        except ValueError:
            value = math.nan
        return round_to_type(value) if value == value else _first_nan(*operands)

    return apply


def _first_nan(*operands: float) -> float:
    """Adding zero makes a signalling NaN quiet."""
    return next((operand + 0.0 for operand in operands if operand != operand), math.nan)


def divide(lhs: float, rhs: float) -> float:
    return lhs / rhs if rhs else lhs * math.copysign(math.inf, rhs)


def _with_signed_zero(value: float) -> tuple[float, float]:
    return value, math.copysign(1, value)


def maximum(lhs: float, rhs: float) -> float:
    return math.nan if math.isnan(lhs) or math.isnan(rhs) else max(lhs, rhs, key=_with_signed_zero)


def minimum(lhs: float, rhs: float) -> float:
    return math.nan if math.isnan(lhs) or math.isnan(rhs) else min(lhs, rhs, key=_with_signed_zero)


def _ignoring_nan(pick: Binary) -> Binary:
    def pick_number(lhs: float, rhs: float) -> float:
        if math.isnan(lhs):
            return rhs
        return lhs if math.isnan(rhs) else pick(lhs, rhs)

    return pick_number


_BINARY: dict[type[Op], Binary] = {
    arith.AddF: operator.add,
    arith.SubF: operator.sub,
    arith.MulF: operator.mul,
    arith.DivF: divide,
    arith.RemF: math.fmod,
    arith.MaximumF: maximum,
    arith.MinimumF: minimum,
    arith.MaxNumF: _ignoring_nan(maximum),
    arith.MinNumF: _ignoring_nan(minimum),
}


@rule(*_BINARY)
def _binary(op: arith.FloatBinary) -> ScalarFunction:
    return rounded(_BINARY[type(op)], op.result.type)


@rule(arith.NegF)
def _negation(op: arith.NegF) -> ScalarFunction:
    return operator.neg


@rule(arith.CmpF)
def _comparison(op: arith.CmpF) -> ScalarFunction:
    predicate = op.predicate
    with_nan = int(predicate.startswith("u") or predicate == "true")
    if predicate in ("false", "true", "ord", "uno"):
        without_nan = int(predicate in ("true", "ord"))
        return lambda lhs, rhs: with_nan if lhs != lhs or rhs != rhs else without_nan
    holds = getattr(operator, predicate[1:])
    return lambda lhs, rhs: with_nan if lhs != lhs or rhs != rhs else int(holds(lhs, rhs))


@guard
def _no_special_values(op: Op, function: ScalarFunction) -> ScalarFunction:
    flags = fast_math_of(op)
    promises = [(flag, test) for flag, test in (("nnan", math.isnan), ("ninf", math.isinf)) if flag in flags]
    if not promises:
        return function

    def checked(*operands: Number) -> object:
        result = function(*operands)
        numbers = (*operands, *result) if isinstance(result, tuple) else (*operands, result)
        for flag, is_excluded in promises:
            if any(isinstance(number, float) and is_excluded(number) for number in numbers):
                raise PoisonResult(f"an operand or the result breaks '{flag}'")
        return result

    return checked
