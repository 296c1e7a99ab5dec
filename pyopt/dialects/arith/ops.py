"""Constants, arithmetic, comparisons and selection."""

from collections.abc import Sequence

from pyopt.editions import Change
from pyopt.ir.attributes import FloatAttr, IntegerAttr, TypedAttr
from pyopt.ir.constraints import BoolLike, FloatLike, IntegerLike
from pyopt.ir.effects import integer_of
from pyopt.ir.elements import ElementsAttr, splat_of
from pyopt.ir.fields import attribute, operand, optional_attribute, result
from pyopt.ir.interfaces.speculation import is_safe_divisor
from pyopt.ir.operation import Op
from pyopt.ir.shaped import VectorType
from pyopt.ir.traits import Commutative, ConstantLike, Derived, Elementwise, NoEffects, Pure, SameType, SameTypes
from pyopt.ir.types import IntegerType, Type, i1, index
from pyopt.support.memo import memoized
from pyopt.syntax.attributes.constraints import TypedKind, UnitKind
from pyopt.syntax.attributes.enums import Flags, IntegerEnum
from pyopt.syntax.printing.printer import Printer
from pyopt.syntax.reading.reader import Reader

FAST_MATH_FLAGS = Change("2022-10-26", "fast-math flags")
COMPARISON_FLAGS = Change("2023-12-06", "fast-math flags on arith.cmpf")
OVERFLOW_FLAGS = Change("2024-01-17", "overflow flags")

FastMath = Flags("arith.fastmath", "reassoc nnan ninf nsz arcp contract afn", every="fast", separator=",")
Overflow = Flags("arith.overflow", "nsw nuw")
NO_FLAGS = frozenset[str]()


class Constant(Op, name="arith.constant", traits=(Pure, ConstantLike)):
    """An integer, a float, or a vector or tensor of them."""

    value = attribute(TypedKind)
    result = result()
    syntax = "attr-dict $value"

    def infer_result_types(self) -> Sequence[Type]:
        return [self.value.value_type]

    def verify(self) -> None:
        type = self.result.type
        if type is not self.value.value_type:
            raise self.error("failed to verify that all of {value, result} have same type")
        if isinstance(type, IntegerType) and type.signedness:
            raise self.error("integer return type must be signless")
        if not isinstance(self.value, IntegerAttr | FloatAttr | ElementsAttr):
            raise self.error("value must be an integer, float, or elements attribute")
        if isinstance(type, VectorType) and type.is_scalable and not splat_of(self.value):
            raise self.error("a constant of a scalable vector must be a splat")

    def result_names(self) -> Sequence[str]:
        return [_name_of(self.value)]


@memoized
def _name_of(constant: TypedAttr) -> str:
    if not isinstance(constant, IntegerAttr):
        return "cst"
    if constant.type is i1:
        return "true" if constant.value else "false"
    number = constant.text.partition(" ")[0]
    return f"c{number}" if constant.type is index else f"c{number}_{constant.type.text}"


class IntegerBinary(Op, traits=(Elementwise, SameType)):
    lhs = operand(IntegerLike)
    rhs = operand(IntegerLike)
    result = result(IntegerLike)
    syntax = "$lhs `,` $rhs attr-dict `:` type($result)"


class Wrapping(IntegerBinary, traits=(Pure,)):
    """An op that wraps around, unless its flags make that poison."""

    overflow = attribute(Overflow, "overflowFlags", default=NO_FLAGS, since=OVERFLOW_FLAGS)
    syntax = "$lhs `,` $rhs (`overflow` `` $overflow^)? attr-dict `:` type($result)"


class Discarding(IntegerBinary):
    """An op that drops a remainder or low bits. If it is `exact`, dropping any but zeros gives poison."""

    exact = optional_attribute(UnitKind, "isExact", default=False)
    syntax = "$lhs `,` $rhs (`exact` $exact^)? attr-dict `:` type($result)"


class FloatBinary(Op, traits=(Pure, Elementwise, SameType)):
    lhs = operand(FloatLike)
    rhs = operand(FloatLike)
    result = result(FloatLike)
    fastmath = attribute(FastMath, default=NO_FLAGS, since=FAST_MATH_FLAGS)
    syntax = "$lhs `,` $rhs (`fastmath` `` $fastmath^)? attr-dict `:` type($result)"


class AddI(Wrapping, name="arith.addi", traits=(Commutative,)):
    """Adds integers."""


class SubI(Wrapping, name="arith.subi"):
    """Subtracts integers."""


class MulI(Wrapping, name="arith.muli", traits=(Commutative,)):
    """Multiplies integers."""

    def result_names(self) -> Sequence[str]:
        """A constant times `vector.vscale` is named after both."""
        lhs, rhs = self.operands
        for factor, other in ((lhs, rhs), (rhs, lhs)):
            if isinstance(other.owner, Op) and other.owner.name == "vector.vscale":
                return [] if (number := integer_of(factor)) is None else [f"c{number}_vscale"]
        return []


class ShLI(Wrapping, name="arith.shli"):
    """Shifts left."""


class DivSI(Discarding, name="arith.divsi", traits=(NoEffects,)):
    """Divides signed integers, rounding toward zero."""

    def is_speculatable(self) -> bool:
        return is_safe_divisor(self.rhs, is_signed=True)


class DivUI(Discarding, name="arith.divui", traits=(NoEffects,)):
    """Divides unsigned integers."""

    def is_speculatable(self) -> bool:
        return is_safe_divisor(self.rhs, is_signed=False)


class CeilDivSI(IntegerBinary, name="arith.ceildivsi", traits=(NoEffects,)):
    """Divides signed integers, rounding up."""

    def is_speculatable(self) -> bool:
        return is_safe_divisor(self.rhs, is_signed=True)


class CeilDivUI(IntegerBinary, name="arith.ceildivui", traits=(NoEffects,)):
    """Divides unsigned integers, rounding up."""

    def is_speculatable(self) -> bool:
        return is_safe_divisor(self.rhs, is_signed=False)


class FloorDivSI(IntegerBinary, name="arith.floordivsi", traits=(NoEffects,)):
    """Divides signed integers, rounding down."""

    def is_speculatable(self) -> bool:
        return is_safe_divisor(self.rhs, is_signed=True)


class RemSI(IntegerBinary, name="arith.remsi", traits=(NoEffects,)):
    """The remainder of `divsi`, which has the dividend's sign."""

    def is_speculatable(self) -> bool:
        return is_safe_divisor(self.rhs, is_signed=True)


class RemUI(IntegerBinary, name="arith.remui", traits=(NoEffects,)):
    """The remainder of `divui`."""

    def is_speculatable(self) -> bool:
        return is_safe_divisor(self.rhs, is_signed=False)


class AndI(IntegerBinary, name="arith.andi", traits=(Pure, Commutative)):
    """Bitwise and."""


class OrI(IntegerBinary, name="arith.ori", traits=(Pure, Commutative)):
    """Bitwise or."""


class XOrI(IntegerBinary, name="arith.xori", traits=(Pure, Commutative)):
    """Bitwise exclusive or."""


class ShRSI(Discarding, name="arith.shrsi", traits=(Pure,)):
    """Shifts right, copying the sign bit."""


class ShRUI(Discarding, name="arith.shrui", traits=(Pure,)):
    """Shifts right, filling with zeros."""


class MaxSI(IntegerBinary, name="arith.maxsi", traits=(Pure, Commutative)):
    """The greater of two signed integers."""


class MaxUI(IntegerBinary, name="arith.maxui", traits=(Pure, Commutative)):
    """The greater of two unsigned integers."""


class MinSI(IntegerBinary, name="arith.minsi", traits=(Pure, Commutative)):
    """The lesser of two signed integers."""


class MinUI(IntegerBinary, name="arith.minui", traits=(Pure, Commutative)):
    """The lesser of two unsigned integers."""


class AddF(FloatBinary, name="arith.addf", traits=(Commutative,)):
    """Adds floats."""


class SubF(FloatBinary, name="arith.subf"):
    """Subtracts floats."""


class MulF(FloatBinary, name="arith.mulf", traits=(Commutative,)):
    """Multiplies floats."""


class DivF(FloatBinary, name="arith.divf"):
    """Divides floats."""


class RemF(FloatBinary, name="arith.remf"):
    """The remainder with the dividend's sign, as C's `fmod`."""


class MaximumF(FloatBinary, name="arith.maximumf", traits=(Commutative,)):
    """The greater of two floats, or NaN if either is."""


class MinimumF(FloatBinary, name="arith.minimumf", traits=(Commutative,)):
    """The lesser of two floats, or NaN if either is."""


class MaxNumF(FloatBinary, name="arith.maxnumf", traits=(Commutative,)):
    """The greater of two floats; a NaN loses."""


class MinNumF(FloatBinary, name="arith.minnumf", traits=(Commutative,)):
    """The lesser of two floats; a NaN loses."""


class NegF(Op, name="arith.negf", traits=(Pure, Elementwise, SameType)):
    """Flips a float's sign."""

    source = operand(FloatLike)
    result = result(FloatLike)
    fastmath = attribute(FastMath, default=NO_FLAGS, since=FAST_MATH_FLAGS)
    syntax = "$source (`fastmath` `` $fastmath^)? attr-dict `:` type($result)"


GivesBooleans = Derived("result", "lhs", lambda type: type.with_element(i1), "the result is i1 in the operands' shape")


class CmpI(Op, name="arith.cmpi", traits=(Pure, Elementwise, SameTypes("lhs", "rhs"), GivesBooleans)):
    """Compares integers."""

    predicate = attribute(IntegerEnum("eq ne slt sle sgt sge ult ule ugt uge"))
    lhs = operand(IntegerLike)
    rhs = operand(IntegerLike)
    result = result(BoolLike)
    syntax = "$predicate `,` $lhs `,` $rhs attr-dict `:` type($lhs)"


class CmpF(Op, name="arith.cmpf", traits=(Pure, Elementwise, SameTypes("lhs", "rhs"), GivesBooleans)):
    """Compares floats. With a NaN, predicates that start with `u` hold and those with `o` don't."""

    predicate = attribute(IntegerEnum("false oeq ogt oge olt ole one ord ueq ugt uge ult ule une uno true"))
    lhs = operand(FloatLike)
    rhs = operand(FloatLike)
    result = result(BoolLike)
    fastmath = attribute(FastMath, default=NO_FLAGS, since=COMPARISON_FLAGS)
    syntax = "$predicate `,` $lhs `,` $rhs (`fastmath` `` $fastmath^)? attr-dict `:` type($lhs)"


class Select(Op, name="arith.select", traits=(Pure, Elementwise, SameTypes("if_true", "if_false", "result"))):
    """Picks one of two values, as a whole or element by element."""

    condition = operand(BoolLike)
    if_true = operand()
    if_false = operand()
    result = result()
    syntax = "$condition `,` $if_true `,` $if_false attr-dict `:` custom<types>(type($condition), type($result))"

    @staticmethod
    def read_types(reader: Reader) -> tuple[Type, Type]:
        first = reader.read_type()
        return (first, reader.read_type()) if reader.accept(",") else (i1, first)

    def write_types(self, printer: Printer) -> str:
        return printer.types([self.result] if self.condition.type is i1 else [self.condition, self.result])

    def verify(self) -> None:
        if self.condition.type not in (i1, self.result.type.with_element(i1)):
            raise self.error(f"expected the condition to have the result's shape, but got '{self.condition.type}'")
