"""The tensors of a dispatch, and their tiles. In 2021 these belonged to `flow`, without their dynamic sizes."""

from collections.abc import Sequence
from typing import Self

from pyopt.dialects.flow.transfers import TILE_SYNTAX, Transfer
from pyopt.dialects.flow.types import ACCESSES, SharedTensorType
from pyopt.ir.builder import Builder
from pyopt.ir.constraints import Index, RankedTensor, instance_of
from pyopt.ir.effects import Effect
from pyopt.ir.fields import operand, result, variadic_operand
from pyopt.ir.graph import Value
from pyopt.ir.indices import StaticOrDynamic, join_mixed
from pyopt.ir.interfaces.shapes import ResultShapes
from pyopt.ir.shaped import TensorType
from pyopt.ir.types import Type
from pyopt.support.diagnostics import plural
from pyopt.syntax.attributes.enums import read_case
from pyopt.syntax.reading.parser import Parser


class DispatchTensorType(SharedTensorType, name="iree_tensor_ext.dispatch.tensor"):
    """`!iree_tensor_ext.dispatch.tensor<readonly:tensor<?x4xf32>>`. It may also hold one scalar."""

    access: str
    bound: Type

    @classmethod
    def read(cls, parser: Parser) -> Self:
        parser.expect("<")
        access = read_case(parser, ACCESSES)
        parser.expect(":")
        bound = parser.read_type()
        parser.expect(">")
        return cls(bound if isinstance(bound, TensorType) else TensorType((), bound), access, bound)

    def spell_body(self) -> str:
        return f"<{self.access}:{self.bound.text}>"


_Dispatched = instance_of(DispatchTensorType, "dispatch tensor")
_Readable = _Dispatched.where("readonly or readwrite dispatch tensor", lambda type: type.access != "writeonly")
_Writable = _Dispatched.where("writeonly or readwrite dispatch tensor", lambda type: type.access != "readonly")


class SizedTransfer(Transfer):
    dynamic_sizes: tuple[Value, ...]  # of the whole tensor

    def verify(self) -> None:
        super().verify()
        if len(self.dynamic_sizes) != (expected := self.shared.type.shape.count(None)):
            raise self.error(f"expected {plural(expected, 'dynamic size')}, but got {len(self.dynamic_sizes)}")


class DispatchTensorLoad(SizedTransfer, ResultShapes, name="iree_tensor_ext.dispatch.tensor.load"):
    """Reads a tile of a dispatch's tensor."""

    source = operand(_Readable)
    dynamic_sizes = variadic_operand(Index)
    offsets = variadic_operand(Index)
    sizes = variadic_operand(Index)
    strides = variadic_operand(Index)
    result: Value[TensorType] = result(RankedTensor)
    syntax = f"$source `,` {TILE_SYNTAX} `:` type($source) (`{{` $dynamic_sizes^ `}}`)? `->` type($result)"

    @property
    def shared(self) -> Value[DispatchTensorType]:
        return self.source

    @property
    def part_type(self) -> TensorType:
        return self.result.type

    def reify_result_shape(self, builder: Builder, index: int) -> list[StaticOrDynamic]:
        return join_mixed(self.dynamic_sizes, self.tile_shape) if self.is_whole else self.part_sizes

    def effects(self) -> Sequence[tuple[Effect, Value | None]]:
        """Even a readonly tensor counts, since it may view a binding that another one writes."""
        return [("read", self.source)]


class DispatchTensorStore(SizedTransfer, name="iree_tensor_ext.dispatch.tensor.store"):
    """Writes a tile of a dispatch's tensor."""

    value = operand(RankedTensor)
    target = operand(_Writable, "write")
    dynamic_sizes = variadic_operand(Index)
    offsets = variadic_operand(Index)
    sizes = variadic_operand(Index)
    strides = variadic_operand(Index)
    syntax = f"$value `,` $target `,` {TILE_SYNTAX} `:` type($value) `->` type($target) (`{{` $dynamic_sizes^ `}}`)?"

    @property
    def shared(self) -> Value[DispatchTensorType]:
        return self.target

    @property
    def part_type(self) -> TensorType:
        return self.value.type
