"""Counts the trips of loops whose bounds are known."""

from pyopt.dialects import arith
from pyopt.dialects.scf.ops import For
from pyopt.ir.attributes import Attribute, IntegerAttr, to_signed, to_unsigned
from pyopt.ir.effects import constant_of
from pyopt.ir.graph import Value
from pyopt.ir.indices import StaticOrDynamic
from pyopt.ir.types import Type
from pyopt.support.memo import memoized


def trips_of(loop: For) -> int | None:
    lower, upper, step = loop.operands[:3]
    return count_trips(lower, upper, step, loop.unsigned)


def count_trips(
    lower: StaticOrDynamic, upper: StaticOrDynamic, step: StaticOrDynamic, unsigned: bool = False
) -> int | None:
    """How often a loop with these bounds runs, or `None`. A step must be positive: any other counts as no trip."""
    distance, stride = _distance(lower, upper, unsigned), constant_bound(step, unsigned)
    if (distance is not None and distance <= 0) or (stride is not None and stride <= 0):
        return 0
    return (distance + stride - 1) // stride if distance and stride else None


def constant_bound(bound: StaticOrDynamic, unsigned: bool = False) -> int | None:
    """A constant as a loop reads it: with a sign, unless the loop is unsigned."""
    if isinstance(bound, int):
        return bound
    constant = constant_of(bound)
    return None if constant is None else _as_bound(constant, bound.type, unsigned)


@memoized
def _as_bound(constant: Attribute, type: Type, unsigned: bool) -> int | None:
    if not isinstance(constant, IntegerAttr):
        return None
    width = arith.element_width(type)
    return to_unsigned(constant.value, width) if unsigned else to_signed(constant.value, width)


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
