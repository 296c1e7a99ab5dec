"""The shapes of op that the two extended instruction sets, GL and CL, have in common."""

from pyopt.dialects.spirv.base import Floats, Integers, SpirvOp
from pyopt.ir.fields import operand, result
from pyopt.ir.traits import Pure, SameType


class GLOp(SpirvOp):
    """An instruction of GLSL.std.450."""

    needs = ("Shader",)


class CLOp(SpirvOp):
    """An instruction of OpenCL.std."""

    needs = ("Kernel",)


class FloatUnary(SpirvOp, traits=(Pure, SameType)):
    source = operand(Floats)
    result = result(Floats)
    syntax = "$source `:` type($source) attr-dict"


class Ternary(SpirvOp, traits=(Pure, SameType)):
    syntax = "$first `,` $second `,` $third attr-dict `:` type($result)"


class FloatTernary(Ternary):
    first = operand(Floats)
    second = operand(Floats)
    third = operand(Floats)
    result = result(Floats)


class IntegerTernary(Ternary):
    first = operand(Integers)
    second = operand(Integers)
    third = operand(Integers)
    result = result(Integers)
