"""The type of a shape, and the ops that make and query one."""

from typing import Self

from pyopt.ir.constraints import Index, IntegerOrIndex, RankedMemRef, RankedTensor, instance_of
from pyopt.ir.fields import attribute, operand, result, variadic_operand
from pyopt.ir.interfaces.views import ViewLike
from pyopt.ir.layouts import spell_extent
from pyopt.ir.operation import Op
from pyopt.ir.shaped import Shape
from pyopt.ir.traits import NoEffects, Pure, SameTypes
from pyopt.support.diagnostics import plural
from pyopt.syntax.attributes.constraints import I64Kind
from pyopt.syntax.attributes.dialect_values import DialectType
from pyopt.syntax.reading.parser import Parser
from pyopt.syntax.reading.type_reader import read_extent


class RankedShapeType(DialectType, name="shapex.ranked_shape"):
    """`!shapex.ranked_shape<[?,4]>`."""

    shape: Shape

    def settle(self) -> None:
        if any(size is not None and size < 0 for size in self.shape):
            raise ValueError("a shape can't have a negative size")

    def check_describes(self, shape: Shape, op: Op) -> None:
        if shape != self.shape:
            raise op.error(f"expected a shape of type '{RankedShapeType(shape)}', but got '{self}'")

    @classmethod
    def read(cls, parser: Parser) -> Self:
        parser.expect("<")
        shape = parser.read_list("[", lambda: read_extent(parser))
        parser.expect(">")
        return cls(tuple(shape))

    def spell_body(self) -> str:
        return f"<[{','.join(map(spell_extent, self.shape))}]>"


RankedShape = instance_of(RankedShapeType, "ranked shape")


class GetRankedShape(Op, name="shapex.get_ranked_shape", traits=(Pure,)):
    """The shape of a tensor."""

    source = operand(RankedTensor)
    result = result(RankedShape)
    syntax = "$source `:` type($source) `->` type($result) attr-dict"

    def verify(self) -> None:
        self.result.type.check_describes(self.source.type.shape, self)


class MakeRankedShape(Op, name="shapex.make_ranked_shape", traits=(Pure,)):
    """A shape, given its dynamic sizes."""

    dynamic_sizes = variadic_operand(Index)
    result = result(RankedShape)
    syntax = "$dynamic_sizes `:` functional-type($dynamic_sizes, $result) attr-dict"

    def verify(self) -> None:
        if len(self.dynamic_sizes) != (expected := self.result.type.shape.count(None)):
            raise self.error(f"expected {plural(expected, 'dynamic size')}, but got {len(self.dynamic_sizes)}")


class RankedDim(Op, name="shapex.ranked_dim", traits=(Pure,)):
    """One size of a shape."""

    shape = operand(RankedShape)
    index = attribute(I64Kind)
    result = result(IntegerOrIndex)
    syntax = "$shape `[` $index `]` `:` type($shape) `->` type($result) attr-dict"

    def verify(self) -> None:
        if self.index not in range(len(self.shape.type.shape)):
            raise self.error(f"asks for dimension {self.index}, which '{self.shape.type}' doesn't have")


class TieShape(ViewLike, name="shapex.tie_shape", traits=(NoEffects, SameTypes("source", "result"))):
    """Gives a tensor or memref back, and promises that it has the given shape."""

    source = operand(RankedTensor | RankedMemRef)
    shape = operand(RankedShape)
    result = result(RankedTensor | RankedMemRef)
    syntax = "$source `,` $shape attr-dict `:` type($source) `,` type($shape)"

    def verify(self) -> None:
        self.shape.type.check_describes(self.source.type.shape, self)
