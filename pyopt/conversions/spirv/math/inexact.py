"""mlir-opt's lowerings of functions, which `exact=false` selects. GLSL leaves its own open for special operands."""

from math import log, nan

from pyopt.conversions.spirv.terms import Term, terms_of
from pyopt.conversions.spirv.types import SpirvRewriter
from pyopt.dialects import math, spirv
from pyopt.ir.operation import Op
from pyopt.ir.types import i32
from pyopt.rewrite.patterns import Decorator, Outcome, Pattern, Refusal

PATTERNS: list[Pattern] = []
lowering = Decorator(PATTERNS)

GLSL: dict[type[Op], type[Op]] = {
    math.Acos: spirv.GLAcos,
    math.Acosh: spirv.GLAcosh,
    math.Asin: spirv.GLAsin,
    math.Asinh: spirv.GLAsinh,
    math.Atan: spirv.GLAtan,
    math.Atanh: spirv.GLAtanh,
    math.Ceil: spirv.GLCeil,
    math.Cos: spirv.GLCos,
    math.Cosh: spirv.GLCosh,
    math.Exp: spirv.GLExp,
    math.Floor: spirv.GLFloor,
    math.Log: spirv.GLLog,
    math.RoundEven: spirv.GLRoundEven,
    math.Rsqrt: spirv.GLInverseSqrt,
    math.Sin: spirv.GLSin,
    math.Sinh: spirv.GLSinh,
    math.Sqrt: spirv.GLSqrt,
    math.Tan: spirv.GLTan,
    math.Tanh: spirv.GLTanh,
}


@lowering
def glsl_function(op: math.Unary, rewriter: SpirvRewriter) -> Outcome:
    return GLSL[type(op)](rewriter.converted(op.source)) if type(op) in GLSL else None


@lowering
def exponential_minus_one(op: math.ExpM1, rewriter: SpirvRewriter) -> Outcome:
    """It loses all digits near zero, as `logarithm` does for `log1p`."""
    return (terms_of(op, rewriter)[0].apply(rewriter.types.choose(spirv.GLExp, spirv.CLExp)) - 1).value


@lowering
def logarithm(op: math.Log1p | math.Log2 | math.Log10, rewriter: SpirvRewriter) -> Outcome:
    (x,), natural = terms_of(op, rewriter), rewriter.types.choose(spirv.GLLog, spirv.CLLog)
    if isinstance(op, math.Log1p):
        return (x.constant(1) + x).apply(natural).value
    factor = x.constant(1 / log(2 if isinstance(op, math.Log2) else 10))
    return (x.apply(natural) * factor).value


@lowering
def power(op: math.PowF, rewriter: SpirvRewriter) -> Outcome:
    """GLSL's `Pow` takes no negative base. The exponent's parity is wrong beyond 32 bits."""
    base, exponent = terms_of(op, rewriter)
    is_negative = base < (zero := base.constant(0))
    is_fraction = exponent.apply(spirv.FRem, 1).apply(spirv.FOrdNotEqual, zero)
    size = abs((is_fraction & is_negative).select(base.constant(nan), base))
    whole = exponent.cast(spirv.ConvertFToS, i32)
    one = whole.constant(1)
    is_odd = (whole & one).equals(one)
    positive = size.apply(spirv.GLPow, exponent)
    negative = -positive
    return (is_negative & is_odd).select(negative, positive).value


@lowering
def round_half_away(op: math.Round, rewriter: SpirvRewriter) -> Outcome:
    (x,) = terms_of(op, rewriter)
    zero, one, half = map(x.constant, (0, 1, 0.5))
    size = abs(x)
    whole = size.apply(spirv.GLFloor)
    rounded = whole + (size - whole).apply(spirv.FOrdGreaterThanEqual, half).select(one, zero)
    return math.CopySign(rounded.value, x.value)


@lowering
def leading_zeros(op: math.Ctlz, rewriter: SpirvRewriter) -> Outcome:
    """Some drivers get `FindUMsb` of zero wrong, so the two least numbers are taken apart."""
    if op.result.type.scalar is not i32:
        return Refusal("GLSL finds bits in 32-bit integers only")
    bits = Term(rewriter, rewriter.converted(op.source))
    one, highest, width = map(bits.constant, (1, 31, 32))
    found, small = highest - bits.apply(spirv.GLFindUMsb), width - bits
    return bits.apply(spirv.ULessThanEqual, one).select(small, found).value


@lowering
def count_ones(op: math.CtPop, rewriter: SpirvRewriter) -> Outcome:
    return terms_of(op, rewriter, "unsigned")[0].apply(spirv.BitCount).value
