"""Brings an affine expression into a normal form: a sum of multiples of distinct terms, in a fixed order."""

import math
from collections.abc import Sequence

from pyopt.editions import Change, current_edition
from pyopt.ir.affine_expr import (
    AffineBinary,
    AffineConstant,
    AffineDim,
    AffineExpr,
    AffineSymbol,
    AffineVariable,
    Operator,
    combine,
)
from pyopt.ir.affine_map import AffineMap

SEMI_AFFINE_SUMS = Change("2021-11-16", "sums are reordered even if they multiply or divide by a symbol")

_LARGEST_GROWTH = 50  # each nested `mod` can double the size of the normal form
_ZERO, _ONE = AffineConstant(0), AffineConstant(1)

# The coefficient of each term. A term is a variable, a quotient, a product with a symbol, or the constant 1.
Sum = dict[AffineExpr, int]


def simplify_map(map: AffineMap) -> AffineMap:
    return map.replace(results=tuple([simplify(result, map.dims, map.symbols) for result in map.results]))


def simplify(expr: AffineExpr, dims: int, symbols: int) -> AffineExpr:
    """An equal expression over the same `dims` dimensions and `symbols` symbols."""
    if not isinstance(expr, AffineBinary):
        return expr
    if not expr.is_linear:
        expr = _cancel_symbols(expr)
    if not (expr.is_linear or current_edition().has(SEMI_AFFINE_SUMS)):
        return expr
    flattener = _Flattener()
    try:
        total = flattener.flatten(expr)
    except ArithmeticError:
        return expr
    plain = flattener.rebuild(total)
    if plain.size > _LARGEST_GROWTH * expr.size:
        return expr
    if expr.is_linear or plain is expr:
        return plain
    return _add_up(total, _by_variable(flattener.terms_of(total), max(dims, symbols)))


def coefficients(expr: AffineExpr, variables: Sequence[AffineExpr]) -> list[int] | None:
    """The factor of each variable and then the constant term, if `expr` has no other terms."""
    divisions = (part for part in expr.walk() if isinstance(part, AffineBinary) and part.operator not in ("+", "*"))
    if not expr.is_linear or any(divisions):
        return None
    try:
        total = _Flattener().flatten(expr)
    except OverflowError:
        return None
    return [total.get(term, 0) for term in (*variables, _ONE)]


class _Flattener:
    def __init__(self) -> None:
        self.compound: dict[AffineExpr, int] = {}  # the terms that are no variables, numbered as they turn up
        self._sums: dict[AffineExpr, Sum] = {}  # composed maps repeat their parts many times over

    def flatten(self, expr: AffineExpr) -> Sum:
        """Raises `ArithmeticError` if a divisor isn't positive or a coefficient outgrows 64 bits."""
        if isinstance(expr, AffineConstant):
            return {_ONE: expr.value}
        if not isinstance(expr, AffineBinary):
            return {expr: 1}
        if expr.operator in ("+", "*"):
            return self._flatten_operation(expr)
        if expr not in self._sums:
            self._sums[expr] = self._flatten_operation(expr)
        return dict(self._sums[expr])

    def _flatten_operation(self, expr: AffineBinary) -> Sum:
        left, right = self.flatten(expr.left), self.flatten(expr.right)
        if expr.operator == "+":
            return _plus(left, right)
        if any(coefficient and term is not _ONE for term, coefficient in right.items()):
            return self._term(combine(expr.operator, self.rebuild(left), self.rebuild(right)))
        constant = right.get(_ONE, 0)
        if expr.operator == "*":
            return _plus({}, left, constant)
        if constant <= 0:
            raise ZeroDivisionError
        if expr.operator == "mod":
            return _plus(left, self._quotient("floordiv", left, constant), -constant)
        return self._quotient(expr.operator, left, constant)

    def _quotient(self, operator: Operator, dividend: Sum, divisor: int) -> Sum:
        common = math.gcd(divisor, *dividend.values())
        reduced = {term: coefficient // common for term, coefficient in dividend.items()}
        if common == divisor:
            return reduced
        return self._term(combine(operator, self.rebuild(reduced), AffineConstant(divisor // common)))

    def _term(self, expr: AffineExpr) -> Sum:
        if not isinstance(expr, AffineBinary):
            return self.flatten(expr)
        self.compound.setdefault(expr, len(self.compound))
        return {expr: 1}

    def terms_of(self, total: Sum) -> list[AffineExpr]:
        """Dimensions, then symbols, then the other terms. The constant is left out."""

        def rank(term: AffineExpr) -> tuple[int, int]:
            return (term.is_symbolic, term.position) if isinstance(term, AffineVariable) else (2, self.compound[term])

        return sorted([term for term, coefficient in total.items() if coefficient and term is not _ONE], key=rank)

    def rebuild(self, total: Sum) -> AffineExpr:
        return _add_up(total, self.terms_of(total))


def _plus(total: Sum, other: Sum, factor: int = 1) -> Sum:
    """Adds a multiple of `other` to `total`, in place."""
    for term, coefficient in other.items():
        total[term] = total.get(term, 0) + coefficient * factor
        if not -(1 << 63) <= total[term] < 1 << 63:
            raise OverflowError
    return total


def _add_up(total: Sum, terms: list[AffineExpr]) -> AffineExpr:
    return sum((term * total[term] for term in terms), _ZERO) + total.get(_ONE, 0)


def _by_variable(terms: list[AffineExpr], variables: int) -> list[AffineExpr]:
    """Groups terms by the position of their first variable, as in `d0 + d0 * s0 + s0 + d1`. Deeper ones go last."""

    def rank(numbered: tuple[int, AffineExpr]) -> tuple[int, int, int]:
        number, term = numbered
        match term:
            case AffineDim(position):
                return position, 0, -len(terms)
            case AffineBinary(_, AffineDim(position), AffineConstant()):
                return position, 0, -number
            case AffineBinary(_, AffineDim(position), AffineSymbol(other)):
                return position, 1, other
            case AffineSymbol(position) | AffineBinary(_, AffineSymbol(position), AffineSymbol() | AffineConstant()):
                return position, 2, number
        return variables, 0, number

    return [term for _, term in sorted(enumerate(terms), key=rank)]


def _cancel_symbols(expr: AffineExpr) -> AffineExpr:
    """Carries out divisions by a symbol that leave no remainder."""
    if not isinstance(expr, AffineBinary):
        return expr
    operator, left, right = expr.operator, _cancel_symbols(expr.left), _cancel_symbols(expr.right)
    if operator == "mod" and (_is_rounded_down(left, right) or _exact_quotient(left, right)):
        return _ZERO
    if operator in ("floordiv", "ceildiv") and (quotient := _rounded_quotient(operator, left, right)):
        return quotient
    return combine(operator, left, right)


def _rounded_quotient(operator: Operator, dividend: AffineExpr, symbol: AffineExpr) -> AffineExpr | None:
    """Two divisions that round the same way can swap places."""
    if isinstance(dividend, AffineBinary) and dividend.operator == operator:
        inner = _rounded_quotient(operator, dividend.left, symbol)
        return inner and combine(operator, inner, dividend.right)
    return _exact_quotient(dividend, symbol)


def _exact_quotient(dividend: AffineExpr, symbol: AffineExpr) -> AffineExpr | None:
    if not isinstance(symbol, AffineSymbol):
        return None
    if not isinstance(dividend, AffineBinary):
        return _ONE if dividend is symbol else _ZERO if dividend is _ZERO else None
    left, right = _exact_quotient(dividend.left, symbol), _exact_quotient(dividend.right, symbol)
    if dividend.operator == "*":
        return left * dividend.right if left else right and dividend.left * right
    return combine(dividend.operator, left, right) if left and right and dividend.operator in ("+", "mod") else None


def _is_rounded_down(expr: AffineExpr, modulus: AffineExpr) -> bool:
    """Whether `expr` is `x - x mod modulus` for some `x`."""
    for summand in expr.summands():
        match summand:
            case AffineBinary("*", AffineBinary("mod", dividend, divisor) as remainder, AffineConstant(-1)):
                if divisor is modulus and _are_equal(expr + remainder, dividend):
                    return True
    return False


def _are_equal(first: AffineExpr, second: AffineExpr) -> bool:
    try:
        return not any(_Flattener().flatten(first - second).values())
    except ArithmeticError:
        return False
