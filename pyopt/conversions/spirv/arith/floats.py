"""Arithmetic on floats, with NaN and the sign of zero as the arith dialect defines them."""

from pyopt.conversions.spirv.terms import terms_of
from pyopt.conversions.spirv.types import SpirvRewriter
from pyopt.dialects import arith, spirv
from pyopt.ir.operation import Op
from pyopt.rewrite.patterns import Decorator, Outcome, Pattern
from pyopt.transforms.expansions.floats import remainder

PATTERNS: list[Pattern] = [remainder]
lowering = Decorator(PATTERNS)

_OPERATORS: dict[type[Op], type[Op]] = {
    arith.AddF: spirv.FAdd,
    arith.SubF: spirv.FSub,
    arith.MulF: spirv.FMul,
    arith.DivF: spirv.FDiv,
}
_COMPARISONS = {
    "oeq": spirv.FOrdEqual,
    "one": spirv.FOrdNotEqual,
    "olt": spirv.FOrdLessThan,
    "ole": spirv.FOrdLessThanEqual,
    "ogt": spirv.FOrdGreaterThan,
    "oge": spirv.FOrdGreaterThanEqual,
    "ueq": spirv.FUnordEqual,
    "une": spirv.FUnordNotEqual,
    "ult": spirv.FUnordLessThan,
    "ule": spirv.FUnordLessThanEqual,
    "ugt": spirv.FUnordGreaterThan,
    "uge": spirv.FUnordGreaterThanEqual,
}


@lowering
def operator(op: arith.AddF | arith.SubF | arith.MulF | arith.DivF, rewriter: SpirvRewriter) -> Outcome:
    """A driver gets a free hand only with an op that has all of the fast-math flags that it would assume."""
    kind, (lhs, rhs) = _OPERATORS[type(op)], terms_of(op, rewriter)
    if all(flag in op.fastmath for flag in ("contract", "reassoc", "nnan", "nsz")):
        return kind(lhs.value, rhs.value)
    return lhs.apply(kind, rhs).value


@lowering(benefit=2)
def native_remainder(op: arith.RemF, rewriter: SpirvRewriter) -> Outcome:
    """Vulkan's drivers compute `FRem` from a rounded quotient, so there it is left to `remainder`."""
    lhs, rhs = terms_of(op, rewriter)
    return lhs.apply(spirv.FRem, rhs).value if rewriter.types.is_opencl or not rewriter.types.exact else None


@lowering
def negation(op: arith.NegF, rewriter: SpirvRewriter) -> Outcome:
    return spirv.FNegate(*rewriter.converted_all(op.operands))


@lowering
def float_comparison(op: arith.CmpF, rewriter: SpirvRewriter) -> Outcome:
    lhs, rhs = terms_of(op, rewriter)
    if op.predicate in _COMPARISONS:
        return lhs.apply(_COMPARISONS[op.predicate], rhs).value
    if op.predicate in ("true", "false") or "nnan" in op.fastmath:
        return spirv.Constant.of(op.predicate in ("true", "ord"), rewriter.types.convert(op.result.type))
    if rewriter.types.is_opencl:
        return lhs.apply(spirv.Ordered if op.predicate == "ord" else spirv.Unordered, rhs).value
    has_nan = lhs.apply(spirv.IsNan) | rhs.apply(spirv.IsNan)
    return (has_nan if op.predicate == "uno" else ~has_nan).value


@lowering
def extreme(op: arith.MaximumF | arith.MinimumF | arith.MaxNumF | arith.MinNumF, rewriter: SpirvRewriter) -> Outcome:
    """`maxnumf` skips a NaN. `maximumf` passes it on, and ranks -0 below +0, which mlir-opt doesn't."""
    (lhs, rhs), types = terms_of(op, rewriter), rewriter.types
    is_maximum, skips_nan = (
        isinstance(op, arith.MaximumF | arith.MaxNumF),
        isinstance(op, arith.MaxNumF | arith.MinNumF),
    )
    kind = types.choose(spirv.GLFMax, spirv.CLFMax) if is_maximum else types.choose(spirv.GLFMin, spirv.CLFMin)
    outcome = lhs.apply(kind, rhs)
    if types.exact and not skips_nan and "nsz" not in op.fastmath:  # equal numbers differ at most in the sign bit
        ranked = lhs.bits() & rhs.bits() if is_maximum else lhs.bits() | rhs.bits()
        outcome = lhs.equals(rhs).select(ranked.cast(spirv.Bitcast, lhs.type.scalar), outcome)
    if "nnan" in op.fastmath or (skips_nan and issubclass(kind, spirv.CLOp)):
        return outcome.value
    lhs_is_nan, rhs_is_nan = lhs.apply(spirv.IsNan), rhs.apply(spirv.IsNan)
    outcome = lhs_is_nan.select(rhs if skips_nan else lhs, outcome)
    return rhs_is_nan.select(lhs if skips_nan else rhs, outcome).value
