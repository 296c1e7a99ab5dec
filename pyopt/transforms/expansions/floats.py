"""Expands the ops of arith on floats that a device would round more than once."""

from math import inf, nan

from pyopt.dialects import arith, math
from pyopt.ir.types import f64
from pyopt.transforms.expansions.formulas import Term, formula


@formula(arith.RemF)
def remainder(lhs: Term, rhs: Term) -> Term:
    """In units of the divisor's last place, it is `dividend * 2 ** distance % divisor` for the two significands.

    The power is taken by repeated squaring, so there is no loop however far apart the exponents are.
    """
    (dividend, high_exponent), (divisor, exponent) = _unpacked(lhs), _unpacked(rhs)
    divisor = divisor.apply(arith.MaxSI, 1)
    distance = (high_exponent - exponent).apply(arith.MaxSI, 0)

    def product(first: Term, second: Term) -> Term:
        """A number below `64 * divisor` that is congruent to the product of two below `divisor`.

        A quotient of floats is off by less than 32. What it leaves is small, so the products may wrap around.
        """
        left, right, modulus = (it.cast(arith.SIToFP, lhs.type.scalar) for it in (first, second, divisor))
        quotient = (left * right / modulus).cast(arith.FPToSI, divisor.type.scalar)
        return first * second - (quotient - 32) * divisor

    # A shift stands for as many of the distance's leading bits as an integer has room for.
    squarings = lhs.format.exponent_bits - (lhs.format.width.bit_length() - 1)
    power = (divisor.term(1) << (distance >> squarings)).apply(arith.RemUI, divisor)
    for bit in reversed(range(squarings)):
        power = (product(power, power) << (distance >> bit & 1)).apply(arith.RemUI, divisor)
    left_over = product(power, dividend.apply(arith.RemUI, divisor)).apply(arith.RemUI, divisor)
    outcome = _packed(lhs, left_over, exponent).with_sign_of(lhs).unless(lhs.magnitude < rhs.magnitude, lhs)
    return outcome.unless(~lhs.size_below(inf) | rhs.size_is(0) | rhs.is_nan(), nan)


def _unpacked(x: Term) -> tuple[Term, Term]:
    """The significand with its leading one, and the biased exponent. That of a subnormal number counts as 1."""
    point = x.format.fraction_bits
    exponent = (x.magnitude >> point).apply(arith.MaxSI, 1)
    return x.magnitude - (exponent - 1 << point), exponent


def _packed(model: Term, significand: Term, exponent: Term) -> Term:
    """The reverse of `_unpacked`, for a significand that may have leading zeros."""
    point = model.format.fraction_bits
    scale = exponent - (model.format.bias + point) << point
    normal = significand.cast(arith.SIToFP, model.type.scalar).bits + scale
    bits = (normal < 1 << point).select(significand << exponent - 1, normal)
    return model.from_bits(bits.unless(significand.equals(0), 0))


def rounded_to_odd(wide: Term, near: Term) -> Term:
    """Mends `near`, the f32 of an f64, so that it is odd if it is inexact. Rounding it again meets no false tie."""
    size, near_size = wide.apply(math.AbsF), abs(near).cast(arith.ExtF, f64)
    toward_zero = near_size.apply(arith.CmpF, size, predicate="ogt").select(near.bits - 1, near.bits)
    return near.from_bits(near_size.apply(arith.CmpF, size, predicate="one").select(toward_zero | 1, near.bits))
