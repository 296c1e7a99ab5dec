"""Dot products."""

from collections.abc import Iterator

from pyopt.dialects.spirv.base import FloatOrBFloat, Integer, Integers, SpirvOp, Vector
from pyopt.dialects.spirv.enums import PackedVectorFormat
from pyopt.dialects.spirv.types import lane_count, total_bits
from pyopt.ir.fields import operand, optional_attribute, result
from pyopt.ir.traits import Commutative, Pure, SameTypes, element_of
from pyopt.ir.types import bf16


class Dot(SpirvOp, name="spirv.Dot", traits=(Pure, SameTypes("lhs", "rhs"), element_of("result", "lhs"))):
    """The dot product of two vectors of floats."""

    lhs = operand(Vector.of(FloatOrBFloat))
    rhs = operand(Vector.of(FloatOrBFloat))
    result = result(FloatOrBFloat)
    syntax = "$lhs `,` $rhs attr-dict `:` type($lhs) `->` type($result)"

    def requirements(self) -> Iterator[str]:
        if self.result.type is bf16:
            yield "BFloat16DotProductKHR"
        yield from super().requirements()


class _IntegerDot(SpirvOp, traits=(Pure, SameTypes("lhs", "rhs"))):
    """With a `format`, each factor is four bytes packed in an `i32`."""

    lhs = operand(Integers)
    rhs = operand(Integers)
    format = optional_attribute(PackedVectorFormat)
    result = result(Integer)
    syntax = "$lhs `,` $rhs (`,` $format^)? attr-dict `:` type($lhs) `->` type($result)"
    needs = ("DotProduct", "SPV_KHR_integer_dot_product")

    def verify(self) -> None:
        factor = self.lhs.type
        if (lane_count(factor) == 1) != bool(self.format):
            raise self.error("requires a packed vector format for scalar operands, and none for vectors")
        if self.format and total_bits(factor) != 32:
            raise self.error(f"with the format {self.format} requires integer operands to be 32 bits wide")
        if total_bits(factor) > total_bits(self.result.type):
            raise self.error(f"result type has insufficient bit-width for operands of type '{factor}'")

    def requirements(self) -> Iterator[str]:
        if self.format:
            yield "DotProductInput4x8BitPacked"
        else:
            yield "DotProductInput4x8Bit" if total_bits(self.lhs.type.scalar) == 8 else "DotProductInputAll"
        yield from super().requirements()


class _SaturatingDot(_IntegerDot, traits=(SameTypes("accumulator", "result"),)):
    accumulator = operand(Integer)
    syntax = "$lhs `,` $rhs `,` $accumulator (`,` $format^)? attr-dict `:` type($lhs) `->` type($result)"


class SDot(_IntegerDot, name="spirv.SDot", traits=(Commutative,)):
    """The dot product of signed integers."""


class UDot(_IntegerDot, name="spirv.UDot", traits=(Commutative,)):
    """The dot product of unsigned integers."""


class SUDot(_IntegerDot, name="spirv.SUDot"):
    """The dot product of signed integers with unsigned ones."""


class SDotAccSat(_SaturatingDot, name="spirv.SDotAccSat"):
    """`SDot` plus an accumulator, saturating."""


class UDotAccSat(_SaturatingDot, name="spirv.UDotAccSat"):
    """`UDot` plus an accumulator, saturating."""


class SUDotAccSat(_SaturatingDot, name="spirv.SUDotAccSat"):
    """`SUDot` plus an accumulator, saturating."""
