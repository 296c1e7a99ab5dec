"""Modules and functions that run on the device."""

from collections.abc import Sequence
from typing import Self

from pyopt.dialects._common.functions import FunctionOp, read_signature
from pyopt.dialects.func import check_returned
from pyopt.dialects.gpu.attributions import WithAttributions, accept_attributions, attributes_of, write_attributions
from pyopt.editions import Change
from pyopt.editions.history import DENSE_ARRAYS
from pyopt.ir.attributes import ArrayAttr, Attribute, spell_symbol
from pyopt.ir.fields import OlderForm, attribute, optional_attribute, region, variadic_operand
from pyopt.ir.graph import Value
from pyopt.ir.operation import Op
from pyopt.ir.symbols import Symbol
from pyopt.ir.traits import GraphRegions, HasParent, IsolatedFromAbove, NoTerminator, Pure, SymbolTable, Terminator
from pyopt.ir.types import Type
from pyopt.syntax.attributes.constraints import (
    AnyKind,
    DictKind,
    I32ArrayKind,
    I64Kind,
    ListKind,
    SymbolNameKind,
    UnitKind,
)
from pyopt.syntax.printing.printer import Printer
from pyopt.syntax.reading.reader import Reader

NO_MODULE_END = Change("2024-08-02", "gpu.module without a terminator")

# mlir-opt 22 still reads these as a plain list.
_KnownSizes = I32ArrayKind.replace(
    older=OlderForm(DENSE_ARRAYS, I32ArrayKind.upgrade, I32ArrayKind.downgrade, is_tolerated=True)
)


class Module(Op, name="gpu.module", traits=(Symbol, SymbolTable, IsolatedFromAbove, NoTerminator, GraphRegions)):
    """Holds the code that is compiled for a device."""

    sym_name = attribute(SymbolNameKind)
    targets = optional_attribute(ListKind(AnyKind))
    offloading_handler = optional_attribute(AnyKind, "offloadingHandler")
    body = region("one")
    syntax = "$sym_name (`<` $offloading_handler^ `>`)? (custom<targets>($targets)^)? attr-dict-with-keyword $body"

    @staticmethod
    def read_targets(reader: Reader) -> Sequence[Attribute]:
        return reader.read_list("[", reader.read_attribute)

    def write_targets(self, printer: Printer) -> str:
        return ArrayAttr(self.targets or ()).text

    def verify(self) -> None:
        if self.body.arguments:
            raise self.error("region should have no arguments")
        if self.targets == ():
            raise self.error("needs at least one target in its list of targets")

    def modernize(self, reader: Reader) -> None:
        for block in self.regions[0].blocks if self.regions else ():
            if isinstance(block.last, ModuleEnd) and not (block.last.operands or block.last.results):
                block.last.erase()

    def write_as_other_ops(self, printer: Printer) -> str | None:
        """Only the generic form ever showed the terminator."""
        if not printer.options.generic or printer.edition.has(NO_MODULE_END) or len(self.body.blocks) != 1:
            return None
        self.body.entry.insert(end := ModuleEnd(location=self.location))
        text = printer.generic(self)
        end.erase()
        return text


class ModuleEnd(Op, name="gpu.module_end", traits=(Terminator, HasParent("gpu.module")), until=NO_MODULE_END):
    """Ends a `gpu.module` in generic form. It exists only in the text."""


class Func(FunctionOp, WithAttributions, name="gpu.func", traits=(HasParent("gpu.module"),)):
    """A kernel or a device function. Its attributions are buffers that it gets without a caller passing them."""

    is_kernel = optional_attribute(UnitKind, "gpu.kernel", default=False)
    workgroup_count = optional_attribute(I64Kind, "workgroup_attributions")
    workgroup_attrib_attrs = optional_attribute(ListKind(DictKind))
    private_attrib_attrs = optional_attribute(ListKind(DictKind))
    known_block_size = optional_attribute(_KnownSizes)
    known_grid_size = optional_attribute(_KnownSizes)
    known_cluster_size = optional_attribute(_KnownSizes)

    outside_properties = ("sym_name", "sym_visibility", "gpu.kernel", "workgroup_attributions")
    ATTRIBUTION_KEYS = ("workgroup_attributions", "workgroup_attrib_attrs", "private_attrib_attrs")

    @property
    def parameters(self) -> Sequence[Value]:
        return self.body.arguments[: len(self.signature.inputs)]

    @property
    def first_attribution(self) -> int:
        return len(self.signature.inputs)

    @property
    def entry_types(self) -> tuple[Type, ...]:
        return self.signature.inputs + self.body.entry.argument_types[len(self.signature.inputs) :]

    def verify(self) -> None:
        if not self.body.blocks:
            raise self.error("expected body with at least one block")
        super().verify()
        if self.is_kernel and self.signature.results:
            raise self.error("expected void return type for kernel function")
        for sizes in (self.known_block_size, self.known_grid_size, self.known_cluster_size):
            if sizes is not None and len(sizes) != 3:
                raise self.error(f"a known size must have 3 elements, but has {len(sizes)}")
        self.check_attributions()

    @classmethod
    def read(cls, reader: Reader) -> Self:
        name, start = reader.read_symbol_name(), reader.pos
        signature = read_signature(reader)
        if signature.arguments and not signature.arguments[0].use.name:
            raise reader.error("gpu.func requires named arguments", start)
        workgroup, private = accept_attributions(reader, "workgroup"), accept_attributions(reader, "private")
        return cls(
            sym_name=name,
            function_type=signature.type,
            workgroup_count=len(workgroup),
            workgroup_attrib_attrs=attributes_of(workgroup),
            private_attrib_attrs=attributes_of(private),
            is_kernel=reader.accept("kernel"),
            attributes=reader.accept_attributes(keyword=True),
            body=reader.read_region([*signature.arguments, *workgroup, *private]),
            **signature.attribute_fields,
        )

    def write(self, printer: Printer) -> str:
        shown = ("sym_name", "function_type", "arg_attrs", "res_attrs", "gpu.kernel", *self.ATTRIBUTION_KEYS)
        return (
            f" {spell_symbol(self.sym_name)}{self.write_signature(printer)}"
            + write_attributions(printer, "workgroup", self.workgroup_attributions, self.workgroup_attrib_attrs)
            + write_attributions(printer, "private", self.private_attributions, self.private_attrib_attrs)
            + " kernel" * self.is_kernel
            + printer.attributes(self, shown, keyword=True)
            + self.write_body(printer)
        )


class Return(Op, name="gpu.return", traits=(Pure, Terminator, HasParent("gpu.func"))):
    """Leaves a kernel, or a device function with its results."""

    values = variadic_operand()
    syntax = "attr-dict ($values^ `:` type($values))?"

    def verify_in_context(self) -> None:
        function = self.parent_op
        assert isinstance(function, Func)
        check_returned(self, function)
