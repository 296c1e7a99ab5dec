"""How a workgroup reaches the tensors of its dispatch."""

from collections.abc import Sequence
from typing import Self

from pyopt.dialects._shaped.slice_ops import Slice, SliceOp
from pyopt.dialects.flow.types import DispatchTensor, ReadableTensor, SharedTensorType, WritableTensor
from pyopt.dialects.shapex import RankedDim, RankedShape, RankedShapeType
from pyopt.ir import types
from pyopt.ir.builder import Builder
from pyopt.ir.constraints import Index, RankedTensor
from pyopt.ir.effects import Effect
from pyopt.ir.fields import operand, result, variadic_operand
from pyopt.ir.graph import Value
from pyopt.ir.indices import StaticOrDynamic
from pyopt.ir.interfaces.shapes import ResultShapes
from pyopt.ir.operation import Op
from pyopt.ir.shaped import Shape, TensorType, compatible_shapes, spell_shape
from pyopt.ir.traits import Pure

WHOLE = Slice((), (), ())

TILE_SYNTAX = """
    `offsets` `=` mixed($offsets, $static_offsets) `,` `sizes` `=` mixed($sizes, $static_sizes) `,`
    `strides` `=` mixed($strides, $static_strides) attr-dict
"""


class Transfer(SliceOp):
    """Moves a tile between a shared tensor and a value. Three empty lists stand for the whole tensor."""

    @property
    def shared(self) -> Value[SharedTensorType]:
        raise NotImplementedError

    @property
    def is_whole(self) -> bool:
        return not self.static_sizes

    @property
    def tile_shape(self) -> Shape:
        return self.shared.type.shape if self.is_whole else self.static_sizes

    def verify(self) -> None:
        whole, part = self.shared.type.tensor, self.part_type
        self.verify_lists(0 if self.is_whole else whole.rank)
        if part.element is not whole.element:
            raise self.error(f"expected element type to be '{whole.element}'")
        dropped = self.dropped_dims
        if not compatible_shapes([size for dim, size in enumerate(self.tile_shape) if dim not in dropped], part.shape):
            raise self.error(f"expected a tile of shape {spell_shape(self.tile_shape)}{whole.element}, not '{part}'")


class Load(Transfer):
    source: Value[SharedTensorType] = operand(ReadableTensor)
    offsets = variadic_operand(Index)
    sizes = variadic_operand(Index)
    strides = variadic_operand(Index)
    result: Value[TensorType] = result(RankedTensor)
    syntax = f"$source `,` {TILE_SYNTAX} `:` type($source) `->` type($result)"

    @property
    def shared(self) -> Value[SharedTensorType]:
        return self.source

    @property
    def part_type(self) -> TensorType:
        return self.result.type


class Store(Transfer):
    value = operand(RankedTensor)
    target: Value[SharedTensorType] = operand(WritableTensor, "write")
    offsets = variadic_operand(Index)
    sizes = variadic_operand(Index)
    strides = variadic_operand(Index)
    syntax = f"$value `,` $target `,` {TILE_SYNTAX} `:` type($value) `->` type($target)"

    @property
    def shared(self) -> Value[SharedTensorType]:
        return self.target

    @property
    def part_type(self) -> TensorType:
        return self.value.type


class DispatchTensorLoad(Load, ResultShapes, name="flow.dispatch.tensor.load"):
    """Reads a tile of a dispatch's tensor, or all of it."""

    @classmethod
    def build(cls, source: Value, type: TensorType, tile: Slice = WHOLE) -> Self:
        return cls(source, result=type, **tile.fields())

    def reify_result_shape(self, builder: Builder, index: int) -> list[StaticOrDynamic]:
        if not self.is_whole:
            return self.part_sizes
        shape = builder.value(DispatchShape(self.source))
        return [
            builder.value(RankedDim(shape, index=dim, result=types.index)) if size is None else size
            for dim, size in enumerate(self.tile_shape)
        ]

    def effects(self) -> Sequence[tuple[Effect, Value | None]]:
        """Nothing changes a readonly tensor, so only the other loads depend on where they stand."""
        return [("read", self.source)] if WritableTensor.accepts(self.source.type) else []


class DispatchTensorStore(Store, name="flow.dispatch.tensor.store"):
    """Writes a tile of a dispatch's tensor, or all of it."""

    @classmethod
    def build(cls, value: Value, target: Value, tile: Slice = WHOLE) -> Self:
        return cls(value, target, **tile.fields())


class DispatchShape(Op, name="flow.dispatch.shape", traits=(Pure,)):
    """The shape of a dispatch's tensor."""

    source = operand(DispatchTensor)
    result = result(RankedShape)
    syntax = "$source `:` type($source) `->` type($result) attr-dict"

    def infer_result_types(self) -> Sequence[RankedShapeType]:
        return [RankedShapeType(self.source.type.shape)]

    def verify(self) -> None:
        self.result.type.check_describes(self.source.type.shape, self)

    def result_names(self) -> Sequence[str]:
        return ["shape"]
