"""What a running kernel can ask of the device besides its ids."""

from collections.abc import Sequence
from typing import Self

from pyopt.dialects.gpu.attributions import AddressSpace
from pyopt.editions import Change
from pyopt.ir.attributes import quote
from pyopt.ir.constraints import AnyFloat, AnyInteger, Index, RankedMemRef
from pyopt.ir.effects import Effect
from pyopt.ir.fields import attribute, result, variadic_operand
from pyopt.ir.graph import Value
from pyopt.ir.operation import Op
from pyopt.ir.traits import Pure
from pyopt.ir.types import i8
from pyopt.syntax.attributes.constraints import StringKind
from pyopt.syntax.printing.printer import Printer
from pyopt.syntax.reading.reader import Reader

PRINTF_COMMA = Change("2025-01-08", "a comma after the format of gpu.printf")


class Printf(Op, name="gpu.printf"):
    """Prints numbers by a format string, as C's function of that name does."""

    format = attribute(StringKind)
    values = variadic_operand(AnyInteger | Index | AnyFloat)

    @classmethod
    def read(cls, reader: Reader) -> Self:
        format, attributes, values = reader.read_string(), reader.accept_attributes(), []
        has_comma = reader.accept(",")
        if has_comma or (reader.peek("%") and "\n" not in reader.text[reader.last_end : reader.pos]):
            reader.saw(PRINTF_COMMA, has_comma)
            uses = reader.read_separated(reader.read_use)
            reader.expect(":")
            values = list(reader.resolve_all(uses, reader.read_types()))
        return cls(values, format=format, attributes=attributes)

    def write(self, printer: Printer) -> str:
        values = f"{',' * printer.edition.has(PRINTF_COMMA)} {printer.typed(self.values)}" if self.values else ""
        return f" {quote(self.format)}{printer.attributes(self, ['format'])}{values}"

    def effects(self) -> Sequence[tuple[Effect, Value | None]]:
        return [("write", None)]


class DynamicSharedMemory(Op, name="gpu.dynamic_shared_memory", traits=(Pure,)):
    """The bytes of workgroup memory that the launch asked for."""

    result = result(RankedMemRef)
    syntax = "attr-dict `:` type($result)"

    def verify(self) -> None:
        type = self.result.type
        if (type.shape, type.element, type.space) != ((None,), i8, AddressSpace.encode("workgroup")):
            raise self.error(f"must give 'memref<?xi8, #gpu.address_space<workgroup>>', but gives '{type}'")
