"""Tensor ops that IREE runs outside any dispatch."""

from typing import Self

from pyopt.dialects.util.extents import check_extents, read_extents, spell_extents
from pyopt.ir.builder import Builder
from pyopt.ir.constraints import Index, RankedTensor
from pyopt.ir.fields import operand, result, variadic_operand
from pyopt.ir.indices import StaticOrDynamic, join_mixed
from pyopt.ir.interfaces.shapes import ResultShapes
from pyopt.ir.traits import NoEffects, SameTypes
from pyopt.ir.types import index
from pyopt.syntax.printing.printer import Printer
from pyopt.syntax.reading.reader import Reader


class TensorUpdate(ResultShapes, name="flow.tensor.update", traits=(NoEffects, SameTypes("target", "result"))):
    """Gives a copy of `target` with `update` written into it, from `start_indices` on."""

    target = operand(RankedTensor)
    target_dims = variadic_operand(Index)
    start_indices = variadic_operand(Index)
    update = operand(RankedTensor)
    update_dims = variadic_operand(Index)
    result = result(RankedTensor)

    def reify_result_shape(self, builder: Builder, index: int) -> list[StaticOrDynamic]:
        return join_mixed(self.target_dims, self.target.type.shape)

    def verify(self) -> None:
        whole, part = self.target.type, self.update.type
        if (part.rank, part.element) != (whole.rank, whole.element):
            raise self.error(f"expected an update with the rank and element type of '{whole}', but got '{part}'")
        if len(self.start_indices) != whole.rank:
            raise self.error(f"expected a start index for each dimension of '{whole}'")
        check_extents(self, "target", [self.target], self.target_dims)
        check_extents(self, "update", [self.update], self.update_dims)

    @classmethod
    def read(cls, reader: Reader) -> Self:
        update = reader.read_use()
        reader.expect(",")
        target, starts = reader.read_use(), reader.resolve_all(reader.read_list("[", reader.read_use), index)
        part = reader.read_colon_type()
        update_dims = read_extents(reader, part)
        reader.expect("->")
        reader.depends_on_names()
        if reader.peek("%"):
            if (tied := reader.read_use()).name != target.name:
                raise reader.error(f"the result can be tied only to the target, {target.name}", tied.pos)
            reader.expect("as")
        whole = reader.read_type()
        target_dims, attributes = read_extents(reader, whole), reader.accept_attributes(keyword=True)
        operands = reader.resolve(target, whole), target_dims, starts, reader.resolve(update, part), update_dims
        return cls(*operands, attributes=attributes)

    def write(self, printer: Printer) -> str:
        target = printer.name(self.target)
        return (
            f" {printer.name(self.update)}, {target}[{printer.names(self.start_indices)}]"
            f" : {self.update.type.text}{spell_extents(printer, self.update_dims)}"
            f" -> {target} as {self.target.type.text}{spell_extents(printer, self.target_dims)}"
            f"{printer.attributes(self, keyword=True)}"
        )
