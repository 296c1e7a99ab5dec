"""What today's IREE knows about the integers that a kernel is given."""

from collections.abc import Sequence
from typing import Self

from pyopt.ir.attributes import ArrayAttr
from pyopt.ir.fields import attribute, variadic_operand, variadic_result
from pyopt.ir.operation import Op
from pyopt.ir.traits import NoEffects
from pyopt.ir.types import IndexType, IntegerType, Type
from pyopt.syntax.attributes.constraints import InstanceKind, ListKind
from pyopt.syntax.attributes.dialect_values import DialectAttr
from pyopt.syntax.attributes.enums import read_case
from pyopt.syntax.printing.printer import Printer
from pyopt.syntax.reading.parser import Parser
from pyopt.syntax.reading.reader import Reader
from pyopt.syntax.reading.scopes import Use

_KEYS = ("umin", "umax", "udiv")


class IntAssumption(DialectAttr, name="util.int.assumption"):
    """Bounds and a divisor of an integer that is taken as unsigned."""

    umin: int | None = None
    umax: int | None = None
    udiv: int | None = None

    @classmethod
    def read(cls, parser: Parser) -> Self:
        fields: dict[str, int] = {}

        def read_field() -> None:
            key = read_case(parser, [key for key in _KEYS if key not in fields])
            parser.expect("=")
            start, number = parser.pos, parser.accept_integer()
            if number is None or not 0 <= number < 1 << 64:
                raise parser.error("expected an unsigned integer of 64 bits", start)
            fields[key] = number

        parser.read_list("<", read_field)
        return cls(**fields)

    def spell_body(self) -> str:
        stated = zip(_KEYS, (self.umin, self.umax, self.udiv), strict=True)
        return f"<{', '.join(f'{key} = {number}' for key, number in stated if number is not None)}>"

    def holds_for(self, unsigned: int) -> bool:
        in_range = (self.umin or 0) <= unsigned and (self.umax is None or unsigned <= self.umax)
        return in_range and unsigned % (self.udiv or 1) == 0


class AssumeInt(Op, name="util.assume.int", traits=(NoEffects,)):
    """Gives its operands back. Each must meet one of its assumptions, of which it has one for each caller."""

    values = variadic_operand()
    assumptions = attribute(ListKind(ListKind(InstanceKind(IntAssumption, "integer assumption"))))
    copies = variadic_result()

    def infer_result_types(self) -> Sequence[Type]:
        return self.operand_types

    @classmethod
    def read(cls, reader: Reader) -> Op:
        def read_assumption() -> IntAssumption:
            return IntAssumption.read(reader)

        def read_operand() -> tuple[Use, ArrayAttr]:
            use = reader.read_use()
            row = reader.read_list("[", read_assumption) if reader.peek("[") else [read_assumption()]
            return use, ArrayAttr(tuple(row))

        uses, rows = zip(*reader.read_separated(read_operand), strict=True)
        reader.expect(":")
        types = reader.read_types()
        attributes = reader.accept_attributes().set("assumptions", ArrayAttr(rows))
        return cls.create(reader.resolve_all(uses, types), types, attributes)

    def write(self, printer: Printer) -> str:
        operands = []
        for value, row in zip(self.values, self.assumptions, strict=True):
            listed = ", ".join(assumption.spell_body() for assumption in row)
            operands.append(printer.name(value) + (listed if len(row) == 1 else f"[{listed}]"))
        ending = f": {printer.types(self.values)}{printer.attributes(self, omit=['assumptions'])}"
        if len(operands) == 1:
            return f" {operands[0]} {ending}"
        newline = printer.newline()
        return ",".join(f"{newline}    {operand}" for operand in operands) + f"{newline}  {ending}"

    def verify(self) -> None:
        if not self.values or not all(isinstance(type, IntegerType | IndexType) for type in self.operand_types):
            raise self.error("expected one or more integers or indices")
        if self.operand_types != self.result_types:
            raise self.error("expected its results to have the types of its operands")
        if len(self.assumptions) != len(self.values):
            raise self.error("expected a list of assumptions for each operand")
