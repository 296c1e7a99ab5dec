"""Device code that has been compiled, and the attributes that describe it."""

from typing import Self

from pyopt.ir.attributes import ArrayAttr, Attribute, DictAttr, IntegerAttr, quote
from pyopt.ir.fields import attribute
from pyopt.ir.operation import Op
from pyopt.ir.symbols import Symbol
from pyopt.ir.types import Type
from pyopt.syntax.attributes.constraints import AnyKind, InstanceKind, ListKind, SymbolNameKind
from pyopt.syntax.attributes.dialect_values import DialectAttr
from pyopt.syntax.printing.printer import Printer
from pyopt.syntax.reading.parser import Parser
from pyopt.syntax.reading.reader import Reader


class KernelMetadata(DialectAttr, name="gpu.kernel_metadata"):
    """The name, signature and properties of a compiled kernel."""

    name: str
    type: Type
    arg_attrs: Attribute | None = None
    metadata: Attribute | None = None

    def settle(self) -> None:
        if not self.name:
            raise ValueError("the kernel name can't be empty")
        if isinstance(self.arg_attrs, ArrayAttr) and not all(isinstance(it, DictAttr) for it in self.arg_attrs.items):
            raise ValueError("all attributes in the array must be a dictionary attribute")

    @classmethod
    def read(cls, parser: Parser) -> Self:
        parser.expect("<")
        name = parser.read_string()
        parser.expect(",")
        type, arg_attrs, metadata = parser.read_type(), None, None
        while parser.accept(","):
            if parser.accept("arg_attrs"):
                parser.expect("=")
                arg_attrs = parser.read_attribute_of(ArrayAttr, "an array")
            else:
                parser.expect("metadata", "=")
                metadata = parser.read_attribute_of(DictAttr, "a dictionary")
        parser.expect(">")
        return cls(name, type, arg_attrs, metadata)

    def spell_body(self) -> str:
        named = {"arg_attrs": self.arg_attrs, "metadata": self.metadata}
        rest = "".join([f", {key} = {value.text}" for key, value in named.items() if value])
        return f"<{quote(self.name)}, {self.type.text}{rest}>"


class KernelTable(DialectAttr, name="gpu.kernel_table"):
    """The kernels of an object, sorted by name."""

    kernels: tuple[KernelMetadata, ...]

    def settle(self) -> None:
        if len({kernel.name for kernel in self.kernels}) < len(self.kernels):
            raise ValueError("expected all kernels to be uniquely named")

    @classmethod
    def read(cls, parser: Parser) -> Self:
        parser.expect("<")
        kernels = []
        if parser.peek("["):
            kernels = parser.read_list("[", lambda: parser.read_attribute_of(KernelMetadata, "#gpu.kernel_metadata"))
        parser.expect(">")
        return cls(tuple(sorted(kernels, key=lambda kernel: kernel.name)))

    def spell_body(self) -> str:
        return f"<[{', '.join([kernel.text for kernel in self.kernels])}]>" if self.kernels else "<>"


class Object(DialectAttr, name="gpu.object"):
    """The code for one target."""

    target: Attribute
    code: str
    format: str = "fatbin"
    properties: DictAttr | None = None
    kernels: KernelTable | None = None

    def settle(self) -> None:
        if self.target.is_builtin:
            raise ValueError(f"expected a target such as #nvvm.target, but got '{self.target}'")

    @classmethod
    def read(cls, parser: Parser) -> Self:
        parser.expect("<")
        target, properties, kernels = parser.read_attribute(), None, None
        parser.expect(",")
        if parser.accept("properties"):
            parser.expect("=")
            properties = parser.read_attribute_of(DictAttr, "a dictionary")
            parser.expect(",")
        if parser.accept("kernels"):
            parser.expect("=")
            kernels = parser.read_attribute_of(KernelTable, "a table") if parser.peek("#") else KernelTable.read(parser)
            parser.expect(",")
        if format := parser.accept_one_of("offload", "assembly", "bin", "fatbin"):
            parser.expect("=")
        code = parser.read_string()
        parser.expect(">")
        return cls(target, code, format or "fatbin", properties, kernels)

    def spell_body(self) -> str:
        properties = f"properties = {self.properties.text}, " if self.properties else ""
        kernels = f"kernels = {self.kernels.spell_body()}, " if self.kernels else ""
        format = "" if self.format == "fatbin" else f"{self.format} = "
        return f"<{self.target.text}, {properties}{kernels}{format}{quote(self.code)}>"


class SelectObject(DialectAttr, name="gpu.select_object"):
    """Picks the object to embed, by its target or its position. By default that is the first."""

    target: Attribute | None = None

    def settle(self) -> None:
        if isinstance(self.target, IntegerAttr) and self.target.value < 0:
            raise ValueError("the object index must be positive")
        if self.target and self.target.is_builtin and not isinstance(self.target, IntegerAttr):
            raise ValueError("the target attribute must be a GPU Target attribute")

    @classmethod
    def read(cls, parser: Parser) -> Self:
        if not parser.accept("<"):
            return cls()
        target = parser.read_attribute()
        parser.expect(">")
        return cls(target)

    def spell_body(self) -> str:
        return f"<{self.target.text}>" if self.target else ""


class Binary(Op, name="gpu.binary", traits=(Symbol,)):
    """Holds what a `gpu.module` was compiled to, as one object for each target."""

    sym_name = attribute(SymbolNameKind)
    offloading_handler = attribute(AnyKind, "offloadingHandler", default=SelectObject())
    objects = attribute(ListKind(InstanceKind(Object, "#gpu.object")))
    syntax = "$sym_name custom<handler>($offloading_handler) attr-dict $objects"

    @staticmethod
    def read_handler(reader: Reader) -> Attribute | None:
        if not reader.accept("<"):
            return None
        handler = reader.read_attribute()
        reader.expect(">")
        return handler

    def write_handler(self, printer: Printer) -> str:
        return "" if self.offloading_handler is SelectObject() else f"<{self.offloading_handler.text}>"

    def verify(self) -> None:
        if not self.objects:
            raise self.error("needs at least one object")
        if self.offloading_handler.is_builtin:
            raise self.error(f"'{self.offloading_handler}' is no offloading handler")
