"""Float arithmetic.

An op that rounds gives an uninterpreted function of its operands, and states as a *fact* what that is in IEEE 754. Most
proofs need no facts, which are costly. And a fact says nothing of the sign and payload of a NaN, so no proof rests on
those.
"""

import math
import operator
from collections.abc import Callable, Sequence
from functools import wraps

import z3

from pyopt.dialects import arith
from pyopt.dialects.arith.arithmetic import PoisonResult, UndefinedBehaviour, scalar_function, to_raw
from pyopt.dialects.arith.arithmetic.numbers import format_of
from pyopt.interpreter.symbolic.elementwise import Computed, Formula, declare_formula
from pyopt.interpreter.symbolic.floats import (
    NEAREST,
    Float,
    as_float,
    float_constant,
    is_infinite,
    is_nan,
    ordinal,
    sign,
    sort_of,
    with_sign,
)
from pyopt.interpreter.symbolic.lanes import number_of, width_of
from pyopt.interpreter.symbolic.table import NoEncoding
from pyopt.interpreter.symbolic.terms import FALSE, TRUE, Bits, Fact, as_bit, is_constant, resized, uninterpreted
from pyopt.ir.interfaces.flags import fast_math_of
from pyopt.ir.operation import Op
from pyopt.ir.tables import annotated_classes
from pyopt.ir.traits import Commutative
from pyopt.ir.types import FloatType

_ARITHMETIC: dict[type[Op], Callable[..., Float]] = {
    arith.AddF: z3.fpAdd,
    arith.SubF: z3.fpSub,
    arith.MulF: z3.fpMul,
    arith.DivF: z3.fpDiv,
}
_NEUTRAL: dict[type[Op], float] = {arith.AddF: -0.0, arith.SubF: 0.0, arith.MulF: 1.0, arith.DivF: 1.0}
_ROUNDINGS = {
    "to_nearest_even": NEAREST,
    "downward": z3.RTN(),
    "upward": z3.RTP(),
    "toward_zero": z3.RTZ(),
    "to_nearest_away": z3.RNA(),
}


def float_formula(function: Formula) -> Formula:
    """Like `formula`, and adds the fast-math flags. Constants go through the interpreter's arithmetic, in any type."""

    @wraps(function)
    def with_flags(op: Op, *operands: Bits) -> Computed:
        if all(map(is_constant, operands)):
            return _on_constants(op, operands)
        outcome = function(op, *operands)
        computed = outcome if isinstance(outcome, Computed) else Computed(outcome)
        flags = fast_math_of(op)
        results = computed.bits if isinstance(computed.bits, tuple) else (computed.bits,)
        typed = zip((*operands, *results), (*op.operand_types, *op.result_types), strict=True)
        floats = [(bits, type) for bits, type in typed if isinstance(type.scalar, FloatType)]
        tests = [test for flag, test in (("nnan", is_nan), ("ninf", is_infinite)) if flag in flags]
        return computed.also_poison_if(*(test(*it) for test in tests for it in floats))._replace(rounds_as=op)

    declare_formula(with_flags, *annotated_classes(function))
    return with_flags


def _on_constants(op: Op, operands: Sequence[Bits]) -> Computed:
    sources, targets = ([type.scalar for type in types] for types in (op.operand_types, op.result_types))
    if not (function := scalar_function(op)):
        raise NoEncoding(f"has no encoding on '{targets[0]}'")
    poison = undefined = FALSE
    raw = [0] * len(targets)
    try:
        outcome = function(*(number_of(bits.as_long(), type) for bits, type in zip(operands, sources, strict=True)))
        raw = list(map(to_raw, outcome if len(targets) > 1 else [outcome], targets))
    except PoisonResult:
        poison = TRUE
    except UndefinedBehaviour:
        undefined = TRUE
    results = tuple(z3.BitVecVal(bits, width_of(type)) for bits, type in zip(raw, targets, strict=True))
    return Computed(results if len(results) > 1 else results[0], poison, undefined, rounds_as=op)


def result_of(op: Op, *operands: Bits, name: str = "") -> Bits:
    """What the op gives, as far as the solver can tell without a fact."""
    types = " ".join(str(type.scalar) for type in (*op.operand_types, op.results[0].type))
    return uninterpreted(f"{name or op.name} {types}", width_of(op.results[0].type.scalar), *operands)


def some_nan(op: Op, *operands: Bits) -> Bits:
    """Its sign and its payload are unknown."""
    bits, type = result_of(op, *operands, name=f"NaN of {op.name}"), op.result.type
    return z3.If(is_nan(bits, type), bits, format_of(type).nan)


def rounded(op: Op, exact: Float, *operands: Bits, name: str = "") -> Computed:
    result = result_of(op, *operands, name=name)
    return Computed(result, facts=(Fact(result, as_float(result, op.result.type) == exact),))


def in_order(*operands: Bits) -> list[Bits]:
    """So that the solver sees one term where two versions have the operands of a commutative op the other way round."""
    return sorted(map(z3.simplify, operands), key=lambda operand: operand.hash())


@float_formula
def arithmetic(op: arith.AddF | arith.SubF | arith.MulF | arith.DivF, *operands: Bits) -> Computed:
    """That NaN spreads, and that a neutral operand changes nothing else, is known without the fact."""
    type, format = op.result.type, format_of(op.result.type)
    lhs, rhs = in_order(*operands) if op.has(Commutative) else operands
    computed = rounded(op, _ARITHMETIC[op.__class__](NEAREST, as_float(lhs, type), as_float(rhs, type)), lhs, rhs)
    for value, other in [(lhs, rhs), (rhs, lhs)] if op.has(Commutative) else [(lhs, rhs)]:
        if is_constant(other) and other.as_long() == format.encode(_NEUTRAL[op.__class__]):
            computed = Computed(value)
    return computed._replace(
        bits=z3.If(z3.Or(is_nan(lhs, type), is_nan(rhs, type)), some_nan(op, lhs, rhs), computed.bits)
    )


@float_formula
def remainder(op: arith.RemF, lhs: Bits, rhs: Bits) -> Bits:
    """The solver has only the other remainder, that of IEEE 754."""
    return result_of(op, lhs, rhs)


@float_formula
def scaled(op: arith.ScalingExtF | arith.ScalingTruncF, value: Bits, scale: Bits) -> Bits:
    raise NoEncoding("has an encoding only on constants")


@float_formula
def negation(op: arith.NegF, value: Bits) -> Bits:
    sort_of(op.result.type)  # other formats may keep their NaN where -0 would be
    return with_sign(~sign(value), value)


def extreme(lhs: Bits, rhs: Bits, is_maximum: bool) -> Bits:
    """Of two that are not NaN. Equal ones differ at most in the sign of zero."""
    left, right = ordinal(lhs), ordinal(rhs)
    if is_maximum:
        return z3.If(left < right, rhs, z3.If(right < left, lhs, lhs & rhs))
    return z3.If(left < right, lhs, z3.If(right < left, rhs, lhs | rhs))


@float_formula
def extremum(op: arith.MaximumF | arith.MinimumF | arith.MaxNumF | arith.MinNumF, *operands: Bits) -> Bits:
    (lhs, rhs), type = in_order(*operands), op.result.type
    number, nan = extreme(lhs, rhs, isinstance(op, arith.MaximumF | arith.MaxNumF)), some_nan(op, lhs, rhs)
    if isinstance(op, arith.MaximumF | arith.MinimumF):
        result = z3.If(z3.Or(is_nan(lhs, type), is_nan(rhs, type)), nan, number)
    else:
        result = z3.If(is_nan(lhs, type), z3.If(is_nan(rhs, type), nan, rhs), z3.If(is_nan(rhs, type), lhs, number))
    return result


@float_formula
def comparison(op: arith.CmpF, lhs: Bits, rhs: Bits) -> Bits:
    type, predicate = op.lhs.type, op.predicate
    with_nan = z3.BoolVal(predicate.startswith("u") or predicate == "true")
    if predicate in ("false", "true", "ord", "uno"):
        without_nan = z3.BoolVal(predicate in ("true", "ord"))
    else:
        without_nan = getattr(operator, predicate[1:])(ordinal(lhs), ordinal(rhs))
    return as_bit(z3.If(z3.Or(is_nan(lhs, type), is_nan(rhs, type)), with_nan, without_nan))


@float_formula
def between_floats(op: arith.ExtF | arith.TruncF, value: Bits) -> Computed:
    mode = (op.rounding if isinstance(op, arith.TruncF) else None) or "to_nearest_even"
    exact = z3.fpFPToFP(_ROUNDINGS[mode], as_float(value, op.source.type), sort_of(op.result.type))
    return rounded(op, exact, value, name=mode)


@float_formula
def integer_to_float(op: arith.IntegerToFloat, value: Bits) -> Computed:
    signed = resized(value, value.size() + 1, isinstance(op, arith.SIToFP))
    return rounded(op, z3.fpSignedToFP(NEAREST, signed, sort_of(op.result.type)), value)


@float_formula
def float_to_integer(op: arith.FloatToInteger, value: Bits) -> Computed:
    type, width, is_signed = op.source.type, width_of(op.result.type.scalar), isinstance(op, arith.FPToSI)
    whole = z3.fpRoundToIntegral(z3.RTZ(), as_float(value, type))
    limit = 2.0 ** (width - is_signed) if width < 1024 else math.inf
    least, beyond = float_constant(-limit if is_signed else 0, type), float_constant(limit, type)
    fits = z3.And(z3.Not(is_infinite(value, type)), z3.fpLEQ(least, whole), z3.fpLT(whole, beyond))
    result = (z3.fpToSBV if is_signed else z3.fpToUBV)(z3.RTZ(), whole, z3.BitVecSort(width))
    return Computed(result, z3.Not(fits))
