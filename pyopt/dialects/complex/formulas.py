"""Complex arithmetic in terms of the parts, for the interpreter and for lowerings alike.

A formula computes through `Reals`, whose methods either give numbers or emit ops. So both round in the same places.
"""

import math
from typing import Protocol, TypeVar

T = TypeVar("T")
Pair = tuple[T, T]  # the real and the imaginary part


class Reals(Protocol[T]):
    """The operations on floats of one type, and on the booleans that come of comparing them."""

    def constant(self, number: float) -> T: ...
    def add(self, lhs: T, rhs: T) -> T: ...
    def sub(self, lhs: T, rhs: T) -> T: ...
    def mul(self, lhs: T, rhs: T) -> T: ...
    def div(self, lhs: T, rhs: T) -> T: ...
    def abs(self, number: T) -> T: ...
    def sqrt(self, number: T) -> T: ...
    def copysign(self, number: T, sign: T) -> T: ...
    def compare(self, predicate: str, lhs: T, rhs: T) -> T: ...
    def both(self, lhs: T, rhs: T) -> T: ...
    def either(self, lhs: T, rhs: T) -> T: ...
    def select(self, condition: T, if_true: T, if_false: T) -> T: ...


def add(it: Reals[T], lhs: Pair[T], rhs: Pair[T]) -> Pair[T]:
    return it.add(lhs[0], rhs[0]), it.add(lhs[1], rhs[1])


def subtract(it: Reals[T], lhs: Pair[T], rhs: Pair[T]) -> Pair[T]:
    return it.sub(lhs[0], rhs[0]), it.sub(lhs[1], rhs[1])


def multiply(it: Reals[T], lhs: Pair[T], rhs: Pair[T]) -> Pair[T]:
    (a, b), (c, d) = lhs, rhs
    return it.sub(it.mul(c, a), it.mul(d, b)), it.add(it.mul(b, c), it.mul(a, d))


def divide_plainly(it: Reals[T], lhs: Pair[T], rhs: Pair[T]) -> Pair[T]:
    """The squares overflow or vanish long before the quotient does."""
    (a, b), (c, d) = lhs, rhs
    norm = it.add(it.mul(c, c), it.mul(d, d))
    real, imaginary = it.add(it.mul(a, c), it.mul(b, d)), it.sub(it.mul(b, c), it.mul(a, d))
    return it.div(real, norm), it.div(imaginary, norm)


def divide(it: Reals[T], lhs: Pair[T], rhs: Pair[T]) -> Pair[T]:
    """Smith's method, which scales by the greater part of the divisor. Zeros and infinities follow C's Annex G."""
    (a, b), (c, d) = lhs, rhs
    ratio = it.div(c, d)
    scale = it.add(d, it.mul(ratio, c))
    by_imaginary = it.div(it.add(it.mul(a, ratio), b), scale), it.div(it.sub(it.mul(b, ratio), a), scale)
    ratio = it.div(d, c)
    scale = it.add(c, it.mul(ratio, d))
    by_real = it.div(it.add(a, it.mul(b, ratio)), scale), it.div(it.sub(b, it.mul(a, ratio)), scale)

    zero = it.constant(0)
    c_is_zero = it.compare("oeq", c_size := it.abs(c), zero)
    d_is_zero = it.compare("oeq", d_size := it.abs(d), zero)
    has_number = it.either(it.compare("ord", a, zero), it.compare("ord", b, zero))
    is_over_zero = it.both(has_number, it.both(c_is_zero, d_is_zero))
    signed_infinity = it.copysign(infinity := it.constant(math.inf), c)
    over_zero = it.mul(signed_infinity, a), it.mul(signed_infinity, b)

    def is_finite(*sizes: T) -> T:
        return it.both(*[it.compare("one", size, infinity) for size in sizes])

    def direction(is_infinite: T, part: T) -> T:
        return it.copysign(it.select(is_infinite, one, zero), part)

    divisor_is_finite = is_finite(c_size, d_size)
    a_is_infinite = it.compare("oeq", a_size := it.abs(a), infinity)
    b_is_infinite = it.compare("oeq", b_size := it.abs(b), infinity)
    is_infinite = it.both(it.either(a_is_infinite, b_is_infinite), divisor_is_finite)
    one = it.constant(1)
    x, y = direction(a_is_infinite, a), direction(b_is_infinite, b)
    real = it.mul(infinity, it.add(it.mul(x, c), it.mul(y, d)))
    subtracted = it.mul(x, d)
    infinite = real, it.mul(infinity, it.sub(it.mul(y, c), subtracted))

    dividend_is_finite = is_finite(a_size, b_size)
    c_is_infinite, d_is_infinite = it.compare("oeq", c_size, infinity), it.compare("oeq", d_size, infinity)
    is_over_infinity = it.both(dividend_is_finite, it.either(c_is_infinite, d_is_infinite))
    x, y = direction(c_is_infinite, c), direction(d_is_infinite, d)
    real = it.mul(zero, it.add(it.mul(a, x), it.mul(b, y)))
    over_infinity = real, it.mul(zero, it.sub(it.mul(b, x), it.mul(a, y)))

    special = quotient = _select(it, it.compare("olt", c_size, d_size), by_imaginary, by_real)
    for holds, value in ((is_over_infinity, over_infinity), (is_infinite, infinite), (is_over_zero, over_zero)):
        special = _select(it, holds, value, special)
    return _select(it, it.both(*[it.compare("uno", part, zero) for part in quotient]), special, quotient)


def _select(it: Reals[T], condition: T, if_true: Pair[T], if_false: Pair[T]) -> Pair[T]:
    return it.select(condition, if_true[0], if_false[0]), it.select(condition, if_true[1], if_false[1])


def plain_magnitude(it: Reals[T], number: Pair[T]) -> T:
    """The squares overflow or vanish long before the magnitude does."""
    return it.sqrt(it.add(*[it.mul(part, part) for part in number]))


def magnitude(it: Reals[T], number: Pair[T]) -> T:
    """Scales by the greater part. Two zeros or two infinities have no ratio, and count as having the ratio 1."""
    sizes, one = (it.abs(number[0]), it.abs(number[1])), it.constant(1)
    small, large = _select(it, it.compare("olt", *sizes), sizes, (sizes[1], sizes[0]))
    ratio = it.select(it.compare("oeq", small, large), one, it.div(small, large))
    return it.mul(large, it.sqrt(it.add(one, it.mul(ratio, ratio))))
