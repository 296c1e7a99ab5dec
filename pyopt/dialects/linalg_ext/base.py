"""What the ops of the dialect share: inputs, outputs, and their syntax."""

from collections.abc import Sequence
from typing import Self

from pyopt.dialects.linalg import clauses
from pyopt.dialects.linalg.structured import emit_shape
from pyopt.ir.attributes import Attribute, DictAttr
from pyopt.ir.builder import Builder
from pyopt.ir.dimensions import Dimension
from pyopt.ir.effects import Effect
from pyopt.ir.fields import variadic_operand, variadic_result
from pyopt.ir.graph import Region, Value
from pyopt.ir.interfaces.shapes import ResultShapes
from pyopt.ir.operation import Op
from pyopt.ir.shaped import MemRefType, ShapedType, TensorType, UnrankedType
from pyopt.ir.tiling import LoopRange, Tileable
from pyopt.ir.traits import HasParent, Pure, RecursiveEffects, SegmentedOperands, Terminator
from pyopt.syntax.printing.printer import Printer
from pyopt.syntax.reading.reader import Reader


def is_scalar(value: Value) -> bool:
    return not isinstance(value.type, ShapedType | UnrankedType)


def emit_extent(builder: Builder, shaped: Value, axis: int) -> Value:
    return builder.index(Dimension(shaped, axis).emit_size(builder))


def ranges_over(builder: Builder, shaped: Value) -> list[LoopRange]:
    """A loop for each dimension."""
    return [LoopRange(size) for size in emit_shape(builder, shaped)]


def emit_call(builder: Builder, body: Region, arguments: Sequence[Value]) -> Value:
    """Builds a copy of a region's ops, and gives the one value that it yields."""
    mapping = dict(zip(body.arguments, arguments, strict=True))
    for op in body.entry.ops[:-1]:
        builder.add(op.clone(mapping))
    (yielded,) = body.entry.terminator.operands
    return mapping.get(yielded, yielded)


class ExtOp(Tileable, ResultShapes, traits=(SegmentedOperands, RecursiveEffects)):
    """On memrefs, the op updates its outputs in place. On tensors, it has a result for each."""

    inputs = variadic_operand()
    outputs = variadic_operand()
    result_tensors = variadic_result()

    def reify_result_shape(self, builder: Builder, index: int) -> list[Value | int]:
        return emit_shape(builder, self.outputs[index])

    def effects(self) -> Sequence[tuple[Effect, Value | None]]:
        if self.results:
            return []
        reads: list[tuple[Effect, Value | None]] = [("read", it) for it in self.operands if not is_scalar(it)]
        return reads + [("write", output) for output in self.outputs]

    def verify(self) -> None:
        kind, name = (TensorType, "RankedTensorType") if self.results else (MemRefType, "MemRefType")
        if not all(isinstance(operand.type, kind) or is_scalar(operand) for operand in self.operands):
            raise self.error(f"expected inputs and outputs to be {name} or scalar")
        if self.results and len(self.results) != len(self.outputs):
            raise self.error("expected number of outputs to be same as the number of results")
        for position, (output, type) in enumerate(zip(self.outputs, self.result_types, strict=False)):
            if output.type is not type:
                raise self.error(
                    f"expected type of `outs` operand #{position} '{output.type}' to be same as result type '{type}'"
                )
        if any(map(is_scalar, self.outputs)):
            raise self.error("expected each output to be a tensor or memref")

    def checked_yield(self) -> Op:
        terminator = self.regions[0].entry.last
        if not isinstance(terminator, Yield):
            raise self.error("expected the region to end with a yield of its own dialect")
        return terminator

    # The syntax is `HEAD {attributes} ins(...) outs(...)`, and then `{region} -> types` or `: types`.

    @classmethod
    def read_head(cls, reader: Reader) -> dict[str, Attribute]:
        return {}

    def write_head(self) -> str:
        return ""

    @classmethod
    def read(cls, reader: Reader) -> Self:
        attributes = DictAttr.of(cls.read_head(reader) | clauses.accept_dictionary(reader))
        inputs, outputs = clauses.accept_operands(reader)
        regions = {"body": reader.read_region()} if "body" in cls.declaration.fields else {}
        types = reader.read_types() if reader.accept("->" if regions else ":") else []
        return cls(inputs, outputs, result_tensors=types, attributes=attributes, location=None, **regions)

    def write(self, printer: Printer) -> str:
        text = self.write_head() + printer.attributes(self, self.declaration.attribute_keys)
        text += clauses.spell_operands(printer, self.inputs, self.outputs)
        for region in self.regions:
            text += f" {printer.region(region)}"
        if self.results:
            text += f" {'->' if self.regions else ':'} {printer.types(self.results)}"
        return text


class Yield(Op, name="linalg_ext.yield", traits=(Pure, Terminator, HasParent("linalg_ext.scatter", "linalg_ext.sort"))):
    """Ends the region of a scatter or a sort."""

    values = variadic_operand()
    syntax = "attr-dict ($values^ `:` type($values))?"
