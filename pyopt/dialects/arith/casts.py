"""Conversions between types of number."""

from typing import ClassVar

from pyopt.dialects.arith.ops import NO_FLAGS, FastMath, Overflow
from pyopt.editions import Change
from pyopt.ir.constraints import AnyFloat, FloatLike, IntegerLike, IntegerOrIndex, RankedMemRef, SignlessInteger, like
from pyopt.ir.fields import attribute, operand, optional_attribute, result
from pyopt.ir.operation import Op
from pyopt.ir.shaped import MemRefType, TensorType, compatible_shapes
from pyopt.ir.traits import Elementwise, Pure
from pyopt.ir.types import ScalarType, Type, i32, index
from pyopt.syntax.attributes.enums import IntegerEnum

TRUNCATION_FLAGS = Change("2025-06-19", "overflow flags on arith.trunci")

Rounding = IntegerEnum("to_nearest_even downward upward toward_zero to_nearest_away", i32)
FixedWidthLike = like(SignlessInteger, "signless-fixed-width-integer-like")
_IndexCastable = IntegerLike | RankedMemRef.of(IntegerOrIndex)
_Bitcastable = FixedWidthLike | FloatLike | RankedMemRef.of(SignlessInteger | AnyFloat)


def element_width(type: Type) -> int:
    """The number of bits in a number, or in each element of a shaped type of numbers."""
    element = type.scalar
    assert isinstance(element, ScalarType), f"{type} holds no numbers"
    return element.bit_width


class Cast(Op, traits=(Pure, Elementwise)):
    source = operand()
    result = result()
    syntax = "$source attr-dict `:` type($source) `to` type($result)"

    width_change: ClassVar[str] = ""  # "wider" or "shorter", if the result must be that

    def verify(self) -> None:
        source, target = self.source.type, self.result.type
        if not (_same_shape(source, target) and self.converts(source.scalar, target.scalar)):
            raise self.error(f"operand type '{source}' and result type '{target}' are cast incompatible")
        growth = element_width(target) - element_width(source)
        if (self.width_change == "wider" and growth <= 0) or (self.width_change == "shorter" and growth >= 0):
            raise self.error(f"result type '{target}' must be {self.width_change} than operand type '{source}'")

    def converts(self, source: Type, target: Type) -> bool:
        """Whether the op takes this pair of element types, each of which meets its constraint."""
        return True


def _same_shape(source: Type, target: Type) -> bool:
    """What `Elementwise` leaves open: memrefs, and that tensors agree on which sizes are dynamic."""
    if isinstance(source, MemRefType) and isinstance(target, MemRefType):
        return compatible_shapes(source.shape, target.shape)
    if isinstance(source, TensorType) and isinstance(target, TensorType):
        return source.shape == target.shape
    return isinstance(source, ScalarType) == isinstance(target, ScalarType)


class IntegerResize(Cast):
    source = operand(FixedWidthLike)
    result = result(FixedWidthLike)


class ExtSI(IntegerResize, name="arith.extsi"):
    """Widens an integer, copying its sign bit."""

    width_change = "wider"


class ExtUI(IntegerResize, name="arith.extui"):
    """Widens an integer with zeros."""

    width_change = "wider"


class TruncI(IntegerResize, name="arith.trunci"):
    """Drops an integer's high bits."""

    overflow = attribute(Overflow, "overflowFlags", default=NO_FLAGS, since=TRUNCATION_FLAGS)
    syntax = "$source (`overflow` `` $overflow^)? attr-dict `:` type($source) `to` type($result)"
    width_change = "shorter"


class FloatResize(Cast):
    source = operand(FloatLike)
    result = result(FloatLike)
    fastmath = optional_attribute(FastMath)


class ExtF(FloatResize, name="arith.extf"):
    """Widens a float."""

    syntax = "$source (`fastmath` `` $fastmath^)? attr-dict `:` type($source) `to` type($result)"
    width_change = "wider"


class TruncF(FloatResize, name="arith.truncf"):
    """Rounds a float to a narrower type."""

    rounding = optional_attribute(Rounding, "roundingmode")
    syntax = "$source ($rounding^)? (`fastmath` `` $fastmath^)? attr-dict `:` type($source) `to` type($result)"
    width_change = "shorter"


class ScalingExtF(FloatResize, name="arith.scaling_extf"):
    """Widens a float, and multiplies it by the power of two in a scale."""

    scale = operand(FloatLike)
    syntax = """
        $source `,` $scale (`fastmath` `` $fastmath^)? attr-dict `:` type($source) `,` type($scale) `to` type($result)
    """
    width_change = "wider"


class ScalingTruncF(FloatResize, name="arith.scaling_truncf"):
    """Divides a float by the power of two in a scale, and rounds it to a narrower type."""

    scale = operand(FloatLike)
    rounding = optional_attribute(Rounding, "roundingmode")
    syntax = """
        $source `,` $scale ($rounding^)? (`fastmath` `` $fastmath^)? attr-dict
        `:` type($source) `,` type($scale) `to` type($result)
    """
    width_change = "shorter"


class IntegerToFloat(Cast):
    source = operand(FixedWidthLike)
    result = result(FloatLike)

    @property
    def magnitude_bits(self) -> int:
        """How many bits the integer has, without a sign bit."""
        width = element_width(self.source.type)
        return width - 1 if isinstance(self, SIToFP) else width


class SIToFP(IntegerToFloat, name="arith.sitofp"):
    """Rounds a signed integer to a float."""


class UIToFP(IntegerToFloat, name="arith.uitofp"):
    """Rounds an unsigned integer to a float."""


class FloatToInteger(Cast):
    source = operand(FloatLike)
    result = result(FixedWidthLike)


class FPToSI(FloatToInteger, name="arith.fptosi"):
    """Rounds a float toward zero, to a signed integer."""


class FPToUI(FloatToInteger, name="arith.fptoui"):
    """Rounds a float toward zero, to an unsigned integer."""


class IndexConversion(Cast):
    source = operand(_IndexCastable)
    result = result(_IndexCastable)

    def converts(self, source: Type, target: Type) -> bool:
        return (source is index) != (target is index)


class IndexCast(IndexConversion, name="arith.index_cast"):
    """Converts between index and a signed integer."""


class IndexCastUI(IndexConversion, name="arith.index_castui"):
    """Converts between index and an unsigned integer."""


class Bitcast(Cast, name="arith.bitcast"):
    """Views the bits as another type of the same width."""

    source = operand(_Bitcastable)
    result = result(_Bitcastable)

    def converts(self, source: Type, target: Type) -> bool:
        return element_width(source) == element_width(target)
