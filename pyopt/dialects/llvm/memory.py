"""Loads and stores. Where a pointer is typed, the syntax leaves out what it points to."""

from collections.abc import Sequence

from pyopt.dialects.llvm.attributes import Ordering
from pyopt.dialects.llvm.metadata import Aliasing
from pyopt.dialects.llvm.types import LlvmValue, Pointer, PointerType
from pyopt.ir.effects import Effect
from pyopt.ir.fields import attribute, operand, optional_attribute, result
from pyopt.ir.graph import Value
from pyopt.ir.types import Type
from pyopt.syntax.attributes.constraints import I64Kind, StringKind, UnitKind
from pyopt.syntax.printing.printer import Printer
from pyopt.syntax.reading.reader import Reader


class Access(Aliasing):
    """A load or store. One that is volatile or ordered may have any effect."""

    alignment = optional_attribute(I64Kind)
    is_volatile = optional_attribute(UnitKind, "volatile_", default=False)
    invariant_group = optional_attribute(UnitKind, "invariantGroup", default=False)
    nontemporal = optional_attribute(UnitKind, default=False)
    ordering = attribute(Ordering, default="not_atomic")
    syncscope = optional_attribute(StringKind)

    def effects(self) -> Sequence[tuple[Effect, Value | None]] | None:
        return None if self.is_volatile or self.ordering not in ("not_atomic", "unordered") else super().effects()

    def check_access(self, address: Value[PointerType], value: Value, refused: Sequence[str]) -> None:
        if address.type.pointee not in (None, value.type):
            raise self.error(f"accesses '{value.type}' through '{address.type}'")
        if self.ordering in refused:
            raise self.error(f"unsupported ordering '{self.ordering}'")
        if self.ordering != "not_atomic" and self.alignment is None:
            raise self.error("expected alignment for atomic access")


_ATOMIC = "(`atomic` (`syncscope` `(` $syncscope^ `)`)? $ordering^)?"


def _read_typed_pointer(reader: Reader, pointer: Type) -> tuple[Type, Type]:
    if not (isinstance(pointer, PointerType) and pointer.pointee):
        raise reader.expected("the type of the value too, since the pointer is opaque")
    return pointer, pointer.pointee


class Load(Access, name="llvm.load"):
    """Reads a value from memory."""

    address = operand(Pointer, "read")
    invariant = optional_attribute(UnitKind, default=False)
    result = result(LlvmValue)
    syntax = f"""
        (`volatile` $is_volatile^)? $address {_ATOMIC} (`invariant` $invariant^)?
        (`invariant_group` $invariant_group^)? attr-dict `:` custom<types>(type($address), type($result))
    """

    def verify(self) -> None:
        self.check_access(self.address, self.result, refused=("release", "acq_rel"))

    @staticmethod
    def read_types(reader: Reader) -> tuple[Type, Type]:
        pointer = reader.read_type()
        return (pointer, reader.read_type()) if reader.accept("->") else _read_typed_pointer(reader, pointer)

    def write_types(self, printer: Printer) -> str:
        pointer = self.address.type
        return pointer.text if pointer.pointee else f"{pointer.text} -> {self.result.type.text}"


class Store(Access, name="llvm.store"):
    """Writes a value to memory."""

    value = operand(LlvmValue)
    address = operand(Pointer, "write")
    syntax = f"""
        (`volatile` $is_volatile^)? $value `,` $address {_ATOMIC} (`invariant_group` $invariant_group^)? attr-dict
        `:` custom<types>(type($address), type($value))
    """

    def verify(self) -> None:
        self.check_access(self.address, self.value, refused=("acquire", "acq_rel"))

    @staticmethod
    def read_types(reader: Reader) -> tuple[Type, Type]:
        first = reader.read_type()
        return (reader.read_type(), first) if reader.accept(",") else _read_typed_pointer(reader, first)

    def write_types(self, printer: Printer) -> str:
        return printer.types([self.address] if self.address.type.pointee else self.operands)
