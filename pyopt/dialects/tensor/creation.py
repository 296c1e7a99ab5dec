"""Ops that make a tensor."""

from collections.abc import Sequence
from typing import Self

from pyopt.dialects._common.result_names import named
from pyopt.editions import Edition
from pyopt.editions.history import TENSOR_EMPTY
from pyopt.ir.attributes import Attribute
from pyopt.ir.builder import Builder
from pyopt.ir.constraints import Index, RankedTensor
from pyopt.ir.fields import operand, region, result, variadic_operand
from pyopt.ir.graph import Region, Value
from pyopt.ir.indices import StaticOrDynamic, join_mixed, split_mixed
from pyopt.ir.interfaces.calls import InliningHost
from pyopt.ir.interfaces.shapes import ResultShapes
from pyopt.ir.interfaces.speculation import has_static_sizes
from pyopt.ir.operation import Op
from pyopt.ir.shaped import TensorType
from pyopt.ir.traits import HasParent, NoEffects, Pure, RecursiveEffects, Terminator, element_of
from pyopt.ir.types import Type, index
from pyopt.support.diagnostics import plural
from pyopt.syntax.attributes.constraints import SizesKind
from pyopt.syntax.index_lists import read_mixed, spell_mixed
from pyopt.syntax.printing.printer import Printer
from pyopt.syntax.reading.reader import Reader


class Sized(ResultShapes):
    """A base for ops that have an operand in `dynamic_sizes` for each `?` of their result."""

    dynamic_sizes: tuple[Value, ...]
    result: Value[TensorType]

    @property
    def mixed_sizes(self) -> list[StaticOrDynamic]:
        return join_mixed(self.dynamic_sizes, self.result.type.shape)

    def reify_result_shape(self, builder: Builder, index: int) -> list[StaticOrDynamic]:
        return self.mixed_sizes

    def verify(self) -> None:
        expected, found = self.result.type.shape.count(None), len(self.dynamic_sizes)
        if found != expected:
            raise self.error(f"expected {plural(expected, 'dynamic size')} for '{self.result.type}', but got {found}")

    def is_speculatable(self) -> bool:
        return has_static_sizes(self)


class Empty(Sized, name="tensor.empty", traits=(NoEffects,)):
    """Makes a tensor that has a shape but no defined contents."""

    dynamic_sizes = variadic_operand(Index)
    result = result(RankedTensor)
    syntax = "`(` $dynamic_sizes `)` attr-dict `:` type($result)"

    @classmethod
    def build(cls, sizes: Sequence[StaticOrDynamic], element: Type) -> Self:
        dynamic, shape = split_mixed(sizes)
        return cls(dynamic, result=TensorType(shape, element))

    @classmethod
    def read(cls, reader: Reader) -> Op:
        """`linalg.init_tensor` listed the static sizes too."""
        reader.saw(TENSOR_EMPTY, not reader.peek("["))
        if not reader.peek("["):
            return super().read(reader)
        uses, shape = split_mixed(read_mixed(reader))
        attributes = reader.accept_attributes()
        reader.expect(":")
        type = reader.read_type_of(TensorType, "a ranked tensor type")
        if type.shape != shape:
            raise reader.error(f"the listed sizes don't match '{type}'", reader.op_pos)
        return cls(reader.resolve_all(uses, index), result=type, attributes=attributes)

    def modernize(self, reader: Reader) -> None:
        """The generic form of `linalg.init_tensor` repeated the shape in an attribute."""
        self.set_attribute("static_sizes", None)

    def backdate(self, attributes: dict[str, Attribute], edition: Edition) -> None:
        if not edition.has(TENSOR_EMPTY) and isinstance(self.result.type, TensorType):
            attributes["static_sizes"] = SizesKind.downgrade(SizesKind.encode(self.result.type.shape))

    def write(self, printer: Printer) -> str | None:
        if printer.edition.has(TENSOR_EMPTY):
            return super().write(printer)
        sizes = spell_mixed(printer, self.dynamic_sizes, self.result.type.shape)
        return f" {sizes}{printer.attributes(self)} : {self.result.type.text}"


class Splat(Sized, name="tensor.splat", traits=(NoEffects, element_of("value", "result"))):
    """Makes a tensor with one value in every element."""

    value = operand()
    dynamic_sizes = variadic_operand(Index)
    result = result(RankedTensor)
    syntax = "$value (`[` $dynamic_sizes^ `]`)? attr-dict `:` type($result)"
    result_names = named("splat")


class FromElements(Op, name="tensor.from_elements", traits=(Pure, element_of("elements", "result"))):
    """Makes a tensor from its elements in row-major order."""

    elements = variadic_operand()
    result: Value[TensorType] = result(RankedTensor.where("statically shaped tensor", lambda type: type.is_static))
    syntax = "$elements attr-dict `:` type($result)"
    result_names = named("from_elements")

    def verify(self) -> None:
        if len(self.elements) != (expected := self.result.type.element_count):
            raise self.error(f"expected {plural(expected, 'element')}, but got {len(self.elements)}")


class Yield(Op, name="tensor.yield", traits=(Pure, Terminator, HasParent("tensor.generate", "tensor.pad"))):
    """Gives the element that a body computed."""

    value = operand()
    syntax = "$value attr-dict `:` type($value)"


def check_element_body(op: Op, body: Region, type: TensorType, terminators: Sequence[str] = (Yield.name,)) -> None:
    """Checks a body that computes an element of `type` from its indices."""
    if body.entry.argument_types != (index,) * type.rank:
        raise op.error(f"expected a body with {plural(type.rank, 'index argument')}")
    terminator = body.entry.terminator
    if terminator.name not in terminators or terminator.operand_types != (type.element,):
        raise op.error(f"expected the body to end with a yield of '{type.element}'")


class Generate(Sized, InliningHost, name="tensor.generate", traits=(RecursiveEffects,)):
    """Makes a tensor whose elements its body computes from their indices."""

    dynamic_sizes = variadic_operand(Index)
    result = result(RankedTensor)
    body = region("one")
    syntax = "$dynamic_sizes $body attr-dict `:` type($result)"
    result_names = named("generated")

    def verify_regions(self) -> None:
        check_element_body(self, self.body, self.result.type)
