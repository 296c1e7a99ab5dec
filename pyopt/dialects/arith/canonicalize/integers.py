"""Sums, products, quotients and extremes of integers."""

import operator
from collections.abc import Callable
from typing import NamedTuple

from pyopt.dialects import arith
from pyopt.dialects.arith import AddI, MulI, SubI, Wrapping
from pyopt.dialects.arith.arithmetic.numbers import signed_view, unsigned_view
from pyopt.dialects.arith.canonicalize.constants import evaluate, filled, is_integer, uniform_integer
from pyopt.dialects.arith.reductions import neutral_element
from pyopt.editions import Change
from pyopt.ir.attributes import IntegerAttr
from pyopt.ir.effects import integer_of
from pyopt.ir.graph import Value
from pyopt.ir.operation import Op
from pyopt.rewrite.folding import Folded, fold
from pyopt.rewrite.patterns import canonicalization
from pyopt.rewrite.rewriter import Rewriter

REGROUPED_CONSTANTS = Change("2021-05-03", "constants in nested sums are combined")


@fold
def fold_sum(op: AddI) -> Folded:
    """x + 0, and (a - b) + b."""
    if is_integer(op.rhs, 0):
        return op.lhs
    for first, second in ((op.lhs, op.rhs), (op.rhs, op.lhs)):
        if isinstance(first.owner, SubI) and first.owner.rhs is second:
            return first.owner.lhs
    return evaluate(op)


@fold
def fold_difference(op: SubI) -> Folded:
    """x - x, x - 0, and (a + b) - b."""
    if op.lhs is op.rhs and (zero := filled(0, op.result.type)):
        return zero
    if is_integer(op.rhs, 0):
        return op.lhs
    if isinstance(total := op.lhs.owner, AddI) and op.rhs in total.operands:
        return other_operand(total, op.rhs)
    return evaluate(op)


def other_operand(op: arith.IntegerBinary, operand: Value) -> Value:
    return op.lhs if op.rhs is operand else op.rhs


@fold
def fold_product(op: MulI) -> Folded:
    if is_integer(op.rhs, 0):
        return op.rhs
    return op.lhs if is_integer(op.rhs, 1) else evaluate(op)


@fold
def undone_product(op: arith.DivSI | arith.DivUI) -> Value | None:
    """(a * b) / b, if the product doesn't wrap."""
    product, flag = op.lhs.owner, "nsw" if isinstance(op, arith.DivSI) else "nuw"
    if isinstance(product, MulI) and flag in product.overflow and op.rhs in product.operands:
        return other_operand(product, op.rhs)
    return None


@fold
def fold_quotient(op: arith.DivSI | arith.DivUI | arith.CeilDivSI | arith.CeilDivUI | arith.FloorDivSI) -> Folded:
    return op.lhs if is_integer(op.rhs, 1) else evaluate(op)


@fold
def fold_remainder(op: arith.RemSI | arith.RemUI) -> Folded:
    """As in mlir-opt, a constant leaves 0 when divided by -1, even the least one, for which that is undefined."""
    negates_constant = isinstance(op, arith.RemSI) and is_integer(op.rhs, -1) and uniform_integer(op.lhs)
    return filled(0, op.result.type) if negates_constant or is_integer(op.rhs, 1) else evaluate(op)


@fold
def fold_extreme(op: arith.MaxSI | arith.MaxUI | arith.MinSI | arith.MinUI) -> Folded:
    """Of equal operands, or with the least or greatest integer, which always wins or always loses."""
    if op.lhs is op.rhs:
        return op.lhs
    if bound := uniform_integer(op.rhs):
        loser = IntegerAttr(int(neutral_element(type(op), bound.type)), bound.type)
        if bound is loser:
            return op.lhs
        if bound is IntegerAttr(~loser.value, bound.type):  # the other end of the range
            return op.rhs
    return evaluate(op)


class _Offset(NamedTuple):
    """A sum or difference as `sign * variable + constant_sign * constant`."""

    op: Wrapping
    sign: int
    variable: Value
    constant_sign: int
    constant: int


def _as_offset(value: Value) -> _Offset | None:
    op = value.owner
    if isinstance(op, AddI | SubI) and (constant := integer_of(op.rhs)) is not None:
        return _Offset(op, 1, op.lhs, 1 if isinstance(op, AddI) else -1, constant)
    if isinstance(op, SubI) and (constant := integer_of(op.lhs)) is not None:
        return _Offset(op, -1, op.rhs, 1, constant)
    return None


@canonicalization(since=REGROUPED_CONSTANTS)
def constants_of_nested_sums(op: AddI | SubI, rewriter: Rewriter) -> Op | None:
    """(x + 1) + 2 is x + 3, 5 - (x + 1) is 4 - x, and so on for each place of x."""
    if not (outer := _as_offset(op.result)) or not (inner := _as_offset(outer.variable)):
        return None
    first_sign, second_sign = outer.sign * inner.constant_sign, outer.constant_sign
    negated = outer.sign != inner.sign
    both_subtracted = not negated and first_sign == second_sign == -1

    def combine(first: int, second: int) -> int:
        return first + second if both_subtracted else first_sign * first + second_sign * second

    combined, flags = _combined(rewriter, op, inner.op, combine, inner.constant, outer.constant)
    if negated:
        return SubI(combined, inner.variable, overflow=flags)
    return (SubI if both_subtracted else AddI)(inner.variable, combined, overflow=flags)


@canonicalization(since=REGROUPED_CONSTANTS)
def constants_of_nested_products(op: MulI, rewriter: Rewriter) -> Op | None:
    """(x * 2) * 3 is x * 6."""
    inner, second = op.lhs.owner, integer_of(op.rhs)
    if not isinstance(inner, MulI) or second is None or (first := integer_of(inner.rhs)) is None:
        return None
    combined, flags = _combined(rewriter, op, inner, operator.mul, first, second)
    return MulI(inner.lhs, combined, overflow=flags)


def _combined(
    rewriter: Rewriter, outer: Wrapping, inner: Wrapping, combine: Callable[[int, int], int], first: int, second: int
) -> tuple[Value, frozenset[str]]:
    """The one constant for two, and the flags that still hold: those under which it doesn't wrap itself."""
    type, kept = outer.result.type, set()
    for flag, view in (("nsw", signed_view(type)), ("nuw", unsigned_view(type))):
        exact = combine(view(first), view(second))
        if view(exact) == exact:
            kept.add(flag)
    return rewriter.constant(combine(first, second), type), outer.overflow & inner.overflow & kept


@canonicalization
def sum_with_negation(op: AddI) -> Op | None:
    """x + y * -1 is x - y."""
    for kept, negated in ((op.lhs, op.rhs), (op.rhs, op.lhs)):
        if isinstance(product := negated.owner, MulI) and is_integer(product.rhs, -1):
            return SubI(kept, product.lhs)
    return None


@canonicalization
def difference_less_its_minuend(op: SubI, rewriter: Rewriter) -> Op | None:
    """(a - b) - a is 0 - b."""
    inner = op.lhs.owner
    if isinstance(inner, SubI) and inner.lhs is op.rhs and (zero := filled(0, op.result.type)):
        return SubI(rewriter.constant(zero), inner.rhs, overflow=op.overflow & inner.overflow)
    return None
