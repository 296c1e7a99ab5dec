"""What a module tells the linker and the loader: other names for its symbols, groups of them, and flags."""

from typing import Any, Self

from pyopt.dialects.llvm.attributes import Linkage
from pyopt.dialects.llvm.base import LlvmOp
from pyopt.dialects.llvm.constants import ZeroAttr
from pyopt.dialects.llvm.functions import Func, Indirection, Return, spell_keywords
from pyopt.dialects.llvm.module_flags import ModuleFlag
from pyopt.dialects.llvm.types import FuncType, Pointer
from pyopt.ir.attributes import SymbolRef, spell_symbol
from pyopt.ir.fields import attribute, optional_attribute, region
from pyopt.ir.symbols import Symbol, Symbols
from pyopt.ir.traits import HasParent, NoTerminator, SymbolTable
from pyopt.syntax.attributes.constraints import (
    AnyKind,
    AnyTypeKind,
    FlatRefKind,
    I32Kind,
    InstanceKind,
    ListKind,
    StringKind,
    SymbolNameKind,
    TypeKind,
    UnitKind,
)
from pyopt.syntax.attributes.enums import IntegerEnum
from pyopt.syntax.printing.printer import Printer
from pyopt.syntax.reading.reader import Reader


class Alias(Indirection, name="llvm.mlir.alias"):
    """Another name for the address that its region returns."""

    alias_type = attribute(AnyTypeKind)
    is_thread_local = optional_attribute(UnitKind, "thread_local_", default=False)
    initializer = region("one")

    def verify_regions(self) -> None:
        last = self.initializer.entry.last
        if not (isinstance(last, Return) and last.value and Pointer.accepts(last.value.type)):
            raise self.error("the initializer must return a pointer")

    @classmethod
    def read(cls, reader: Reader) -> Self:
        keywords: dict[str, Any] = {
            "linkage": reader.accept_one_of(*Linkage.cases) or "external",
            "visibility": reader.accept_one_of("hidden", "protected"),
            "is_thread_local": reader.accept("thread_local"),
            "unnamed_addr": reader.accept_one_of("local_unnamed_addr", "unnamed_addr"),
            "sym_name": reader.read_symbol_name(),
        }
        attributes, type = reader.accept_attributes(), reader.read_colon_type()
        return cls(alias_type=type, initializer=reader.read_region(), attributes=attributes, **keywords)

    def write(self, printer: Printer) -> str:
        words = spell_keywords(self.linkage, self.visibility, "thread_local" * self.is_thread_local, self.unnamed_addr)
        shown = ("sym_name", "alias_type", "linkage", "thread_local_", "visibility_", "unnamed_addr")
        head = f"{words} {spell_symbol(self.sym_name)}{printer.attributes(self, shown)}"
        return f"{head} : {self.alias_type.text} {printer.region(self.initializer)}"


class IndirectFunction(Indirection, name="llvm.mlir.ifunc"):
    """A function whose address the loader gets by calling `resolver`."""

    function_type = attribute(TypeKind(FuncType, "LLVM function type"), "i_func_type")
    resolver = attribute(FlatRefKind)
    resolver_type = attribute(AnyTypeKind)
    address_space = attribute(I32Kind, default=0)
    syntax = """
        $linkage ($visibility^)? ($unnamed_addr^)? $sym_name `:` $function_type `,` $resolver_type $resolver attr-dict
    """

    def verify_symbol_uses(self, symbols: Symbols) -> None:
        resolver = symbols.lookup(self, self.resolver)
        is_function = isinstance(resolver, Func) and resolver.body.blocks and Pointer.accepts(resolver.llvm_type.result)
        if not (is_function or isinstance(resolver, Alias)):
            raise self.error("the resolver must be a defined function that returns a pointer")


class Comdat(LlvmOp, name="llvm.comdat", traits=(Symbol, SymbolTable, NoTerminator)):
    """Holds the `llvm.comdat_selector`s of a module."""

    sym_name = attribute(SymbolNameKind)
    body = region("one")
    syntax = "$sym_name $body attr-dict"

    def verify_regions(self) -> None:
        for op in self.body.entry:
            if not isinstance(op, ComdatSelector):
                raise op.error("stands in an llvm.comdat, which can only hold selectors")


class ComdatSelector(LlvmOp, name="llvm.comdat_selector", traits=(Symbol, HasParent("llvm.comdat"))):
    """A group of symbols of which the linker keeps one copy, and how it picks that."""

    sym_name = attribute(SymbolNameKind)
    comdat = attribute(IntegerEnum("any exactmatch largest nodeduplicate samesize"))
    syntax = "$sym_name $comdat attr-dict"


class _Schedule(LlvmOp):
    functions: tuple[str, ...]
    priorities = attribute(ListKind(I32Kind))
    data = attribute(ListKind(AnyKind))

    def verify(self) -> None:
        if not len(self.functions) == len(self.priorities) == len(self.data):
            raise self.error("needs one priority and one item of data for each function")
        if not all(isinstance(item, SymbolRef | ZeroAttr) for item in self.data):
            raise self.error("each item of data must be a symbol or #llvm.zero")

    def verify_symbol_uses(self, symbols: Symbols) -> None:
        for name in self.functions:
            if not (isinstance(function := symbols.lookup(self, name), Func) and function.body.blocks):
                raise self.error(f"'{name}' does not reference a defined LLVM function")


class GlobalConstructors(_Schedule, name="llvm.mlir.global_ctors"):
    """The functions that run when the module is loaded, those of low priority first."""

    functions = attribute(ListKind(FlatRefKind), "ctors")
    syntax = "`ctors` `=` $functions `,` `priorities` `=` $priorities `,` `data` `=` $data attr-dict"


class GlobalDestructors(_Schedule, name="llvm.mlir.global_dtors"):
    """The functions that run when the module is unloaded, those of high priority first."""

    functions = attribute(ListKind(FlatRefKind), "dtors")
    syntax = "`dtors` `=` $functions `,` `priorities` `=` $priorities `,` `data` `=` $data attr-dict"


class LinkerOptions(LlvmOp, name="llvm.linker_options"):
    """Arguments for the linker."""

    options = attribute(ListKind(StringKind))
    syntax = "$options attr-dict"


class ModuleFlags(LlvmOp, name="llvm.module_flags"):
    """Facts about the whole module, each with a rule for merging it with another module's."""

    flags = attribute(ListKind(InstanceKind(ModuleFlag, "#llvm.mlir.module_flag")))
    syntax = "$flags attr-dict"
