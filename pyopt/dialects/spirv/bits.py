"""Bitwise ops and shifts."""

from pyopt.dialects.spirv.arithmetic import IntegerBinary
from pyopt.dialects.spirv.base import Integer, Integers, SpirvOp
from pyopt.dialects.spirv.types import lane_count
from pyopt.ir.fields import operand, result
from pyopt.ir.traits import Commutative, Pure, SameType, SameTypes


class BitwiseAnd(IntegerBinary, name="spirv.BitwiseAnd", traits=(Commutative,)):
    """The bits that both operands have."""


class BitwiseOr(IntegerBinary, name="spirv.BitwiseOr", traits=(Commutative,)):
    """The bits that either operand has."""


class BitwiseXor(IntegerBinary, name="spirv.BitwiseXor", traits=(Commutative,)):
    """The bits that exactly one operand has."""


class IntegerUnary(SpirvOp, traits=(Pure, SameType)):
    source = operand(Integers)
    result = result(Integers)
    syntax = "$source `:` type($source) attr-dict"


class Not(IntegerUnary, name="spirv.Not"):
    """Flips every bit."""


class BitCount(IntegerUnary, name="spirv.BitCount"):
    """Counts the bits that are set."""


class BitReverse(IntegerUnary, name="spirv.BitReverse"):
    """Reverses the order of the bits."""

    needs = ("Shader|BitInstructions",)


class Shift(SpirvOp, traits=(Pure, SameTypes("lhs", "result"))):
    lhs = operand(Integers)
    rhs = operand(Integers)
    result = result(Integers)
    syntax = "$lhs `,` $rhs attr-dict `:` type($lhs) `,` type($rhs)"

    def verify(self) -> None:
        if lane_count(self.lhs.type) != lane_count(self.rhs.type):
            raise self.error("requires the same shape for all operands and results")


class ShiftLeftLogical(Shift, name="spirv.ShiftLeftLogical"):
    """Shifts left, filling with zeros."""


class ShiftRightLogical(Shift, name="spirv.ShiftRightLogical"):
    """Shifts right, filling with zeros."""


class ShiftRightArithmetic(Shift, name="spirv.ShiftRightArithmetic"):
    """Shifts right, filling with the sign bit."""


class BitFieldInsert(SpirvOp, name="spirv.BitFieldInsert", traits=(Pure, SameTypes("base", "insert", "result"))):
    """Replaces `count` bits of `base`, from `offset` on, with the low bits of `insert`."""

    base = operand(Integers)
    insert = operand(Integers)
    offset = operand(Integer)
    count = operand(Integer)
    result = result(Integers)
    syntax = "$base `,` $insert `,` $offset `,` $count attr-dict `:` type($base) `,` type($offset) `,` type($count)"
    needs = ("Shader|BitInstructions",)


class _BitFieldExtract(SpirvOp, traits=(Pure, SameTypes("base", "result"))):
    base = operand(Integers)
    offset = operand(Integer)
    count = operand(Integer)
    result = result(Integers)
    syntax = "$base `,` $offset `,` $count attr-dict `:` type($base) `,` type($offset) `,` type($count)"
    needs = ("Shader|BitInstructions",)


class BitFieldSExtract(_BitFieldExtract, name="spirv.BitFieldSExtract"):
    """Takes `count` bits from `offset` on, and extends their sign."""


class BitFieldUExtract(_BitFieldExtract, name="spirv.BitFieldUExtract"):
    """Takes `count` bits from `offset` on, and extends them with zeros."""
