"""Simplifies maps with what the bounds and steps of affine loops say about their induction variables."""

import math

from pyopt.analysis.bounds import Bounds
from pyopt.analysis.formulas import Range
from pyopt.dialects.affine.bound_map import BoundMap
from pyopt.dialects.affine.control import For
from pyopt.editions import Change
from pyopt.ir.affine_expr import AffineBinary, AffineConstant, AffineDim, AffineExpr, combine
from pyopt.ir.graph import Block, Value
from pyopt.ir.operation import Op
from pyopt.rewrite.releases import follows
from pyopt.support.memo import memoized

LOOP_RANGES = Change("2022-10-04", "affine maps are simplified with the ranges of induction variables")


def range_of(expr: AffineExpr, bound: BoundMap) -> Range:
    """The values that `expr`, over the operands of `bound`, can take."""
    return Bounds(follows=_may_run).results(bound.map.replace(results=(expr,)), bound.operands)[0].range


def _may_run(op: Op) -> bool:
    """Only affine loops count here, so that maps come out as they do in mlir-opt."""
    return isinstance(op, For) and op.trip_count != 0


def simplify_divisions(expr: AffineExpr, bound: BoundMap) -> AffineExpr:
    """Carries out the divisions and remainders whose outcome the ranges decide."""

    @memoized  # composed maps repeat their parts many times over
    def simplified(part: AffineExpr) -> AffineExpr:
        if not isinstance(part, AffineBinary):
            return part
        return _carry_out(combine(part.operator, simplified(part.left), simplified(part.right)), bound)

    return simplified(expr) if follows(LOOP_RANGES) else expr


def _carry_out(expr: AffineExpr, bound: BoundMap) -> AffineExpr:
    match expr:
        case AffineBinary("floordiv" | "ceildiv", left, AffineConstant(divisor)) if divisor > 0:
            low, high = range_of(expr, bound)
            if low == high:
                return AffineConstant(low)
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
    if not (bound.operands and follows(LOOP_RANGES)):
        return bound
    ranges = [range_of(result, bound) for result in bound.map.results]
    scores = ranges if is_max else [Range(-most, -least) for least, most in ranges]

    def beats(other: int, own: int) -> bool:
        """Of two equal constants, the first one wins."""
        return scores[other].least >= scores[own].most and (other < own or scores[other] != scores[own])

    kept = []
    for own, (result, (low, high)) in enumerate(zip(bound.map.results, ranges, strict=True)):
        if not any(beats(other, own) for other in range(len(scores))):
            kept.append(AffineConstant(low) if low == high else result)
    return bound.with_results(kept)


def _loop_of(value: Value) -> For | None:
    loop = value.owner.parent_op if isinstance(value.owner, Block) else None
    return loop if isinstance(loop, For) and value.index == 0 else None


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
