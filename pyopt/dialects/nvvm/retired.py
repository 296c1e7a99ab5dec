"""The first WMMA ops: one for each variant, all 16x16x16 and row-major."""

from collections.abc import Sequence
from typing import ClassVar, Self

from pyopt.dialects.llvm import LlvmOp, LlvmValue, Pointer
from pyopt.dialects.nvvm.wmma import Geometry, Variant, check_address_space, check_multiplication, check_types
from pyopt.editions import Change
from pyopt.ir.constraints import I32
from pyopt.ir.fields import operand, result, variadic_operand
from pyopt.syntax.printing.printer import Printer
from pyopt.syntax.reading.reader import Reader
from pyopt.syntax.reading.scopes import Use

WMMA_ATTRIBUTES = Change("2021-11-01", "WMMA ops with their shape and types in attributes")

HALF_VARIANT, SINGLE_VARIANT = (Variant(Geometry(16, 16, 16), "f16", accumulator) for accumulator in ("f16", "f32"))


class FixedWmma(LlvmOp, until=WMMA_ATTRIBUTES):
    variant: ClassVar[Variant] = HALF_VARIANT


class FixedLoad(FixedWmma):
    address = operand(Pointer, "read")
    stride = operand(I32)
    result = result(LlvmValue)
    syntax = "$address `,` $stride attr-dict `:` functional-type(operands, results)"

    frag: ClassVar[str] = "c"

    def verify(self) -> None:
        check_address_space(self, self.address)
        check_types(self, "result", self.result_types, (self.variant.fragment_type(self.frag),))


class WmmaLoadAF16(FixedLoad, name="nvvm.wmma.m16n16k16.load.a.f16.row.stride"):
    """Loads a fragment of A."""

    frag = "a"


class WmmaLoadBF16(FixedLoad, name="nvvm.wmma.m16n16k16.load.b.f16.row.stride"):
    """Loads a fragment of B."""

    frag = "b"


class WmmaLoadCF16(FixedLoad, name="nvvm.wmma.m16n16k16.load.c.f16.row.stride"):
    """Loads a fragment of an f16 accumulator."""


class WmmaLoadCF32(FixedLoad, name="nvvm.wmma.m16n16k16.load.c.f32.row.stride"):
    """Loads a fragment of an f32 accumulator."""

    variant = SINGLE_VARIANT


class FixedStore(FixedWmma):
    address = operand(Pointer, "write")
    registers = variadic_operand(LlvmValue)
    stride = operand(I32)
    syntax = "custom<all>($address, $registers, $stride) attr-dict `:` type(operands)"

    @staticmethod
    def read_all(reader: Reader) -> tuple[Use, Sequence[Use], Use]:
        address = reader.read_use()
        reader.expect(",")
        *registers, stride = reader.read_separated(reader.read_use)
        return address, registers, stride

    def write_all(self, printer: Printer) -> str:
        return printer.names(self.operands)

    def verify(self) -> None:
        check_address_space(self, self.address)
        check_types(self, "registers", self.operand_types[1:-1], self.variant.registers("c"))


class WmmaStoreF16(FixedStore, name="nvvm.wmma.m16n16k16.store.d.f16.row.stride"):
    """Stores the registers of an f16 accumulator."""


class WmmaStoreF32(FixedStore, name="nvvm.wmma.m16n16k16.store.d.f32.row.stride"):
    """Stores the registers of an f32 accumulator."""

    variant = SINGLE_VARIANT


class FixedMma(FixedWmma):
    registers = variadic_operand(LlvmValue)
    result = result(LlvmValue)
    syntax = "$registers attr-dict `:` functional-type($registers, $result)"

    def verify(self) -> None:
        check_multiplication(self, self.variant)


class WmmaMmaF16(FixedMma, name="nvvm.wmma.m16n16k16.mma.row.row.f16.f16"):
    """Multiplies into an f16 accumulator. All registers have one type, which the syntax shows once."""

    @classmethod
    def read(cls, reader: Reader) -> Self:
        uses, attributes = reader.read_uses(), reader.accept_attributes()
        registers = reader.resolve_all(uses, reader.read_colon_type())
        reader.expect("->")
        return cls(registers, result=reader.read_type(), attributes=attributes)

    def write(self, printer: Printer) -> str:
        types = f"{self.registers[0].type.text} -> {self.result.type.text}"
        return f" {printer.names(self.registers)}{printer.attributes(self)} : {types}"


class WmmaMmaF32(FixedMma, name="nvvm.wmma.m16n16k16.mma.row.row.f32.f32"):
    """Multiplies into an f32 accumulator."""

    variant = SINGLE_VARIANT
