"""The arithmetic that LLVM writes as calls of functions that it knows."""

from pyopt.dialects.llvm.arithmetic import FastMathOp
from pyopt.dialects.llvm.base import LlvmOp
from pyopt.dialects.llvm.types import Floats, Integers
from pyopt.editions import Change
from pyopt.ir.fields import attribute, operand, result
from pyopt.ir.traits import Pure, SameType
from pyopt.syntax.attributes.constraints import BoolKind

GENERIC_AT_FIRST = {Change("2022-11-04", "a custom form for LLVM's arithmetic intrinsics"): None}


class FloatIntrinsic(FastMathOp, traits=(Pure, SameType)):
    result = result(Floats)
    older_syntax = GENERIC_AT_FIRST


class FloatUnaryIntrinsic(FloatIntrinsic):
    source = operand(Floats)
    syntax = "`(` $source `)` attr-dict `:` functional-type(operands, results)"


class FloatBinaryIntrinsic(FloatIntrinsic):
    lhs = operand(Floats)
    rhs = operand(Floats)
    syntax = "`(` $lhs `,` $rhs `)` attr-dict `:` functional-type(operands, results)"


class MultiplyAdd(FloatIntrinsic):
    lhs = operand(Floats)
    rhs = operand(Floats)
    acc = operand(Floats)
    syntax = "`(` $lhs `,` $rhs `,` $acc `)` attr-dict `:` functional-type(operands, results)"


class IntegerUnaryIntrinsic(LlvmOp, traits=(Pure, SameType)):
    source = operand(Integers)
    result = result(Integers)
    older_syntax = GENERIC_AT_FIRST


class IntegerBinaryIntrinsic(LlvmOp, traits=(Pure, SameType)):
    lhs = operand(Integers)
    rhs = operand(Integers)
    result = result(Integers)
    older_syntax = GENERIC_AT_FIRST
    syntax = "`(` $lhs `,` $rhs `)` attr-dict `:` functional-type(operands, results)"


class CountZeros(IntegerUnaryIntrinsic):
    is_zero_poison = attribute(BoolKind)


class FAbs(FloatUnaryIntrinsic, name="llvm.intr.fabs"):
    """Clears a float's sign."""


class Sqrt(FloatUnaryIntrinsic, name="llvm.intr.sqrt"):
    """The square root."""


class Maximum(FloatBinaryIntrinsic, name="llvm.intr.maximum"):
    """The greater of two floats, or NaN if either is."""


class Minimum(FloatBinaryIntrinsic, name="llvm.intr.minimum"):
    """The lesser of two floats, or NaN if either is."""


class MaxNum(FloatBinaryIntrinsic, name="llvm.intr.maxnum"):
    """The greater of two floats; a NaN loses."""


class MinNum(FloatBinaryIntrinsic, name="llvm.intr.minnum"):
    """The lesser of two floats; a NaN loses."""


class CopySign(FloatBinaryIntrinsic, name="llvm.intr.copysign"):
    """The first float with the sign of the second."""


class Fma(MultiplyAdd, name="llvm.intr.fma"):
    """Multiplies and adds, rounding once."""


class FMulAdd(MultiplyAdd, name="llvm.intr.fmuladd"):
    """Multiplies and adds, rounding once or twice as suits the target."""


class SMax(IntegerBinaryIntrinsic, name="llvm.intr.smax"):
    """The greater of two signed integers."""


class SMin(IntegerBinaryIntrinsic, name="llvm.intr.smin"):
    """The lesser of two signed integers."""


class UMax(IntegerBinaryIntrinsic, name="llvm.intr.umax"):
    """The greater of two unsigned integers."""


class UMin(IntegerBinaryIntrinsic, name="llvm.intr.umin"):
    """The lesser of two unsigned integers."""


class Ctlz(CountZeros, name="llvm.intr.ctlz"):
    """The number of zeros above the highest one."""


class Cttz(CountZeros, name="llvm.intr.cttz"):
    """The number of zeros below the lowest one."""


class CtPop(IntegerUnaryIntrinsic, name="llvm.intr.ctpop"):
    """The number of bits that are set."""

    syntax = "`(` $source `)` attr-dict `:` functional-type(operands, results)"


class Abs(IntegerUnaryIntrinsic, name="llvm.intr.abs"):
    """The magnitude of a signed integer."""

    is_int_min_poison = attribute(BoolKind)
