"""Lowers arithmetic on scalars and 1-D vectors. Most ops have an LLVM op of the same meaning."""

from collections.abc import Sequence

from pyopt.conversions.llvm.building import bitcast, constant, resize
from pyopt.conversions.llvm.elementwise import one_to_one
from pyopt.conversions.llvm.types import LlvmRewriter
from pyopt.dialects import arith, llvm
from pyopt.ir.graph import Value
from pyopt.ir.operation import Op
from pyopt.ir.shaped import MemRefType
from pyopt.ir.types import MAX_INTEGER_WIDTH, IntegerType
from pyopt.rewrite.conversion import Refused
from pyopt.rewrite.patterns import Decorator, Pattern

PATTERNS: list[Pattern] = []
lowering = Decorator(PATTERNS)

_COUNTERPARTS: dict[type[Op], type[Op]] = {
    arith.AddI: llvm.Add,
    arith.SubI: llvm.Sub,
    arith.MulI: llvm.Mul,
    arith.DivSI: llvm.SDiv,
    arith.DivUI: llvm.UDiv,
    arith.RemSI: llvm.SRem,
    arith.RemUI: llvm.URem,
    arith.AndI: llvm.And,
    arith.OrI: llvm.Or,
    arith.XOrI: llvm.XOr,
    arith.ShLI: llvm.Shl,
    arith.ShRSI: llvm.AShr,
    arith.ShRUI: llvm.LShr,
    arith.MaxSI: llvm.SMax,
    arith.MaxUI: llvm.UMax,
    arith.MinSI: llvm.SMin,
    arith.MinUI: llvm.UMin,
    arith.AddF: llvm.FAdd,
    arith.SubF: llvm.FSub,
    arith.MulF: llvm.FMul,
    arith.DivF: llvm.FDiv,
    arith.NegF: llvm.FNeg,
    arith.MaximumF: llvm.Maximum,
    arith.MinimumF: llvm.Minimum,
    arith.CmpI: llvm.ICmp,
    arith.Select: llvm.Select,
    arith.ExtSI: llvm.SExt,
    arith.ExtUI: llvm.ZExt,
    arith.TruncI: llvm.Trunc,
    arith.ExtF: llvm.FPExt,
    arith.SIToFP: llvm.SIToFP,
    arith.UIToFP: llvm.UIToFP,
    arith.FPToSI: llvm.FPToSI,
    arith.FPToUI: llvm.FPToUI,
}


PATTERNS.append(one_to_one(_COUNTERPARTS))


@lowering
def constant_(op: arith.Constant, rewriter: LlvmRewriter) -> Op:
    if isinstance(op.result.type, MemRefType):
        raise Refused("it is a memref; put its elements in a memref.global")
    return llvm.Constant(value=op.value, result=rewriter.types.convert(op.result.type))


@lowering
def compare_floats(op: arith.CmpF, rewriter: LlvmRewriter) -> Op:
    predicate = f"_{op.predicate}" if op.predicate in ("false", "true") else op.predicate
    return llvm.FCmp(*rewriter.converted_all(op.operands), predicate=predicate, fastmath=op.fastmath)


@lowering
def truncate_float(op: arith.TruncF, rewriter: LlvmRewriter) -> Op:
    if op.rounding not in (None, "to_nearest_even"):
        raise Refused("only the rounding mode to_nearest_even is supported")
    return llvm.FPTrunc(rewriter.converted(op.source), result=rewriter.types.convert(op.result.type))


@lowering
def reinterpret(op: arith.IndexCast | arith.IndexCastUI | arith.Bitcast, rewriter: LlvmRewriter) -> Value:
    if isinstance(op.result.type, MemRefType):
        raise Refused("it casts a memref, and only scalars and vectors are supported")
    source, type = rewriter.converted(op.source), rewriter.types.convert(op.result.type)
    if isinstance(op, arith.Bitcast):
        return bitcast(rewriter, source, type)
    return resize(rewriter, source, type, signed=isinstance(op, arith.IndexCast))


@lowering
def rounding_division(op: arith.CeilDivSI | arith.FloorDivSI | arith.CeilDivUI, rewriter: LlvmRewriter) -> Op:
    """LLVM rounds toward zero. Where that was the wrong way, the quotient is one off."""
    lhs, rhs = rewriter.converted_all(op.operands)
    is_signed, rounds_up = not isinstance(op, arith.CeilDivUI), not isinstance(op, arith.FloorDivSI)
    quotient = rewriter.value((llvm.SDiv if is_signed else llvm.UDiv)(lhs, rhs))
    is_off = rewriter.value(llvm.ICmp(rewriter.value(llvm.Mul(quotient, rhs)), lhs, predicate="ne"))
    if is_signed:
        sign, zero = rewriter.value(llvm.XOr(lhs, rhs)), constant(rewriter, 0, lhs.type)
        went_wrong_way = rewriter.value(llvm.ICmp(sign, zero, predicate="sge" if rounds_up else "slt"))
        is_off = rewriter.value(llvm.And(is_off, went_wrong_way))
    return (llvm.Add if rounds_up else llvm.Sub)(quotient, resize(rewriter, is_off, lhs.type, signed=False))


@lowering
def add_with_carry(op: arith.AddUIExtended, rewriter: LlvmRewriter) -> Sequence[Value]:
    lhs, rhs = rewriter.converted_all(op.operands)
    total = rewriter.value(llvm.Add(lhs, rhs))
    return total, rewriter.value(llvm.ICmp(total, lhs, predicate="ult"))


@lowering
def wide_product(op: arith.MulSIExtended | arith.MulUIExtended, rewriter: LlvmRewriter) -> Sequence[Value]:
    narrow = rewriter.types.convert(op.lhs.type)
    width = arith.element_width(narrow)
    if 2 * width > MAX_INTEGER_WIDTH:
        raise Refused(f"the whole product has {2 * width} bits, which no integer type holds")
    wide, is_signed = narrow.with_element(IntegerType(2 * width)), isinstance(op, arith.MulSIExtended)
    factors = [resize(rewriter, factor, wide, is_signed) for factor in rewriter.converted_all(op.operands)]
    product = rewriter.value(llvm.Mul(*factors))
    high = rewriter.value(llvm.LShr(product, constant(rewriter, width, wide)))
    return resize(rewriter, product, narrow), resize(rewriter, high, narrow)
