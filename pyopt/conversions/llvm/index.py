"""Lowers the index dialect to arithmetic on the integer that `index` becomes."""

from pyopt.conversions.llvm.building import constant, resize
from pyopt.conversions.llvm.elementwise import one_to_one
from pyopt.conversions.llvm.types import LlvmRewriter
from pyopt.dialects import arith, index, llvm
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
_ROUNDED: dict[type[Op], type[Op]] = {
    index.CeilDivS: arith.CeilDivSI,
    index.CeilDivU: arith.CeilDivUI,
    index.FloorDivS: arith.FloorDivSI,
}

PATTERNS: list[Pattern] = [one_to_one(_COUNTERPARTS)]
lowering = Decorator(PATTERNS)


@lowering
def rounded_quotient(op: index.CeilDivS | index.CeilDivU | index.FloorDivS) -> Op:
    """The patterns of arith expand it in turn."""
    return _ROUNDED[type(op)](op.lhs, op.rhs)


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
