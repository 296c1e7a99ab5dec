"""The tensors of a dispatch until March 2021, when inputs and outputs had types and ops of their own."""

from typing import Self

from pyopt.dialects.flow.transfers import Load, Store
from pyopt.dialects.flow.types import DISPATCH_TENSORS, SharedTensorType
from pyopt.ir.constraints import instance_of
from pyopt.ir.fields import operand
from pyopt.ir.traits import NoEffects
from pyopt.syntax.reading.parser import Parser


class OneWayType(SharedTensorType):
    @classmethod
    def read(cls, parser: Parser) -> Self:
        parser.saw(DISPATCH_TENSORS, False)
        parser.expect("<")
        tensor = cls.read_contents(parser)
        parser.expect(">")
        return cls(tensor)

    def spell_body(self) -> str:
        return f"<{self.spell_contents()}>"


class DispatchInputType(OneWayType, name="flow.dispatch.input"):
    """`!flow.dispatch.input<?x4xf32>`."""


class DispatchOutputType(OneWayType, name="flow.dispatch.output"):
    """`!flow.dispatch.output<?x4xf32>`."""


class DispatchInputLoad(Load, name="flow.dispatch.input.load", traits=(NoEffects,), until=DISPATCH_TENSORS):
    """Reads a tile of a dispatch's input."""

    source = operand(instance_of(DispatchInputType, "dispatch input"))


class DispatchOutputStore(Store, name="flow.dispatch.output.store", until=DISPATCH_TENSORS):
    """Writes a tile of a dispatch's output."""

    target = operand(instance_of(DispatchOutputType, "dispatch output"), "write")
