"""Arithmetic, comparisons and selection."""

from pyopt.dialects.llvm.attributes import NO_FLAGS, FastMath, Overflow, QuotedEnum
from pyopt.dialects.llvm.base import LlvmOp
from pyopt.dialects.llvm.types import Booleans, Floats, Integers, LlvmValue, Pointers
from pyopt.editions import Change
from pyopt.ir.fields import attribute, operand, optional_attribute, result
from pyopt.ir.traits import Commutative, Derived, NoEffects, Pure, SameType, SameTypes
from pyopt.ir.types import i1
from pyopt.syntax.attributes.constraints import UnitKind

OVERFLOW_FLAGS = Change("2023-12-13", "overflow flags on LLVM's integer arithmetic")


class FastMathOp(LlvmOp):
    fastmath = attribute(FastMath, "fastmathFlags", default=NO_FLAGS)


class IntegerBinary(LlvmOp, traits=(SameType,)):
    lhs = operand(Integers)
    rhs = operand(Integers)
    result = result(Integers)
    syntax = "$lhs `,` $rhs attr-dict `:` type($result)"


class Wrapping(IntegerBinary, traits=(Pure,)):
    overflow = attribute(Overflow, "overflowFlags", default=NO_FLAGS, since=OVERFLOW_FLAGS)
    syntax = "$lhs `,` $rhs (`overflow` `<` $overflow^ `>`)? attr-dict `:` type($result)"


class Discarding(IntegerBinary):
    exact = optional_attribute(UnitKind, "isExact", default=False)
    syntax = "(`exact` $exact^)? $lhs `,` $rhs attr-dict `:` type($result)"


class FloatBinary(FastMathOp, traits=(Pure, SameType)):
    lhs = operand(Floats)
    rhs = operand(Floats)
    result = result(Floats)
    syntax = "$lhs `,` $rhs attr-dict `:` type($result)"


class Add(Wrapping, name="llvm.add", traits=(Commutative,)):
    """Adds integers."""


class Sub(Wrapping, name="llvm.sub"):
    """Subtracts integers."""


class Mul(Wrapping, name="llvm.mul", traits=(Commutative,)):
    """Multiplies integers."""


class Shl(Wrapping, name="llvm.shl"):
    """Shifts left."""


class SDiv(Discarding, name="llvm.sdiv", traits=(NoEffects,)):
    """Divides signed integers, rounding toward zero."""


class UDiv(Discarding, name="llvm.udiv", traits=(NoEffects,)):
    """Divides unsigned integers."""


class AShr(Discarding, name="llvm.ashr", traits=(Pure,)):
    """Shifts right, copying the sign bit."""


class LShr(Discarding, name="llvm.lshr", traits=(Pure,)):
    """Shifts right, filling with zeros."""


class SRem(IntegerBinary, name="llvm.srem", traits=(NoEffects,)):
    """The remainder of `sdiv`."""


class URem(IntegerBinary, name="llvm.urem", traits=(NoEffects,)):
    """The remainder of `udiv`."""


class And(IntegerBinary, name="llvm.and", traits=(Pure,)):
    """Bitwise and."""


class XOr(IntegerBinary, name="llvm.xor", traits=(Pure,)):
    """Bitwise exclusive or."""


class Or(IntegerBinary, name="llvm.or", traits=(Pure,)):
    """Bitwise or. If it is `disjoint`, a bit that both operands have gives poison."""

    disjoint = optional_attribute(UnitKind, "isDisjoint", default=False)
    syntax = "(`disjoint` $disjoint^)? $lhs `,` $rhs attr-dict `:` type($result)"


class FAdd(FloatBinary, name="llvm.fadd"):
    """Adds floats."""


class FSub(FloatBinary, name="llvm.fsub"):
    """Subtracts floats."""


class FMul(FloatBinary, name="llvm.fmul"):
    """Multiplies floats."""


class FDiv(FloatBinary, name="llvm.fdiv"):
    """Divides floats."""


class FRem(FloatBinary, name="llvm.frem"):
    """The remainder with the dividend's sign."""


class FNeg(FastMathOp, name="llvm.fneg", traits=(Pure, SameType)):
    """Flips a float's sign."""

    source = operand(Floats)
    result = result(Floats)
    syntax = "$source attr-dict `:` type($result)"


_GivesBooleans = Derived("result", "lhs", lambda type: type.with_element(i1), "the result is i1 in the operands' shape")


class ICmp(LlvmOp, name="llvm.icmp", traits=(Pure, SameTypes("lhs", "rhs"), _GivesBooleans)):
    """Compares integers or pointers."""

    predicate = attribute(QuotedEnum("eq ne slt sle sgt sge ult ule ugt uge"))
    lhs = operand(Integers | Pointers)
    rhs = operand(Integers | Pointers)
    result = result(Booleans)
    syntax = "$predicate $lhs `,` $rhs attr-dict `:` type($lhs)"


class FCmp(FastMathOp, name="llvm.fcmp", traits=(Pure, SameTypes("lhs", "rhs"), _GivesBooleans)):
    """Compares floats."""

    predicate = attribute(QuotedEnum("_false oeq ogt oge olt ole one ord ueq ugt uge ult ule une uno _true"))
    lhs = operand(Floats)
    rhs = operand(Floats)
    result = result(Booleans)
    syntax = "$predicate $lhs `,` $rhs attr-dict `:` type($lhs)"


class Select(FastMathOp, name="llvm.select", traits=(Pure, SameTypes("if_true", "if_false", "result"))):
    """Picks one of two values, as a whole or lane by lane."""

    condition = operand(Booleans)
    if_true = operand(LlvmValue)
    if_false = operand(LlvmValue)
    result = result(LlvmValue)
    syntax = "$condition `,` $if_true `,` $if_false attr-dict `:` type($condition) `,` type($result)"


class Freeze(LlvmOp, name="llvm.freeze", traits=(Pure, SameType)):
    """Turns poison into some fixed value."""

    source = operand(LlvmValue)
    result = result(LlvmValue)
    syntax = "$source attr-dict `:` type($source)"
