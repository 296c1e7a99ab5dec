"""Warp-wide matrix multiplication, and the table of the variants that PTX has.

A warp computes `C += A * B`, where A is m by k, B is k by n and C is m by n. Each of its 32 threads holds a
*fragment* of each matrix, in a few registers.
"""

from typing import NamedTuple

from pyopt.dialects.llvm import LlvmOp, LlvmValue, Pointer, PointerType, StructType
from pyopt.ir.constraints import I32
from pyopt.ir.fields import attribute, operand, result, variadic_operand
from pyopt.ir.graph import Value
from pyopt.ir.operation import Op
from pyopt.ir.shaped import VectorType
from pyopt.ir.types import Type, f16, f32, f64, i32
from pyopt.syntax.attributes.constraints import I32Kind
from pyopt.syntax.attributes.enums import Enum

WARP_SIZE = 32
GENERIC_SPACE, GLOBAL_SPACE, SHARED_SPACE = 0, 1, 3

MmaType = Enum("nvvm.mma_type", "f16 f32 tf32 bf16 s8 u8 s32 s4 u4 b1 f64")
MmaFrag = Enum("nvvm.mma_frag", "a b c")
MmaLayout = Enum("nvvm.mma_layout", "row col")


class Geometry(NamedTuple):
    m: int
    n: int
    k: int

    def shape_of(self, frag: str) -> tuple[int, int]:
        return {"a": (self.m, self.k), "b": (self.k, self.n), "c": (self.m, self.n)}[frag]

    def __str__(self) -> str:
        return f"{self.m}x{self.n}x{self.k}"


class Variant(NamedTuple):
    """One multiplication that the hardware has. A and B hold `factor`s, and C holds `accumulator`s."""

    geometry: Geometry
    factor: str
    accumulator: str

    def element_of(self, frag: str) -> str:
        return self.accumulator if frag == "c" else self.factor

    def registers(self, frag: str) -> tuple[Type, ...]:
        """The types of the registers in a fragment."""
        element = self.element_of(frag)
        register, per_register = _REGISTERS[element]
        if element == "f16" and frag != "c":
            return (register,) * 8  # whatever the shape: threads hold copies of each other's elements
        rows, columns = self.geometry.shape_of(frag)
        return (register,) * (rows * columns // WARP_SIZE // per_register)

    def fragment_type(self, frag: str) -> Type:
        registers = self.registers(frag)
        return f64 if registers == (f64,) else StructType(registers)


# For each type of element: the register that holds it, and how many it holds.
_REGISTERS: dict[str, tuple[Type, int]] = {
    "f16": (VectorType((2,), f16), 2),
    "f32": (f32, 1),
    "f64": (f64, 1),
    "tf32": (i32, 1),
    "s32": (i32, 1),
    "s8": (i32, 4),
    "u8": (i32, 4),
}

VARIANTS = (
    *[
        Variant(geometry, factor, accumulator)
        for geometry in (Geometry(16, 16, 16), Geometry(32, 8, 16), Geometry(8, 32, 16))
        for factor, accumulator in (("f16", "f16"), ("f16", "f32"), ("s8", "s32"), ("u8", "s32"))
    ],
    Variant(Geometry(16, 16, 8), "tf32", "f32"),
    Variant(Geometry(8, 8, 4), "f64", "f64"),
)


def check_address_space(op: Op, address: Value[PointerType]) -> None:
    if address.type.space not in (GENERIC_SPACE, GLOBAL_SPACE, SHARED_SPACE):
        raise op.error("expected a pointer in memory space 0, 1 or 3")


def check_types(op: Op, noun: str, found: tuple[Type, ...], expected: tuple[Type, ...]) -> None:
    if found != expected:
        raise op.error(f"expected the {noun} to be {', '.join(map(str, expected))}")


class Wmma(LlvmOp):
    m = attribute(I32Kind)
    n = attribute(I32Kind)
    k = attribute(I32Kind)

    def variant(self, **elements: str) -> Variant:
        """The variant of this geometry that has the given elements in fragments `a`, `b` or `c`."""
        geometry = Geometry(self.m, self.n, self.k)
        for variant in VARIANTS:
            if variant.geometry == geometry and all(variant.element_of(frag) == it for frag, it in elements.items()):
                return variant
        raise self.error(f"invalid attribute combination: PTX has no {geometry} of {' and '.join(elements.values())}")


class WmmaLoad(Wmma, name="nvvm.wmma.load"):
    """Loads a fragment of a matrix whose rows or columns start `stride` elements apart."""

    address = operand(Pointer, "read")
    stride = operand(I32)
    layout = attribute(MmaLayout)
    eltype = attribute(MmaType)
    frag = attribute(MmaFrag)
    result = result(LlvmValue)
    syntax = "$address `,` $stride attr-dict `:` functional-type($address, $result)"

    def verify(self) -> None:
        check_address_space(self, self.address)
        fragment = self.variant(**{self.frag: self.eltype}).fragment_type(self.frag)
        check_types(self, "result", self.result_types, (fragment,))


class WmmaStore(Wmma, name="nvvm.wmma.store"):
    """Stores the registers of an accumulator's fragment."""

    address = operand(Pointer, "write")
    registers = variadic_operand(LlvmValue)
    stride = operand(I32)
    layout = attribute(MmaLayout)
    eltype = attribute(MmaType)
    syntax = "$address `,` $stride `,` $registers attr-dict `:` type($address) `,` type($registers)"

    def verify(self) -> None:
        check_address_space(self, self.address)
        check_types(self, "registers", self.operand_types[1:-1], self.variant(c=self.eltype).registers("c"))


class WmmaMma(Wmma, name="nvvm.wmma.mma"):
    """Takes the registers of A, B and C, and gives the fragment of `A * B + C`. `eltypeB` is the type of C."""

    registers = variadic_operand(LlvmValue)
    layout_a = attribute(MmaLayout, "layoutA")
    layout_b = attribute(MmaLayout, "layoutB")
    factor = attribute(MmaType, "eltypeA")
    accumulator = attribute(MmaType, "eltypeB")
    result = result(LlvmValue)
    syntax = "$registers attr-dict `:` functional-type($registers, $result)"

    def verify(self) -> None:
        check_multiplication(self, self.variant(a=self.factor, c=self.accumulator))


def check_multiplication(op: Op, variant: Variant) -> None:
    registers = variant.registers("a") + variant.registers("b") + variant.registers("c")
    check_types(op, "operands", op.operand_types, registers)
    check_types(op, "result", op.result_types, (variant.fragment_type("c"),))
