"""Conversions between types of number."""

from pyopt.ir.constraints import FloatLike, IntegerLike
from pyopt.ir.fields import operand, result
from pyopt.ir.operation import Op
from pyopt.ir.traits import Elementwise, Pure


class Cast(Op, traits=(Pure, Elementwise)):
    source = operand()
    result = result()
    syntax = "$source attr-dict `:` type($source) `to` type($result)"


class ExtSI(Cast, name="arith.extsi"):
    """Widens an integer, copying its sign bit."""

    source = operand(IntegerLike)
    result = result(IntegerLike)


class ExtUI(Cast, name="arith.extui"):
    """Widens an integer with zeros."""

    source = operand(IntegerLike)
    result = result(IntegerLike)


class TruncI(Cast, name="arith.trunci"):
    """Drops an integer's high bits."""

    source = operand(IntegerLike)
    result = result(IntegerLike)


class ExtF(Cast, name="arith.extf"):
    """Widens a float."""

    source = operand(FloatLike)
    result = result(FloatLike)


class TruncF(Cast, name="arith.truncf"):
    """Rounds a float to a narrower type."""

    source = operand(FloatLike)
    result = result(FloatLike)


class SIToFP(Cast, name="arith.sitofp"):
    """Rounds a signed integer to a float."""

    source = operand(IntegerLike)
    result = result(FloatLike)


class UIToFP(Cast, name="arith.uitofp"):
    """Rounds an unsigned integer to a float."""

    source = operand(IntegerLike)
    result = result(FloatLike)


class FPToSI(Cast, name="arith.fptosi"):
    """Rounds a float toward zero, to a signed integer."""

    source = operand(FloatLike)
    result = result(IntegerLike)


class FPToUI(Cast, name="arith.fptoui"):
    """Rounds a float toward zero, to an unsigned integer."""

    source = operand(FloatLike)
    result = result(IntegerLike)


class IndexCast(Cast, name="arith.index_cast"):
    """Converts between index and a signed integer."""

    source = operand(IntegerLike)
    result = result(IntegerLike)


class IndexCastUI(Cast, name="arith.index_castui"):
    """Converts between index and an unsigned integer."""

    source = operand(IntegerLike)
    result = result(IntegerLike)


class Bitcast(Cast, name="arith.bitcast"):
    """Views the bits as another type of the same width."""
