"""Global variables and specialization constants, and the ops that refer to them from a function."""

from collections.abc import Iterator, Sequence
from typing import Any, Self

from pyopt.dialects.spirv.base import InFunction, InModule, Pointer, SpirvOp, SpirvValue
from pyopt.dialects.spirv.records import Linkage
from pyopt.dialects.spirv.types import PointerType, is_scalar, member_count, member_type, requirements_of
from pyopt.editions import Change
from pyopt.ir.attributes import Attribute, FloatAttr, IntegerAttr, quote, spell_symbol
from pyopt.ir.fields import attribute, optional_attribute, result
from pyopt.ir.symbols import Symbol, Symbols
from pyopt.ir.traits import Pure
from pyopt.ir.types import Type
from pyopt.syntax.attributes.constraints import (
    AnyTypeKind,
    FlatRefKind,
    I32Kind,
    InstanceKind,
    ListKind,
    StringKind,
    SymbolNameKind,
    TypedKind,
    TypeKind,
)
from pyopt.syntax.printing.printer import Printer
from pyopt.syntax.reading.reader import Reader


class GlobalVariable(SpirvOp, name="spirv.GlobalVariable", traits=(Symbol, InModule)):
    """Memory that outlives a function: a bound buffer, workgroup memory, or a built-in such as an id."""

    sym_name = attribute(SymbolNameKind)
    pointer_type = attribute(TypeKind(PointerType, "SPIR-V pointer"), "type")
    initializer = optional_attribute(FlatRefKind)
    descriptor_set = optional_attribute(I32Kind)
    binding = optional_attribute(I32Kind)
    built_in = optional_attribute(StringKind)
    interface_location = optional_attribute(I32Kind, "location")
    linkage_attributes = optional_attribute(InstanceKind(Linkage, "linkage attributes"))
    newer_properties = {Change("2025-10-01", "the built-in of a SPIR-V variable as a property"): ("built_in",)}

    @classmethod
    def read(cls, reader: Reader) -> Self:
        fields: dict[str, Any] = {"sym_name": reader.read_symbol_name()}
        if reader.accept("initializer"):
            reader.expect("(")
            fields["initializer"] = reader.read_symbol_name()
            reader.expect(")")
        if reader.accept("bind"):
            reader.expect("(")
            fields["descriptor_set"] = reader.read_integer()
            reader.expect(",")
            fields["binding"] = reader.read_integer()
            reader.expect(")")
        elif reader.accept("built_in"):
            reader.expect("(")
            fields["built_in"] = reader.read_string()
            reader.expect(")")
        attributes = reader.accept_attributes()
        reader.expect(":")
        return cls(pointer_type=reader.read_type_of(PointerType, "a spirv.ptr"), attributes=attributes, **fields)

    def write(self, printer: Printer) -> str:
        text, shown = f" {spell_symbol(self.sym_name)}", ["sym_name", "type", "initializer"]
        if self.initializer is not None:
            text += f" initializer({spell_symbol(self.initializer)})"
        if self.descriptor_set is not None and self.binding is not None:
            text += f" bind({self.descriptor_set}, {self.binding})"
            shown += ["descriptor_set", "binding"]
        elif self.built_in is not None:
            text += f" built_in({quote(self.built_in)})"
            shown.append("built_in")
        return f"{text}{printer.attributes(self, shown)} : {self.pointer_type.text}"

    def verify(self) -> None:
        if self.pointer_type.storage_class in ("Generic", "Function"):
            raise self.error(f"storage class cannot be '{self.pointer_type.storage_class}'")

    def verify_symbol_uses(self, symbols: Symbols) -> None:
        if self.initializer and not isinstance(symbols.lookup(self, self.initializer), Specializable | GlobalVariable):
            raise self.error("initializer must be a spirv.SpecConstant or a spirv.GlobalVariable")

    def requirements(self) -> Iterator[str]:
        yield from requirements_of(self.pointer_type)
        if self.built_in in ("SubgroupLocalInvocationId", "SubgroupId", "SubgroupSize", "NumSubgroups"):
            yield "GroupNonUniform|Kernel"


class AddressOf(SpirvOp, name="spirv.mlir.addressof", traits=(Pure, InFunction)):
    """The pointer to a global variable."""

    variable = attribute(FlatRefKind)
    result = result(Pointer)
    syntax = "$variable attr-dict `:` type($result)"

    def result_names(self) -> Sequence[str]:
        return [f"{self.variable}_addr"]

    def verify_symbol_uses(self, symbols: Symbols) -> None:
        variable = symbols.lookup(self, self.variable)
        if not isinstance(variable, GlobalVariable):
            raise self.error("expected spirv.GlobalVariable symbol")
        if variable.pointer_type is not self.result.type:
            raise self.error("result type mismatch with the referenced global variable's type")


class Specializable(SpirvOp, traits=(Symbol, InModule)):
    """A specialization constant, of one scalar or made of others."""

    sym_name = attribute(SymbolNameKind)

    @property
    def value_type(self) -> Type:
        raise NotImplementedError


class SpecConstant(Specializable, name="spirv.SpecConstant"):
    """A scalar that the host may set, by its `spec_id`, when it builds a pipeline."""

    default_value = attribute(TypedKind)

    @property
    def value_type(self) -> Type:
        return self.default_value.value_type

    @property
    def spec_id(self) -> int | None:
        found = self.attributes.get("spec_id")
        return found.value if isinstance(found, IntegerAttr) else None

    @classmethod
    def read(cls, reader: Reader) -> Self:
        name, written = reader.read_symbol_name(), dict[str, Attribute]()
        if reader.accept("spec_id"):
            reader.expect("(")
            written["spec_id"] = reader.read_attribute_of(IntegerAttr, "an integer")
            reader.expect(")")
        reader.expect("=")
        return cls(sym_name=name, default_value=reader.read_attribute(), attributes=reader.op_attributes(written))

    def write(self, printer: Printer) -> str:
        spec_id = "" if self.spec_id is None else f" spec_id({self.spec_id})"
        return f" {spell_symbol(self.sym_name)}{spec_id} = {self.default_value.text}"

    def verify(self) -> None:
        if (self.spec_id or 0) < 0:
            raise self.error("SpecId cannot be negative")
        if not (isinstance(self.default_value, IntegerAttr | FloatAttr) and is_scalar(self.default_value.type)):
            raise self.error("default value can only be a bool, integer, or float scalar")


class SpecConstantComposite(Specializable, name="spirv.SpecConstantComposite"):
    """A vector, array or struct of specialization constants."""

    constituents = attribute(ListKind(FlatRefKind))
    composite_type = attribute(AnyTypeKind, "type")
    syntax = "$sym_name ` ` `(` custom<constituents>($constituents) `)` `:` $composite_type"

    @staticmethod
    def read_constituents(reader: Reader) -> Sequence[str]:
        return reader.read_separated(reader.read_symbol_name)

    def write_constituents(self, printer: Printer) -> str:
        return ", ".join(map(spell_symbol, self.constituents))

    @property
    def value_type(self) -> Type:
        return self.composite_type

    def verify_symbol_uses(self, symbols: Symbols) -> None:
        type = self.composite_type
        if (count := member_count(type)) is None:
            raise self.error(f"expected a vector, array, matrix or struct, but got '{type}'")
        if count != len(self.constituents):
            raise self.error(f"has {len(self.constituents)} constituents, but its type has {count} members")
        for position, name in enumerate(self.constituents):
            constituent, member = symbols.lookup(self, name), member_type(type, position)
            if not (isinstance(constituent, Specializable) and constituent.value_type is member):
                raise self.error(f"expected '{name}' to be a specialization constant of type '{member}'")


class ReferenceOf(SpirvOp, name="spirv.mlir.referenceof", traits=(Pure,)):
    """The value of a specialization constant."""

    spec_const = attribute(FlatRefKind)
    result = result(SpirvValue)
    syntax = "$spec_const attr-dict `:` type($result)"

    def verify_symbol_uses(self, symbols: Symbols) -> None:
        constant = symbols.lookup(self, self.spec_const)
        if not isinstance(constant, Specializable):
            raise self.error("expected spirv.SpecConstant symbol")
        if constant.value_type is not self.result.type:
            raise self.error("result type mismatch with the referenced specialization constant's type")
