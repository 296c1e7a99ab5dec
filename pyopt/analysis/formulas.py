"""Integers that aren't known until run time: a constant plus multiples of *unknowns*.

The arithmetic is exact, and never wraps around. What isn't linear, such as a quotient or a minimum, becomes a new
unknown that remembers its bounds. To bound a formula, its unknowns are replaced by their bounds, the latest first, so
that the earlier ones get a chance to cancel: if `i` is at most `n - 1`, then `n - i` is at least 1.
"""

from __future__ import annotations

import math
from collections.abc import Hashable, Iterable, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

_EFFORT = 100  # replacements for one bound; past them, each unknown counts with its own range


class Range(NamedTuple):
    """Both ends are included."""

    least: int
    most: int

    @staticmethod
    def signed(width: int) -> Range:
        half = 1 << width >> 1
        return Range(-half, max(half - 1, 0))

    @staticmethod
    def around(numbers: Iterable[int]) -> Range:
        ordered = sorted(numbers)
        return Range(ordered[0], ordered[-1])

    def covers(self, other: Range) -> bool:
        return self.least <= other.least and other.most <= self.most


class Unknown:
    """One number. Two with equal keys are the same number; a key is a size, or an operator and its operands.

    `scale` times the number is at least each formula of `lower`, and at most each of `upper`. If there are `cases`,
    the number equals one of them.
    """

    def __init__(
        self,
        key: Hashable,
        range: Range,
        divisor: int = 1,
        lower: Sequence[Formula] = (),
        upper: Sequence[Formula] = (),
        cases: Sequence[Formula] = (),
        scale: int = 1,
    ) -> None:
        self.key, self.divisor, self.scale, self.cases = key, divisor or 1, scale, cases
        self.lower, self.upper = ([bound for bound in bounds if bound.terms] for bounds in (lower, upper))
        least = max([range.least, *[-(-bound.range.least // scale) for bound in lower]])
        most = min([range.most, *[bound.range.most // scale for bound in upper]])
        least += -least % self.divisor
        self.range = Range(least, max(least, most - most % self.divisor))  # the ends cross in code that never runs
        earlier = [unknown.depth for bound in (*lower, *upper, *cases) for unknown in bound.terms]
        self.depth: int = 1 + max(earlier, default=0)
        self._hash = hash(key)

    def __hash__(self) -> int:
        return self._hash

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Unknown) and self._hash == other._hash and self.key == other.key

    @property
    def formula(self) -> Formula:
        return Formula(self.range.least) if self.range.least == self.range.most else Formula(0, {self: 1})


class Formula:
    """Build with `+`, `-`, `*`, `//`, `%` and `ceildiv`; plain integers mix in. Equal formulas are the same number."""

    def __init__(self, constant: int = 0, terms: Mapping[Unknown, int] | None = None) -> None:
        self.constant, self.terms = constant, terms or {}

    def __hash__(self) -> int:
        return hash((self.constant, frozenset(self.terms.items())))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Formula) and self.constant == other.constant and self.terms == other.terms

    @cached_property
    def range(self) -> Range:
        return Range(_Search().least(self), -_Search().least(-self))

    @property
    def divisor(self) -> int:
        """A number that divides every value. It is 0 if the formula is."""
        return math.gcd(self.constant, *[factor * unknown.divisor for unknown, factor in self.terms.items()])

    @property
    def number(self) -> int | None:
        """The value, if there can be only one."""
        return self.range.least if self.range.least == self.range.most else None

    @cached_property
    def inputs(self) -> dict[Hashable, None]:
        """The keys of the unknowns that it is computed from, and that aren't computed from others themselves."""
        found: dict[Hashable, None] = {}
        for unknown in self.terms:
            key = unknown.key
            parts = [part for part in key if isinstance(part, Formula)] if isinstance(key, tuple) else []
            found |= {inner: None for part in parts for inner in part.inputs} if parts else {key: None}
        return found

    def is_at_most(self, other: Formula | int) -> bool:
        """Whether that is sure. `False` doesn't say that it is ever greater."""
        return _Search().least(as_formula(other) - self) >= 0

    def __add__(self, other: Formula | int) -> Formula:
        other, terms = as_formula(other), dict(self.terms)
        for unknown, factor in other.terms.items():
            if total := terms.get(unknown, 0) + factor:
                terms[unknown] = total
            else:
                del terms[unknown]
        return Formula(self.constant + other.constant, terms)

    def __neg__(self) -> Formula:
        return self * -1

    def __sub__(self, other: Formula | int) -> Formula:
        return self + -as_formula(other)

    def __mul__(self, other: Formula | int) -> Formula:
        other = as_formula(other)
        if not other.terms:
            scale = other.constant
            terms = {unknown: factor * scale for unknown, factor in self.terms.items() if scale}
            return Formula(self.constant * scale, terms)
        if not self.terms:
            return other * self
        corners = Range.around(mine * theirs for mine in self.range for theirs in other.range)
        are_natural = min(self.range.least, other.range.least) >= 0
        lower = [self * other.range.least, other * self.range.least] if are_natural else []
        return Unknown(("*", self, other), corners, self.divisor * other.divisor, lower).formula

    def __floordiv__(self, other: Formula | int) -> Formula:
        other = as_formula(other)
        key = "floordiv", self, other
        if other.range.least < 0 or other.range.most == 0:
            farthest = max(map(abs, self.range))
            return Unknown(key, Range(-farthest, farthest)).formula
        corners = Range.around(mine // max(theirs, 1) for mine in self.range for theirs in other.range)
        if other.terms:
            return Unknown(key, corners, upper=[self] if self.range.least >= 0 else []).formula
        by = other.constant
        if whole := {unknown: factor // by for unknown, factor in self.terms.items() if factor % by == 0}:
            return Formula(0, whole) + (self - Formula(0, whole) * by) // by
        slack = by - math.gcd(self.divisor, by)
        return Unknown(key, corners, 1 if slack else self.divisor // by, [self - slack], [self], scale=by).formula

    def ceildiv(self, other: Formula | int) -> Formula:
        other = as_formula(other)
        return -(-self // other) if other.terms or other.constant <= 0 else (self + other - 1) // other

    def __mod__(self, other: Formula | int) -> Formula:
        """Never negative. The modulus must be positive."""
        other = as_formula(other)
        key, range = ("mod", self, other), Range(0, other.range.most - 1)
        divisor = math.gcd(self.divisor, other.divisor)
        if other.terms or other.constant <= 0:
            return Unknown(key, range, divisor, upper=[other - 1, *[self] * (self.range.least >= 0)]).formula
        quotient = self // other
        exact = self - quotient * other
        return Unknown(key, range, divisor, [exact], [exact]).formula if quotient.terms else exact

    def within(self, range: Range) -> Formula:
        """The same number, given that the program is undefined unless it lies in `range`."""
        return self if range.covers(self.range) else self.named(range)

    def named(self, range: Range | None = None) -> Formula:
        """The same number as a single unknown."""
        return Unknown(("same", self), range or self.range, self.divisor, [self], [self]).formula

    def wrapped(self, width: int) -> Formula:
        """What the low `width` bits say when they are read with a sign."""
        range = Range.signed(width)
        if range.covers(self.range):
            return self
        if not self.terms:
            return Formula((self.constant - range.least) % (1 << width) + range.least)
        return Unknown(("wrap", self, width), range, math.gcd(self.divisor, 1 << width)).formula

    def unsigned(self, width: int) -> Formula:
        """What the low `width` bits say when they are read without a sign."""
        return self % (1 << width)


def as_formula(number: Formula | int) -> Formula:
    return Formula(number) if isinstance(number, int) else number


def one_of(*cases: Formula, key: Hashable) -> Formula:
    """A number that equals one of the cases. `key` tells it from other choices among the same cases."""
    return cases[0] if len(set(cases)) == 1 else _choice(key, cases)


def minimum(*cases: Formula) -> Formula:
    rivals: list[Formula] = []
    for case in cases:
        if not any(rival.is_at_most(case) for rival in rivals):
            rivals = [*[rival for rival in rivals if not case.is_at_most(rival)], case]
    return rivals[0] if len(rivals) == 1 else _choice(("min", *rivals), rivals, upper=rivals)


def maximum(*cases: Formula) -> Formula:
    return -minimum(*[-case for case in cases])


def _choice(key: Hashable, cases: Sequence[Formula], upper: Sequence[Formula] = ()) -> Formula:
    range = Range.around(end for case in cases for end in case.range)
    return Unknown(key, range, math.gcd(*[case.divisor for case in cases]), upper=upper, cases=cases).formula


def counter(lower: Formula, upper: Formula, step: Formula, key: Hashable) -> Formula:
    """An induction variable: it starts at `lower`, grows by a positive `step`, and stays below `upper`."""
    ends = [upper - (math.gcd((upper - lower).divisor, step.divisor) or 1)]
    if not step.terms and step.constant > 1:
        ends.append(lower + (upper - lower - 1) // step * step)
    range = Range(lower.range.least, upper.range.most)
    return Unknown(key, range, math.gcd(lower.divisor, step.divisor), [lower], ends).formula


class _Search:
    """Looks for the greatest number that a formula is sure to reach."""

    def __init__(self) -> None:
        self.effort = _EFFORT

    def least(self, formula: Formula) -> int:
        terms = formula.terms
        best = formula.constant + sum(factor * unknown.range[factor < 0] for unknown, factor in terms.items())
        if len(terms) < 2 or self.effort <= 0:
            return best
        latest = max(terms, key=lambda unknown: unknown.depth)
        if latest.depth == 1:
            return best
        self.effort -= 1
        factor = terms[latest]
        rest = formula - Formula(0, {latest: factor})
        for bound in latest.lower if factor > 0 else latest.upper:
            best = max(best, -(-self.least(rest * latest.scale + bound * factor) // latest.scale))
        if latest.cases and (factor > 0 or not latest.upper):
            best = max(best, min(self.least(rest + case * factor) for case in latest.cases))
        return max(best, self.least(rest) + factor * latest.range[factor < 0])
