"""Indices as formulas of variables.

A remainder is kept as `x - (x // n) * n`. An index that one reshape splits and another joins again is then the same
formula as before, with no division left.
"""

import math
from collections.abc import Iterable, Mapping, Sequence
from functools import reduce
from typing import Any

from pyopt.analysis.formulas import Formula, Range, Unknown, maximum, minimum
from pyopt.ir.affine_expr import AffineBinary, AffineDim, AffineExpr

Point = tuple[Formula, ...]  # an index for each axis

ZERO, ONE = Formula(0), Formula(1)
LANES = 4  # in a vector
_USUAL_SIZE = 64  # what a size is taken to be where a choice depends on it, and it is not known


class Variable:
    """A number from 0 to below `extent`. As a formula it is `index`, whose `inputs` name the variable."""

    def __init__(self, extent: Formula) -> None:
        self.extent = extent
        self.index = Unknown(self, Range(0, max(extent.range.most - 1, 0)), upper=[extent - 1]).formula


LANE = Variable(Formula(LANES))  # an element whose indices have it is a vector


def has_lanes(point: Iterable[Formula]) -> bool:
    return any(LANE in index.inputs for index in point)


def variables_in(point: Iterable[Formula]) -> dict[Variable, None]:
    return {key: None for index in point for key in index.inputs if isinstance(key, Variable)}


def estimate(*sizes: Formula) -> int:
    """The product of the sizes, or a guess at it."""
    guesses = [size.constant + _USUAL_SIZE * sum(size.terms.values()) for size in sizes]
    return math.prod(max(guess, 1) if size.terms else guess for size, guess in zip(sizes, guesses, strict=True))


def times(left: Formula, right: Formula) -> Formula:
    """Multiplied out, so that equal terms of two products cancel."""
    if not (left.terms and right.terms):
        return left * right
    total = left * right.constant + (right - right.constant) * left.constant
    for mine, factor in left.terms.items():
        for theirs, other in right.terms.items():
            total += mine.formula * theirs.formula * (factor * other)
    return total


def product(sizes: Iterable[Formula]) -> Formula:
    return reduce(times, sizes, ONE)


def quotient(dividend: Formula, divisor: Formula) -> Formula:
    """Rounded down. The divisor is positive wherever the result is used."""
    if divisor.terms:
        return dividend // divisor
    if (by := divisor.constant) <= 1:
        return dividend
    whole, rest = _multiples(dividend, by)
    for common in sorted({math.gcd(factor, by) for factor in rest.terms.values()} - {1}, reverse=True):
        coarse, fine = _multiples(rest, common)
        if Range(0, common - 1).covers(fine.range):  # as in (4 * i + lane) // 8, which is i // 2
            return whole + quotient(coarse, Formula(by // common))
    match [(unknown.key, factor) for unknown, factor in rest.terms.items()]:
        case [(("floordiv", Formula() as inner, Formula() as first), 1)] if not (first.terms or rest.constant):
            return whole + quotient(inner, first * by)
    return whole + rest // by


def _multiples(number: Formula, by: int) -> tuple[Formula, Formula]:
    """`whole` and `rest`, so that the number is `whole * by + rest`."""
    whole = Formula(
        number.constant // by, {it: factor // by for it, factor in number.terms.items() if factor % by == 0}
    )
    return whole, number - whole * by


def rounded_up(dividend: Formula, divisor: int) -> Formula:
    return quotient(dividend + (divisor - 1), Formula(divisor))


def join(point: Sequence[Formula], shape: Sequence[Formula]) -> Formula:
    """The position of a point in row-major order."""
    position = ZERO
    for index, size in zip(point, shape, strict=True):
        position = times(position, size) + index
    return position


def split(position: Formula, shape: Sequence[Formula]) -> Point:
    """The point at a position in row-major order."""
    point = [ZERO] * len(shape)
    axes = [axis for axis, size in enumerate(shape) if size != ONE]
    for axis in reversed(axes[1:]):
        outer = quotient(position, shape[axis])
        point[axis], position = position - times(outer, shape[axis]), outer
    if axes:
        point[axes[0]] = position
    return tuple(point)


def clamp(index: Formula, size: Formula) -> Formula:
    """The nearest index that lies within the size."""
    return maximum(minimum(index, size - 1), ZERO)


def substitute(index: Formula, replacements: Mapping[Variable, Formula]) -> Formula:
    if not any(key in replacements for key in index.inputs):
        return index
    total = Formula(index.constant)
    for unknown, factor in index.terms.items():
        total += _replaced(unknown, replacements) * factor
    return total


def _replaced(unknown: Unknown, replacements: Mapping[Variable, Formula]) -> Formula:
    key: Any = unknown.key
    match key:
        case Variable() if key in replacements:
            return replacements[key]
        case (str(operator), *operands):
            parts = [substitute(operand, replacements) for operand in operands]
            return minimum(*parts) if operator == "min" else (times if operator == "*" else quotient)(*parts)
    return unknown.formula


def subscript_at(subscript: AffineExpr, loops: Sequence[Formula]) -> Formula:
    """A result of an indexing map, given the index of each loop."""
    if isinstance(subscript, AffineDim):
        return loops[subscript.position]
    if not isinstance(subscript, AffineBinary):
        return Formula(subscript.constant or 0)
    left, right = subscript_at(subscript.left, loops), subscript_at(subscript.right, loops)
    match subscript.operator:
        case "+":
            return left + right
        case "*":
            return times(left, right)
        case "mod":
            return left - times(quotient(left, right), right)
    return quotient(left if subscript.operator == "floordiv" else left + right - 1, right)
