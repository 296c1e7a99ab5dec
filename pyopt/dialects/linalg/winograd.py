"""The three steps of a Winograd convolution.

With the matrices of `WinogradScheme`, a filter `g` and a tile `d` of the image give the tile `Aᵀ (G g Gᵀ ⊙ Bᵀ d B) A`
of the output. The matrices are those of LLVM, so that each tool can finish what the other has begun.
"""

from collections.abc import Sequence
from typing import ClassVar, NamedTuple

from pyopt.dialects.linalg.composites import IN_AND_OUT
from pyopt.dialects.linalg.structured import check_results, emit_shape
from pyopt.ir.builder import Builder
from pyopt.ir.constraints import Constraint, RankedTensor
from pyopt.ir.fields import attribute, operand, result
from pyopt.ir.graph import Value
from pyopt.ir.layouts import Extent
from pyopt.ir.shaped import Shape, TensorType, compatible_shapes
from pyopt.ir.tiling import LoopRange, Tileable
from pyopt.ir.types import i32
from pyopt.syntax.attributes.enums import IntegerEnum

Matrix = Sequence[Sequence[float]]


class WinogradScheme(NamedTuple):
    """F(m, r) makes `outputs` elements at a time with a filter of size `taps`. Aᵀ is `output` times `scale`."""

    outputs: int
    taps: int
    filter: Matrix
    input: Matrix
    output: Matrix
    scale: int

    @property
    def tile(self) -> int:
        return self.outputs + self.taps - 1


def _over(denominator: int, rows: str) -> Matrix:
    return [[int(entry) / denominator for entry in row.split()] for row in rows.split(",")]


SCHEMES = {
    "F_2_3": WinogradScheme(
        2,
        3,
        _over(2, "-2 0 0, 1 -1 1, 1 1 1, 0 0 2"),
        _over(1, "-1 0 1 0, 0 -1 1 0, 0 1 1 0, 0 -1 0 1"),
        _over(1, "1 1 1 0, 0 -1 1 1"),
        scale=1,
    ),
    "F_4_3": WinogradScheme(
        4,
        3,
        _over(12, "12 0 0, -4 4 -4, -4 -4 -4, 1 -2 4, 1 2 4, 0 0 12"),
        _over(16, "4 0 -5 0 1 0, 0 4 -4 -1 1 0, 0 -4 -4 1 1 0, 0 4 -2 -4 2 0, 0 -4 -2 4 2 0, 0 4 0 -5 0 1"),
        _over(8, "1 2 2 1 1 0, 0 -2 2 -2 2 0, 0 2 2 4 4 0, 0 -2 2 -8 8 4"),
        scale=32,
    ),
    "F_2_5": WinogradScheme(
        2,
        5,
        _over(60, "60 0 0 0 0, 10 -10 10 -10 10, -10 -10 -10 -10 -10, -16 8 -4 2 -1, 1 2 4 8 16, 0 0 0 0 60"),
        _over(16, "2 3 -4 -3 2 0, 0 2 1 -5 2 0, 0 -2 -5 -1 2 0, 0 4 -2 -4 2 0, 0 -2 -4 2 4 0, 0 2 3 -4 -3 2"),
        _over(2, "1 2 2 4 2 0, 0 -2 2 -2 4 1"),
        scale=16,
    ),
}
FmrKind = IntegerEnum(" ".join(SCHEMES), i32)


def _of_rank(rank: int) -> Constraint[TensorType]:
    return RankedTensor.where(f"tensor of rank {rank}", lambda type: type.rank == rank)


class WinogradTransform(Tileable):
    """A step of the Winograd convolution F(m, r), which makes m outputs at a time with a filter of size r.

    Its tiles have size m + r - 1 along height and width, or 1 along one that isn't convolved.
    """

    input = operand(_of_rank(4))
    output = operand(_of_rank(4))
    fmr = attribute(FmrKind)
    result = result(_of_rank(4))
    syntax = f"attr-dict `fmr` `(` $fmr `)` {IN_AND_OUT} `->` type($result)"

    def output_shape(self, outputs: int, filter_size: int) -> Shape:
        raise NotImplementedError

    def verify(self) -> None:
        expected = TensorType(self.output_shape(self.scheme.outputs, self.scheme.taps), self.input.type.element)
        output = self.output.type
        if not compatible_shapes(expected.shape, output.shape) or expected.element is not output.element:
            raise self.error(f"expected the output to be '{expected}', but got '{output}'")
        check_results(self, [self.output])

    @property
    def destination_positions(self) -> Sequence[int]:
        return (1,)

    @property
    def scheme(self) -> WinogradScheme:
        return SCHEMES[self.fmr]

    # Tiling. There is a loop for each dimension of `domain`. The module `winograd_tiles` builds the ops.

    tile_axes: ClassVar[tuple[int, int]] = (0, 1)

    @property
    def domain(self) -> Value[TensorType]:
        return self.input

    @property
    def convolved(self) -> list[bool]:
        """Whether the height is, and whether the width is."""
        return [self.domain.type.shape[axis] != 1 for axis in self.tile_axes]

    @property
    def outputs(self) -> tuple[Value, ...]:
        return (self.output,)

    @property
    def iterator_types(self) -> tuple[str, ...]:
        return ("parallel",) * self.domain.type.rank

    def loop_ranges(self, builder: Builder) -> list[LoopRange]:
        return list(map(LoopRange, emit_shape(builder, self.domain)))

    def check_tile_size(self, loop: int, size: int | None) -> None:
        if loop in self.tile_axes:
            raise self.error(f"can't be tiled along loop #{loop}, since it transforms whole tiles")


class WinogradFilterTransform(WinogradTransform, name="linalg.winograd_filter_transform"):
    """Takes an FHWC filter to the Winograd domain."""

    tile_axes = (1, 2)

    def output_shape(self, outputs: int, filter_size: int) -> Shape:
        filters, *window, channels = self.input.type.shape
        if set(window) - {1} != {filter_size}:
            raise self.error(f"expected a filter whose height and width are {filter_size}, or one of them 1")
        return *[1 if size == 1 else outputs + filter_size - 1 for size in window], channels, filters


class WinogradInputTransform(WinogradTransform, name="linalg.winograd_input_transform"):
    """Takes an NHWC image to the Winograd domain, tile by tile."""

    output = operand(_of_rank(6))
    result = result(_of_rank(6))

    @property
    def domain(self) -> Value[TensorType]:
        return self.output

    def output_shape(self, outputs: int, filter_size: int) -> Shape:
        batch, *image, channels = self.input.type.shape
        tile: list[Extent] = []
        counts: list[Extent] = []
        for size, given in zip(image, self.output.type.shape, strict=False):
            is_convolved = given != 1
            tile.append(outputs + filter_size - 1 if is_convolved else 1)
            counts.append(max(size - filter_size + 1, 0) // outputs if size and is_convolved else size)
        return *tile, *counts, batch, channels


class WinogradOutputTransform(WinogradTransform, name="linalg.winograd_output_transform"):
    """Takes tiles from the Winograd domain back, and adds them to an NHWC image."""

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
