"""The grammar of affine expressions, maps and integer sets."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, cast

from pyopt.ir.affine_expr import (
    SORTED_VARIABLES,
    AffineBinary,
    AffineConstant,
    AffineDim,
    AffineExpr,
    AffineSymbol,
    AffineVariable,
    Operator,
    combine,
)
from pyopt.ir.affine_map import AffineMap, IntegerSet
from pyopt.support.limits import MAX_AFFINE_DEPTH

if TYPE_CHECKING:
    from pyopt.syntax.reading.parser import Parser

_LEAST_NEGATED = 1 << 63  # fits in 64 bits only once a minus in front of it has been applied


class ExpressionReader:
    """`read_variable` reads whatever stands for a dimension or symbol: a name, or an SSA value."""

    def __init__(self, parser: Parser, read_variable: Callable[[], AffineExpr]) -> None:
        self.parser, self.read_variable = parser, read_variable
        self._awaits_minus = 0  # where `_LEAST_NEGATED` was last read

    def read(self) -> AffineExpr:
        parser, total = self.parser, self._read_product()
        while True:
            if parser.accept("+"):
                total = self._combine("+", total, self._read_product())
            elif parser.accept("-"):
                total = self._combine("+", total, -self._read_product())
            elif self._awaits_minus and any(part.constant == _LEAST_NEGATED for part in total.walk()):
                raise parser.error("integer value too large", self._awaits_minus)
            else:
                return total

    def _read_product(self) -> AffineExpr:
        parser, left = self.parser, self._read_operand()
        while True:
            start = parser.pos
            operator = "*" if parser.accept("*") else parser.accept_one_of("floordiv", "ceildiv", "mod")
            if not operator:
                return left
            right = self._read_operand()
            if not (right.is_symbolic or (operator == "*" and left.is_symbolic)):
                side = "one operand of '*'" if operator == "*" else f"the right operand of '{operator}'"
                raise parser.error(f"non-affine expression: {side} has to be a constant or symbolic", start)
            left = self._combine(cast(Operator, operator), left, right)

    def _read_operand(self) -> AffineExpr:
        parser = self.parser
        if parser.accept("("):
            inner = parser.nested(lambda _: self.read())
            parser.expect(")")
            return inner
        if parser.accept("-"):
            return -parser.nested(lambda _: self._read_operand())
        if parser.text[parser.pos : parser.pos + 1].isdigit():
            if parser.peek(str(_LEAST_NEGATED)):
                self._awaits_minus = parser.pos
            return AffineConstant(_LEAST_NEGATED if parser.accept(str(_LEAST_NEGATED)) else parser.read_integer())
        return self.read_variable()

    def _combine(self, operator: Operator, left: AffineExpr, right: AffineExpr) -> AffineExpr:
        if operator in ("+", "*") and _may_be_swapped(left, right):
            self.parser.evidence.assumed[SORTED_VARIABLES] = None
        expr = combine(operator, left, right)
        if expr.depth > MAX_AFFINE_DEPTH:
            raise self.parser.error(f"an affine expression may chain only {MAX_AFFINE_DEPTH} operations")
        return expr


def _may_be_swapped(left: AffineExpr, right: AffineExpr) -> bool:
    """Whether `right` may end up next to a later variable of its own kind, as in `s1 * s0` or `s1 + 4 + s0`."""
    first = left.left if isinstance(left, AffineBinary) and left.right.constant is not None else left
    return isinstance(right, AffineVariable) and isinstance(first, type(right)) and first.position > right.position


def _read_variables(parser: Parser) -> tuple[int, int, ExpressionReader]:
    """Reads `(dims)[symbols]`, and gives their counts and a reader that knows their names."""
    variables: dict[str, AffineExpr] = {}

    def declare(opener: str, kind: Callable[[int], AffineExpr]) -> int:
        first = len(variables)

        def read_name() -> None:
            start, name = parser.pos, parser.read_keyword("an identifier")
            if name in variables:
                raise parser.error(f"redefinition of identifier '{name}'", start)
            variables[name] = kind(len(variables) - first)

        return len(parser.read_list(opener, read_name))

    def read_variable() -> AffineExpr:
        start, name = parser.pos, parser.read_keyword("an affine expression")
        if name not in variables:
            raise parser.error(f"use of undeclared identifier '{name}'", start)
        return variables[name]

    dims = declare("(", AffineDim)
    symbols = declare("[", AffineSymbol) if parser.peek("[") else 0
    return dims, symbols, ExpressionReader(parser, read_variable)


def read_map(parser: Parser) -> AffineMap:
    dims, symbols, expressions = _read_variables(parser)
    parser.expect("->")
    return AffineMap(dims, symbols, tuple(parser.read_list("(", expressions.read)))


def read_set(parser: Parser) -> IntegerSet:
    dims, symbols, expressions = _read_variables(parser)

    def read_constraint() -> tuple[AffineExpr, bool]:
        left = expressions.read()
        relation = next((token for token in (">=", "<=", "==") if parser.accept(token)), None)
        if not relation:
            raise parser.expected("'>=', '<=' or '==' in a constraint")
        right = expressions.read()
        return right - left if relation == "<=" else left - right, relation == "=="

    parser.expect(":")
    constraints = parser.read_list("(", read_constraint) or [(AffineConstant(0), True)]
    return IntegerSet(dims, symbols, tuple(expr for expr, _ in constraints), tuple(flag for _, flag in constraints))
