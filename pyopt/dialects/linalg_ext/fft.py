"""One stage of a fast Fourier transform.

Stage `s` splits the last dimension into *blocks* of `m = 2^s` elements. In each block, a *butterfly*
joins element `j` of the first half with element `j` of the second, through a *twiddle factor* `w`:

    left, right = left + w * right, left - w * right

`w` is element `j` of the coefficients, or else `exp(-2 pi i j / m)`.
"""

from collections.abc import Sequence
from math import tau

from pyopt.dialects import arith, linalg, math
from pyopt.dialects.linalg.structured import element_type_of, shape_of
from pyopt.dialects.linalg_ext.base import ExtOp, is_scalar, ranges_over
from pyopt.ir.affine_map import AffineMap
from pyopt.ir.builder import Builder
from pyopt.ir.effects import integer_of
from pyopt.ir.graph import Block, Region, Value
from pyopt.ir.shaped import compatible_shapes
from pyopt.ir.tiling import LoopRange, Tile, Tiled
from pyopt.ir.types import FloatType, Type, i32, index


class Fft(ExtOp, name="linalg_ext.fft"):
    """Runs one radix-2 stage along the last dimension of bit-reversed real and imaginary parts."""

    @property
    def stage(self) -> Value:
        return self.inputs[0]

    @property
    def coefficients(self) -> Sequence[Value]:
        """The real and the imaginary parts of the twiddle factors, or nothing."""
        return self.inputs[1:]

    @property
    def rank(self) -> int:
        return len(shape_of(self.outputs[0]))

    @property
    def length(self) -> int | None:
        return shape_of(self.outputs[0])[-1]

    def verify(self) -> None:
        super().verify()
        if self.outputs and self.rank and self.length and self.length.bit_count() != 1:
            raise self.error("only powers of 2 are handled currently")
        if not self.inputs or self.stage.type is not index:
            raise self.error("expected to carry `stage` input, an index")
        if len(self.coefficients) not in (0, 2) or any(map(is_scalar, self.coefficients)):
            raise self.error("expected to carry real and imag coeff inputs")
        if len(self.outputs) != 2:
            raise self.error("expected outputs to be real and imag tensor/memref")
        if not self.rank or not compatible_shapes(*map(shape_of, self.outputs)):
            raise self.error("expected both outputs to have one shape, of rank 1 or more")
        if any(len(shape_of(coefficients)) != 1 for coefficients in self.coefficients):
            raise self.error("expected the coefficients to have rank 1")
        element, *others = map(element_type_of, self.operands[1:])
        if not isinstance(element, FloatType) or any(other is not element for other in others):
            raise self.error("expected the outputs and coefficients to have one floating-point element type")

    # Tiling. The loops run over the outputs, and the last one goes from block to block.

    @property
    def iterator_types(self) -> tuple[str, ...]:
        return ("parallel",) * self.rank

    def loop_ranges(self, builder: Builder) -> list[LoopRange]:
        *leading, last = ranges_over(builder, self.outputs[0])
        return [*leading, LoopRange(last.upper, step=self._emit_block_size(builder))]

    def walked_axis(self, position: int, loop: int) -> int | None:
        return loop if position >= len(self.inputs) and loop < self.rank - 1 else None

    def check_tile_size(self, loop: int, size: int | None) -> None:
        """Whoever picks a size at run time must make it a multiple of the block size."""
        if loop < self.rank - 1 or size is None or (self.length is not None and size >= self.length):
            return
        stage = integer_of(self.stage)
        if stage is None:
            raise self.error("has no constant stage, so a tile of its last dimension might cut a butterfly")
        if stage >= (size & -size).bit_length():
            raise self.error(
                f"can't have tiles of {size} in its last dimension, which would cut a butterfly; "
                f"stage {stage} needs a multiple of 2^{stage}"
            )

    def emit_tile(self, builder: Builder, tile: Tile, outputs: Sequence[Value]) -> Tiled:
        return self.emit_on_part(builder, self.inputs, outputs, tile)

    def emit_point(self, builder: Builder, indices: Sequence[Value]) -> None:
        """The butterflies of one block, as a `linalg.generic` on its two halves."""
        block_size = self._emit_block_size(builder)
        half = builder.value(arith.ShRSI(block_size, builder.constant(1)))
        *leading, start = indices
        sizes: list[Value | int] = [*[1] * len(leading), half]
        halves = [Tile(indices, sizes).take(builder, output) for output in self.outputs]
        middle = builder.value(arith.AddI(start, half))
        halves += [Tile([*leading, middle], sizes).take(builder, output) for output in self.outputs]
        tables = [self._first_coefficients(builder, table, half) for table in self.coefficients]
        maps = [AffineMap.projection(self.rank, [self.rank - 1])] * len(tables) + [AffineMap.identity(self.rank)] * 4
        body = Region(self._emit_payload(builder, block_size))
        builder.add(linalg.Generic(tables, halves, indexing_maps=maps, iterator_types=self.iterator_types, body=body))

    def _emit_block_size(self, builder: Builder) -> Value:
        return builder.value(arith.ShLI(builder.constant(1), self.stage))

    def _first_coefficients(self, builder: Builder, table: Value, count: Value) -> Value:
        """A table may be longer than this stage needs."""
        (length,) = shape_of(table)
        is_exact = length and length.bit_count() == 1 and length.bit_length() == integer_of(self.stage)
        return table if is_exact else Tile([0], [count]).take(builder, table)

    def _emit_payload(self, builder: Builder, block_size: Value) -> Block:
        element = element_type_of(self.outputs[0])
        payload = Block([element] * (len(self.coefficients) + 4), self.location)
        inside = Builder(payload, location=self.location)
        twiddle: Sequence[Value] = payload.arguments[:-4]
        if not twiddle:
            turn = builder.constant(-tau, element)
            step = builder.value(arith.DivF(turn, _as_float(builder, block_size, element)))
            position = _as_float(inside, inside.value(linalg.Index(dim=self.rank - 1)), element)
            angle = inside.value(arith.MulF(step, position))
            twiddle = inside.value(math.Cos(angle)), inside.value(math.Sin(angle))
        inside.add(linalg.Yield(_butterfly(inside, twiddle, payload.arguments[-4:-2], payload.arguments[-2:])))
        return payload


def _as_float(builder: Builder, number: Value, type: Type) -> Value:
    return builder.value(arith.SIToFP(builder.value(arith.IndexCast(number, result=i32)), result=type))


def _butterfly(
    builder: Builder, twiddle: Sequence[Value], left: Sequence[Value], right: Sequence[Value]
) -> list[Value]:
    """Each complex number is a real part and an imaginary one."""

    def times(of_twiddle: int, of_right: int) -> Value:
        return builder.value(arith.MulF(twiddle[of_twiddle], right[of_right]))

    real_terms, imaginary_terms = (times(0, 0), times(1, 1)), (times(0, 1), times(1, 0))
    product = builder.value(arith.SubF(*real_terms)), builder.value(arith.AddF(*imaginary_terms))
    pairs = list(zip(left, product, strict=True))
    return [builder.value(kind(*pair)) for kind in (arith.AddF, arith.SubF) for pair in pairs]
