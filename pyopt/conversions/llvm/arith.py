"""Lowers arithmetic on scalars and vectors. Most ops have an LLVM op of the same meaning."""

from collections.abc import Sequence

from pyopt.conversions.llvm.building import bitcast, constant, members_of, resize
from pyopt.conversions.llvm.elementwise import check_floats, one_to_one, unroll, unroll_results
from pyopt.conversions.llvm.types import LlvmRewriter
from pyopt.dialects import arith, llvm
from pyopt.ir.graph import Value
from pyopt.ir.operation import Op
from pyopt.ir.shaped import MemRefType
from pyopt.ir.types import MAX_INTEGER_WIDTH, IntegerType
from pyopt.rewrite.conversion import Refused
from pyopt.rewrite.patterns import Decorator, Pattern
from pyopt.transforms.expansions.arith import ROUNDING_DIVISIONS, directed_truncation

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
    arith.RemF: llvm.FRem,
    arith.NegF: llvm.FNeg,
    arith.MaximumF: llvm.Maximum,
    arith.MinimumF: llvm.Minimum,
    arith.MaxNumF: llvm.MaxNum,
    arith.MinNumF: llvm.MinNum,
    arith.CmpI: llvm.ICmp,
    arith.ExtSI: llvm.SExt,
    arith.ExtUI: llvm.ZExt,
    arith.TruncI: llvm.Trunc,
    arith.ExtF: llvm.FPExt,
    arith.SIToFP: llvm.SIToFP,
    arith.UIToFP: llvm.UIToFP,
    arith.FPToSI: llvm.FPToSI,
    arith.FPToUI: llvm.FPToUI,
}

PATTERNS: list[Pattern] = [one_to_one(_COUNTERPARTS), *ROUNDING_DIVISIONS, directed_truncation]
lowering = Decorator(PATTERNS)


@lowering
def constant_(op: arith.Constant, rewriter: LlvmRewriter) -> Op:
    if isinstance(op.result.type, MemRefType):
        raise Refused("it is a memref; put its elements in a memref.global")
    return llvm.Constant(value=op.value, result=rewriter.types.convert(op.result.type))


@lowering
def select(op: arith.Select, rewriter: LlvmRewriter) -> Value:
    return unroll(op, rewriter, lambda _, *rows: llvm.Select(*rows))


@lowering
def compare_floats(op: arith.CmpF, rewriter: LlvmRewriter) -> Value:
    check_floats(op)
    predicate = f"_{op.predicate}" if op.predicate in ("false", "true") else op.predicate
    return unroll(op, rewriter, lambda _, *rows: llvm.FCmp(*rows, predicate=predicate, fastmath=op.fastmath))


@lowering
def truncate_float(op: arith.TruncF, rewriter: LlvmRewriter) -> Value:
    """LLVM's constrained truncation only assumes a rounding mode, and doesn't set it. So the others are expanded."""
    check_floats(op)
    if op.rounding not in (None, "to_nearest_even"):
        raise Refused("LLVM rounds only to the nearest")
    return unroll(op, rewriter, lambda type, row: llvm.FPTrunc(row, result=type))


@lowering
def cast_index(op: arith.IndexCast | arith.IndexCastUI, rewriter: LlvmRewriter) -> Value:
    source, type = op.source.type, op.result.type
    if rewriter.types.convert(source.scalar) is rewriter.types.convert(type.scalar):
        return _same_value(op, rewriter)
    if isinstance(type, MemRefType):
        raise Refused("it casts a memref whose elements would change their size")
    return unroll(op, rewriter, lambda type, row: resize(rewriter, row, type, signed=isinstance(op, arith.IndexCast)))


@lowering
def cast_bits(op: arith.Bitcast, rewriter: LlvmRewriter) -> Value:
    if isinstance(op.result.type, MemRefType):
        return _same_value(op, rewriter)
    return unroll(op, rewriter, lambda type, row: bitcast(rewriter, row, type))


def _same_value(op: arith.Cast, rewriter: LlvmRewriter) -> Value:
    source = rewriter.converted(op.source)
    if source.type is not rewriter.types.convert(op.result.type):
        raise Refused("the two memrefs have different types of pointer")
    return source


@lowering
def add_with_carry(op: arith.AddUIExtended, rewriter: LlvmRewriter) -> Sequence[Value]:
    kind = llvm.intrinsic("uadd.with.overflow")
    return unroll_results(op, rewriter, lambda lhs, rhs: members_of(rewriter, rewriter.value(kind(lhs, rhs))))


@lowering
def wide_product(op: arith.MulSIExtended | arith.MulUIExtended, rewriter: LlvmRewriter) -> Sequence[Value]:
    width = arith.element_width(rewriter.types.convert(op.lhs.type.scalar))
    if 2 * width > MAX_INTEGER_WIDTH:
        raise Refused(f"the whole product has {2 * width} bits, which no integer type holds")

    def halves(*factors: Value) -> tuple[Value, Value]:
        narrow, is_signed = factors[0].type, isinstance(op, arith.MulSIExtended)
        wide = narrow.with_element(IntegerType(2 * width))
        product = rewriter.value(llvm.Mul(*[resize(rewriter, factor, wide, is_signed) for factor in factors]))
        low = resize(rewriter, product, narrow)
        return low, resize(rewriter, rewriter.value(llvm.LShr(product, constant(rewriter, width, wide))), narrow)

    return unroll_results(op, rewriter, halves)
