"""Conversions between types."""

from pyopt.dialects.llvm.attributes import NO_FLAGS, Overflow
from pyopt.dialects.llvm.base import LlvmOp
from pyopt.dialects.llvm.types import Aggregate, Floats, Integers, LlvmValue, Pointers, PointerType
from pyopt.editions import Change
from pyopt.ir.fields import attribute, operand, optional_attribute, result
from pyopt.ir.traits import Pure
from pyopt.ir.types import IntegerType, i1
from pyopt.syntax.attributes.constraints import UnitKind

TRUNCATION_FLAGS = Change("2024-11-08", "overflow flags on llvm.trunc")


class Cast(LlvmOp, traits=(Pure,)):
    source = operand()
    result = result()
    syntax = "$source attr-dict `:` type($source) `to` type($result)"


class UnsignedCast(Cast):
    """With `nneg`, a source whose top bit is set gives poison."""

    non_negative = optional_attribute(UnitKind, "nonNeg", default=False)
    syntax = "(`nneg` $non_negative^)? $source attr-dict `:` type($source) `to` type($result)"


class _Extension(Cast):
    source = operand(Integers)
    result = result(Integers)

    def verify(self) -> None:
        source, target = self.source.type, self.result.type
        if source.with_element(i1) is not target.with_element(i1):
            raise self.error("input and output must be scalars, or vectors of the same shape")
        assert isinstance(source.scalar, IntegerType) and isinstance(target.scalar, IntegerType)
        if target.scalar.width <= source.scalar.width:
            raise self.error(
                "integer width of the output type is smaller or equal to the integer width of the input type"
            )


class SExt(_Extension, name="llvm.sext"):
    """Widens an integer, copying its sign bit."""


class ZExt(_Extension, UnsignedCast, name="llvm.zext"):
    """Widens an integer with zeros."""


class Trunc(Cast, name="llvm.trunc"):
    """Drops an integer's high bits."""

    source = operand(Integers)
    result = result(Integers)
    overflow = attribute(Overflow, "overflowFlags", default=NO_FLAGS, since=TRUNCATION_FLAGS)
    syntax = "$source (`overflow` `<` $overflow^ `>`)? attr-dict `:` type($source) `to` type($result)"


class FPExt(Cast, name="llvm.fpext"):
    """Widens a float."""

    source = operand(Floats)
    result = result(Floats)


class FPTrunc(Cast, name="llvm.fptrunc"):
    """Rounds a float to a narrower type."""

    source = operand(Floats)
    result = result(Floats)


class SIToFP(Cast, name="llvm.sitofp"):
    """Rounds a signed integer to a float."""

    source = operand(Integers)
    result = result(Floats)


class UIToFP(UnsignedCast, name="llvm.uitofp"):
    """Rounds an unsigned integer to a float."""

    source = operand(Integers)
    result = result(Floats)


class FPToSI(Cast, name="llvm.fptosi"):
    """Rounds a float toward zero, to a signed integer."""

    source = operand(Floats)
    result = result(Integers)


class FPToUI(Cast, name="llvm.fptoui"):
    """Rounds a float toward zero, to an unsigned integer."""

    source = operand(Floats)
    result = result(Integers)


class PtrToInt(Cast, name="llvm.ptrtoint"):
    """A pointer's address as an integer."""

    source = operand(Pointers)
    result = result(Integers)


class IntToPtr(Cast, name="llvm.inttoptr"):
    """A pointer to the address that an integer gives."""

    source = operand(Integers)
    result = result(Pointers)


class AddrSpaceCast(Cast, name="llvm.addrspacecast"):
    """A pointer to the same place in another address space."""

    source = operand(Pointers)
    result = result(Pointers)


_Bits = LlvmValue.where("LLVM-compatible non-aggregate type", lambda type: not Aggregate.accepts(type))


class Bitcast(Cast, name="llvm.bitcast"):
    """Views the bits as another type."""

    source = operand(_Bits)
    result = result(_Bits)

    def verify(self) -> None:
        source, target = self.source.type.scalar, self.result.type.scalar
        if isinstance(source, PointerType) != isinstance(target, PointerType):
            raise self.error("can only cast pointers from and to pointers")
        if isinstance(source, PointerType) and isinstance(target, PointerType) and source.space != target.space:
            raise self.error("cannot cast pointers of different address spaces, use 'llvm.addrspacecast' instead")
