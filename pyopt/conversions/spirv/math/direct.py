"""The functions for which SPIR-V has an instruction with the same meaning. OpenCL's are those of C."""

from pyopt.conversions.spirv.terms import Term, terms_of
from pyopt.conversions.spirv.types import SpirvRewriter
from pyopt.dialects import math, spirv
from pyopt.ir.operation import Op
from pyopt.ir.types import IntegerType
from pyopt.rewrite.patterns import Decorator, Outcome, Pattern, Refusal

PATTERNS: list[Pattern] = []
lowering = Decorator(PATTERNS)

_OPENCL: dict[type[Op], type[spirv.SpirvOp]] = {
    math.Acos: spirv.CLAcos,
    math.Acosh: spirv.CLAcosh,
    math.Asin: spirv.CLAsin,
    math.Asinh: spirv.CLAsinh,
    math.Atan: spirv.CLAtan,
    math.Atan2: spirv.CLAtan2,
    math.Atanh: spirv.CLAtanh,
    math.Ceil: spirv.CLCeil,
    math.Cos: spirv.CLCos,
    math.Cosh: spirv.CLCosh,
    math.Erf: spirv.CLErf,
    math.Exp: spirv.CLExp,
    math.Floor: spirv.CLFloor,
    math.Log: spirv.CLLog,
    math.PowF: spirv.CLPow,
    math.Round: spirv.CLRound,
    math.RoundEven: spirv.CLRint,
    math.Rsqrt: spirv.CLRsqrt,
    math.Sin: spirv.CLSin,
    math.Sinh: spirv.CLSinh,
    math.Sqrt: spirv.CLSqrt,
    math.Tan: spirv.CLTan,
    math.Tanh: spirv.CLTanh,
}


@lowering(benefit=3)
def opencl_function(op: math.Unary | math.Binary, rewriter: SpirvRewriter) -> Outcome:
    if not (rewriter.types.is_opencl and type(op) in _OPENCL):
        return None
    return _OPENCL[type(op)](*[term.value for term in terms_of(op, rewriter)])


@lowering
def absolute_value(op: math.AbsF, rewriter: SpirvRewriter) -> Outcome:
    return abs(*terms_of(op, rewriter)).value


@lowering
def integer_magnitude(op: math.AbsI, rewriter: SpirvRewriter) -> Outcome:
    return abs(*terms_of(op, rewriter, "signed")).value


@lowering
def multiply_add(op: math.Fma, rewriter: SpirvRewriter) -> Outcome:
    return rewriter.types.choose(spirv.GLFma, spirv.CLFma)(*[term.value for term in terms_of(op, rewriter)])


@lowering
def copy_sign(op: math.CopySign, rewriter: SpirvRewriter) -> Outcome:
    size, sign = terms_of(op, rewriter)
    integer, lanes = IntegerType(size.width), spirv.lane_count(size.type)
    masks = [size.constant(mask, integer) for mask in (-1 << size.width - 1, (1 << size.width - 1) - 1)]
    if lanes > 1:
        type = size.type.with_element(integer)
        masks = [
            Term(rewriter, rewriter.value(spirv.CompositeConstruct([it.value] * lanes, result=type))) for it in masks
        ]
    size_bits, sign_bits = size.bits(), sign.bits()
    return (size_bits & masks[1] | sign_bits & masks[0]).cast(spirv.Bitcast, size.type.scalar).value


@lowering(benefit=0)
def classification(op: math.IsNaN | math.IsInf | math.IsFinite, rewriter: SpirvRewriter) -> Outcome:
    if isinstance(op, math.IsFinite) and not rewriter.types.is_opencl:
        return Refusal("only OpenCL has IsFinite")
    kind = {math.IsNaN: spirv.IsNan, math.IsInf: spirv.IsInf, math.IsFinite: spirv.IsFinite}[type(op)]
    return terms_of(op, rewriter)[0].apply(kind).value
