"""The mathematical functions of OpenCL kernels."""

from pyopt.dialects.spirv.arithmetic import FloatBinary, IntegerBinary
from pyopt.dialects.spirv.base import Integer, Pointer, SpirvValue
from pyopt.dialects.spirv.bits import IntegerUnary
from pyopt.dialects.spirv.extended import CLOp, FloatTernary, FloatUnary
from pyopt.editions import Change
from pyopt.ir.fields import operand, result, variadic_operand


class CLSin(CLOp, FloatUnary, name="spirv.CL.sin"):
    """The sine."""


class CLCos(CLOp, FloatUnary, name="spirv.CL.cos"):
    """The cosine."""


class CLTan(CLOp, FloatUnary, name="spirv.CL.tan"):
    """The tangent."""


class CLAsin(CLOp, FloatUnary, name="spirv.CL.asin"):
    """The arc sine."""


class CLAcos(CLOp, FloatUnary, name="spirv.CL.acos"):
    """The arc cosine."""


class CLAtan(CLOp, FloatUnary, name="spirv.CL.atan"):
    """The arc tangent."""


class CLSinh(CLOp, FloatUnary, name="spirv.CL.sinh"):
    """The hyperbolic sine."""


class CLCosh(CLOp, FloatUnary, name="spirv.CL.cosh"):
    """The hyperbolic cosine."""


class CLTanh(CLOp, FloatUnary, name="spirv.CL.tanh"):
    """The hyperbolic tangent."""


class CLAsinh(CLOp, FloatUnary, name="spirv.CL.asinh"):
    """The inverse hyperbolic sine."""


class CLAcosh(CLOp, FloatUnary, name="spirv.CL.acosh"):
    """The inverse hyperbolic cosine."""


class CLAtanh(CLOp, FloatUnary, name="spirv.CL.atanh"):
    """The inverse hyperbolic tangent."""


class CLExp(CLOp, FloatUnary, name="spirv.CL.exp"):
    """The natural exponential."""


class CLLog(CLOp, FloatUnary, name="spirv.CL.log"):
    """The natural logarithm."""


class CLErf(CLOp, FloatUnary, name="spirv.CL.erf"):
    """The error function."""


class CLSqrt(CLOp, FloatUnary, name="spirv.CL.sqrt"):
    """The square root."""


class CLRsqrt(CLOp, FloatUnary, name="spirv.CL.rsqrt"):
    """One over the square root."""


class CLFAbs(CLOp, FloatUnary, name="spirv.CL.fabs"):
    """The magnitude of a float."""


class CLCeil(CLOp, FloatUnary, name="spirv.CL.ceil"):
    """Rounds up."""


class CLFloor(CLOp, FloatUnary, name="spirv.CL.floor"):
    """Rounds down."""


class CLRound(CLOp, FloatUnary, name="spirv.CL.round"):
    """Rounds to the nearest integer, and ties away from zero."""


class CLRint(CLOp, FloatUnary, name="spirv.CL.rint"):
    """Rounds to the nearest integer, and ties to the even one."""


class CLAtan2(CLOp, FloatBinary, name="spirv.CL.atan2"):
    """The angle of the point (`rhs`, `lhs`)."""


class CLPow(CLOp, FloatBinary, name="spirv.CL.pow"):
    """`lhs` to the power `rhs`."""


class CLFMax(CLOp, FloatBinary, name="spirv.CL.fmax"):
    """The greater float; of a number and a NaN, the number."""


class CLFMin(CLOp, FloatBinary, name="spirv.CL.fmin"):
    """The lesser float; of a number and a NaN, the number."""


class CLFma(CLOp, FloatTernary, name="spirv.CL.fma"):
    """Multiplies the first two operands and adds the third, rounding once."""


class CLMix(CLOp, FloatTernary, name="spirv.CL.mix"):
    """Blends linearly from `first` to `second` as `third` goes from 0 to 1."""


class CLSAbs(CLOp, IntegerUnary, name="spirv.CL.s_abs"):
    """The magnitude of a signed integer."""


class CLSMax(CLOp, IntegerBinary, name="spirv.CL.s_max"):
    """The greater signed integer."""


class CLSMin(CLOp, IntegerBinary, name="spirv.CL.s_min"):
    """The lesser signed integer."""


class CLUMax(CLOp, IntegerBinary, name="spirv.CL.u_max"):
    """The greater unsigned integer."""


class CLUMin(CLOp, IntegerBinary, name="spirv.CL.u_min"):
    """The lesser unsigned integer."""


class CLPrintf(CLOp, name="spirv.CL.printf"):
    """Prints values as C's `printf` does, and gives 0 if that worked."""

    format = operand(Pointer)
    arguments = variadic_operand(SpirvValue)
    result = result(Integer)
    syntax = "$format ($arguments^)? attr-dict `:` type($format) (`,` type($arguments)^)? `->` type($result)"
    older_syntax = {
        Change("2024-09-24", "the types of spirv.CL.printf without parentheses"): """
            $format `,` $arguments attr-dict `:` `(` type($format) `,` `(` type($arguments) `)` `)` `->` type($result)
        """
    }
