"""The mathematical functions of shaders."""

from pyopt.dialects.spirv.arithmetic import FloatBinary, IntegerBinary
from pyopt.dialects.spirv.base import Float, Floats, Integers
from pyopt.dialects.spirv.bits import IntegerUnary
from pyopt.dialects.spirv.extended import FloatTernary, FloatUnary, GLOp, IntegerTernary
from pyopt.dialects.spirv.types import lane_count
from pyopt.ir.fields import operand, result
from pyopt.ir.traits import Pure, SameTypes, element_of
from pyopt.ir.types import f64, i32


class _NoDoubles(GLOp):
    def verify(self) -> None:
        if self.result.type.scalar is f64:
            raise self.error(f"operand #0 must be 16/32-bit float or a vector of such, but got '{self.result.type}'")


class _FindHighestBit(GLOp, IntegerUnary):
    def verify(self) -> None:
        if self.result.type.scalar is not i32:
            raise self.error(f"operand #0 must be i32 or a vector of i32, but got '{self.result.type}'")


class GLSin(_NoDoubles, FloatUnary, name="spirv.GL.Sin"):
    """The sine."""


class GLCos(_NoDoubles, FloatUnary, name="spirv.GL.Cos"):
    """The cosine."""


class GLTan(_NoDoubles, FloatUnary, name="spirv.GL.Tan"):
    """The tangent."""


class GLAsin(_NoDoubles, FloatUnary, name="spirv.GL.Asin"):
    """The arc sine."""


class GLAcos(_NoDoubles, FloatUnary, name="spirv.GL.Acos"):
    """The arc cosine."""


class GLAtan(_NoDoubles, FloatUnary, name="spirv.GL.Atan"):
    """The arc tangent."""


class GLSinh(_NoDoubles, FloatUnary, name="spirv.GL.Sinh"):
    """The hyperbolic sine."""


class GLCosh(_NoDoubles, FloatUnary, name="spirv.GL.Cosh"):
    """The hyperbolic cosine."""


class GLTanh(_NoDoubles, FloatUnary, name="spirv.GL.Tanh"):
    """The hyperbolic tangent."""


class GLAsinh(_NoDoubles, FloatUnary, name="spirv.GL.Asinh"):
    """The inverse hyperbolic sine."""


class GLAcosh(_NoDoubles, FloatUnary, name="spirv.GL.Acosh"):
    """The inverse hyperbolic cosine."""


class GLAtanh(_NoDoubles, FloatUnary, name="spirv.GL.Atanh"):
    """The inverse hyperbolic tangent."""


class GLExp(_NoDoubles, FloatUnary, name="spirv.GL.Exp"):
    """The natural exponential."""


class GLLog(_NoDoubles, FloatUnary, name="spirv.GL.Log"):
    """The natural logarithm."""


class GLExp2(_NoDoubles, FloatUnary, name="spirv.GL.Exp2"):
    """Two to a power."""


class GLLog2(_NoDoubles, FloatUnary, name="spirv.GL.Log2"):
    """The binary logarithm."""


class GLPow(_NoDoubles, FloatBinary, name="spirv.GL.Pow"):
    """`lhs` to the power `rhs`; undefined for a negative base."""


class GLSqrt(GLOp, FloatUnary, name="spirv.GL.Sqrt"):
    """The square root."""


class GLInverseSqrt(GLOp, FloatUnary, name="spirv.GL.InverseSqrt"):
    """One over the square root."""


class GLFAbs(GLOp, FloatUnary, name="spirv.GL.FAbs"):
    """The magnitude of a float."""


class GLFSign(GLOp, FloatUnary, name="spirv.GL.FSign"):
    """-1, 0 or 1, by the sign of a float."""


class GLCeil(GLOp, FloatUnary, name="spirv.GL.Ceil"):
    """Rounds up."""


class GLFloor(GLOp, FloatUnary, name="spirv.GL.Floor"):
    """Rounds down."""


class GLRound(GLOp, FloatUnary, name="spirv.GL.Round"):
    """Rounds to the nearest integer; the device decides ties."""


class GLRoundEven(GLOp, FloatUnary, name="spirv.GL.RoundEven"):
    """Rounds to the nearest integer, and ties to the even one."""


class GLFract(GLOp, FloatUnary, name="spirv.GL.Fract"):
    """What is left of a float after its floor."""


class GLNormalize(GLOp, FloatUnary, name="spirv.GL.Normalize"):
    """The vector of length one in the same direction."""


class GLFMax(GLOp, FloatBinary, name="spirv.GL.FMax"):
    """The greater float; undefined if either is NaN."""


class GLFMin(GLOp, FloatBinary, name="spirv.GL.FMin"):
    """The lesser float; undefined if either is NaN."""


class GLCross(GLOp, FloatBinary, name="spirv.GL.Cross"):
    """The cross product."""


class GLReflect(GLOp, FloatBinary, name="spirv.GL.Reflect"):
    """Reflects `lhs` at the surface whose normal is `rhs`."""


class GLSAbs(GLOp, IntegerUnary, name="spirv.GL.SAbs"):
    """The magnitude of a signed integer."""


class GLSSign(GLOp, IntegerUnary, name="spirv.GL.SSign"):
    """-1, 0 or 1, by the sign of an integer."""


class GLFindILsb(GLOp, IntegerUnary, name="spirv.GL.FindILsb"):
    """The position of the lowest bit that is set, or -1."""


class GLFindSMsb(_FindHighestBit, name="spirv.GL.FindSMsb"):
    """The position of the highest bit that differs from the sign, or -1."""


class GLFindUMsb(_FindHighestBit, name="spirv.GL.FindUMsb"):
    """The position of the highest bit that is set, or -1."""


class GLSMax(GLOp, IntegerBinary, name="spirv.GL.SMax"):
    """The greater signed integer."""


class GLSMin(GLOp, IntegerBinary, name="spirv.GL.SMin"):
    """The lesser signed integer."""


class GLUMax(GLOp, IntegerBinary, name="spirv.GL.UMax"):
    """The greater unsigned integer."""


class GLUMin(GLOp, IntegerBinary, name="spirv.GL.UMin"):
    """The lesser unsigned integer."""


class GLSClamp(GLOp, IntegerTernary, name="spirv.GL.SClamp"):
    """Limits a signed integer to the range from `second` to `third`."""


class GLUClamp(GLOp, IntegerTernary, name="spirv.GL.UClamp"):
    """Limits an unsigned integer to the range from `second` to `third`."""


class GLFClamp(GLOp, FloatTernary, name="spirv.GL.FClamp"):
    """Limits a float to the range from `second` to `third`."""


class GLFma(GLOp, FloatTernary, name="spirv.GL.Fma"):
    """Multiplies the first two operands and adds the third."""


class GLFMix(GLOp, FloatTernary, name="spirv.GL.FMix"):
    """Blends linearly from `first` to `second` as `third` goes from 0 to 1."""

    syntax = """
        attr-dict $first `:` type($first) `,` $second `:` type($second) `,` $third `:` type($third) `->` type($result)
    """


class GLLdexp(GLOp, name="spirv.GL.Ldexp", traits=(Pure, SameTypes("significand", "result"))):
    """Multiplies a float by two to an integer power."""

    significand = operand(Floats)
    exponent = operand(Integers)
    result = result(Floats)
    syntax = "attr-dict $significand `:` type($significand) `,` $exponent `:` type($exponent) `->` type($result)"

    def verify(self) -> None:
        if lane_count(self.significand.type) != lane_count(self.exponent.type):
            raise self.error("operands must have the same number of elements")


class GLLength(GLOp, name="spirv.GL.Length", traits=(Pure, element_of("result", "source"))):
    """The Euclidean length."""

    source = operand(Floats)
    result = result(Float)
    syntax = "$source attr-dict `:` type($source) `->` type($result)"


class GLDistance(GLOp, name="spirv.GL.Distance", traits=(Pure, SameTypes("lhs", "rhs"), element_of("result", "lhs"))):
    """The Euclidean distance between two points."""

    lhs = operand(Floats)
    rhs = operand(Floats)
    result = result(Float)
    syntax = "$lhs `,` $rhs attr-dict `:` type($lhs) `,` type($rhs) `->` type($result)"
