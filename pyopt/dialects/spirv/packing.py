"""The functions of shaders that take floats apart, or pack several into one word."""

from pyopt.dialects.spirv.base import Floats, Struct
from pyopt.dialects.spirv.extended import GLOp
from pyopt.dialects.spirv.types import lane_count
from pyopt.ir.constraints import I32, exactly
from pyopt.ir.fields import operand, result
from pyopt.ir.shaped import VectorType
from pyopt.ir.traits import Pure
from pyopt.ir.types import IntegerType, f32

_Pair, _Quad = exactly(VectorType((2,), f32)), exactly(VectorType((4,), f32))


class _Repacking(GLOp, traits=(Pure,)):
    syntax = "attr-dict $source `:` type($source) `->` type($result)"


class GLPackHalf2x16(_Repacking, name="spirv.GL.PackHalf2x16"):
    """Two floats, rounded to `f16`, in one word. The first is in the low bits."""

    source = operand(_Pair)
    result = result(I32)


class GLUnpackHalf2x16(_Repacking, name="spirv.GL.UnpackHalf2x16"):
    """The two `f16` in a word."""

    source = operand(I32)
    result = result(_Pair)


class GLPackSnorm4x8(_Repacking, name="spirv.GL.PackSnorm4x8"):
    """Four floats from -1 to 1, as signed bytes from -127 to 127 in one word."""

    source = operand(_Quad)
    result = result(I32)


class GLUnpackSnorm4x8(_Repacking, name="spirv.GL.UnpackSnorm4x8"):
    """The four signed bytes of a word, each divided by 127 and no less than -1."""

    source = operand(I32)
    result = result(_Quad)


class GLFrexpStruct(_Repacking, name="spirv.GL.FrexpStruct"):
    """Splits a float into a significand, of a magnitude from 0.5 up to 1, and an exponent of two."""

    source = operand(Floats)
    result = result(Struct)

    def verify(self) -> None:
        members, source = self.result.type.members, self.source.type
        if len(members) != 2 or members[0] is not source:
            raise self.error("result must be a struct of the operand's type and that of the exponent")
        exponent = members[1].scalar
        if not (isinstance(exponent, IntegerType) and exponent.width == 32):
            raise self.error("the exponent must be a 32-bit integer, or a vector of such")
        if lane_count(members[1]) != lane_count(source):
            raise self.error("the exponent must have as many components as the operand")
