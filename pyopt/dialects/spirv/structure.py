"""Modules, functions and entry points."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Self

from pyopt.dialects._common.functions import FunctionOp, accept_body, read_signature
from pyopt.dialects.spirv.base import I32ListKind, InFunction, InModule, SpirvOp, SpirvValue
from pyopt.dialects.spirv.enums import AddressingModel, ExecutionModeKind, ExecutionModel, FunctionControl, MemoryModel
from pyopt.dialects.spirv.globals import GlobalVariable
from pyopt.dialects.spirv.records import Linkage
from pyopt.dialects.spirv.target_env import Vce
from pyopt.dialects.spirv.types import requirements_of
from pyopt.editions.history import ALWAYS
from pyopt.ir.attributes import spell_symbol
from pyopt.ir.fields import attribute, optional_attribute, optional_result, region, variadic_operand
from pyopt.ir.interfaces.calls import CallLike, InliningHost, ReturnLike
from pyopt.ir.interfaces.functions import FunctionLike
from pyopt.ir.operation import Op
from pyopt.ir.symbols import Symbol, Symbols
from pyopt.ir.traits import IsolatedFromAbove, NoTerminator, SymbolTable, TargetFunction
from pyopt.ir.types import FunctionType
from pyopt.syntax.attributes.constraints import FlatRefKind, InstanceKind, ListKind, SymbolNameKind
from pyopt.syntax.printing.printer import Printer
from pyopt.syntax.reading.reader import Reader


class Func(FunctionOp, InliningHost, SpirvOp, name="spirv.func", traits=(InModule, TargetFunction)):
    """A function with at most one result."""

    function_control = attribute(FunctionControl, default="None", since=ALWAYS)
    linkage_attributes = optional_attribute(InstanceKind(Linkage, "linkage attributes"))

    @classmethod
    def read(cls, reader: Reader) -> Self:
        name, signature = reader.read_symbol_name(), read_signature(reader)
        if not reader.peek('"'):
            raise reader.expected('a function control such as "None"')
        return cls(
            sym_name=name,
            function_type=signature.type,
            function_control=FunctionControl.read_value(reader),
            attributes=reader.accept_attributes(keyword=True),
            body=accept_body(reader, signature.arguments),
            **signature.attribute_fields,
        )

    def write(self, printer: Printer) -> str:
        head = f' {spell_symbol(self.sym_name)}{self.write_signature(printer)} "{self.function_control}"'
        shown = [key for key in self.SHOWN if key != "sym_visibility"] + ["function_control"]
        return head + printer.attributes(self, shown, keyword=True) + self.write_body(printer)

    def verify(self) -> None:
        if len(self.function_type.results) > 1:
            raise self.error("cannot have more than one result")
        super().verify()

    def requirements(self) -> Iterator[str]:
        for type in self.function_type.inputs + self.function_type.results:
            yield from requirements_of(type)
        if self.linkage_attributes:
            yield "Linkage"


class FunctionCall(SpirvOp, CallLike, name="spirv.FunctionCall", traits=(InFunction,)):
    """Calls a function by name."""

    callee = attribute(FlatRefKind)
    arguments = variadic_operand(SpirvValue)
    output = optional_result(SpirvValue)
    syntax = "$callee `(` $arguments `)` attr-dict `:` functional-type($arguments, results)"

    def verify_symbol_uses(self, symbols: Symbols) -> None:
        function = symbols.lookup(self, self.callee)
        if not isinstance(function, Func):
            raise self.error(f"callee function '{self.callee}' not found in nearest symbol table")
        if (called := FunctionType(self.operand_types, self.result_types)) is not function.function_type:
            raise self.error(f"calls a function of type '{function.function_type}' as '{called}'")

    def may_inline(self, callee: FunctionLike) -> bool:
        """A body that never returns may be invalid in the first block of its caller."""
        if not isinstance(callee, Func) or "DontInline" in callee.function_control.split("|"):
            return False
        return bool(callee.walk(ReturnLike))

    @property
    def called(self) -> str:
        return self.callee


class EntryPoint(SpirvOp, name="spirv.EntryPoint", traits=(InModule,)):
    """Lets the host run a function, and lists the global variables of its interface."""

    execution_model = attribute(ExecutionModel.quoted())
    function = attribute(FlatRefKind, "fn")
    interface = attribute(ListKind(FlatRefKind))
    syntax = "$execution_model $function `` custom<interface>($interface)"

    @staticmethod
    def read_interface(reader: Reader) -> Sequence[str]:
        return reader.read_separated(reader.read_symbol_name) if reader.accept(",") else ()

    def write_interface(self, printer: Printer) -> str:
        return "".join(f", {spell_symbol(name)}" for name in self.interface)


class ExecutionMode(SpirvOp, name="spirv.ExecutionMode", traits=(InModule,)):
    """Says how an entry point runs, such as `"LocalSize", 32, 1, 1`."""

    function = attribute(FlatRefKind, "fn")
    execution_mode = attribute(ExecutionModeKind.quoted())
    values = attribute(I32ListKind)
    syntax = "$function $execution_mode `` custom<values>($values)"

    @staticmethod
    def read_values(reader: Reader) -> Sequence[int]:
        return reader.read_separated(reader.read_integer) if reader.accept(",") else ()

    def write_values(self, printer: Printer) -> str:
        return "".join(f", {value}" for value in self.values)


class Module(SpirvOp, name="spirv.module", traits=(Symbol, SymbolTable, IsolatedFromAbove, NoTerminator)):
    """What becomes one SPIR-V binary."""

    sym_name = optional_attribute(SymbolNameKind)
    addressing_model = attribute(AddressingModel.bare())
    memory_model = attribute(MemoryModel.bare())
    vce_triple = optional_attribute(InstanceKind(Vce, "version-capability-extension attribute"))
    body = region("one")
    syntax = """
        ($sym_name^)? $addressing_model $memory_model (`requires` qualified($vce_triple)^)? attr-dict-with-keyword $body
    """

    def verify(self) -> None:
        if self.body.arguments:
            raise self.error("region should have no arguments")

    def verify_regions(self) -> None:
        table, entry_points = Symbols().table(self), set()
        for op in self.body.walk():
            if not isinstance(op, SpirvOp):
                raise op.error("stands in a spirv.module, which can only contain spirv.* ops")
            if isinstance(op, Func) and not op.body.blocks and not _is_imported(op):
                raise op.error("has no body, which in a spirv.module needs 'Import' linkage_attributes")
            if isinstance(op, EntryPoint):
                _check_symbols(op, table)
                if (op.function, op.execution_model) in entry_points:
                    raise op.error("duplicate of a previous entry point")
                entry_points.add((op.function, op.execution_model))


def _check_symbols(op: EntryPoint, table: Mapping[str, Op]) -> None:
    if not isinstance(table.get(op.function), Func):
        raise op.error(f"function '{op.function}' not found in 'spirv.module'")
    for name in op.interface:
        if not isinstance(table.get(name), GlobalVariable):
            raise op.error(f"expected a spirv.GlobalVariable, but '{name}' is none")


def _is_imported(function: Func) -> bool:
    return bool(function.linkage_attributes and function.linkage_attributes.linkage_type == "Import")
