"""Buffers that live as long as the program."""

from pyopt.editions.history import AFTER_MLIR_22
from pyopt.ir.attributes import UNIT, Attribute, DictAttr
from pyopt.ir.constraints import RankedMemRef
from pyopt.ir.elements import ElementsAttr
from pyopt.ir.fields import attribute, optional_attribute, result
from pyopt.ir.graph import Value
from pyopt.ir.interfaces.views import NamedBuffer
from pyopt.ir.interned import Style
from pyopt.ir.operation import Op
from pyopt.ir.shaped import MemRefType, TensorType
from pyopt.ir.symbols import Symbol, Symbols
from pyopt.ir.traits import Pure
from pyopt.syntax.attributes.constraints import (
    AlignmentKind,
    AnyKind,
    FlatRefKind,
    StringKind,
    SymbolNameKind,
    TypeKind,
    UnitKind,
)
from pyopt.syntax.printing.printer import Printer
from pyopt.syntax.reading.reader import Reader


class Global(Op, name="memref.global", traits=(Symbol,)):
    """Defines a buffer with or without initial contents, or declares one that is defined elsewhere."""

    sym_name = attribute(SymbolNameKind)
    sym_visibility = optional_attribute(StringKind)
    type = attribute(TypeKind(MemRefType, "memref type"))
    initial_value = optional_attribute(AnyKind)  # `UNIT` stands for `uninitialized`
    constant = optional_attribute(UnitKind, default=False)
    alignment = optional_attribute(AlignmentKind)
    syntax = """($sym_visibility^)? (`constant` $constant^)? $sym_name `:`
                custom<contents>($type, $initial_value) attr-dict"""
    iree_syntax = syntax.replace("attr-dict", "(`alignment` `=` $alignment^)? attr-dict")

    @classmethod
    def read(cls, reader: Reader) -> Op:
        """MLIR 22's format fits the start of IREE's, so it would never get to try that."""
        op = super().read(reader)
        if reader.accept("alignment"):
            reader.saw(AFTER_MLIR_22, True, reader.op_pos)
            reader.expect("=")
            op.set_attribute("alignment", AlignmentKind.read(reader))
            op.attributes = DictAttr.of(op.attributes.to_dict() | reader.accept_attributes().to_dict())
        return op

    @staticmethod
    def read_contents(reader: Reader) -> tuple[MemRefType, Attribute | None]:
        start, type = reader.pos, reader.read_type()
        if not (isinstance(type, MemRefType) and type.is_static):
            raise reader.error(f"type should be static shaped memref, but got '{type}'", reader.op_pos)
        if not reader.accept("="):
            return type, None
        if reader.accept("uninitialized"):
            return type, UNIT
        try:
            contents = TensorType(type.shape, type.element)
        except ValueError as reason:
            raise reader.error(str(reason), start) from None
        return type, reader.read_attribute(contents)

    def write_contents(self, printer: Printer) -> str:
        if not self.initial_value:
            return self.type.text
        if not isinstance(self.initial_value, ElementsAttr):
            return f"{self.type.text} = uninitialized"
        contents = self.initial_value.spell_in(
            Style(printer.edition, printer.options.elide_above, printer.options.hex_above)
        )
        return f"{self.type.text} = {contents.removesuffix(f' : {self.initial_value.type.text}')}"

    def verify(self) -> None:
        type, contents = self.type, self.initial_value
        if not type.is_static:
            raise self.error(f"type should be static shaped memref, but got '{type}'")
        if contents in (None, UNIT):
            return
        if not isinstance(contents, ElementsAttr):
            raise self.error(f"initial value should be a unit or elements attribute, but got {contents}")
        if (contents.type.shape, contents.type.element) != (type.shape, type.element):
            raise self.error(f"initial value of type '{contents.type}' doesn't fit '{type}'")


class GetGlobal(NamedBuffer, name="memref.get_global", traits=(Pure,)):
    """Gives the buffer of a `memref.global`."""

    symbol = attribute(FlatRefKind, "name")
    result: Value[MemRefType] = result(RankedMemRef.where("statically shaped memref", lambda type: type.is_static))
    syntax = "$symbol `:` type($result) attr-dict"

    def verify_symbol_uses(self, symbols: Symbols) -> None:
        found = symbols.lookup(self, self.symbol)
        if not isinstance(found, Global):
            raise self.error(f"'{self.symbol}' does not reference a valid global memref")
        if found.type is not self.result.type:
            raise self.error(f"result type '{self.result.type}' does not match type '{found.type}' of @{self.symbol}")

    @property
    def buffer_name(self) -> Attribute | None:
        return self.attributes.get("name")
