"""Atomic updates of memory, and fences."""

from pyopt.dialects.llvm.attributes import Ordering
from pyopt.dialects.llvm.base import LlvmOp
from pyopt.dialects.llvm.metadata import Aliasing
from pyopt.dialects.llvm.types import Floats, LlvmValue, Pointer, PointerType, StructType
from pyopt.editions import Change
from pyopt.ir.constraints import SignlessInteger
from pyopt.ir.fields import attribute, operand, optional_attribute, result
from pyopt.ir.traits import Derived, SameTypes
from pyopt.ir.types import Type, i1
from pyopt.syntax.attributes.constraints import I64Kind, StringKind, UnitKind
from pyopt.syntax.attributes.enums import IntegerEnum
from pyopt.syntax.printing.printer import Printer
from pyopt.syntax.reading.reader import Reader

POINTER_IN_ATOMICS = Change("2023-02-07", "llvm.atomicrmw shows the type of its pointer")

_WithFlag = Derived("result", "value", lambda type: StructType((type, i1)), "the result is the old value and a flag")


class AtomicRmw(Aliasing, name="llvm.atomicrmw", traits=(SameTypes("value", "result"),)):
    """Combines a value with the one in memory in a single step, and gives the old one."""

    address = operand(Pointer)
    value = operand(LlvmValue)
    bin_op = attribute(
        IntegerEnum(
            "xchg add sub _and nand _or _xor max min umax umin fadd fsub fmax fmin uinc_wrap udec_wrap usub_cond"
            " usub_sat fmaximum fminimum"
        )
    )
    ordering = attribute(Ordering)
    syncscope = optional_attribute(StringKind)
    alignment = optional_attribute(I64Kind)
    is_volatile = optional_attribute(UnitKind, "volatile_", default=False)
    result = result(LlvmValue)
    syntax = """
        (`volatile` $is_volatile^)? $bin_op $address `,` $value (`syncscope` `(` $syncscope^ `)`)? $ordering attr-dict
        `:` custom<types>(type($address), type($value))
    """

    def verify(self) -> None:
        expected = Floats if self.bin_op.startswith("f") else SignlessInteger
        if self.bin_op != "xchg" and not expected.accepts(self.value.type):
            raise self.error(f"'{self.bin_op}' needs {expected.summary}, but got '{self.value.type}'")
        if self.ordering in ("not_atomic", "unordered"):
            raise self.error("expected at least 'monotonic' ordering")

    @staticmethod
    def read_types(reader: Reader) -> tuple[Type, Type]:
        first = reader.read_type()
        if reader.accept(","):
            return first, reader.read_type()
        reader.saw(POINTER_IN_ATOMICS, False)
        return PointerType(0, first), first

    def write(self, printer: Printer) -> str | None:
        """The older form can't name an address space."""
        is_sayable = printer.edition.has(POINTER_IN_ATOMICS) or self.address.type is PointerType(0, self.value.type)
        return super().write(printer) if is_sayable else None

    def write_types(self, printer: Printer) -> str:
        return printer.types(self.operands if printer.edition.has(POINTER_IN_ATOMICS) else [self.value])


class CmpXchg(Aliasing, name="llvm.cmpxchg", traits=(SameTypes("value", "expected"), _WithFlag)):
    """Stores a value if memory holds the expected one, in a single step. It gives the old one and whether it did."""

    address = operand(Pointer)
    expected = operand(SignlessInteger | Pointer)
    value = operand(SignlessInteger | Pointer)
    success_ordering = attribute(Ordering)
    failure_ordering = attribute(Ordering)
    syncscope = optional_attribute(StringKind)
    alignment = optional_attribute(I64Kind)
    weak = optional_attribute(UnitKind, default=False)
    is_volatile = optional_attribute(UnitKind, "volatile_", default=False)
    result = result()
    syntax = """
        (`weak` $weak^)? (`volatile` $is_volatile^)? $address `,` $expected `,` $value
        (`syncscope` `(` $syncscope^ `)`)? $success_ordering $failure_ordering attr-dict
        `:` type($address) `,` type($value)
    """

    def verify(self) -> None:
        if {self.success_ordering, self.failure_ordering} & {"not_atomic", "unordered"}:
            raise self.error("ordering must be at least 'monotonic'")
        if self.failure_ordering in ("release", "acq_rel"):
            raise self.error("failure ordering cannot be 'release' or 'acq_rel'")


class Fence(LlvmOp, name="llvm.fence"):
    """Orders the accesses before it and after it."""

    ordering = attribute(Ordering)
    syncscope = optional_attribute(StringKind)
    syntax = "(`syncscope` `(` $syncscope^ `)`)? $ordering attr-dict"

    def verify(self) -> None:
        if self.ordering in ("not_atomic", "unordered", "monotonic"):
            raise self.error("can be given only acquire, release, acq_rel, and seq_cst orderings")
