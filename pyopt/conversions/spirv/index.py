"""Lowers the index dialect to SPIR-V, mostly by way of arith, whose patterns it needs."""

from pyopt.conversions.spirv.terms import terms_of
from pyopt.conversions.spirv.types import SpirvRewriter
from pyopt.dialects import arith, index, spirv
from pyopt.rewrite.patterns import Decorator, Outcome, Pattern

PATTERNS: list[Pattern] = []
lowering = Decorator(PATTERNS)


@lowering
def binary(op: index.Binary) -> Outcome:
    return op.counterpart(op.lhs, op.rhs)


@lowering
def comparison(op: index.Cmp) -> Outcome:
    return arith.CmpI(op.lhs, op.rhs, predicate=op.predicate)


@lowering
def cast(op: index.Cast) -> Outcome:
    return (arith.IndexCast if isinstance(op, index.CastS) else arith.IndexCastUI)(op.source, result=op.result.type)


@lowering
def constant(op: index.Constant | index.BoolConstant) -> Outcome:
    return arith.Constant(value=op.value, result=op.result.type)


@lowering
def size(op: index.SizeOf, rewriter: SpirvRewriter) -> Outcome:
    return spirv.Constant.of(rewriter.types.index_type.width, rewriter.types.index_type)


@lowering(benefit=2)
def unsigned_ceiling(op: index.CeilDivU, rewriter: SpirvRewriter) -> Outcome:
    dividend, divisor = terms_of(op, rewriter)
    zero, one = map(dividend.constant, (0, 1))
    quotient = (dividend - one).apply(spirv.UDiv, divisor) + one
    return dividend.equals(zero).select(zero, quotient).value


# mlir-opt's lowerings, which `exact=false` selects.


@lowering(benefit=2)
def inexact_remainder(op: index.RemS, rewriter: SpirvRewriter) -> Outcome:
    """Vulkan leaves `SRem` undefined for negative operands."""
    return None if rewriter.types.exact else spirv.SRem(*rewriter.converted_all(op.operands))


@lowering(benefit=2)
def inexact_ceiling(op: index.CeilDivS, rewriter: SpirvRewriter) -> Outcome:
    """It negates the dividend, which is wrong for the least number."""
    if rewriter.types.exact:
        return None
    dividend, divisor = terms_of(op, rewriter)
    zero, one, minus_one = map(dividend.constant, (0, 1, -1))
    is_positive = divisor > zero
    above = (dividend + is_positive.select(minus_one, one)) / divisor + one
    below = zero - (zero - dividend) / divisor
    same_sign = (dividend > zero).apply(spirv.LogicalEqual, is_positive)
    return (same_sign & dividend.apply(spirv.INotEqual, zero)).select(above, below).value


@lowering(benefit=2)
def inexact_floor(op: index.FloorDivS, rewriter: SpirvRewriter) -> Outcome:
    """It computes two quotients, and takes the wrong one."""
    if rewriter.types.exact:
        return None
    dividend, divisor = terms_of(op, rewriter)
    zero, one, minus_one = map(dividend.constant, (0, 1, -1))
    is_negative = divisor < zero
    below = minus_one - (is_negative.select(one, minus_one) - dividend) / divisor
    above = dividend / divisor
    signs_differ = (dividend < zero) ^ is_negative
    return (signs_differ & dividend.apply(spirv.INotEqual, zero)).select(above, below).value
