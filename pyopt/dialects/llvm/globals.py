"""Global variables, and the addresses of these and of functions."""

from typing import Any, Self

from pyopt.dialects.llvm.attributes import Linkage, UnnamedAddress, Visibility
from pyopt.dialects.llvm.base import LlvmOp
from pyopt.dialects.llvm.constants import string_type
from pyopt.dialects.llvm.functions import Func, Indirection, Return, accept_comdat, spell_comdat, spell_keywords
from pyopt.dialects.llvm.types import LlvmValue, Pointer
from pyopt.editions import Change
from pyopt.ir.attributes import IntegerAttr, StringAttr, SymbolRef, spell_symbol
from pyopt.ir.fields import attribute, optional_attribute, region, result
from pyopt.ir.graph import Region
from pyopt.ir.symbols import Symbol, Symbols
from pyopt.ir.traits import ConstantLike, IsolatedFromAbove, Pure
from pyopt.ir.types import i32
from pyopt.syntax.attributes.constraints import (
    AnyKind,
    AnyTypeKind,
    FlatRefKind,
    I64Kind,
    IntegerKind,
    StringKind,
    SymbolNameKind,
    SymbolRefKind,
    UnitKind,
)
from pyopt.syntax.printing.printer import Printer
from pyopt.syntax.reading.reader import Reader

GLOBAL_TYPE_KEY = Change("2021-10-29", "a global's type under the key global_type")
SPACE_OF_EVERY_GLOBAL = Change("2022-08-18", "a global shows its address space even if that is 0")


class Global(LlvmOp, name="llvm.mlir.global", traits=(Symbol, IsolatedFromAbove)):
    """A variable or constant of the module. Its first value is an attribute, or what its region returns."""

    sym_name = attribute(SymbolNameKind)
    global_type = attribute(AnyTypeKind, was=(GLOBAL_TYPE_KEY, "type"))
    linkage = attribute(Linkage)
    is_constant = optional_attribute(UnitKind, "constant", default=False)
    is_thread_local = optional_attribute(UnitKind, "thread_local_", default=False)
    dso_local = optional_attribute(UnitKind, default=False)
    externally_initialized = optional_attribute(UnitKind, default=False)
    value = optional_attribute(AnyKind)
    alignment = optional_attribute(I64Kind)
    addr_space = attribute(IntegerKind(i32, least=0), default=0, since=SPACE_OF_EVERY_GLOBAL)
    section = optional_attribute(StringKind)
    visibility = attribute(Visibility, "visibility_", default="default")
    unnamed_addr = attribute(UnnamedAddress, default="none")
    comdat = optional_attribute(SymbolRefKind)
    initializer = region("optional")

    def verify(self) -> None:
        if not LlvmValue.accepts(self.global_type):
            raise self.error(f"expects a type that LLVM has, but got '{self.global_type}'")
        if isinstance(self.value, StringAttr) and self.global_type is not string_type(self.value.value):
            raise self.error("requires an i8 array type of the length equal to that of the string attribute")
        if self.alignment is not None and (self.alignment < 1 or self.alignment.bit_count() != 1):
            raise self.error("alignment attribute is not a power of 2")
        if self.value and self.initializer.blocks:
            raise self.error("cannot have both initializer value and region")

    def verify_regions(self) -> None:
        for block in self.initializer.blocks:
            if not isinstance(block.last, Return) or block.last.operand_types != (self.global_type,):
                raise self.error(f"the initializer must return a value of type '{self.global_type}'")

    @classmethod
    def read(cls, reader: Reader) -> Self:
        keywords: dict[str, Any] = {
            "linkage": reader.accept_one_of(*Linkage.cases) or "external",
            "visibility": reader.accept_one_of("hidden", "protected"),
            "is_thread_local": reader.accept("thread_local"),
            "unnamed_addr": reader.accept_one_of("local_unnamed_addr", "unnamed_addr"),
            "is_constant": reader.accept("constant"),
            "sym_name": reader.read_symbol_name(),
        }
        reader.expect("(")
        value = None if reader.peek(")") else reader.read_attribute()
        reader.expect(")")
        keywords["comdat"], attributes = accept_comdat(reader), reader.accept_attributes()
        implied = string_type(value.value) if isinstance(value, StringAttr) else None
        type = implied if implied and not reader.peek(":") else reader.read_colon_type()
        initializer = reader.read_region() if reader.peek("{") and not reader.peek("{-#") else Region()
        return cls(global_type=type, value=value, initializer=initializer, attributes=attributes, **keywords)

    def write(self, printer: Printer) -> str:
        keywords = spell_keywords(
            self.linkage,
            self.visibility,
            "thread_local" * self.is_thread_local,
            self.unnamed_addr,
            "constant" * self.is_constant,
        )
        text = f"{keywords} {spell_symbol(self.sym_name)}({self.value.text if self.value else ''})"
        text += spell_comdat(self.comdat)
        shown = "sym_name global_type linkage constant thread_local_ value visibility_ unnamed_addr comdat"
        attributes = self.attributes.without(*shown.split())
        if printer.edition.has(SPACE_OF_EVERY_GLOBAL):
            attributes = attributes.set("addr_space", IntegerAttr(self.addr_space, i32))
        text += f" {attributes.text}" if attributes.entries else ""
        if not isinstance(self.value, StringAttr):
            text += f" : {self.global_type.text}"
        return f"{text} {printer.region(self.initializer)}" if self.initializer.blocks else text


class AddressOf(LlvmOp, name="llvm.mlir.addressof", traits=(Pure, ConstantLike)):
    """A pointer to a global or a function."""

    global_name = attribute(FlatRefKind)
    result = result(Pointer)
    syntax = "$global_name attr-dict `:` type($result)"

    @property
    def value(self) -> SymbolRef:
        return SymbolRef(self.global_name)

    def verify_symbol_uses(self, symbols: Symbols) -> None:
        target = symbols.lookup(self, self.global_name)
        if not isinstance(target, Global | Func | Indirection):
            raise self.error("must reference a global defined by 'llvm.mlir.global' or 'llvm.func'")
        if isinstance(target, Global) and target.addr_space != self.result.type.space:
            raise self.error("pointer address space must match address space of the referenced global")
