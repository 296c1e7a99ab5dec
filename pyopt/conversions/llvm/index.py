"""Lowers the index dialect to arithmetic on the integer that `index` becomes."""

from pyopt.conversions.llvm.building import constant, resize
from pyopt.conversions.llvm.elementwise import one_to_one
from pyopt.conversions.llvm.types import LlvmRewriter
from pyopt.dialects import index, llvm
from pyopt.ir.graph import Value
from pyopt.ir.operation import Op
from pyopt.rewrite.patterns import Decorator, Pattern

_COUNTERPARTS: dict[type[Op], type[Op]] = {
    index.Add: llvm.Add,
    index.Sub: llvm.Sub,
    index.Mul: llvm.Mul,
    index.DivS: llvm.SDiv,
    index.DivU: llvm.UDiv,
    index.RemS: llvm.SRem,
    index.RemU: llvm.URem,
    index.MaxS: llvm.SMax,
    index.MaxU: llvm.UMax,
    index.MinS: llvm.SMin,
    index.MinU: llvm.UMin,
    index.Shl: llvm.Shl,
    index.ShrS: llvm.AShr,
    index.ShrU: llvm.LShr,
    index.And: llvm.And,
    index.Or: llvm.Or,
    index.XOr: llvm.XOr,
    index.Cmp: llvm.ICmp,
}

PATTERNS: list[Pattern] = [one_to_one(_COUNTERPARTS)]
lowering = Decorator(PATTERNS)


@lowering
def rounded_signed_quotient(op: index.CeilDivS | index.FloorDivS, rewriter: LlvmRewriter) -> Op:
    """Corrects the quotient that rounds toward zero. No operand is negated, since the least number can't be."""
    (dividend, divisor), emit = rewriter.converted_all(op.operands), rewriter.value
    zero, one = (constant(rewriter, number, dividend.type) for number in (0, 1))
    quotient, remainder = emit(llvm.SDiv(dividend, divisor)), emit(llvm.SRem(dividend, divisor))
    rounds_up = isinstance(op, index.CeilDivS)
    is_inexact = emit(llvm.ICmp(remainder, zero, predicate="ne"))
    is_short = emit(llvm.ICmp(emit(llvm.XOr(dividend, divisor)), zero, predicate="sge" if rounds_up else "slt"))
    moved = emit((llvm.Add if rounds_up else llvm.Sub)(quotient, one))
    return llvm.Select(emit(llvm.And(is_inexact, is_short)), moved, quotient)


@lowering
def rounded_unsigned_quotient(op: index.CeilDivU, rewriter: LlvmRewriter) -> Op:
    (dividend, divisor), emit = rewriter.converted_all(op.operands), rewriter.value
    zero, one = (constant(rewriter, number, dividend.type) for number in (0, 1))
    quotient = emit(llvm.Add(emit(llvm.UDiv(emit(llvm.Sub(dividend, one)), divisor)), one))
    return llvm.Select(emit(llvm.ICmp(dividend, zero, predicate="eq")), zero, quotient)


@lowering
def cast(op: index.Cast, rewriter: LlvmRewriter) -> Value:
    type = rewriter.types.convert(op.result.type)
    return resize(rewriter, rewriter.converted(op.source), type, signed=isinstance(op, index.CastS))


@lowering
def size(op: index.SizeOf, rewriter: LlvmRewriter) -> Value:
    return constant(rewriter, rewriter.types.index.width, rewriter.types.index)


@lowering
def constant_(op: index.Constant | index.BoolConstant, rewriter: LlvmRewriter) -> Value:
    return constant(rewriter, op.value.value, rewriter.types.convert(op.result.type))
