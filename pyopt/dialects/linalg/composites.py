"""Computations that take several loop nests, and so are no structured ops."""

from collections.abc import Sequence

from pyopt.dialects.linalg.structured import check_results, emit_shape
from pyopt.ir.builder import Builder
from pyopt.ir.constraints import Constraint, RankedMemRef, RankedTensor
from pyopt.ir.effects import Effect
from pyopt.ir.fields import attribute, operand, result, variadic_result
from pyopt.ir.graph import Value
from pyopt.ir.interfaces.destinations import DestinationStyle
from pyopt.ir.interfaces.shapes import ResultShapes
from pyopt.ir.layouts import Extent
from pyopt.ir.shaped import MemRefType, Shape, TensorType, compatible_shapes
from pyopt.ir.tiling import LoopRange, Tile, Tileable, Tiled
from pyopt.ir.types import i32
from pyopt.syntax.attributes.constraints import I64Kind
from pyopt.syntax.attributes.enums import IntegerEnum

_OPERANDS = "`ins` `(` $input `:` type($input) `)` `outs` `(` $output `:` type($output) `)`"


class Softmax(ResultShapes, Tileable, name="linalg.softmax"):
    """Scales the exponentials along one dimension so that they sum to one."""

    input = operand(RankedTensor | RankedMemRef)
    output = operand(RankedTensor | RankedMemRef)
    dimension = attribute(I64Kind)
    result_tensors = variadic_result(RankedTensor)
    syntax = f"attr-dict `dimension` `(` $dimension `)` {_OPERANDS} (`->` type($result_tensors)^)?"

    def verify(self) -> None:
        if not compatible_shapes(self.input.type.shape, self.output.type.shape):
            raise self.error("expected the input and the output to have the same shape")
        if self.input.type.element is not self.output.type.element:
            raise self.error("expected the input and the output to have the same element type")
        if not 0 <= self.dimension < self.input.type.rank:
            raise self.error(f"expected a dimension in the range [0, {self.input.type.rank})")
        check_results(self, [self.output])

    def effects(self) -> Sequence[tuple[Effect, Value | None]]:
        uses: list[tuple[Effect, Value]] = [("read", self.input), ("read", self.output), ("write", self.output)]
        return [(effect, value) for effect, value in uses if isinstance(value.type, MemRefType)]

    def reify_result_shape(self, builder: Builder, index: int) -> list[Value | int]:
        return emit_shape(builder, self.output if self.output.type.is_static else self.input)

    # Tiling. There is a loop for each dimension.

    @property
    def outputs(self) -> tuple[Value, ...]:
        return (self.output,)

    @property
    def iterator_types(self) -> tuple[str, ...]:
        return tuple("reduction" if axis == self.dimension else "parallel" for axis in range(self.input.type.rank))

    def loop_ranges(self, builder: Builder) -> list[LoopRange]:
        return list(map(LoopRange, emit_shape(builder, self.input)))

    def walked_axis(self, position: int, loop: int) -> int | None:
        return loop

    def emit_tile(self, builder: Builder, tile: Tile, outputs: Sequence[Value]) -> Tiled:
        return self.emit_on_part(builder, [tile.take(builder, self.input)], outputs, tile)


def _of_rank(rank: int) -> Constraint[TensorType]:
    return RankedTensor.where(f"tensor of rank {rank}", lambda type: type.rank == rank)


class WinogradTransform(DestinationStyle):
    """A step of the Winograd convolution F(m, r), which makes m outputs at a time with a filter of size r.

    Its tiles have size m + r - 1 along height and width, or 1 along one that isn't convolved.
    """

    input = operand(_of_rank(4))
    output = operand(_of_rank(4))
    fmr = attribute(IntegerEnum("F_2_3 F_4_3 F_2_5", i32))
    result = result(_of_rank(4))
    syntax = f"attr-dict `fmr` `(` $fmr `)` {_OPERANDS} `->` type($result)"

    def output_shape(self, outputs: int, filter_size: int) -> Shape:
        raise NotImplementedError

    def verify(self) -> None:
        outputs, filter_size = map(int, self.fmr.split("_")[1:])
        expected = TensorType(self.output_shape(outputs, filter_size), self.input.type.element)
        output = self.output.type
        if not compatible_shapes(expected.shape, output.shape) or expected.element is not output.element:
            raise self.error(f"expected the output to be '{expected}', but got '{output}'")
        check_results(self, [self.output])

    @property
    def destination_positions(self) -> Sequence[int]:
        return (1,)


class WinogradFilterTransform(WinogradTransform, name="linalg.winograd_filter_transform"):
    """Takes an FHWC filter to the Winograd domain."""

    def output_shape(self, outputs: int, filter_size: int) -> Shape:
        filters, *window, channels = self.input.type.shape
        if set(window) - {1} != {filter_size}:
            raise self.error(f"expected a filter whose height and width are {filter_size}, or one of them 1")
        return *[1 if size == 1 else outputs + filter_size - 1 for size in window], channels, filters


class WinogradInputTransform(WinogradTransform, name="linalg.winograd_input_transform"):
    """Takes an NHWC image to the Winograd domain, tile by tile."""

    output = operand(_of_rank(6))
    result = result(_of_rank(6))

    def output_shape(self, outputs: int, filter_size: int) -> Shape:
        batch, *image, channels = self.input.type.shape
        tile: list[Extent] = []
        counts: list[Extent] = []
        for size, given in zip(image, self.output.type.shape, strict=False):
            is_convolved = size is None or given != 1
            tile.append(outputs + filter_size - 1 if is_convolved else 1)
            counts.append(max(size - filter_size + 1, 0) // outputs if size and is_convolved else size)
        return *tile, *counts, batch, channels


class WinogradOutputTransform(WinogradTransform, name="linalg.winograd_output_transform"):
    """Takes tiles from the Winograd domain back to an NHWC image."""

    input = operand(_of_rank(6))

    def output_shape(self, outputs: int, filter_size: int) -> Shape:
        tile_height, tile_width, rows, columns, batch, channels = self.input.type.shape
        image: list[Extent] = []
        for tile, count in ((tile_height, rows), (tile_width, columns)):
            if tile not in (None, 1, outputs + filter_size - 1):
                raise self.error(f"expected tiles of size {outputs + filter_size - 1} or 1, but got {tile}")
            per_tile = 1 if tile == 1 else outputs
            image.append(None if tile is None or count is None else count * per_tile)
        return batch, *image, channels
