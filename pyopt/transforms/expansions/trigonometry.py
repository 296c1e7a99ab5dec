"""Expands the trigonometric functions into arith ops and `sqrt`, as `math.py` does the other functions."""

from itertools import pairwise
from math import factorial, inf, nan, pi, tan

from pyopt.dialects import arith, math
from pyopt.ir.types import f32
from pyopt.rewrite.patterns import Outcome, pattern
from pyopt.rewrite.rewriter import Rewriter
from pyopt.transforms.expansions.formulas import Term, formula

_TWO_OVER_PI = 0x28BE60DB9391054A7F09D5F47D4D377036D8A5664F10E4107F  # times 2**198
_LARGEST_EXPONENT = 254  # as the bits of a finite f32 hold it


def _quarter_turns(x: Term) -> tuple[Term, Term]:
    """Splits the size of an f32 into a number of right angles, modulo 4, and a rest of at most 1 radian.

    This is Payne and Hanek's reduction. The significand is multiplied by those 96 bits of 2/pi that matter at this
    exponent, which gives the right angles in fixed point: two bits before the point, and 94 behind it.
    """
    significand = x.magnitude & 0x7FFFFF | 0x800000
    low, middle, high = _window((_LARGEST_EXPONENT - (x.magnitude >> 23)) & 127)
    (_, carried), (partial, more) = _wide_product(significand, low), _wide_product(significand, middle)
    lower = partial + carried
    upper = significand * high + more + lower.apply(arith.CmpI, carried, predicate="ult").select(more.term(1), 0)
    upper += lower >> 31  # so that `lower` may count as signed
    turns = upper + (1 << 29) >> 30
    fraction = (upper - (turns << 30)).cast(arith.SIToFP, f32) + lower.cast(arith.SIToFP, f32) * 2.0**-32
    is_small = x.size_below(1)
    return turns.unless(is_small, 0), is_small.select(abs(x), fraction * (pi / 2 * 2.0**-30))


def _window(shift: Term) -> list[Term]:
    """The low three words of `_TWO_OVER_PI >> shift`, the lowest first, for a shift below 128."""
    words = [shift.term(_TWO_OVER_PI >> 32 * position) for position in range(7)]
    for distance in (2, 1):
        stays = (shift & 32 * distance).equals(0)
        words = [stays.select(near, far) for near, far in zip(words, words[distance:], strict=False)]
    down = shift & 31
    up = 31 - down  # one less than it should be, since a shift by 32 is poison
    return [word >> down | following << 1 << up for word, following in pairwise(words)]


def _wide_product(lhs: Term, rhs: Term) -> tuple[Term, Term]:
    low, high = lhs.builder.add(arith.MulUIExtended(lhs.value, rhs.value)).results
    return lhs.term(low), lhs.term(high)


def _sine_and_cosine(angle: Term) -> tuple[Term, Term]:
    """Of an f32 of at most 1."""
    square = angle * angle
    sine, cosine = (square.polynomial([(-1) ** n / factorial(2 * n + first) for n in range(6)]) for first in (1, 0))
    return angle * sine, cosine


def _turned_sine(turns: Term, rest: Term) -> Term:
    outcome = (turns & 1).equals(0).select(*_sine_and_cosine(rest))
    return outcome.from_bits(outcome.bits ^ (turns & 2) << 30)


def _mirrored(outcome: Term, x: Term) -> Term:
    """An odd function's value at `x`, given that at its size."""
    return x.size_below(inf).select(x.from_bits(outcome.bits ^ x.bits & x.format.sign_bit), nan)


@formula(math.Sin, widest=f32)
def sine(x: Term) -> Term:
    return _mirrored(_turned_sine(*_quarter_turns(x)), x)


@formula(math.Cos, widest=f32)
def cosine(x: Term) -> Term:
    turns, rest = _quarter_turns(x)
    return x.size_below(inf).select(_turned_sine(turns + 1, rest), nan)


@formula(math.Tan, widest=f32)
def tangent(x: Term) -> Term:
    turns, rest = _quarter_turns(x)
    opposite, adjacent = _sine_and_cosine(rest)
    is_even = (turns & 1).equals(0)
    return _mirrored(is_even.select(opposite, -adjacent) / is_even.select(adjacent, opposite), x)


@pattern
def sine_and_cosine(op: math.SinCos, rewriter: Rewriter) -> Outcome:
    return [rewriter.value(kind(op.source, fastmath=op.fastmath)) for kind in (math.Sin, math.Cos)]


@formula(math.Atan2)
def angle_of_point(y: Term, x: Term) -> Term:
    """Reflects the point to below the diagonal, and turns it by 45 degrees if that brings it nearer to the axis."""
    lesser, greater = (x.from_bits(x.magnitude.apply(kind, y.magnitude)) for kind in (arith.MinSI, arith.MaxSI))
    scale = greater.size_above(2.0 ** (x.format.bias - 1)).select(x.term(0.25), 1)  # GPUs can't divide by more
    slope = (lesser * scale / (greater * scale)).unless(greater.size_is(inf), 0)
    slope = slope.unless(x.magnitude.equals(y.magnitude), 1).unless(lesser.size_is(0), 0)
    is_turned = slope.size_above(tan(pi / 8))
    slope = is_turned.select((slope - 1) / (slope + 1), slope)
    series = (slope * slope).polynomial([(-1) ** n / (2 * n + 1) for n in range(x.precision * 3 // 8)])
    angle = slope * series + is_turned.select(x.term(pi / 4), 0)
    angle = (y.magnitude > x.magnitude).select(pi / 2 - angle, angle)
    return x.has_sign().select(pi - angle, angle).with_sign_of(y).unless(greater.is_nan(), nan)


@formula(math.Atan)
def arctangent(x: Term) -> Term:
    return x.apply(math.Atan2, 1)


def _other_leg(x: Term) -> Term:
    """Of a right triangle with the hypotenuse 1."""
    return ((1 - x) * (x + 1)).apply(math.Sqrt)


@formula(math.Asin)
def arcsine(x: Term) -> Term:
    return x.apply(math.Atan2, _other_leg(x)).unless(x.size_above(1), nan)


@formula(math.Acos)
def arccosine(x: Term) -> Term:
    return _other_leg(x).apply(math.Atan2, x).unless(x.size_above(1), nan)


PATTERNS = [sine, cosine, tangent, sine_and_cosine, angle_of_point, arctangent, arcsine, arccosine]
