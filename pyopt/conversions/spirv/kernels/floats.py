"""Arithmetic on floats, with NaN and the sign of zero as the arith dialect defines them."""

from pyopt.conversions.spirv.kernels.terms import terms_of
from pyopt.conversions.spirv.types import SpirvRewriter
from pyopt.dialects import arith, spirv
from pyopt.ir.operation import Op
from pyopt.rewrite.patterns import Decorator, Outcome, Pattern
from pyopt.transforms.expansions.floats import remainder

PATTERNS: list[Pattern] = [remainder]  # drivers compute `FRem` from a rounded quotient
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


@lowering
def negation(op: arith.NegF, rewriter: SpirvRewriter) -> Outcome:
    return spirv.FNegate(*rewriter.converted_all(op.operands))


@lowering
def float_comparison(op: arith.CmpF, rewriter: SpirvRewriter) -> Outcome:
    lhs, rhs = terms_of(op, rewriter)
    if op.predicate in _COMPARISONS:
        return lhs.apply(_COMPARISONS[op.predicate], rhs).value
    if op.predicate in ("true", "false"):
        return spirv.Constant.of(op.predicate == "true", rewriter.types.convert(op.result.type))
    has_nan = lhs.apply(spirv.IsNan) | rhs.apply(spirv.IsNan)
    return (has_nan if op.predicate == "uno" else ~has_nan).value


@lowering
def extreme_number(op: arith.MaxNumF | arith.MinNumF, rewriter: SpirvRewriter) -> Outcome:
    """A NaN gives way to the other operand."""
    lhs, rhs = terms_of(op, rewriter)
    outcome = lhs.apply(spirv.GLFMax if isinstance(op, arith.MaxNumF) else spirv.GLFMin, rhs)
    if "nnan" in op.fastmath:
        return outcome.value
    return lhs.apply(spirv.IsNan).select(rhs, rhs.apply(spirv.IsNan).select(lhs, outcome)).value


@lowering
def extreme(op: arith.MaximumF | arith.MinimumF, rewriter: SpirvRewriter) -> Outcome:
    """A NaN is passed on, and -0 is less than +0: equal numbers differ at most in the sign bit."""
    lhs, rhs = terms_of(op, rewriter)
    is_maximum = isinstance(op, arith.MaximumF)
    outcome = lhs.apply(spirv.GLFMax if is_maximum else spirv.GLFMin, rhs)
    if "nsz" not in op.fastmath:
        ranked = lhs.bits() & rhs.bits() if is_maximum else lhs.bits() | rhs.bits()
        outcome = lhs.equals(rhs).select(ranked.cast(spirv.Bitcast, lhs.type.scalar), outcome)
    if "nnan" not in op.fastmath:
        outcome = lhs.apply(spirv.IsNan).select(lhs, rhs.apply(spirv.IsNan).select(rhs, outcome))
    return outcome.value
