"""Conversions between numbers, and views of the same bits as another type."""

from pyopt.dialects.spirv.base import (
    FloatOrBFloat,
    Integer,
    Pointer,
    Scalar,
    SpirvOp,
    Unsigned,
    Vector,
    lanes_of,
    or_matrix_of,
)
from pyopt.dialects.spirv.enums import RoundingMode
from pyopt.dialects.spirv.types import PointerType, total_bits
from pyopt.ir.constraints import exactly
from pyopt.ir.fields import operand, optional_attribute, result
from pyopt.ir.traits import Pure
from pyopt.ir.types import f32

_Integers, _Floats = or_matrix_of(Integer), or_matrix_of(FloatOrBFloat)


class Cast(SpirvOp, traits=(Pure,)):
    syntax = "$source attr-dict `:` type($source) `to` type($result)"


class _Conversion(Cast):
    def verify(self) -> None:
        source, target = self.operands[0].type, self.result.type
        if source.with_element(target.scalar) is not target:
            raise self.error("requires the same shape for all operands and results")


class _FloatToInteger(_Conversion):
    source = operand(_Floats)
    result = result(_Integers)


class _IntegerToFloat(_Conversion):
    source = operand(_Integers)
    result = result(_Floats)


class _Resize(_Conversion):
    def verify(self) -> None:
        super().verify()
        source, target = self.operands[0].type.scalar, self.result.type.scalar
        if total_bits(source) == total_bits(target):
            raise self.error(f"expected operand and result of different widths, but got '{source}' and '{target}'")


class _IntegerResize(_Resize):
    source = operand(_Integers)
    result = result(_Integers)


class ConvertFToS(_FloatToInteger, name="spirv.ConvertFToS"):
    """Converts a float to a signed integer, rounding toward zero."""


class ConvertFToU(_FloatToInteger, name="spirv.ConvertFToU"):
    """Converts a float to an unsigned integer, rounding toward zero."""


class ConvertSToF(_IntegerToFloat, name="spirv.ConvertSToF"):
    """Converts a signed integer to a float."""


class ConvertUToF(_IntegerToFloat, name="spirv.ConvertUToF"):
    """Converts an unsigned integer to a float."""


class SConvert(_IntegerResize, name="spirv.SConvert"):
    """Truncates an integer, or extends its sign."""


class UConvert(_IntegerResize, name="spirv.UConvert"):
    """Truncates an integer, or extends it with zeros."""


class FConvert(_Resize, name="spirv.FConvert"):
    """Converts a float to another width."""

    source = operand(_Floats)
    rounding = optional_attribute(RoundingMode, "fp_rounding_mode")
    result = result(_Floats)

    outside_properties = ("fp_rounding_mode",)


class Bitcast(Cast, name="spirv.Bitcast"):
    """Views the bits of a scalar or vector as another type, or a pointer as another pointer."""

    source = operand(Scalar | Vector | Pointer)
    result = result(Scalar | Vector | Pointer)

    def verify(self) -> None:
        source, target = self.source.type, self.result.type
        if source is target:
            raise self.error("result type must be different from operand type")
        if isinstance(source, PointerType) != isinstance(target, PointerType):
            raise self.error("can't cast between a pointer and a type that is none")
        if not isinstance(source, PointerType) and total_bits(source) != total_bits(target):
            raise self.error(
                f"mismatch in result type bitwidth {total_bits(target)} and operand's {total_bits(source)}"
            )


class _AddressCast(Cast):
    needs = ("Addresses|PhysicalStorageBufferAddresses",)


class ConvertPtrToU(_AddressCast, name="spirv.ConvertPtrToU"):
    """The address that a physical pointer holds."""

    source = operand(Pointer)
    result = result(Unsigned)


class ConvertUToPtr(_AddressCast, name="spirv.ConvertUToPtr"):
    """The physical pointer to an address."""

    source = operand(Unsigned)
    result = result(Pointer)


_Generic = Pointer.where("pointer of the storage class Generic", lambda type: type.storage_class == "Generic")
_Specific = Pointer.where(
    "pointer of the storage class Workgroup, CrossWorkgroup or Function",
    lambda type: type.storage_class in ("Workgroup", "CrossWorkgroup", "Function"),
)


class _StorageClassCast(Cast):
    source = operand(_Generic)
    result = result(_Specific)
    needs = ("Kernel",)

    def verify(self) -> None:
        if self.source.type.pointee is not self.result.type.pointee:
            raise self.error("operand and result must point to the same type")


class PtrCastToGeneric(_StorageClassCast, name="spirv.PtrCastToGeneric"):
    """Forgets the storage class of a pointer."""

    source = operand(_Specific)
    result = result(_Generic)


class GenericCastToPtr(_StorageClassCast, name="spirv.GenericCastToPtr"):
    """States the storage class of a generic pointer."""


class GenericCastToPtrExplicit(_StorageClassCast, name="spirv.GenericCastToPtrExplicit"):
    """Gives a generic pointer its storage class, or gives null if it points into another."""


_Singles, _Halfwords = lanes_of(exactly(f32)), lanes_of(Integer.where("16-bit integer", lambda type: type.width == 16))
_BFLOAT_CONVERSION = ("Bfloat16ConversionINTEL", "SPV_INTEL_bfloat16_conversion")


class ConvertFToBF16(_Conversion, name="spirv.INTEL.ConvertFToBF16"):
    """Rounds an `f32` to `bf16`, and gives the bits of that."""

    source = operand(_Singles)
    result = result(_Halfwords)
    needs = _BFLOAT_CONVERSION


class ConvertBF16ToF(_Conversion, name="spirv.INTEL.ConvertBF16ToF"):
    """Takes an integer as the bits of a `bf16`, and extends that."""

    source = operand(_Halfwords)
    result = result(_Singles)
    needs = _BFLOAT_CONVERSION


class RoundFToTF32(_Conversion, name="spirv.INTEL.RoundFToTF32"):
    """Rounds an `f32` to the precision of `tf32`."""

    source = operand(_Singles)
    result = result(_Singles)
    needs = ("TensorFloat32RoundingINTEL", "SPV_INTEL_tensor_float32_conversion")
