"""Arithmetic on integers and floats, lane by lane."""

from collections.abc import Sequence

from pyopt.dialects.spirv.base import Float, Floats, Integer, Integers, SpirvOp, Struct, Vector, or_matrix_of
from pyopt.dialects.spirv.types import StructType
from pyopt.ir.fields import operand, result
from pyopt.ir.traits import Commutative, NoEffects, Pure, SameType, SameTypes, element_of
from pyopt.ir.types import Type
from pyopt.syntax.printing.printer import Printer
from pyopt.syntax.reading.reader import Reader


class Binary(SpirvOp, traits=(Pure, SameType)):
    syntax = "$lhs `,` $rhs attr-dict `:` type($result)"


class IntegerBinary(Binary):
    lhs = operand(Integers)
    rhs = operand(Integers)
    result = result(Integers)


class FloatBinary(Binary):
    lhs = operand(Floats)
    rhs = operand(Floats)
    result = result(Floats)


class _IntegerOrMatrixBinary(Binary):
    lhs = operand(or_matrix_of(Integer))
    rhs = operand(or_matrix_of(Integer))
    result = result(or_matrix_of(Integer))


class _FloatOrMatrixBinary(Binary):
    lhs = operand(or_matrix_of(Float))
    rhs = operand(or_matrix_of(Float))
    result = result(or_matrix_of(Float))


class IAdd(_IntegerOrMatrixBinary, name="spirv.IAdd", traits=(Commutative,)):
    """Adds integers, wrapping around."""


class ISub(_IntegerOrMatrixBinary, name="spirv.ISub"):
    """Subtracts integers, wrapping around."""


class IMul(_IntegerOrMatrixBinary, name="spirv.IMul", traits=(Commutative,)):
    """Multiplies integers, wrapping around."""


class SDiv(_IntegerOrMatrixBinary, name="spirv.SDiv", traits=(NoEffects,)):
    """Divides signed integers, rounding toward zero."""


class UDiv(_IntegerOrMatrixBinary, name="spirv.UDiv", traits=(NoEffects,)):
    """Divides unsigned integers."""


class SMod(IntegerBinary, name="spirv.SMod", traits=(NoEffects,)):
    """The signed remainder that has the sign of the divisor."""


class SRem(IntegerBinary, name="spirv.SRem", traits=(NoEffects,)):
    """The signed remainder that has the sign of the dividend."""


class UMod(IntegerBinary, name="spirv.UMod", traits=(NoEffects,)):
    """The unsigned remainder."""


class FAdd(_FloatOrMatrixBinary, name="spirv.FAdd", traits=(Commutative,)):
    """Adds floats."""


class FSub(_FloatOrMatrixBinary, name="spirv.FSub"):
    """Subtracts floats."""


class FMul(_FloatOrMatrixBinary, name="spirv.FMul", traits=(Commutative,)):
    """Multiplies floats."""


class FDiv(_FloatOrMatrixBinary, name="spirv.FDiv"):
    """Divides floats."""


class FMod(FloatBinary, name="spirv.FMod"):
    """The remainder that has the sign of the divisor."""


class FRem(FloatBinary, name="spirv.FRem"):
    """The remainder that has the sign of the dividend."""


class SNegate(SpirvOp, name="spirv.SNegate", traits=(Pure, SameType)):
    """Subtracts an integer from zero."""

    source = operand(or_matrix_of(Integer))
    result = result(or_matrix_of(Integer))
    syntax = "$source attr-dict `:` type($result)"


class FNegate(SpirvOp, name="spirv.FNegate", traits=(Pure, SameType)):
    """Flips the sign of a float."""

    source = operand(or_matrix_of(Float))
    result = result(or_matrix_of(Float))
    syntax = "$source attr-dict `:` type($result)"


class VectorTimesScalar(
    SpirvOp,
    name="spirv.VectorTimesScalar",
    traits=(Pure, SameTypes("vector", "result"), element_of("scalar", "vector")),
):
    """Multiplies each lane by one float."""

    vector = operand(Vector.of(Float))
    scalar = operand(Float)
    result = result(Vector.of(Float))
    syntax = "$vector `,` $scalar attr-dict `:` `(` type(operands) `)` `->` type($result)"


class _Extended(SpirvOp, traits=(Pure, SameTypes("lhs", "rhs"))):
    """The result is a struct of two members: the low bits, and the rest."""

    lhs = operand(Integers)
    rhs = operand(Integers)
    result = result(Struct)
    syntax = "attr-dict $lhs `,` $rhs `:` custom<types>(type($lhs), type($result))"

    @staticmethod
    def read_types(reader: Reader) -> Sequence[Type]:
        start, struct = reader.pos, reader.read_type_of(StructType, "a spirv.struct")
        if len(struct.members) != 2:
            raise reader.error("expected spirv.struct type with two members", start)
        return struct.members[0], struct

    def write_types(self, printer: Printer) -> str:
        return self.result.type.text

    def verify(self) -> None:
        if self.result.type.members != self.operand_types:
            raise self.error("expected a result struct of two members that have the type of the operands")


class IAddCarry(_Extended, name="spirv.IAddCarry", traits=(Commutative,)):
    """A sum and its carry."""


class ISubBorrow(_Extended, name="spirv.ISubBorrow"):
    """A difference and its borrow."""


class SMulExtended(_Extended, name="spirv.SMulExtended", traits=(Commutative,)):
    """The low and the high half of a signed product."""


class UMulExtended(_Extended, name="spirv.UMulExtended", traits=(Commutative,)):
    """The low and the high half of an unsigned product."""
