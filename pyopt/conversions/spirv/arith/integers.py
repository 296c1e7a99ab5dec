"""Arithmetic on integers. SPIR-V's booleans are no numbers, and have ops of their own."""

from typing import NamedTuple

from pyopt.conversions.spirv.arith.casts import resized
from pyopt.conversions.spirv.terms import Reading, Term, terms_of
from pyopt.conversions.spirv.types import SpirvRewriter
from pyopt.dialects import arith, spirv
from pyopt.ir.attributes import UNIT
from pyopt.ir.effects import integer_of
from pyopt.ir.graph import Value
from pyopt.ir.operation import Op
from pyopt.ir.types import i1, i32
from pyopt.rewrite.conversion import Refused
from pyopt.rewrite.patterns import Decorator, Outcome, Pattern
from pyopt.transforms.expansions.arith import ROUNDING_DIVISIONS, add_with_carry, integer_extreme

PATTERNS: list[Pattern] = [*ROUNDING_DIVISIONS, add_with_carry]
lowering = Decorator(PATTERNS)


class _Counterpart(NamedTuple):
    """What an op becomes on numbers, where the target picks one, and on booleans. As a signed number, true is -1."""

    reading: Reading
    on_numbers: tuple[type[spirv.SpirvOp], ...]
    on_booleans: type[Op] | None = None


_COUNTERPARTS: dict[type[Op], _Counterpart] = {
    arith.AddI: _Counterpart("low bits", (spirv.IAdd,), spirv.LogicalNotEqual),
    arith.SubI: _Counterpart("low bits", (spirv.ISub,), spirv.LogicalNotEqual),
    arith.MulI: _Counterpart("low bits", (spirv.IMul,), spirv.LogicalAnd),
    arith.AndI: _Counterpart("low bits", (spirv.BitwiseAnd,), spirv.LogicalAnd),
    arith.OrI: _Counterpart("low bits", (spirv.BitwiseOr,), spirv.LogicalOr),
    arith.XOrI: _Counterpart("low bits", (spirv.BitwiseXor,), spirv.LogicalNotEqual),
    arith.MaxSI: _Counterpart("signed", (spirv.GLSMax, spirv.CLSMax), spirv.LogicalAnd),
    arith.MinSI: _Counterpart("signed", (spirv.GLSMin, spirv.CLSMin), spirv.LogicalOr),
    arith.MaxUI: _Counterpart("unsigned", (spirv.GLUMax, spirv.CLUMax), spirv.LogicalOr),
    arith.MinUI: _Counterpart("unsigned", (spirv.GLUMin, spirv.CLUMin), spirv.LogicalAnd),
    arith.DivSI: _Counterpart("signed", (spirv.SDiv,)),
    arith.DivUI: _Counterpart("unsigned", (spirv.UDiv,)),
    arith.RemUI: _Counterpart("unsigned", (spirv.UMod,)),
    arith.ShLI: _Counterpart("unsigned", (spirv.ShiftLeftLogical,)),
    arith.ShRSI: _Counterpart("signed", (spirv.ShiftRightArithmetic,)),
    arith.ShRUI: _Counterpart("unsigned", (spirv.ShiftRightLogical,)),
}
_WRAP_DECORATIONS = {"nsw": "no_signed_wrap", "nuw": "no_unsigned_wrap"}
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
    (reading, on_numbers, on_booleans), types = _COUNTERPARTS[type(op)], rewriter.types
    kind = on_booleans if op.result.type.scalar is i1 else types.choose(*on_numbers)
    if not kind:
        raise Refused("SPIR-V has no such op on booleans")
    lowered = kind(*[term.value for term in terms_of(op, rewriter, reading)])
    keeps_width = lowered.result.type.scalar is op.result.type.scalar and kind is not on_booleans
    if isinstance(op, arith.Wrapping) and keeps_width and types.env.allows("SPV_KHR_no_integer_wrap_decoration"):
        for flag, decoration in _WRAP_DECORATIONS.items():
            lowered.set_attribute(decoration, UNIT if flag in op.overflow else None)
    return lowered


PATTERNS.append(Pattern(counterpart, kinds=tuple(_COUNTERPARTS), takes_rewriter=True))
PATTERNS.append(integer_extreme)  # for a target with neither extended set


@lowering
def comparison(op: arith.CmpI, rewriter: SpirvRewriter) -> Outcome:
    signed = op.predicate.startswith("s")
    lhs, rhs = terms_of(op, rewriter, "signed" if signed else "unsigned")
    if lhs.type.scalar is i1:
        if op.predicate in ("eq", "ne"):
            return lhs.apply(spirv.LogicalEqual if op.predicate == "eq" else spirv.LogicalNotEqual, rhs).value
        lhs, rhs = resized(lhs, i32, signed), resized(rhs, i32, signed)
    return lhs.apply(_COMPARISONS[op.predicate], rhs).value


@lowering
def signed_remainder(op: arith.RemSI, rewriter: SpirvRewriter) -> Outcome:
    """Vulkan leaves `SRem` undefined for negative operands. mlir-opt's way has the wrong sign for the least number."""
    lhs, rhs = terms_of(op, rewriter, "signed")
    if rewriter.types.exact:
        if integer_of(op.rhs) in (None, -1):  # the least number has a remainder by -1, but no quotient
            rhs = rhs.equals(-1).select(rhs.constant(1), rhs)
        return (lhs - lhs / rhs * rhs).value
    size = abs(lhs)
    remainder = size.apply(spirv.UMod, abs(rhs))
    is_positive = lhs.equals(size)
    return is_positive.select(remainder, -remainder).value


@lowering(benefit=2)
def sum_and_carry(op: arith.AddUIExtended, rewriter: SpirvRewriter) -> Outcome:
    """Other widths than 32 are left to `add_with_carry`, since they may lie in a wider integer."""
    if op.lhs.type.scalar is not i32 and rewriter.types.exact:
        return None
    total, carry = _halves(spirv.IAddCarry, *terms_of(op, rewriter))
    return total, Term(rewriter, carry).equals(1).value


@lowering
def wide_product(op: arith.MulSIExtended | arith.MulUIExtended, rewriter: SpirvRewriter) -> list[Value]:
    kind = spirv.SMulExtended if isinstance(op, arith.MulSIExtended) else spirv.UMulExtended
    return _halves(kind, *terms_of(op, rewriter))


def _halves(kind: type[Op], lhs: Term, rhs: Term) -> list[Value]:
    pair = lhs.rewriter.value(kind(lhs.value, rhs.value, result=spirv.StructType((lhs.type, lhs.type))))
    return [lhs.rewriter.value(spirv.CompositeExtract(pair, indices=(half,))) for half in (0, 1)]
