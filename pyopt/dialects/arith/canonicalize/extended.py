"""Sums with a carry, and products of twice the width."""

from pyopt.dialects import arith
from pyopt.dialects.arith.canonicalize.constants import evaluate, filled, is_integer
from pyopt.ir.graph import Value
from pyopt.rewrite.folding import Folded, fold
from pyopt.rewrite.patterns import canonicalization
from pyopt.rewrite.rewriter import Rewriter


@fold
def fold_sum_with_carry(op: arith.AddUIExtended) -> Folded:
    if is_integer(op.rhs, 0) and (no_carry := filled(0, op.overflow.type)):
        return op.lhs, no_carry
    return evaluate(op)


@fold
def fold_whole_product(op: arith.ExtendedProduct) -> Folded:
    if is_integer(op.rhs, 0):
        return op.rhs, op.rhs
    if isinstance(op, arith.MulUIExtended) and is_integer(op.rhs, 1) and (zero := filled(0, op.high.type)):
        return op.lhs, zero
    return evaluate(op)


@canonicalization
def unused_upper_part(op: arith.Extended, rewriter: Rewriter) -> bool:
    lower, upper = op.results
    if upper.users:
        return False
    plain = arith.AddI if isinstance(op, arith.AddUIExtended) else arith.MulI
    rewriter.replace_uses(lower, rewriter.value(plain(op.lhs, op.rhs)))
    rewriter.erase(op)
    return True


@canonicalization
def signed_product_with_one(op: arith.MulSIExtended, rewriter: Rewriter) -> list[Value] | None:
    """The high half is the sign of x. An `i1` has no +1."""
    if not is_integer(op.rhs, 1) or is_integer(op.rhs, -1):
        return None
    is_negative = rewriter.value(arith.CmpI(op.lhs, rewriter.constant(0, op.lhs.type), predicate="slt"))
    return [op.lhs, rewriter.value(arith.ExtSI(is_negative, result=op.high.type))]
