"""Affine expressions. The operators simplify as MLIR's do, since the printed text shows the difference."""

import math
from collections.abc import Callable, Iterator, Sequence
from typing import Literal

from pyopt.editions import Change, current_edition
from pyopt.ir.interned import Interned

SORTED_VARIABLES = Change("2025-07-02", "a sum or product of two affine variables has the lower position first")

Operator = Literal["+", "*", "floordiv", "ceildiv", "mod"]
_INT64 = range(-(1 << 63), 1 << 63)


class AffineExpr(Interned):
    """Build with `+`, `-`, `*`, `//`, `%` and `ceildiv`; plain integers mix in."""

    depth = 1
    divisor = 1  # the largest integer known to divide every value
    size = 1  # the number of its parts, each counted as often as it occurs
    is_symbolic = True  # no dimension occurs in it
    is_linear = True  # it multiplies and divides by constants only
    is_affine = True  # it multiplies and divides by constants and symbols only, as the syntax demands

    @property
    def constant(self) -> int | None:
        return self.value if isinstance(self, AffineConstant) else None

    def __add__(self, other: "AffineExpr | int") -> "AffineExpr":
        return combine("+", self, as_expr(other))

    def __mul__(self, other: "AffineExpr | int") -> "AffineExpr":
        return combine("*", self, as_expr(other))

    def __floordiv__(self, other: "AffineExpr | int") -> "AffineExpr":
        return combine("floordiv", self, as_expr(other))

    def ceildiv(self, other: "AffineExpr | int") -> "AffineExpr":
        return combine("ceildiv", self, as_expr(other))

    def __mod__(self, other: "AffineExpr | int") -> "AffineExpr":
        return combine("mod", self, as_expr(other))

    def __neg__(self) -> "AffineExpr":
        return self * -1

    def __sub__(self, other: "AffineExpr | int") -> "AffineExpr":
        return self + -as_expr(other)

    def __rsub__(self, other: int) -> "AffineExpr":
        return as_expr(other) - self

    __radd__ = __add__
    __rmul__ = __mul__

    def walk(self) -> Iterator["AffineExpr"]:
        """This expression and its parts, left to right."""
        pending = [self]
        while pending:
            yield (expr := pending.pop())
            if isinstance(expr, AffineBinary):
                pending += (expr.right, expr.left)

    def summands(self) -> list["AffineExpr"]:
        if isinstance(self, AffineBinary) and self.operator == "+":
            return self.left.summands() + self.right.summands()
        return [self]

    def evaluate(self, dims: Sequence[int | None], symbols: Sequence[int | None] = ()) -> int | None:
        """The value in 64 bits, or `None` if a variable in it is unknown or a division is undefined."""
        if isinstance(self, AffineVariable):
            return (symbols if self.is_symbolic else dims)[self.position]
        if not isinstance(self, AffineBinary):
            return self.constant
        left, right = self.left.evaluate(dims, symbols), self.right.evaluate(dims, symbols)
        value = None if left is None or right is None else compute(self.operator, left, right)
        return None if value is None else (value - _INT64.start) % (1 << 64) + _INT64.start

    def substitute(
        self, dims: Sequence["AffineExpr | int"] = (), symbols: Sequence["AffineExpr | int"] = ()
    ) -> "AffineExpr":
        """Replaces the first dimensions and symbols; those past the lists stay."""
        match self:
            case AffineDim(position) if position < len(dims):
                return as_expr(dims[position])
            case AffineSymbol(position) if position < len(symbols):
                return as_expr(symbols[position])
            case AffineBinary(operator, left, right):
                parts = left.substitute(dims, symbols), right.substitute(dims, symbols)
                return self if parts == (left, right) else combine(operator, *parts)
        return self

    def spell(self, name: "Callable[[AffineVariable], str] | None" = None, tight: bool = False) -> str:
        """The text, with `name` for variables if given. `tight` puts an operation in parentheses."""
        raise NotImplementedError

    def __repr__(self) -> str:
        return self.spell()


class AffineConstant(AffineExpr):
    value: int

    def settle(self) -> None:
        self.divisor = abs(self.value)

    def spell(self, name: "Callable[[AffineVariable], str] | None" = None, tight: bool = False) -> str:
        return str(self.value)


class AffineVariable(AffineExpr):
    position: int

    def spell(self, name: "Callable[[AffineVariable], str] | None" = None, tight: bool = False) -> str:
        return name(self) if name else f"{'s' if self.is_symbolic else 'd'}{self.position}"


class AffineDim(AffineVariable):
    is_symbolic = False


class AffineSymbol(AffineVariable):
    pass


class AffineBinary(AffineExpr):
    operator: Operator
    left: AffineExpr
    right: AffineExpr

    def settle(self) -> None:
        self.depth = 1 + max(self.left.depth, self.right.depth)
        self.is_symbolic = self.left.is_symbolic and self.right.is_symbolic
        self.size = 1 + self.left.size + self.right.size
        factors = (self.left, self.right) if self.operator == "*" else (self.right,)
        is_scaled = self.operator == "+" or any(factor.constant is not None for factor in factors)
        self.is_linear = is_scaled and self.left.is_linear and self.right.is_linear
        is_allowed = self.operator == "+" or any(factor.is_symbolic for factor in factors)
        self.is_affine = is_allowed and self.left.is_affine and self.right.is_affine
        left, right = self.left.divisor, self.right.constant
        if self.operator == "*":
            self.divisor = product if (product := left * self.right.divisor) in _INT64 else left
        elif self.operator in ("+", "mod"):
            self.divisor = math.gcd(left, self.right.divisor)
        elif right and left % right == 0:
            self.divisor = abs(left // right)

    def spell(self, name: Callable[[AffineVariable], str] | None = None, tight: bool = False) -> str:
        left = self.left.spell(name, tight=self.operator != "+")
        match self.operator, self.right:
            case "*", AffineConstant(-1):
                text = f"-{left}"
            case "+", AffineConstant(value) if value < 0:
                text = f"{left} - {-value}"
            case "+", AffineBinary("*", term, AffineConstant(-1)):
                text = f"{left} - {term.spell(name, isinstance(term, AffineBinary) and term.operator == '+')}"
            case "+", AffineBinary("*", term, AffineConstant(factor)) if factor < 0:
                text = f"{left} - {term.spell(name, tight=True)} * {-factor}"
            case operator, right:
                text = f"{left} {operator} {right.spell(name, tight=operator != '+')}"
        return f"({text})" if tight else text


def as_expr(value: AffineExpr | int) -> AffineExpr:
    return AffineConstant(value) if isinstance(value, int) else value


def compute(operator: Operator, left: int, right: int) -> int | None:
    """The value of one operation, or `None` where it is undefined."""
    if operator == "+":
        return left + right
    if operator == "*":
        return left * right
    if operator == "mod":
        return left % right if right > 0 else None
    if right == 0:
        return None
    return left // right if operator == "floordiv" else -(-left // right)


def combine(operator: Operator, left: AffineExpr, right: AffineExpr) -> AffineExpr:
    if isinstance(left, AffineConstant) and isinstance(right, AffineConstant):
        value = compute(operator, left.value, right.value)
        return AffineBinary(operator, left, right) if value is None or value not in _INT64 else AffineConstant(value)
    if operator in ("+", "*"):
        simple = _sum(left, right) if operator == "+" else _product(left, right)
        return simple or AffineBinary(operator, *_in_order(left, right))
    if divisor := right.constant:
        simple = _remainder(left, divisor) if operator == "mod" else _quotient(operator, left, divisor)
        return simple or AffineBinary(operator, left, right)
    return AffineBinary(operator, left, right)


def _in_order(left: AffineExpr, right: AffineExpr) -> tuple[AffineExpr, AffineExpr]:
    """Of two variables, dimensions go before symbols and lower positions first."""
    if not (isinstance(left, AffineVariable) and isinstance(right, AffineVariable)):
        return left, right
    is_sorted = (left.is_symbolic, left.position) <= (right.is_symbolic, right.position)
    return (left, right) if is_sorted or not current_edition().has(SORTED_VARIABLES) else (right, left)


def _belongs_right(left: AffineExpr, right: AffineExpr) -> bool:
    return isinstance(left, AffineConstant) or (left.is_symbolic and not right.is_symbolic)


def _scaled(expr: AffineExpr) -> tuple[AffineExpr, int]:
    match expr:
        case AffineBinary("*", term, AffineConstant(factor)):
            return term, factor
    return expr, 1


def _sum(left: AffineExpr, right: AffineExpr) -> AffineExpr | None:
    if isinstance(left, AffineConstant) and isinstance(right, AffineConstant):
        return None
    if _belongs_right(left, right):
        return right + left
    if right.constant == 0:
        return left
    (left_term, left_factor), (right_term, right_factor) = _scaled(left), _scaled(right)
    if left_term is right_term and left_factor + right_factor in _INT64:
        return left_term * (left_factor + right_factor)
    match left, right:
        case AffineBinary("+", rest, AffineConstant(first)), AffineConstant(second):
            return rest + (first + second) if first + second in _INT64 else None
        case AffineBinary("+", rest, AffineConstant() as constant), _:
            return rest + right + constant
    match right_term:  # x - (x floordiv q) * q is x mod q
        case AffineBinary("*", AffineBinary("floordiv", dividend, q), factor) if right_factor == -1:
            return left % q if dividend is left and factor is q else None
        case AffineBinary("floordiv", dividend, q) if right_term is not right:
            if dividend is left and q.constant == -right_factor > 0:
                return left % q
            if isinstance(left, AffineBinary) and left.operator == "+" and (last := _sum(left.right, right)):
                return left.left + last
    return None


def _product(left: AffineExpr, right: AffineExpr) -> AffineExpr | None:
    if not (left.is_symbolic or right.is_symbolic):
        return None
    if _belongs_right(left, right):
        return right * left
    if right.constant in (0, 1):
        return left if right.constant else right
    match left, right:
        case AffineBinary("*", rest, AffineConstant(first)), AffineConstant(second):
            return rest * (first * second) if first * second in _INT64 else None
        case AffineBinary("*", rest, AffineConstant() as constant), _:
            return rest * right * constant
    return None


def _quotient(operator: Operator, left: AffineExpr, divisor: int) -> AffineExpr | None:
    if divisor == 1:
        return left
    match left:
        case AffineBinary("*", term, AffineConstant(factor)) if factor % divisor == 0:
            return term * (factor // divisor)
        case AffineBinary("+", first, second) if operator == "floordiv":
            if first.divisor % divisor == 0 or second.divisor % divisor == 0:
                return first // divisor + second // divisor
    return None


def _remainder(left: AffineExpr, modulus: int) -> AffineExpr | None:
    if modulus < 0:
        return None
    if left.divisor % modulus == 0:
        return AffineConstant(0)
    match left:
        case AffineBinary("+", first, second) if first.divisor % modulus == 0:
            return second % modulus
        case AffineBinary("+", first, second) if second.divisor % modulus == 0:
            return first % modulus
        case AffineBinary("mod", inner, AffineConstant(wider)) if wider > 0 and wider % modulus == 0:
            return inner % modulus
    return None
