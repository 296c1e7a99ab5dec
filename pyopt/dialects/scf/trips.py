"""Counts the trips of loops whose bounds are known."""

from pyopt.dialects import arith
from pyopt.dialects.scf.ops import For
from pyopt.ir.attributes import to_signed, to_unsigned
from pyopt.ir.effects import integer_of
from pyopt.ir.graph import Value
from pyopt.ir.indices import StaticOrDynamic


def trips_of(loop: For) -> int | None:
    return count_trips(loop.lower, loop.upper, loop.step, loop.unsigned)


def count_trips(
    lower: StaticOrDynamic, upper: StaticOrDynamic, step: StaticOrDynamic, unsigned: bool = False
) -> int | None:
    """How often a loop with these bounds runs, or `None`. A step must be positive: any other counts as no trip."""
    distance, stride = _distance(lower, upper, unsigned), constant_bound(step, unsigned)
    if any(number is not None and number <= 0 for number in (distance, stride)):
        return 0
    return (distance + stride - 1) // stride if distance and stride else None


def constant_bound(bound: StaticOrDynamic, unsigned: bool = False) -> int | None:
    """A constant as a loop reads it: with a sign, unless the loop is unsigned."""
    number = integer_of(bound)
    if number is None or isinstance(bound, int):
        return number
    width = arith.element_width(bound.type)
    return to_unsigned(number, width) if unsigned else to_signed(number, width)


def _distance(lower: StaticOrDynamic, upper: StaticOrDynamic, unsigned: bool) -> int | None:
    first, end = constant_bound(lower, unsigned), constant_bound(upper, unsigned)
    if first is not None and end is not None:
        return end - first
    if lower is upper:
        return 0
    match upper:
        case Value(owner=arith.AddI() as addition) if addition.lhs is lower:
            cannot_wrap = ("nuw" if unsigned else "nsw") in addition.overflow
            return constant_bound(addition.rhs, unsigned) if cannot_wrap else None
    return None
