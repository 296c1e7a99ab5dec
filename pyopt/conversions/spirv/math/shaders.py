"""Functions that keep their meaning. Roots and rounding are GLSL's, and the rest are expanded into plain arithmetic.

GLSL leaves its functions open at zero, infinity and NaN, and outside their domains, and lets many lose half of their
digits. So special cases are decided on the operand's bits, and only flags select GLSL's other functions.
"""

from math import inf, nan

from pyopt.conversions.spirv import terms
from pyopt.conversions.spirv.arith.casts import resized
from pyopt.conversions.spirv.types import SpirvRewriter
from pyopt.dialects import arith, math, spirv
from pyopt.ir.operation import Op
from pyopt.ir.types import f16, f32, i32
from pyopt.rewrite.patterns import Decorator, Outcome, Pattern, Refusal
from pyopt.transforms.expansions import math as functions
from pyopt.transforms.expansions import powers, trigonometry
from pyopt.transforms.expansions.formulas import Term

PATTERNS: list[Pattern] = [*functions.PATTERNS, *powers.PATTERNS, *trigonometry.PATTERNS]
lowering = Decorator(PATTERNS)

_INSTRUCTIONS: dict[type[Op], type[Op]] = {
    math.Cos: spirv.GLCos,
    math.Exp: spirv.GLExp,
    math.Exp2: spirv.GLExp2,
    math.Log: spirv.GLLog,
    math.Log2: spirv.GLLog2,
    math.Rsqrt: spirv.GLInverseSqrt,
    math.Sin: spirv.GLSin,
    math.Sqrt: spirv.GLSqrt,
    math.Tan: spirv.GLTan,
}


def _operand_of(op: math.Unary, rewriter: SpirvRewriter) -> Term:
    return Term(rewriter, terms.terms_of(op, rewriter)[0].value)


@lowering(benefit=2)
def approximation(op: math.Unary, rewriter: SpirvRewriter) -> Outcome:
    """These flags accept the device's accuracy, and rule out all that GLSL leaves open."""
    if type(op) not in _INSTRUCTIONS or not all(flag in op.fastmath for flag in ("afn", "nnan", "ninf")):
        return Refusal("it is no function of GLSL with the flags afn, nnan and ninf")
    return _INSTRUCTIONS[type(op)](_operand_of(op, rewriter).value)


@lowering
def root(op: math.Sqrt | math.Rsqrt, rewriter: SpirvRewriter) -> Outcome:
    x, element = _operand_of(op, rewriter), op.result.type.scalar
    x = x.cast(arith.ExtF, f32) if element is f16 else x
    special = x if isinstance(op, math.Sqrt) else x.from_bits(x.bits ^ x.bits_of(inf))  # which swaps 0 and infinity
    special = special.unless(x.is_nan() | x.has_sign() & x.size_above(0), nan)
    outcome = ((x.bits > 0) & x.size_below(inf)).select(x.apply(_INSTRUCTIONS[type(op)]), special)
    return outcome.cast(arith.TruncF, element).value


@lowering
def rounding(op: math.Ceil | math.Floor | math.Round | math.RoundEven | math.Trunc, rewriter: SpirvRewriter) -> Outcome:
    """The result has the operand's sign, also if it is zero."""
    x = _operand_of(op, rewriter)
    match op:
        case math.Ceil():
            whole = x.apply(spirv.GLCeil)
        case math.Floor():
            whole = x.apply(spirv.GLFloor)
        case math.RoundEven():
            whole = x.apply(spirv.GLRoundEven)
        case _:
            whole = abs(x).apply(spirv.GLFloor)
    if isinstance(op, math.Round):  # GLSL's `Round` may take a half either way
        whole = (abs(x) - whole).size_below(0.5).select(whole, whole + 1)
    return x.size_below(inf).select(whole.with_sign_of(x), x).value


@lowering(benefit=0)
def without_bits(op: math.Ceil | math.Floor, rewriter: SpirvRewriter) -> Outcome:
    """For a target that has no integer as wide as the float. SPIR-V defines these for every operand."""
    return (spirv.GLCeil if isinstance(op, math.Ceil) else spirv.GLFloor)(_operand_of(op, rewriter).value)


@lowering
def count_bits(op: math.CtPop | math.Ctlz | math.Cttz, rewriter: SpirvRewriter) -> Outcome:
    """Zeros at either end are counted as the ones of a mask."""
    (bits,) = terms.terms_of(op, rewriter)
    if isinstance(op, math.Cttz):
        bits = ~bits & (bits - 1)
    elif isinstance(op, math.Ctlz):
        for doubling in range(bits.width.bit_length() - 1):
            bits |= bits.apply(spirv.ShiftRightLogical, 1 << doubling)
        bits = ~bits
    return resized(_ones_in(bits), bits.type.scalar, signed=False).value


def _ones_in(bits: terms.Term) -> terms.Term:
    """Vulkan counts in 32 bits only."""
    count = resized(bits, i32, signed=False).apply(spirv.BitCount)
    if bits.width > 32:
        count += resized(bits.apply(spirv.ShiftRightLogical, 32), i32, signed=False).apply(spirv.BitCount)
    return count
