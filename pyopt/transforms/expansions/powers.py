"""Expands logarithms, exponentials and powers into arith ops and `floor`, as `math.py` does other functions."""

from math import e, factorial, inf, log, nan, sqrt

from pyopt.dialects import arith, math
from pyopt.transforms.expansions.formulas import Term, formula, odd

# They add up to `log(2)`. The first has so few bits that its product with an exponent is exact.
_LOG_2_HEAD, _LOG_2_TAIL = 0.693145751953125, 1.4286068203094173e-06

# Logarithms.


def _log_of_quotient(s: Term) -> Term:
    """`log((1 + s) / (1 - s))`, for an `s` of at most 0.18."""
    return s * (s * s).polynomial([2 / (2 * power + 1) for power in range(s.precision // 5 + 1)])


def _logarithm(x: Term, base: float) -> Term:
    """Splits `x` into a power of two and a factor between `sqrt(1/2)` and `sqrt(2)`."""
    point, element, is_subnormal = x.format.fraction_bits, x.type.scalar, x.is_subnormal()
    # Read as an integer, a subnormal number is scaled up. A device that flushes it can't interfere with that.
    bits = is_subnormal.select(x.magnitude.cast(arith.SIToFP, element).bits, x.magnitude)
    exponent = (bits - x.bits_of(sqrt(0.5))).apply(arith.ShRSI, point)
    factor = x.from_bits(bits - (exponent << point))
    exponent = is_subnormal.select(exponent - (x.format.bias + point - 1), exponent)
    rest = _log_of_quotient((factor - 1) / (factor + 1))
    ordinary = exponent.cast(arith.SIToFP, element) * log(2, base) + rest * (1 / log(base))
    special = x.size_is(0).select(x.term(-inf), x.unless(x.has_sign(), nan))
    return ((x.bits > 0) & x.size_below(inf)).select(ordinary, special)


@formula(math.Log)
def natural_logarithm(x: Term) -> Term:
    return _logarithm(x, e)


@formula(math.Log2)
def binary_logarithm(x: Term) -> Term:
    return _logarithm(x, 2)


@formula(math.Log10)
def decimal_logarithm(x: Term) -> Term:
    return _logarithm(x, 10)


@formula(math.Log1p)
def log1p(x: Term) -> Term:
    near_zero = x.size_below(0.3).select(_log_of_quotient(x / (x + 2)), (x + 1).apply(math.Log))
    return near_zero.unless(x.size_below(2.0**-x.precision) | x.is_nan(), x)


# Powers.


def _exponential(x: Term, is_binary: bool) -> Term:
    """Takes out the nearest power of two, which leaves so little that a short series will do."""
    bias, doubling = x.format.bias, 1 if is_binary else log(2)
    most = bias + x.precision + 1  # doublings, after which the result is 0 or infinite
    bounded = x.capped(most * doubling).with_sign_of(x)
    doublings = (bounded * (1 / doubling) + (most + 1.5)).cast(arith.FPToSI, x.bits.type.scalar) - (most + 1)
    count = doublings.cast(arith.SIToFP, x.type.scalar)
    rest = (bounded - count) * log(2) if is_binary else bounded - count * _LOG_2_HEAD - count * _LOG_2_TAIL
    outcome = rest.polynomial([1 / factorial(power) for power in range(x.precision // 5 + 4)])
    half = doublings.apply(arith.ShRSI, 1)
    for part in (half, doublings - half):  # the whole power may be no normal number
        outcome *= x.from_bits(part + bias << x.format.fraction_bits)
    return outcome.unless(doublings > bias + 1, inf).unless(x.is_nan(), x)


@formula(math.Exp)
def natural_exponential(x: Term) -> Term:
    return _exponential(x, is_binary=False)


@formula(math.Exp2)
def binary_exponential(x: Term) -> Term:
    return _exponential(x, is_binary=True)


@formula(math.ExpM1)
def expm1(x: Term) -> Term:
    series = x * x.polynomial([1 / factorial(power + 1) for power in range(x.precision // 4 + 2)])
    outcome = x.size_below(0.5).select(series, x.apply(math.Exp) - 1)
    return outcome.unless(x.size_below(2.0**-x.precision) | x.is_nan(), x)


@formula(math.Cbrt)
@odd
def cube_root(x: Term) -> Term:
    """One step of Newton's method brings back the digits that a large logarithm lacks."""
    size = abs(x)
    estimate = (size.apply(math.Log2) * (1 / 3)).apply(math.Exp2)
    refined = estimate - (estimate - size / (estimate * estimate)) * (1 / 3)
    return x.is_normal().select(refined, estimate.unless(x.size_is(0) | x.size_is(inf), x))


def _power_of_size(base: Term, exponent: Term) -> Term:
    """`abs(base) ** exponent`. The caller sees to NaN."""
    power = (abs(base).apply(math.Log2) * exponent).apply(math.Exp2)
    limit = (base.size_above(1) ^ exponent.has_sign()).select(base.term(inf), 0)
    power = power.unless(base.size_is(0) | base.size_is(inf) | exponent.size_is(inf), limit)
    return power.unless(base.size_is(1) | exponent.size_is(0), 1)


def _negated_if_odd(power: Term, base: Term, exponent: Term) -> Term:
    """`exponent` is an integer as wide as the floats."""
    return power.from_bits(power.bits | base.bits & exponent << base.format.width - 1)


@formula(math.PowF)
def power(base: Term, exponent: Term) -> Term:
    size = exponent.capped(2.0**base.precision)  # from there on, all floats are even
    is_whole = size.apply(math.Floor).bits.equals(size.bits)
    whole = is_whole.select(size.cast(arith.FPToSI, size.bits.type.scalar), 0)
    outcome = _negated_if_odd(_power_of_size(base, exponent), base, whole)
    is_complex = base.has_sign() & ~is_whole & base.size_above(0) & base.size_below(inf)
    is_one = base.bits.equals(base.bits_of(1)) | exponent.size_is(0)
    return outcome.unless((base.is_nan() | exponent.is_nan() | is_complex) & ~is_one, nan)


@formula(math.FPowI)
def integer_power(base: Term, exponent: Term) -> Term:
    """The parity is taken from the integer, as a large one loses it when it becomes a float."""
    as_float = exponent.cast(arith.SIToFP, base.type.scalar)
    parity = (exponent & 1).equals(0).select(base.bits.term(0), 1)
    outcome = _negated_if_odd(_power_of_size(base, as_float), base, parity)
    return outcome.unless(base.is_nan() & ~exponent.equals(0), base)


PATTERNS = [
    *(natural_logarithm, binary_logarithm, decimal_logarithm, log1p),
    *(natural_exponential, binary_exponential, expm1, cube_root, power, integer_power),
]
