"""Arithmetic on integers. SPIR-V's booleans are no numbers, and have ops of their own."""

from pyopt.conversions.spirv.kernels.casts import resized
from pyopt.conversions.spirv.kernels.terms import Term, terms_of
from pyopt.conversions.spirv.types import SpirvRewriter
from pyopt.dialects import arith, math, spirv
from pyopt.ir.graph import Value
from pyopt.ir.operation import Op
from pyopt.ir.types import i1, i32
from pyopt.rewrite.conversion import Refused
from pyopt.rewrite.patterns import Decorator, Outcome, Pattern
from pyopt.transforms.expansions.arith import ROUNDING_DIVISIONS, add_with_carry

PATTERNS: list[Pattern] = [*ROUNDING_DIVISIONS, add_with_carry]
lowering = Decorator(PATTERNS)

# What each op becomes on numbers, and on booleans. As a signed number, true is -1.
_COUNTERPARTS: dict[type[Op], tuple[type[Op], type[Op] | None]] = {
    arith.AddI: (spirv.IAdd, spirv.LogicalNotEqual),
    arith.SubI: (spirv.ISub, spirv.LogicalNotEqual),
    arith.MulI: (spirv.IMul, spirv.LogicalAnd),
    arith.AndI: (spirv.BitwiseAnd, spirv.LogicalAnd),
    arith.OrI: (spirv.BitwiseOr, spirv.LogicalOr),
    arith.XOrI: (spirv.BitwiseXor, spirv.LogicalNotEqual),
    arith.MaxSI: (spirv.GLSMax, spirv.LogicalAnd),
    arith.MinSI: (spirv.GLSMin, spirv.LogicalOr),
    arith.MaxUI: (spirv.GLUMax, spirv.LogicalOr),
    arith.MinUI: (spirv.GLUMin, spirv.LogicalAnd),
    arith.DivSI: (spirv.SDiv, None),
    arith.DivUI: (spirv.UDiv, None),
    arith.RemUI: (spirv.UMod, None),
    arith.ShLI: (spirv.ShiftLeftLogical, None),
    arith.ShRSI: (spirv.ShiftRightArithmetic, None),
    arith.ShRUI: (spirv.ShiftRightLogical, None),
    math.AbsI: (spirv.GLSAbs, None),
}
_COMPARISONS = {
    "eq": spirv.IEqual,
    "ne": spirv.INotEqual,
    "slt": spirv.SLessThan,
    "sle": spirv.SLessThanEqual,
    "sgt": spirv.SGreaterThan,
    "sge": spirv.SGreaterThanEqual,
    "ult": spirv.ULessThan,
    "ule": spirv.ULessThanEqual,
    "ugt": spirv.UGreaterThan,
    "uge": spirv.UGreaterThanEqual,
}


def counterpart(op: Op, rewriter: SpirvRewriter) -> Outcome:
    on_numbers, on_booleans = _COUNTERPARTS[type(op)]
    kind = on_booleans if op.result.type.scalar is i1 else on_numbers
    if not kind:
        raise Refused("SPIR-V has no such op on booleans")
    return kind(*rewriter.converted_all(op.operands))


PATTERNS.append(Pattern(counterpart, kinds=tuple(_COUNTERPARTS), takes_rewriter=True))


@lowering
def comparison(op: arith.CmpI, rewriter: SpirvRewriter) -> Outcome:
    lhs, rhs = terms_of(op, rewriter)
    if lhs.type.scalar is i1:
        lhs, rhs = resized(lhs, i32, signed=True), resized(rhs, i32, signed=True)
    return lhs.apply(_COMPARISONS[op.predicate], rhs).value


@lowering
def signed_remainder(op: arith.RemSI, rewriter: SpirvRewriter) -> Outcome:
    """Vulkan leaves `SRem` and `SMod` undefined for negative operands."""
    lhs, rhs = terms_of(op, rewriter)
    return (lhs - lhs / rhs * rhs).value


@lowering
def wide_product(op: arith.MulSIExtended | arith.MulUIExtended, rewriter: SpirvRewriter) -> list[Value]:
    lhs, rhs = rewriter.converted_all(op.operands)
    kind = spirv.SMulExtended if isinstance(op, arith.MulSIExtended) else spirv.UMulExtended
    halves = rewriter.value(kind(lhs, rhs, result=spirv.StructType((lhs.type, lhs.type))))
    return [rewriter.value(spirv.CompositeExtract(halves, indices=(half,))) for half in (0, 1)]


@lowering
def count_bits(op: math.CtPop | math.Ctlz | math.Cttz, rewriter: SpirvRewriter) -> Outcome:
    """Zeros at either end are counted as the ones of a mask."""
    (bits,) = terms_of(op, rewriter)
    if isinstance(op, math.Cttz):
        bits = ~bits & (bits - 1)
    elif isinstance(op, math.Ctlz):
        for doubling in range(bits.width.bit_length() - 1):
            bits |= bits.apply(spirv.ShiftRightLogical, 1 << doubling)
        bits = ~bits
    return resized(_ones_in(bits), bits.type.scalar, signed=False).value


def _ones_in(bits: Term) -> Term:
    """Vulkan counts in 32 bits only."""
    count = resized(bits, i32, signed=False).apply(spirv.BitCount)
    if bits.width > 32:
        count += resized(bits.apply(spirv.ShiftRightLogical, 32), i32, signed=False).apply(spirv.BitCount)
    return count
