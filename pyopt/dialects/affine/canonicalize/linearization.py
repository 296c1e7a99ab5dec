"""Simplifies the splitting of indices into digits, and the joining of digits."""

import math
import operator
from collections.abc import Iterator, Sequence
from itertools import takewhile
from typing import NamedTuple

from pyopt.dialects._shaped.slice_ops import with_constants
from pyopt.dialects.affine.arithmetic import Apply
from pyopt.dialects.affine.linearization import BasisOp, DelinearizeIndex, LinearizeIndex
from pyopt.dialects.affine.validity import is_only_dimension
from pyopt.ir.affine_expr import AffineConstant, AffineExpr, AffineSymbol
from pyopt.ir.affine_map import AffineMap
from pyopt.ir.attributes import IntegerAttr
from pyopt.ir.dominance import Dominance
from pyopt.ir.effects import integer_of
from pyopt.ir.graph import Value
from pyopt.ir.indices import StaticOrDynamic
from pyopt.ir.operation import Op
from pyopt.ir.types import index
from pyopt.rewrite.folding import Folded, fold
from pyopt.rewrite.patterns import canonicalization
from pyopt.rewrite.rewriter import Rewriter

Bounds = Sequence[StaticOrDynamic | None]


@fold
def static_basis(op: DelinearizeIndex | LinearizeIndex) -> Folded:
    basis = with_constants(op.basis, lambda bound: bound > 0)
    if basis == op.basis:
        return None
    op.set_basis(basis)
    return op


def _static_inner_basis(op: BasisOp) -> list[int] | None:
    return None if op.dynamic_basis else [bound for bound in op.inner_basis if isinstance(bound, int)]


@fold
def fold_delinearize(op: DelinearizeIndex) -> Folded:
    if len(op.digits) == 1:
        return op.linear
    rest, basis = integer_of(op.linear), _static_inner_basis(op)
    if rest is None or basis is None:
        return None
    digits = []
    for bound in reversed(basis):
        rest, digit = divmod(rest, bound)
        digits.append(digit)
    return [IntegerAttr(digit, index) for digit in (rest, *reversed(digits))]


@fold
def fold_linearize(op: LinearizeIndex) -> Folded:
    if len(op.digits) == 1:
        return op.digits[0]
    digits = [digit for digit in map(integer_of, op.digits) if digit is not None]
    if len(digits) < len(op.digits) or (basis := _static_inner_basis(op)) is None:
        return None
    return IntegerAttr(sum(digit * math.prod(basis[at:]) for at, digit in enumerate(digits)), index)


def _split(rewriter: Rewriter, linear: Value, bounds: Bounds) -> Sequence[Value]:
    return rewriter.add(DelinearizeIndex.build(linear, bounds)).digits if bounds else ()


def _join(rewriter: Rewriter, digits: Sequence[Value], bounds: Bounds, disjoint: bool) -> Value:
    return rewriter.value(LinearizeIndex.build(digits, bounds, disjoint)) if digits else rewriter.constant(0)


def _common_prefix(first: Sequence[object], second: Sequence[object]) -> int:
    """How many leading entries are equal."""
    return sum(takewhile(bool, map(operator.eq, first, second)))


@canonicalization
def drop_unit_digits(op: DelinearizeIndex, rewriter: Rewriter) -> list[Value] | None:
    """A digit below 1 is 0."""
    if 1 not in op.bounds:
        return None
    zero = rewriter.constant(0)
    others = iter(_split(rewriter, op.linear, [bound for bound in op.bounds if bound != 1]))
    return [zero if bound == 1 else next(others) for bound in op.bounds]


@canonicalization
def cancel_common_tail(op: DelinearizeIndex, rewriter: Rewriter) -> Sequence[Value] | None:
    """The last digits come back as they were joined, as far as both bases agree."""
    joined = op.linear.owner
    if not (isinstance(joined, LinearizeIndex) and joined.disjoint):
        return None
    common = _common_prefix(op.basis[::-1], joined.basis[::-1])
    if not common:
        return None
    if op.bounds == joined.bounds:
        return joined.digits
    head = _join(rewriter, joined.digits[:-common], joined.bounds[:-common], disjoint=True)
    return [*_split(rewriter, head, op.bounds[:-common]), *joined.digits[-common:]]


@canonicalization
def split_last_digit(op: DelinearizeIndex, rewriter: Rewriter) -> list[Value] | None:
    """Where several last bounds multiply to the last bound of a join, their digits come from that one alone."""
    joined = op.linear.owner
    if not (isinstance(joined, LinearizeIndex) and joined.disjoint and isinstance(joined.bounds[-1], int)):
        return None
    product = 1
    for count, bound in enumerate(reversed(op.static_basis), start=1):
        if bound is None:
            break
        product *= bound
        if product == joined.bounds[-1] and count > 1:
            head = _join(rewriter, joined.digits[:-1], joined.bounds[:-1], disjoint=True)
            leading = _split(rewriter, head, op.bounds[:-count])
            return [*leading, *_split(rewriter, joined.digits[-1], op.bounds[-count:])]
    return None


class _Run(NamedTuple):
    """Adjacent digits of `split` that a join takes in the same order, from its digit `start` on."""

    split: DelinearizeIndex
    start: int
    split_start: int
    length: int


@canonicalization
def cancel_runs_of_digits(op: LinearizeIndex, rewriter: Rewriter) -> bool:
    """Digits that are split only to be joined again become one wider digit."""
    runs = list(_runs(op))
    if not runs:
        return False
    digits, bounds = list[Value](op.digits), op.bounds
    resplit: list[tuple[Op, list[Value]]] = []
    for split, start, split_start, length in reversed(runs):
        merged = bounds[start : start + length]
        with rewriter.at(split.block, split):
            width = _product(rewriter, merged)
            digit: Value = split.linear
            if length < len(split.digits):
                own = split.bounds[split_start : split_start + length]
                is_promised = op.disjoint and all(set(it.users) <= {op} for it in split.digits)
                if merged[0] in (own[0], None) or is_promised:
                    own, own_width = merged, width
                else:  # only a disjoint join promises its outer bound, and only for itself
                    own_width = _product(rewriter, own)
                wide_bounds = [*split.bounds[:split_start], own_width, *split.bounds[split_start + length :]]
                wide = _split(rewriter, split.linear, wide_bounds)
                digit = wide[split_start]
                narrow = _split(rewriter, digit, own)
                resplit.append((split, [*wide[:split_start], *narrow, *wide[split_start + 1 :]]))
        digits[start : start + length], bounds[start : start + length] = [digit], [width]
    rewriter.replace(op, LinearizeIndex.build(digits, bounds, op.disjoint))
    for old, replacement in resplit:
        rewriter.replace(old, replacement)
    return True


def _runs(op: LinearizeIndex) -> Iterator[_Run]:
    """At most one for each split."""
    seen, start = set[Op](), 0
    while start < len(op.digits):
        run = _run_at(op, start)
        if run and run.split not in seen:
            seen.add(run.split)
            yield run
            start += run.length
        else:
            start += 1


def _run_at(op: LinearizeIndex, start: int) -> _Run | None:
    split, split_start = op.digits[start].owner, op.digits[start].index
    if not isinstance(split, DelinearizeIndex):
        return None
    ours = list(zip(op.digits, op.bounds, strict=True))[start:]
    theirs = list(zip(split.digits, split.bounds, strict=True))[split_start:]
    is_leading = split_start == 0 and (start == 0 or (op.disjoint and not split.has_outer_bound))
    if ours[0] != theirs[0] and not is_leading:
        return None
    length = 1 + _common_prefix(ours[1:], theirs[1:])
    both = op.bounds[start : start + length], split.bounds[split_start : split_start + length]
    if length > 1 and all(_can_multiply_before(split, bounds) for bounds in both):
        return _Run(split, start, split_start, length)
    return None


def _can_multiply_before(op: Op, bounds: Bounds) -> bool:
    """Their product is an `affine.apply` that takes them as symbols."""
    values = [bound for bound in bounds if isinstance(bound, Value)]
    if not 0 < math.prod(bound for bound in bounds if isinstance(bound, int)) < 1 << 63:
        return False
    return all(Dominance().dominates(value, op) and not is_only_dimension(value) for value in values)


def _product(rewriter: Rewriter, bounds: Bounds) -> StaticOrDynamic | None:
    product: AffineExpr = AffineConstant(1)
    symbols: list[Value] = []
    for bound in bounds:
        if bound is None:
            return None
        if isinstance(bound, int):
            product *= bound
        else:
            product *= AffineSymbol(len(symbols))
            symbols.append(bound)
    return rewriter.value(Apply(symbols, map=AffineMap(0, len(symbols), (product,)))) if symbols else product.constant


@canonicalization
def drop_leading_zero(op: LinearizeIndex, rewriter: Rewriter) -> Value | None:
    return _join(rewriter, op.digits[1:], op.bounds[1:], op.disjoint) if integer_of(op.digits[0]) == 0 else None


@canonicalization
def drop_unit_bounds(op: LinearizeIndex, rewriter: Rewriter) -> Value | None:
    """A digit that is 0, with a bound of 1, adds nothing and scales nothing."""
    kept = [
        (digit, bound)
        for digit, bound in zip(op.digits, op.bounds, strict=True)
        if bound != 1 or not (op.disjoint or integer_of(digit) == 0)
    ]
    if len(kept) == len(op.digits):
        return None
    return _join(rewriter, [digit for digit, _ in kept], [bound for _, bound in kept], op.disjoint)
