"""The ops of the complex dialect."""

from collections.abc import Sequence

from pyopt.dialects.arith import NO_FLAGS, FastMath
from pyopt.ir.attributes import ArrayAttr, FloatAttr, IntegerAttr
from pyopt.ir.constraints import I1, AnyFloat, SignlessInteger, instance_of
from pyopt.ir.fields import attribute, operand, optional_attribute, result
from pyopt.ir.operation import Op
from pyopt.ir.traits import ConstantLike, Derived, Elementwise, Pure, SameType, SameTypes
from pyopt.ir.types import ComplexType, FloatType, IntegerType, Type
from pyopt.syntax.attributes.constraints import InstanceKind

AnyComplex = instance_of(ComplexType, "complex type")
FloatComplex = AnyComplex.where("complex type with floating-point elements", lambda it: AnyFloat.accepts(it.element))

_FLAGS = "(`fastmath` `` $fastmath^)? attr-dict"


def _part_of(target: str, source: str) -> Derived:
    return Derived(target, source, lambda type: type.element, f"{target} has the element type of {source}")


class Constant(Op, name="complex.constant", traits=(Pure, ConstantLike)):
    """A number with the given real and imaginary parts."""

    value = attribute(InstanceKind(ArrayAttr, "array attribute"))
    result = result(AnyComplex)
    syntax = "$value attr-dict `:` type($result)"

    def verify(self) -> None:
        element, parts = self.result.type.element, self.value.items
        if len(parts) != 2 or not all(isinstance(it, FloatAttr | IntegerAttr) and it.type is element for it in parts):
            raise self.error(f"requires 'value' to be an array of two numbers of type '{element}'")

    def result_names(self) -> Sequence[str]:
        return ["cst"]


class Create(Op, name="complex.create", traits=(Pure, _part_of("real", "result"), _part_of("imaginary", "result"))):
    """Makes a number of its two parts."""

    real = operand(AnyFloat)
    imaginary = operand(AnyFloat)
    result = result(FloatComplex)
    syntax = "$real `,` $imaginary attr-dict `:` type($result)"


class Bitcast(Op, name="complex.bitcast", traits=(Pure,)):
    """Reads the bits of a complex number as an integer or a float, or the reverse. The real part is the low half."""

    source = operand()
    result = result()
    syntax = "$source attr-dict `:` type($source) `to` type($result)"

    def verify(self) -> None:
        source, target = self.source.type, self.result.type
        if source is target:
            return
        if isinstance(source, ComplexType) == isinstance(target, ComplexType):
            raise self.error("requires that either input or output has a complex type")
        if _bits(source) != _bits(target):
            raise self.error("requires an integer or a float with as many bits as the complex number")


def _bits(type: Type) -> int:
    if isinstance(type, ComplexType):
        return 2 * _bits(type.element)
    return type.bit_width if isinstance(type, IntegerType | FloatType) else -1


class Arithmetic(Op, traits=(Pure, Elementwise)):
    fastmath = attribute(FastMath, default=NO_FLAGS)


class Binary(Arithmetic, traits=(SameType,)):
    lhs = operand(FloatComplex)
    rhs = operand(FloatComplex)
    result = result(FloatComplex)
    syntax = f"$lhs `,` $rhs {_FLAGS} `:` type($result)"


class Unary(Arithmetic, traits=(SameType,)):
    source = operand(FloatComplex)
    result = result(FloatComplex)
    syntax = f"$source {_FLAGS} `:` type($source)"


class Measure(Arithmetic, traits=(_part_of("result", "source"),)):
    """Gives a float."""

    source = operand(FloatComplex)
    result = result(AnyFloat)
    syntax = f"$source {_FLAGS} `:` type($source)"


class Comparison(Op, traits=(Pure, Elementwise, SameTypes("lhs", "rhs"))):
    lhs = operand(FloatComplex)
    rhs = operand(FloatComplex)
    result = result(I1)
    syntax = "$lhs `,` $rhs attr-dict `:` type($lhs)"


class Add(Binary, name="complex.add"):
    """Adds."""


class Sub(Binary, name="complex.sub"):
    """Subtracts."""


class Mul(Binary, name="complex.mul"):
    """Multiplies."""


class Div(Binary, name="complex.div"):
    """Divides."""


class Pow(Binary, name="complex.pow"):
    """One number to the power of another."""


class Atan2(Binary, name="complex.atan2"):
    """The inverse tangent of a quotient."""


class Neg(Unary, name="complex.neg"):
    """Negates both parts."""


class Conj(Unary, name="complex.conj"):
    """Negates the imaginary part."""


class Sign(Unary, name="complex.sign"):
    """The number of magnitude 1 in the same direction, or zero."""


class Exp(Unary, name="complex.exp"):
    """e to the power of a number."""


class Expm1(Unary, name="complex.expm1"):
    """e to the power of a number, less 1."""


class Log(Unary, name="complex.log"):
    """The natural logarithm."""


class Log1p(Unary, name="complex.log1p"):
    """The natural logarithm of 1 more than a number."""


class Sqrt(Unary, name="complex.sqrt"):
    """The square root."""


class Rsqrt(Unary, name="complex.rsqrt"):
    """1 over the square root."""


class Sin(Unary, name="complex.sin"):
    """The sine."""


class Cos(Unary, name="complex.cos"):
    """The cosine."""


class Tan(Unary, name="complex.tan"):
    """The tangent."""


class Tanh(Unary, name="complex.tanh"):
    """The hyperbolic tangent."""


class Re(Measure, name="complex.re"):
    """The real part."""


class Im(Measure, name="complex.im"):
    """The imaginary part."""


class Abs(Measure, name="complex.abs"):
    """The magnitude."""


class Angle(Measure, name="complex.angle"):
    """The angle to the real axis."""


class Equal(Comparison, name="complex.eq"):
    """Whether both parts are equal."""


class NotEqual(Comparison, name="complex.neq"):
    """Whether a part differs, or is NaN."""


class PowI(Arithmetic, name="complex.powi", traits=(SameTypes("lhs", "result"),)):
    """A number to the power of a signed integer."""

    lhs = operand(FloatComplex)
    rhs = operand(SignlessInteger)
    fastmath = optional_attribute(FastMath, default=NO_FLAGS)
    result = result(FloatComplex)
    syntax = f"$lhs `,` $rhs {_FLAGS} `:` type($result) `,` type($rhs)"
