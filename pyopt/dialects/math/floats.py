"""Functions of floats."""

from collections.abc import Sequence

from pyopt.dialects.arith import FAST_MATH_FLAGS, NO_FLAGS, FastMath
from pyopt.ir.constraints import BoolLike, FloatLike, IntegerLike
from pyopt.ir.fields import attribute, operand, result
from pyopt.ir.operation import Op
from pyopt.ir.traits import Derived, Elementwise, Pure, SameType, SameTypes
from pyopt.ir.types import ScalarType, i1


class FloatFunction(Op, traits=(Pure, Elementwise)):
    fastmath = attribute(FastMath, default=NO_FLAGS, since=FAST_MATH_FLAGS)


class LibraryFunction(FloatFunction):
    """One whose last digits differ from target to target, as no library rounds it correctly."""


class Unary(FloatFunction, traits=(SameType,)):
    source = operand(FloatLike)
    result = result(FloatLike)
    syntax = "$source (`fastmath` `` $fastmath^)? attr-dict `:` type($result)"


class Binary(FloatFunction, traits=(SameType,)):
    lhs = operand(FloatLike)
    rhs = operand(FloatLike)
    result = result(FloatLike)
    syntax = "$lhs `,` $rhs (`fastmath` `` $fastmath^)? attr-dict `:` type($result)"


_GivesBooleans = Derived(
    "result", "source", lambda type: type.with_element(i1), "the result is i1 in the operand's shape"
)


class Classification(FloatFunction, traits=(_GivesBooleans,)):
    source = operand(FloatLike)
    result = result(BoolLike)
    syntax = "$source attr-dict `:` type($source)"


class AbsF(Unary, name="math.absf"):
    """Clears a float's sign."""


class Acos(Unary, LibraryFunction, name="math.acos"):
    """The inverse cosine."""


class Acosh(Unary, LibraryFunction, name="math.acosh"):
    """The inverse hyperbolic cosine."""


class Asin(Unary, LibraryFunction, name="math.asin"):
    """The inverse sine."""


class Asinh(Unary, LibraryFunction, name="math.asinh"):
    """The inverse hyperbolic sine."""


class Atan(Unary, LibraryFunction, name="math.atan"):
    """The inverse tangent."""


class Atanh(Unary, LibraryFunction, name="math.atanh"):
    """The inverse hyperbolic tangent."""


class Cbrt(Unary, LibraryFunction, name="math.cbrt"):
    """The cube root."""


class Ceil(Unary, name="math.ceil"):
    """Rounds up to a whole number."""


class Cos(Unary, LibraryFunction, name="math.cos"):
    """The cosine of an angle in radians."""


class Cosh(Unary, LibraryFunction, name="math.cosh"):
    """The hyperbolic cosine."""


class Erf(Unary, LibraryFunction, name="math.erf"):
    """The error function."""


class Erfc(Unary, LibraryFunction, name="math.erfc"):
    """One minus the error function."""


class Exp(Unary, LibraryFunction, name="math.exp"):
    """Raises e to a power."""


class Exp2(Unary, LibraryFunction, name="math.exp2"):
    """Raises 2 to a power."""


class ExpM1(Unary, LibraryFunction, name="math.expm1"):
    """Raises e to a power and subtracts 1, precisely even near zero."""


class Floor(Unary, name="math.floor"):
    """Rounds down to a whole number."""


class Log(Unary, LibraryFunction, name="math.log"):
    """The natural logarithm."""


class Log10(Unary, LibraryFunction, name="math.log10"):
    """The logarithm to base 10."""


class Log1p(Unary, LibraryFunction, name="math.log1p"):
    """The natural logarithm of 1 plus a number, precisely even near zero."""


class Log2(Unary, LibraryFunction, name="math.log2"):
    """The logarithm to base 2."""


class Round(Unary, name="math.round"):
    """Rounds to the nearest whole number; ties go away from zero."""


class RoundEven(Unary, name="math.roundeven"):
    """Rounds to the nearest whole number; ties go to the even one."""


class Rsqrt(Unary, LibraryFunction, name="math.rsqrt"):
    """One over the square root."""


class Sin(Unary, LibraryFunction, name="math.sin"):
    """The sine of an angle in radians."""


class Sinh(Unary, LibraryFunction, name="math.sinh"):
    """The hyperbolic sine."""


class Sqrt(Unary, name="math.sqrt"):
    """The square root."""


class Tan(Unary, LibraryFunction, name="math.tan"):
    """The tangent of an angle in radians."""


class Tanh(Unary, LibraryFunction, name="math.tanh"):
    """The hyperbolic tangent."""


class Trunc(Unary, name="math.trunc"):
    """Rounds toward zero to a whole number."""


class Atan2(Binary, LibraryFunction, name="math.atan2"):
    """The angle of the point whose y is `lhs` and whose x is `rhs`."""


class CopySign(Binary, name="math.copysign"):
    """The magnitude of `lhs` with the sign of `rhs`."""


class PowF(Binary, LibraryFunction, name="math.powf"):
    """Raises a float to the power of a float."""


class IsFinite(Classification, name="math.isfinite"):
    """Whether a float is neither infinite nor NaN."""


class IsInf(Classification, name="math.isinf"):
    """Whether a float is infinite."""


class IsNaN(Classification, name="math.isnan"):
    """Whether a float is NaN."""


class IsNormal(Classification, name="math.isnormal"):
    """Whether a float is finite, and neither zero nor subnormal."""


class Fma(FloatFunction, name="math.fma", traits=(SameType,)):
    """Multiplies and adds, rounding once."""

    lhs = operand(FloatLike)
    rhs = operand(FloatLike)
    acc = operand(FloatLike)
    result = result(FloatLike)
    syntax = "$lhs `,` $rhs `,` $acc (`fastmath` `` $fastmath^)? attr-dict `:` type($result)"


class ClampF(FloatFunction, name="math.clampf", traits=(SameType,)):
    """The nearest float between two bounds."""

    source = operand(FloatLike)
    lower = operand(FloatLike)
    upper = operand(FloatLike)
    result = result(FloatLike)
    syntax = "$source `to` ` ` `[` $lower `,` $upper `]` (`fastmath` `` $fastmath^)? attr-dict `:` type($result)"


class SinCos(LibraryFunction, name="math.sincos", traits=(SameType,)):
    """Both the sine and the cosine."""

    source = operand(FloatLike)
    sin = result(FloatLike)
    cos = result(FloatLike)
    syntax = "$source (`fastmath` `` $fastmath^)? attr-dict `:` type($source)"

    def result_names(self) -> Sequence[str]:
        return ["sin", "cos"]


class FPowI(LibraryFunction, name="math.fpowi", traits=(SameTypes("lhs", "result"),)):
    """Raises a float to the power of a signed integer."""

    lhs = operand(FloatLike)
    rhs = operand(IntegerLike)
    result = result(FloatLike)
    syntax = "$lhs `,` $rhs (`fastmath` `` $fastmath^)? attr-dict `:` type($lhs) `,` type($rhs)"

    def verify(self) -> None:
        if isinstance(self.lhs.type, ScalarType) != isinstance(self.rhs.type, ScalarType):
            raise self.error("requires the same shape for all operands and results")
