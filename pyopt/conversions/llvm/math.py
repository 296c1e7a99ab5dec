"""Lowers the mathematical functions that LLVM has intrinsics for, or that take a few of them."""

from collections.abc import Sequence

from pyopt.conversions.llvm.building import constant, members_of, resize
from pyopt.conversions.llvm.elementwise import check_floats, one_to_one, unroll, unroll_results
from pyopt.conversions.llvm.types import LlvmRewriter
from pyopt.dialects import llvm, math
from pyopt.ir import registry
from pyopt.ir.graph import Value
from pyopt.ir.operation import Op
from pyopt.ir.types import IntegerType, Type, i32
from pyopt.rewrite.conversion import Refused
from pyopt.rewrite.patterns import Decorator, Pattern, Refusal
from pyopt.transforms.expansions.math import clamp
from pyopt.transforms.expansions.powers import expm1, log1p

_SAME_NAME = """
    acos asin atan atan2 ceil copysign cos cosh ctpop exp exp2 floor fma log log10 log2 round roundeven sin sinh sqrt
    tan tanh trunc
"""
_COUNTERPARTS = {registry.op_class(f"math.{name}"): llvm.intrinsic(name) for name in _SAME_NAME.split()}
_COUNTERPARTS |= {math.AbsF: llvm.FAbs, math.PowF: llvm.intrinsic("pow")}
_CLASSES: dict[type[Op], tuple[str, ...]] = {
    math.IsNaN: ("nan",),
    math.IsInf: ("infinite",),
    math.IsNormal: ("normal",),
    math.IsFinite: ("normal", "subnormal", "zero"),
}

PATTERNS: list[Pattern] = [one_to_one(_COUNTERPARTS), clamp, expm1, log1p]
lowering = Decorator(PATTERNS)


@lowering
def integer_magnitude(op: math.AbsI, rewriter: LlvmRewriter) -> Value:
    return unroll(op, rewriter, lambda _, row: llvm.Abs(row, is_int_min_poison=False))


@lowering
def count_zeros(op: math.Ctlz | math.Cttz, rewriter: LlvmRewriter) -> Value:
    kind = llvm.Ctlz if isinstance(op, math.Ctlz) else llvm.Cttz
    return unroll(op, rewriter, lambda _, row: kind(row, is_zero_poison=False))


@lowering
def classify(op: math.Classification, rewriter: LlvmRewriter) -> Value:
    check_floats(op)
    mask = sum(llvm.FLOAT_CLASSES[name] for name in _CLASSES[type(op)])
    return unroll(op, rewriter, lambda type, row: llvm.IsFPClass(row, classes=mask, result=type))


@lowering
def integer_power(op: math.FPowI, rewriter: LlvmRewriter) -> Op:
    check_floats(op)
    base, exponent = rewriter.converted_all(op.operands)
    if not isinstance(exponent.type, IntegerType) or exponent.type.width > i32.width:
        raise Refused("LLVM takes only a scalar exponent of up to 32 bits; --convert-math-to-funcs takes any")
    return llvm.PowI(base, resize(rewriter, exponent, i32), result=base.type, fastmath=op.fastmath)


@lowering
def sine_and_cosine(op: math.SinCos, rewriter: LlvmRewriter) -> Sequence[Value]:
    check_floats(op)
    return unroll_results(
        op, rewriter, lambda row: members_of(rewriter, rewriter.value(llvm.SinCos(row, fastmath=op.fastmath)))
    )


@lowering
def reciprocal_root(op: math.Rsqrt, rewriter: LlvmRewriter) -> Value:
    def compute(type: Type, x: Value) -> Op:
        one = constant(rewriter, 1, type)
        return llvm.FDiv(one, rewriter.value(llvm.Sqrt(x, fastmath=op.fastmath)), fastmath=op.fastmath)

    check_floats(op)
    return unroll(op, rewriter, compute)


@lowering(benefit=2)
def rough_near_one(op: math.Log1p | math.ExpM1, rewriter: LlvmRewriter) -> Value | Refusal:
    """Both go through a number near 1, whose rounding loses a small operand."""
    if "afn" not in op.fastmath:
        return Refusal("it lacks the flag afn")
    log, exp, flags = llvm.intrinsic("log"), llvm.intrinsic("exp"), op.fastmath

    def compute(type: Type, x: Value) -> Op:
        one = constant(rewriter, 1, type)
        if isinstance(op, math.Log1p):
            return log(rewriter.value(llvm.FAdd(one, x, fastmath=flags)), fastmath=flags)
        return llvm.FSub(rewriter.value(exp(x, fastmath=flags)), one, fastmath=flags)

    check_floats(op)
    return unroll(op, rewriter, compute)
