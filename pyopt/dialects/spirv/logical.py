"""Comparisons, logic and selection."""

from collections.abc import Iterator

from pyopt.dialects.spirv.base import Bools, Floats, Integers, Pointer, Scalar, SpirvOp, Vector
from pyopt.dialects.spirv.types import lane_count
from pyopt.ir.constraints import I1
from pyopt.ir.fields import operand, result
from pyopt.ir.traits import Commutative, Derived, Pure, SameType, SameTypes
from pyopt.ir.types import i1


def _booleans_like(source: str) -> Derived:
    return Derived("result", source, lambda type: type.with_element(i1), f"the result is '{source}' with i1 lanes")


class Comparison(SpirvOp, traits=(Pure, SameTypes("lhs", "rhs"), _booleans_like("lhs"))):
    syntax = "$lhs `,` $rhs `:` type($lhs) attr-dict"


class IntegerComparison(Comparison):
    lhs = operand(Integers)
    rhs = operand(Integers)
    result = result(Bools)


class FloatComparison(Comparison):
    lhs = operand(Floats)
    rhs = operand(Floats)
    result = result(Bools)


class LogicalBinary(Comparison, traits=(Commutative,)):
    lhs = operand(Bools)
    rhs = operand(Bools)
    result = result(Bools)


class IEqual(IntegerComparison, name="spirv.IEqual", traits=(Commutative,)):
    """Whether `lhs == rhs`."""


class INotEqual(IntegerComparison, name="spirv.INotEqual", traits=(Commutative,)):
    """Whether `lhs != rhs`."""


class SLessThan(IntegerComparison, name="spirv.SLessThan"):
    """Whether `lhs < rhs`, as signed integers."""


class SLessThanEqual(IntegerComparison, name="spirv.SLessThanEqual"):
    """Whether `lhs <= rhs`, as signed integers."""


class SGreaterThan(IntegerComparison, name="spirv.SGreaterThan"):
    """Whether `lhs > rhs`, as signed integers."""


class SGreaterThanEqual(IntegerComparison, name="spirv.SGreaterThanEqual"):
    """Whether `lhs >= rhs`, as signed integers."""


class ULessThan(IntegerComparison, name="spirv.ULessThan"):
    """Whether `lhs < rhs`, as unsigned integers."""


class ULessThanEqual(IntegerComparison, name="spirv.ULessThanEqual"):
    """Whether `lhs <= rhs`, as unsigned integers."""


class UGreaterThan(IntegerComparison, name="spirv.UGreaterThan"):
    """Whether `lhs > rhs`, as unsigned integers."""


class UGreaterThanEqual(IntegerComparison, name="spirv.UGreaterThanEqual"):
    """Whether `lhs >= rhs`, as unsigned integers."""


class FOrdEqual(FloatComparison, name="spirv.FOrdEqual", traits=(Commutative,)):
    """Whether `lhs == rhs`, and neither is NaN."""


class FOrdNotEqual(FloatComparison, name="spirv.FOrdNotEqual", traits=(Commutative,)):
    """Whether `lhs != rhs`, and neither is NaN."""


class FOrdLessThan(FloatComparison, name="spirv.FOrdLessThan"):
    """Whether `lhs < rhs`, and neither is NaN."""


class FOrdLessThanEqual(FloatComparison, name="spirv.FOrdLessThanEqual"):
    """Whether `lhs <= rhs`, and neither is NaN."""


class FOrdGreaterThan(FloatComparison, name="spirv.FOrdGreaterThan"):
    """Whether `lhs > rhs`, and neither is NaN."""


class FOrdGreaterThanEqual(FloatComparison, name="spirv.FOrdGreaterThanEqual"):
    """Whether `lhs >= rhs`, and neither is NaN."""


class FUnordEqual(FloatComparison, name="spirv.FUnordEqual", traits=(Commutative,)):
    """Whether `lhs == rhs`, or either is NaN."""


class FUnordNotEqual(FloatComparison, name="spirv.FUnordNotEqual", traits=(Commutative,)):
    """Whether `lhs != rhs`, or either is NaN."""


class FUnordLessThan(FloatComparison, name="spirv.FUnordLessThan"):
    """Whether `lhs < rhs`, or either is NaN."""


class FUnordLessThanEqual(FloatComparison, name="spirv.FUnordLessThanEqual"):
    """Whether `lhs <= rhs`, or either is NaN."""


class FUnordGreaterThan(FloatComparison, name="spirv.FUnordGreaterThan"):
    """Whether `lhs > rhs`, or either is NaN."""


class FUnordGreaterThanEqual(FloatComparison, name="spirv.FUnordGreaterThanEqual"):
    """Whether `lhs >= rhs`, or either is NaN."""


class Ordered(FloatComparison, name="spirv.Ordered", traits=(Commutative,)):
    """Whether neither operand is NaN."""

    needs = ("Kernel",)


class Unordered(FloatComparison, name="spirv.Unordered", traits=(Commutative,)):
    """Whether either operand is NaN."""

    needs = ("Kernel",)


class LogicalAnd(LogicalBinary, name="spirv.LogicalAnd"):
    """Whether both operands are true."""


class LogicalOr(LogicalBinary, name="spirv.LogicalOr"):
    """Whether either operand is true."""


class LogicalEqual(LogicalBinary, name="spirv.LogicalEqual"):
    """Whether two booleans agree."""


class LogicalNotEqual(LogicalBinary, name="spirv.LogicalNotEqual"):
    """Whether two booleans differ."""


class LogicalNot(SpirvOp, name="spirv.LogicalNot", traits=(Pure, SameType)):
    """Whether the operand is false."""

    source = operand(Bools)
    result = result(Bools)
    syntax = "$source `:` type($source) attr-dict"


class _FloatTest(SpirvOp, traits=(Pure, _booleans_like("source"))):
    source = operand(Floats)
    result = result(Bools)
    syntax = "$source `:` type($source) attr-dict"


class IsNan(_FloatTest, name="spirv.IsNan"):
    """Whether a float is NaN."""


class IsInf(_FloatTest, name="spirv.IsInf"):
    """Whether a float is infinite."""


class IsFinite(_FloatTest, name="spirv.IsFinite"):
    """Whether a float is neither infinite nor NaN."""


class _Vote(SpirvOp, traits=(Pure,)):
    vector = operand(Vector.of(I1))
    result = result(I1)
    syntax = "$vector attr-dict `:` type($vector)"


class AllLanes(_Vote, name="spirv.All"):
    """Whether every lane is true. It came after MLIR 22."""


class AnyLane(_Vote, name="spirv.Any"):
    """Whether some lane is true. It came after MLIR 22."""


class Select(SpirvOp, name="spirv.Select", traits=(Pure, SameTypes("true_value", "false_value", "result"))):
    """One of two values, as a whole or lane by lane."""

    condition = operand(Bools)
    true_value = operand()
    false_value = operand()
    result = result(Scalar | Vector | Pointer)
    syntax = "$condition `,` $true_value `,` $false_value attr-dict `:` type($condition) `,` type($result)"

    def verify(self) -> None:
        if lane_count(self.condition.type) not in (1, lane_count(self.result.type)):
            raise self.error("result should have the same number of elements as a condition of vector type")

    def requirements(self) -> Iterator[str]:
        if lane_count(self.condition.type) != lane_count(self.result.type):
            yield "v1.4"
        yield from super().requirements()
