"""Computations that take several loop nests, and so are no structured ops."""

from collections.abc import Sequence

from pyopt.dialects.linalg.structured import check_results, emit_shape
from pyopt.ir.builder import Builder
from pyopt.ir.constraints import RankedMemRef, RankedTensor
from pyopt.ir.effects import Effect
from pyopt.ir.fields import attribute, operand, variadic_result
from pyopt.ir.graph import Value
from pyopt.ir.interfaces.shapes import ResultShapes
from pyopt.ir.shaped import MemRefType, compatible_shapes
from pyopt.ir.tiling import LoopRange, Tile, Tileable, Tiled
from pyopt.syntax.attributes.constraints import I64Kind

IN_AND_OUT = "`ins` `(` $input `:` type($input) `)` `outs` `(` $output `:` type($output) `)`"


class Softmax(ResultShapes, Tileable, name="linalg.softmax"):
    """Scales the exponentials along one dimension so that they sum to one."""

    input = operand(RankedTensor | RankedMemRef)
    output = operand(RankedTensor | RankedMemRef)
    dimension = attribute(I64Kind)
    result_tensors = variadic_result(RankedTensor)
    syntax = f"attr-dict `dimension` `(` $dimension `)` {IN_AND_OUT} (`->` type($result_tensors)^)?"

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
