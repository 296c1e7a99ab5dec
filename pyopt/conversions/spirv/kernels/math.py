"""Mathematical functions: GLSL's where it has them, and else formulas made of those.

A formula is accurate to a few units in the last place of an f32, given that GLSL's functions are.
"""

from collections.abc import Callable, Sequence
from math import factorial, inf, log, nan, pi, sqrt

from pyopt.conversions.spirv.kernels.floats import with_sign_of
from pyopt.conversions.spirv.kernels.terms import Term, terms_of
from pyopt.conversions.spirv.types import SpirvRewriter
from pyopt.dialects import math, spirv
from pyopt.ir.operation import Op
from pyopt.ir.types import FloatType, f32, f64
from pyopt.rewrite.patterns import Decorator, Outcome, Pattern, Refusal

PATTERNS: list[Pattern] = []
lowering = Decorator(PATTERNS)

Formula = Callable[..., Term]

# Abramowitz and Stegun, formula 7.1.26.
_ERFC_SCALE, _ERFC_SERIES = 0.3275911, (0.254829592, -0.284496736, 1.421413741, -1.453152027, 1.061405429)


def _instruction(kind: type[Op]) -> Formula:
    return lambda first, *others: first.apply(kind, *others)


def _polynomial(x: Term, coefficients: Sequence[float]) -> Term:
    """The constant coefficient comes first."""
    total = x.constant(coefficients[-1])
    for coefficient in reversed(coefficients[:-1]):
        total = total * x + coefficient
    return total


def _trunc(x: Term) -> Term:
    return with_sign_of(x, abs(x).apply(spirv.GLFloor))


def _round(x: Term) -> Term:
    """Halves go away from zero. GLSL's `Round` may take them either way."""
    whole = abs(x).apply(spirv.GLFloor)
    return with_sign_of(x, (abs(x) - whole < 0.5).select(whole, whole + 1))


def _is_normal(x: Term) -> Term:
    element = x.type.scalar
    assert isinstance(element, FloatType)
    least_normal = 2.0 ** (1 - element.format.bias)
    return (abs(x) < inf) & ~(abs(x) < least_normal)


def _expm1(x: Term) -> Term:
    series = x * _polynomial(x, [1 / factorial(power + 1) for power in range(8)])
    return (abs(x) < 0.5).select(series, x.apply(spirv.GLExp) - 1)


def _log1p(x: Term) -> Term:
    """Near zero it is twice the inverse hyperbolic tangent of `x / (x + 2)`."""
    ratio = x / (x + 2)
    series = ratio * _polynomial(ratio * ratio, [2 / (2 * power + 1) for power in range(7)])
    return (abs(x) < 0.5).select(series, (x + 1).apply(spirv.GLLog))


def _erf(x: Term) -> Term:
    taylor = [2 / sqrt(pi) * (-1) ** power / (factorial(power) * (2 * power + 1)) for power in range(10)]
    fraction = x.constant(1) / (abs(x) * _ERFC_SCALE + 1)
    tail = fraction * _polynomial(fraction, _ERFC_SERIES) * (-(x * x)).apply(spirv.GLExp)
    return (abs(x) < 1).select(x * _polynomial(x * x, taylor), with_sign_of(x, x.constant(1) - tail))


def _cbrt(x: Term) -> Term:
    return with_sign_of(x, _power(abs(x), x.constant(1 / 3)))


def _power(base: Term, exponent: Term) -> Term:
    """GLSL's `Pow` is defined only for a positive base."""
    size = abs(base)
    is_edge = size.equals(0) | size.equals(inf)
    at_edge = ((size > 1) ^ (exponent < 0)).select(size.constant(inf), 0)
    power = is_edge.select(at_edge, is_edge.select(size.constant(1), size).apply(spirv.GLPow, exponent))
    power = size.equals(1).select(size, power)
    is_whole, half = exponent.apply(spirv.GLFloor).equals(exponent), exponent * 0.5
    power = (is_whole & (half.apply(spirv.GLFloor) < half)).select(with_sign_of(base, power), power)
    is_nan = base.apply(spirv.IsNan) | exponent.apply(spirv.IsNan) | (base < 0) & ~is_edge & ~is_whole
    return (base.equals(1) | exponent.equals(0)).select(size.constant(1), is_nan.select(size.constant(nan), power))


def _integer_power(base: Term, exponent: Term) -> Term:
    """The parity is taken first, as a large exponent loses it when it becomes a float."""
    power = _power(abs(base), exponent.cast(spirv.ConvertSToF, base.type.scalar))
    return (exponent & 1).equals(1).select(with_sign_of(base, power), power)


def _other_leg(x: Term) -> Term:
    """Of a right triangle with the hypotenuse 1. Through it, `asin` and `acos` get more digits than GLSL's have."""
    return ((x.constant(1) - x) * (x + 1)).apply(spirv.GLSqrt)


def _atan(x: Term) -> Term:
    return x.apply(spirv.IsNan).select(x, x.apply(spirv.GLAtan))


def _atan2(y: Term, x: Term) -> Term:
    on_diagonal = abs(y).equals(abs(x))  # where the quotient may be 0 / 0 or inf / inf
    slope = on_diagonal.select(y.equals(0).select(y.constant(0), 1), abs(y) / abs(x))
    angle = _atan(slope)
    return with_sign_of(y, (x.bits() < 0).select(angle.constant(pi) - angle, angle))


_IN_ANY_WIDTH: dict[type[Op], Formula] = {
    math.AbsF: abs,
    math.Ceil: _instruction(spirv.GLCeil),
    math.CopySign: lambda magnitude, sign: with_sign_of(sign, magnitude),
    math.Floor: _instruction(spirv.GLFloor),
    math.Fma: _instruction(spirv.GLFma),
    math.IsFinite: lambda x: abs(x) < inf,
    math.IsInf: _instruction(spirv.IsInf),
    math.IsNaN: _instruction(spirv.IsNan),
    math.IsNormal: _is_normal,
    math.Round: _round,
    math.RoundEven: lambda x: with_sign_of(x, x.apply(spirv.GLRoundEven)),
    math.Rsqrt: _instruction(spirv.GLInverseSqrt),
    math.Sqrt: _instruction(spirv.GLSqrt),
    math.Trunc: _trunc,
}
_IN_F32: dict[type[Op], Formula] = {
    math.Acos: lambda x: _atan2(_other_leg(x), x),
    math.Acosh: _instruction(spirv.GLAcosh),
    math.Asin: lambda x: _atan2(x, _other_leg(x)),
    math.Asinh: _instruction(spirv.GLAsinh),
    math.Atan: _atan,
    math.Atan2: _atan2,
    math.Atanh: _instruction(spirv.GLAtanh),
    math.Cbrt: _cbrt,
    math.Cos: _instruction(spirv.GLCos),
    math.Cosh: _instruction(spirv.GLCosh),
    math.Erf: _erf,
    math.Exp: _instruction(spirv.GLExp),
    math.Exp2: _instruction(spirv.GLExp2),
    math.ExpM1: _expm1,
    math.FPowI: _integer_power,
    math.Log: _instruction(spirv.GLLog),
    math.Log10: lambda x: x.apply(spirv.GLLog) * (1 / log(10)),
    math.Log1p: _log1p,
    math.Log2: _instruction(spirv.GLLog2),
    math.PowF: _power,
    math.Sin: _instruction(spirv.GLSin),
    math.Sinh: _instruction(spirv.GLSinh),
    math.Tan: _instruction(spirv.GLTan),
    math.Tanh: _instruction(spirv.GLTanh),
}


def algebraic(op: Op, rewriter: SpirvRewriter) -> Outcome:
    return _IN_ANY_WIDTH[type(op)](*terms_of(op, rewriter)).value


def transcendental(op: Op, rewriter: SpirvRewriter) -> Outcome:
    """An f16 takes a detour through f32, and is rounded once."""
    if (element := op.result.type.scalar) is f64:
        return Refusal("Vulkan has this function for f16 and f32, but not for f64")
    operands = [
        term.cast(spirv.FConvert, f32) if isinstance(term.type.scalar, FloatType) else term
        for term in terms_of(op, rewriter)
    ]
    return _IN_F32[type(op)](*operands).cast(spirv.FConvert, element).value


PATTERNS.append(Pattern(algebraic, kinds=tuple(_IN_ANY_WIDTH), takes_rewriter=True))
PATTERNS.append(Pattern(transcendental, kinds=tuple(_IN_F32), takes_rewriter=True))


@lowering
def sine_and_cosine(op: math.SinCos, rewriter: SpirvRewriter) -> Outcome:
    return rewriter.value(math.Sin(op.source)), rewriter.value(math.Cos(op.source))
