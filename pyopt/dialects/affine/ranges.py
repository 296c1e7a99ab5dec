"""Simplifies maps with what the bounds and steps of affine loops say about their induction variables."""

import math
from typing import NamedTuple

from pyopt.dialects.affine.bound_map import BoundMap
from pyopt.dialects.affine.control import For
from pyopt.editions import Change, current_edition
from pyopt.ir.affine_expr import AffineBinary, AffineConstant, AffineDim, AffineExpr, combine, compute
from pyopt.ir.affine_simplify import coefficients
from pyopt.ir.graph import Block, Value
from pyopt.support.memo import memoized

LOOP_RANGES = Change("2022-10-04", "affine maps are simplified with the ranges of induction variables")


class Range(NamedTuple):
    """Both ends are included. An end that isn't known is infinite."""

    low: float = -math.inf
    high: float = math.inf

    def times(self, factor: int) -> "Range":
        return Range(*sorted((self.low * factor, self.high * factor))) if factor else Range(0, 0)


def range_of(expr: AffineExpr, bound: BoundMap) -> Range:
    """The values that `expr`, over the operands of `bound`, can take."""
    match expr:
        case AffineBinary("floordiv" | "ceildiv" as operator, left, AffineConstant(divisor)) if divisor > 0:
            ends = range_of(left, bound)
            return Range(*[end if math.isinf(end) else compute(operator, int(end), divisor) or 0 for end in ends])
        case AffineBinary("mod", left, AffineConstant(modulus)) if modulus > 0:
            low, high = range_of(left, bound)
            wraps = math.isinf(high - low) or low // modulus != high // modulus
            return Range(0, modulus - 1) if wraps else Range(low % modulus, high % modulus)
    if not (factors := coefficients(expr, bound.map.variables)):
        return Range()
    *factors, constant = factors
    parts = [_value_range(value).times(factor) for value, factor in zip(bound.operands, factors, strict=True)]
    return Range(constant + sum(part.low for part in parts), constant + sum(part.high for part in parts))


def simplify_divisions(expr: AffineExpr, bound: BoundMap) -> AffineExpr:
    """Carries out the divisions and remainders whose outcome the ranges decide."""

    @memoized  # composed maps repeat their parts many times over
    def simplified(part: AffineExpr) -> AffineExpr:
        if not isinstance(part, AffineBinary):
            return part
        return _carry_out(combine(part.operator, simplified(part.left), simplified(part.right)), bound)

    return simplified(expr) if current_edition().has(LOOP_RANGES) else expr


def _carry_out(expr: AffineExpr, bound: BoundMap) -> AffineExpr:
    match expr:
        case AffineBinary("floordiv" | "ceildiv", left, AffineConstant(divisor)) if divisor > 0:
            low, high = range_of(expr, bound)
            if low == high:
                return AffineConstant(int(low))
            if expr.operator == "floordiv" and (split := _split_off_remainder(left, bound)):
                multiple, _ = split
                if divisor % _divisor(multiple, bound) == 0:
                    return multiple // divisor
        case AffineBinary("mod", left, AffineConstant(modulus)) if modulus > 0:
            low, high = range_of(left, bound)
            if low >= 0 and high < modulus:
                return left
            multiple, remainder = _split_off_remainder(left, bound) or (left, AffineConstant(0))
            if _divisor(multiple, bound) % modulus == 0:
                return remainder % modulus
    return expr


def drop_dominated(bound: BoundMap, is_max: bool) -> BoundMap:
    """Drops each result that another one always beats or equals, in a maximum or a minimum."""
    if not (bound.operands and current_edition().has(LOOP_RANGES)):
        return bound
    ranges = [range_of(result, bound) for result in bound.map.results]
    scores = ranges if is_max else [span.times(-1) for span in ranges]

    def beats(other: int, own: int) -> bool:
        """Of two equal constants, the first one wins."""
        return scores[other].low >= scores[own].high and (other < own or scores[other] != scores[own])

    kept = []
    for own, (result, (low, high)) in enumerate(zip(bound.map.results, ranges, strict=True)):
        if not any(beats(other, own) for other in range(len(scores))):
            kept.append(AffineConstant(int(low)) if low == high else result)
    return bound.with_results(kept)


def _loop_of(value: Value) -> For | None:
    loop = value.owner.parent_op if isinstance(value.owner, Block) else None
    return loop if isinstance(loop, For) and value.index == 0 else None


def _value_range(value: Value) -> Range:
    loop = _loop_of(value)
    if not loop or loop.trip_count == 0:
        return Range()
    lower, upper = loop.lower.constant, loop.upper.constant
    if lower is not None and loop.trip_count:
        return Range(lower, lower + (loop.trip_count - 1) * loop.step)
    return Range(-math.inf if lower is None else lower, math.inf if upper is None else upper - 1)


def _divisor(expr: AffineExpr, bound: BoundMap) -> int:
    """A number that divides every value of `expr`."""
    if isinstance(expr, AffineDim) and (loop := _loop_of(bound.operand(expr))):
        return math.gcd(loop.step, *[result.divisor for result in loop.lower_map.results])
    return expr.divisor or 1


def _split_off_remainder(expr: AffineExpr, bound: BoundMap) -> tuple[AffineExpr, AffineExpr] | None:
    """Reads a sum as a multiple of some number, and a remainder that is less than that number."""
    if isinstance(expr, AffineBinary) and expr.operator == "+":
        for multiple, remainder in ((expr.left, expr.right), (expr.right, expr.left)):
            low, high = range_of(remainder, bound)
            if isinstance(remainder, AffineDim | AffineConstant) and low >= 0 and high < _divisor(multiple, bound):
                return multiple, remainder
    return None
