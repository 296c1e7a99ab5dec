"""Expands ops of math into arith ops and simpler ones of math, for targets that lack them.

Each formula gives what C's function does for zeros, infinities and NaN, and outside its domain. Elsewhere it keeps
its relative accuracy, also where the result is tiny or huge. It may use an op that has a formula of its own, here or
in `powers.py` and `trigonometry.py`, which a conversion then lowers in turn.
"""

from collections.abc import Sequence
from math import factorial, inf, log, nan, pi, sqrt

from pyopt.dialects import arith, math
from pyopt.ir.types import FloatType
from pyopt.rewrite.patterns import Outcome, Refusal, pattern
from pyopt.rewrite.rewriter import Rewriter
from pyopt.transforms.expansions.formulas import Term, formula, odd

# The Chebyshev series of `(x + 3) * exp(x * x) * erfc(x)` in `(x - 3) / (x + 3)`, for all x from 0 on.
_ERFC_SERIES = (
    *(1.413438223980872, -1.1314768490746974, 0.35410810034248635, -0.08508704009908545),
    *(0.014615273272816639, -0.0013795571636296329, -6.429066714315945e-05, 3.9043421097724045e-05),
    *(-2.642785074856054e-06, -8.239440143910853e-07, 1.3247975697671355e-07, 1.919522515672645e-08),
    *(-5.030507163745393e-09, -5.842006410267007e-10, 1.8742323910408168e-10, 2.4373672656733487e-11),
    *(-6.990943839667697e-12, -1.2573115617676e-12, 2.458000580643909e-13, 7.005741632378779e-14),
    *(-6.732775694749609e-15, -3.843430589415152e-15, 3.3163748896188907e-18, 1.9337385406947118e-16),
)


@pattern
def clamp(op: math.ClampF, rewriter: Rewriter) -> Outcome:
    capped = rewriter.value(arith.MinimumF(op.source, op.upper, fastmath=op.fastmath))
    return arith.MaximumF(capped, op.lower, fastmath=op.fastmath)


@pattern
def classify(op: math.Classification, rewriter: Rewriter) -> Outcome:
    x, element = Term(rewriter, op.source), op.source.type.scalar
    assert isinstance(element, FloatType)
    if element.format.specials != "ieee" or element.bit_width not in (16, 32, 64):
        return Refusal("it takes IEEE's floats of 16, 32 or 64 bits")
    match op:
        case math.IsNaN():
            return x.is_nan().value
        case math.IsInf():
            return x.size_is(inf).value
        case math.IsFinite():
            return x.size_below(inf).value
    return x.is_normal().value


# Hyperbolic functions.


def _halves_of_exponentials(x: Term) -> tuple[Term, Term]:
    """`exp(abs(x)) / 2` and `exp(-abs(x)) / 2`. They are squares, since `exp` overflows sooner than its half."""
    root = (x.capped(x.format.bias) * 0.5).apply(math.Exp)
    inverse = 1 / root
    return root * 0.5 * root, inverse * 0.5 * inverse


def _hyperbolic_series(x: Term, first_power: int) -> Term:
    """The sum of `x ** (2 * n) / factorial(2 * n + first_power)`, for an `x` of at most 1."""
    return (x * x).polynomial([1 / factorial(2 * n + first_power) for n in range(x.precision // 8 + 3)])


@formula(math.Sinh)
@odd
def sinh(x: Term) -> Term:
    greater, lesser = _halves_of_exponentials(x)
    return x.size_below(1).select(x * _hyperbolic_series(x, 1), greater - lesser).unless(x.size_is(inf), x)


@formula(math.Cosh)
def cosh(x: Term) -> Term:
    greater, lesser = _halves_of_exponentials(x)
    return x.size_below(inf).select(x.size_below(1).select(_hyperbolic_series(x, 0), greater + lesser), abs(x))


@formula(math.Tanh)
@odd
def tanh(x: Term) -> Term:
    saturated = (x.precision + 2) * log(2) / 2  # from there on, the result rounds to 1
    grown = (x.capped(saturated) * 2).apply(math.ExpM1)
    return x.size_below(saturated).select(grown / (grown + 2), 1)


def _inverse_hyperbolic(x: Term, excess: Term) -> Term:
    """`log(1 + excess)`. For a huge `x` that is `log(2 * x)`, and the square in `excess` may have overflowed."""
    is_huge = x.size_above(2.0 ** (x.precision + 1))
    return is_huge.select(abs(x), excess).apply(math.Log1p) + is_huge.select(x.term(log(2)), 0)


@formula(math.Asinh)
@odd
def asinh(x: Term) -> Term:
    square = x * x
    excess = abs(x) + square / ((square + 1).apply(math.Sqrt) + 1)
    return _inverse_hyperbolic(x, excess).unless(x.size_is(inf), x)


@formula(math.Acosh)
def acosh(x: Term) -> Term:
    above_one = x - 1
    outcome = _inverse_hyperbolic(x, above_one + (above_one * (x + 1)).apply(math.Sqrt))
    return x.size_below(inf).select(outcome, x).unless(x.bits < x.bits_of(1), nan)


@formula(math.Atanh)
@odd
def atanh(x: Term) -> Term:
    size = abs(x)
    outcome = (size * 2 / (1 - size)).apply(math.Log1p) * 0.5
    return x.size_below(1).select(outcome, x.size_is(1).select(x.term(inf), nan))


# The error function.


def _erfc_of_size(x: Term) -> Term:
    size = x.capped(sqrt(x.format.bias))  # from there on, the result is 0
    reciprocal = 1 / (size + 3)
    series = _chebyshev((size - 3) * reciprocal, _ERFC_SERIES[: x.precision * 4 // 9 + 1])
    return series * reciprocal * (-(size * size)).apply(math.Exp)


def _chebyshev(x: Term, coefficients: Sequence[float]) -> Term:
    """Sums a Chebyshev series by Clenshaw's recurrence."""
    twice, total, previous = x * 2, x.term(coefficients[-1]), x.term(0)
    for coefficient in reversed(coefficients[1:-1]):
        total, previous = twice * total - previous + coefficient, total
    return x * total - previous + coefficients[0]


@formula(math.Erf)
@odd
def erf(x: Term) -> Term:
    taylor = [2 / sqrt(pi) * (-1) ** n / (factorial(n) * (2 * n + 1)) for n in range(x.precision // 5 + 2)]
    return x.size_below(0.5).select(x * (x * x).polynomial(taylor), 1 - _erfc_of_size(x))


@formula(math.Erfc)
def erfc(x: Term) -> Term:
    tail = _erfc_of_size(x).unless(x.size_is(0), 1)
    return x.has_sign().select(2 - tail, tail).unless(x.is_nan(), x)


PATTERNS = [clamp, classify, sinh, cosh, tanh, asinh, acosh, atanh, erf, erfc]
