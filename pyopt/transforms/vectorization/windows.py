"""Vectorizes a convolution or a pooling along one dimension.

Each operand is read whole. For each place in the window, a slice of the image then updates the output: by a
contraction if channels are summed over, and else lane by lane. With a stride, each output position has its own slice.
"""

from collections.abc import Sequence
from typing import NamedTuple

from pyopt.dialects import linalg, vector
from pyopt.dialects.linalg.subscripts import is_linear, loops_in, slopes
from pyopt.dialects.vector.shapes import Dim, dims_of
from pyopt.ir.affine_expr import AffineDim
from pyopt.ir.builder import Builder
from pyopt.ir.graph import Value
from pyopt.transforms.vector_lowering.building import cannot_unroll, combine, extract, reshaped, transposed
from pyopt.transforms.vector_lowering.outer_products import multiply_and_combine
from pyopt.transforms.vector_patterns.contractions import make_contraction
from pyopt.transforms.vectorization.blocks import read_block, write_block
from pyopt.transforms.vectorization.payloads import Product, has_zero, product_in, spread
from pyopt.transforms.vectorization.spaces import Space, choose_dims, loop_extents, plain_loops


class _Window(NamedTuple):
    """The image's subscript is `position * stride + tap * dilation`. The lists hold the loop of each axis."""

    position: int
    tap: int
    stride: int
    dilation: int
    image: list[int]
    filter: list[int]
    output: list[int]

    def arranged(self, loops: Sequence[int]) -> list[int]:
        """In the order of the vectors: tap, batch, position, channels of the image, other channels."""

        def rank(loop: int) -> int:
            if loop in (self.tap, self.position):
                return 0 if loop == self.tap else 2
            if loop not in self.image:
                return 4
            return 1 if loop == self.image[0] and loop not in self.filter else 3

        return sorted(loops, key=rank)

    @property
    def summed(self) -> list[int]:
        return [loop for loop in self.image if loop not in self.output]


def _window_of(op: linalg.Structured) -> _Window | None:
    if len(op.inputs) != 2 or len(op.outputs) != 1:
        return None
    image, filter, output = op.indexing_maps
    sliding = [subscript for subscript in image.results if not isinstance(subscript, AffineDim)]
    if len(sliding) != 1 or filter.positions is None or output.positions is None or not is_linear(sliding[0]):
        return None
    moving, steps = sorted(set(loops_in(sliding[0])), key=filter.positions.__contains__), slopes(sliding[0], image.dims)
    if len(moving) != 2 or min(steps[loop] for loop in moving) < 1 or sliding[0].evaluate([0] * image.dims):
        return None
    position, tap = moving
    axes = [it.position if isinstance(it, AffineDim) else position for it in image.results]
    if tap in (*axes, *output.positions) or position in filter.positions or len(set(axes)) < len(axes):
        return None
    window = _Window(position, tap, steps[position], steps[tap], axes, plain_loops(filter), plain_loops(output))
    return window if position in window.output and tap in window.filter else None


def _fits(window: _Window, product: Product) -> bool:
    image, filter, output = set(window.image), set(window.filter) - {window.tap}, set(window.output)
    if window.summed:
        return len(product.conversions) == 2 and image - output == filter - output and output <= image | filter
    channels = window.arranged(window.filter)[1:]
    is_trailing = not channels or window.arranged(window.output)[-len(channels) :] == channels
    return image == output and filter <= output and is_trailing


def vectorize_window(builder: Builder, op: linalg.Structured, sizes: Sequence[Dim], flatten: bool) -> Sequence[Value]:
    window, product = _window_of(op), product_in(op.payload().entry)
    if not (window and product and _fits(window, product) and all(has_zero(it.type.scalar) for it in op.operands)):
        raise op.error("has subscripts that are neither loops nor those of a 1-D convolution or pooling")
    dims = Space(builder, op, _dims(op, window, sizes)).dims
    positions, taps = dims[window.position].size, dims[window.tap].size
    width = positions if window.stride == 1 else 1
    span = Dim((positions - 1) * window.stride + (taps - 1) * window.dilation + 1)
    used = [0, 1, 2] if len(product.conversions) == 2 else [0, 2]
    layouts, reads, zero = (window.image, window.filter, window.output), {}, builder.constant(0)
    for at in used:
        shape = [span if at == 0 and loop == window.position else dims[loop] for loop in layouts[at]]
        padding = builder.constant(0, op.operands[at].type.scalar)
        reads[at] = read_block(builder, op.operands[at], shape, padding, zero=zero)
    vectors = {at: _rearranged(builder, reads[at], layouts[at], window.arranged(layouts[at])) for at in used}
    axis, starts = window.arranged(window.output).index(window.position), range(0, positions, width)
    offsets = [[start * window.stride + tap * window.dilation for start in starts] for tap in range(taps)]
    parts = [[_slice(builder, vectors[0], axis, offset, width) for offset in row] for row in offsets]
    weights = [extract(builder, vectors[1], tap) if 1 in used else None for tap in range(taps)]
    totals = [_slice(builder, vectors[2], axis, start, width) for start in starts]
    for row, weight in zip(parts, weights, strict=True):
        pairs = zip(row, totals, strict=True)
        totals = [_step(builder, window, product, part, weight, total, flatten) for part, total in pairs]
    result, rank = vectors[2], len(window.output)
    for start, total in zip(starts, totals, strict=True):
        place = tuple(start * (it == axis) for it in range(rank))
        result = builder.value(vector.InsertStridedSlice(total, result, offsets=place, strides=(1,) * rank))
    result = _rearranged(builder, result, window.arranged(window.output), window.output)
    return write_block(builder, result, op.outputs[0])


def _dims(op: linalg.Structured, window: _Window, sizes: Sequence[Dim]) -> list[Dim]:
    """Only dynamic loops take the given sizes."""
    extents = loop_extents(op)
    if any(extents[loop].static_size is None for loop in (window.position, window.tap, *window.summed)):
        raise op.error("needs static sizes for its window, its positions and the channels that it sums over")
    if len(sizes) == len(extents):
        sizes = [Dim(it.static_size) if it.static_size else size for it, size in zip(extents, sizes, strict=True)]
    unrolled = [window.tap, *[window.position] * (window.stride > 1)]
    if (refusal := cannot_unroll([Dim(extents[loop].static_size or 0) for loop in unrolled])) is not None:
        raise op.error(f"can't be vectorized: {refusal.reason}")
    return choose_dims(op, extents, sizes)


def _rearranged(builder: Builder, lanes: Value, old: Sequence[int], new: Sequence[int]) -> Value:
    return transposed(builder, lanes, [old.index(loop) for loop in new])


def _slice(builder: Builder, whole: Value, axis: int, start: int, width: int) -> Value:
    dims = dims_of(whole.type)
    offsets = tuple(start * (it == axis) for it in range(len(dims)))
    sizes = tuple(width if it == axis else dim.size for it, dim in enumerate(dims))
    return builder.value(vector.ExtractStridedSlice(whole, offsets=offsets, sizes=sizes, strides=(1,) * len(dims)))


def _step(
    builder: Builder, window: _Window, product: Product, part: Value, weight: Value | None, total: Value, flatten: bool
) -> Value:
    part, dims = product.convert(builder, 0, part), dims_of(total.type)
    if not weight:
        return combine(builder, product.kind, part, total)
    weight = product.convert(builder, 1, weight)
    if window.summed:
        loops = [*window.arranged(window.output), *window.summed]
        layouts = window.arranged(window.image), window.arranged(window.filter)[1:], window.arranged(window.output)
        numbered = [[loops.index(loop) for loop in layout] for layout in layouts]
        return builder.value(make_contraction([part, weight, total], numbered, product.kind))
    if flatten and dims_of(weight.type) == dims[2:] and len(dims) == 3 and not dims[2].scalable:
        batch, positions, channels = dims
        part, total = (reshaped(builder, it, [batch, positions.size * channels.size]) for it in (part, total))
        weight = builder.value(vector.Shuffle(weight, weight, mask=tuple(range(channels.size)) * positions.size))
    updated = multiply_and_combine(builder, product.kind, part, spread(builder, weight, dims_of(total.type)), total)
    return reshaped(builder, updated, dims)
