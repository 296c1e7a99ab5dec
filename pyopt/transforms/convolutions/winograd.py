"""Writes a convolution as Winograd transforms around a batched matrix product, and those as loops.

That saves multiplications, but rounds worse, and one infinity in a tile of the image spoils the whole output tile.
"""

import math
from collections.abc import Callable, Sequence

from pyopt.dialects import affine, arith, linalg, scf, tensor
from pyopt.dialects._shaped.reshape_ops import groups_of_sizes
from pyopt.dialects._shaped.slice_ops import Slice
from pyopt.dialects.linalg.winograd import SCHEMES, Matrix
from pyopt.ir.affine_map import AffineMap, affine_dims
from pyopt.ir.attributes import FloatAttr
from pyopt.ir.builder import Builder
from pyopt.ir.elements import DenseAttr
from pyopt.ir.graph import Value
from pyopt.ir.indices import StaticOrDynamic
from pyopt.ir.operation import Op
from pyopt.ir.shaped import TensorType
from pyopt.ir.tiling import Tile
from pyopt.ir.types import FloatType
from pyopt.rewrite.rewriter import Rewriter
from pyopt.transforms.generics import emit_fill, emit_generic
from pyopt.transforms.padding.pads import make_pad, static_shape_of
from pyopt.transforms.transposition import stated_sizes


def convert_to_winograd(op: linalg.Convolution, fmr: str) -> Op:
    """`fmr` is "F_2_3", "F_4_3" or "F_2_5". Gives the op that has the result."""
    scheme, element = SCHEMES[fmr], op.outputs[0].type.scalar
    is_plain = all(isinstance(it, TensorType) and it.is_static and it.element is element for it in op.operand_types)
    if (op.image_layout, op.window_layout) != ("nhwc", "fhwc") or not (is_plain and isinstance(element, FloatType)):
        raise op.error("must be NHWC with an FHWC filter, on static tensors of one type of floats")
    (image, filter), (output,) = op.inputs, op.outputs
    (filters, *window, channels), (batch, *plane, _) = static_shape_of(filter), static_shape_of(output)
    if set(window) - {1} != {scheme.taps} or any(
        set(steps.raw) != {1} for steps in (op.strides, op.dilations) if steps
    ):
        raise op.error(f"needs strides and dilations of 1, and a filter of size {scheme.taps} in one direction or both")
    steps = [1 if taps == 1 else scheme.outputs for taps in window]
    tile = [step + taps - 1 for step, taps in zip(steps, window, strict=True)]
    counts = [-(-size // step) for size, step in zip(plane, steps, strict=True)]
    covered = [count * step for count, step in zip(counts, steps, strict=True)]
    rewriter = Rewriter(op)

    def transform(kind: type[linalg.WinogradTransform], source: Value, shape: Sequence[int]) -> Value:
        room = rewriter.value(tensor.Empty.build(shape, element))
        return rewriter.value(kind(source, room, fmr=fmr, result=room.type))

    weights = transform(linalg.WinogradFilterTransform, filter, [*tile, channels, filters])
    image = _resized(
        rewriter, image, [batch, *[it + taps - 1 for it, taps in zip(covered, window, strict=True)], channels]
    )
    tiles = transform(linalg.WinogradInputTransform, image, [*tile, *counts, batch, channels])
    weights = rewriter.value(tensor.CollapseShape.build(weights, groups_of_sizes((2, 1, 1))))
    tiles = rewriter.value(tensor.CollapseShape.build(tiles, groups := groups_of_sizes((2, 3, 1))))
    sums = _zeros(rewriter, [math.prod(tile), math.prod(counts) * batch, filters], element)
    sums = rewriter.value(linalg.BatchMatmul.build([tiles, weights], [sums]))
    sums = rewriter.value(tensor.ExpandShape.build(sums, groups, TensorType((*tile, *counts, batch, filters), element)))
    padded = _resized(rewriter, output, [batch, *covered, filters])
    result = rewriter.value(linalg.WinogradOutputTransform(sums, padded, fmr=fmr, result=padded.type))
    rewriter.replace(op, result := _resized(rewriter, result, static_shape_of(output)))
    assert isinstance(result.owner, Op)
    return result.owner


def _zeros(builder: Builder, shape: Sequence[int], element: FloatType, zero: Value | None = None) -> Value:
    room = builder.value(tensor.Empty.build(shape, element))
    return builder.value(linalg.Fill.build([zero], [room])) if zero else emit_fill(builder, 0, room)


def _resized(builder: Builder, value: Value, shape: Sequence[int]) -> Value:
    """Cuts off what is too much, and pads with zeros what is too little."""
    assert isinstance(value.type, TensorType)
    type, kept = value.type.replace(shape=tuple(shape)), list(map(min, static_shape_of(value), shape))
    if tuple(kept) != static_shape_of(value):
        value = Tile([0] * len(kept), kept).take(builder, value)
    high = [size - have for size, have in zip(shape, kept, strict=True)]
    if any(high):
        value = builder.value(make_pad(value, [0] * len(high), high, builder.constant(0, type.element), type))
    return value


def decompose_winograd(op: linalg.WinogradTransform) -> scf.For:
    """Gives the outermost of the loops over the tiles."""
    if not isinstance(op.input.type.element, FloatType) or not any(op.convolved):
        raise op.error("must transform floats, along the height or the width")
    rewriter, scheme = Rewriter(op), op.scheme

    def extents(size: int) -> list[int]:
        return [size if flag else 1 for flag in op.convolved]

    def in_image(row: Value, column: Value, batch: Value, channel: Value, size: int) -> Slice:
        scaled = AffineMap.of(1, 0, [affine_dims(1)[0] * scheme.outputs])
        starts = [
            rewriter.value(affine.Apply([it], map=scaled)) if flag else it
            for flag, it in zip(op.convolved, (row, column), strict=True)
        ]
        return Slice([batch, *starts, channel], [1, *extents(size), 1], [1] * 4)

    def in_domain(*place: Value) -> Slice:
        return Slice([0, 0, *place], [*extents(scheme.tile), *[1] * len(place)], [1] * (2 + len(place)))

    def matrix_at(whole: Value, slice: Slice, kept: tuple[int, int]) -> Value:
        dropped = [axis for axis in range(len(slice.sizes)) if axis not in kept]
        return rewriter.value(tensor.ExtractSlice.build(whole, *slice, dropped))

    def transform_tile(dest: Value, *place: Value) -> Op:
        if isinstance(op, linalg.WinogradFilterTransform):
            slice = Slice([place[0], 0, 0, place[1]], [1, *extents(scheme.taps), 1], [1] * 4)
            new, slot = (
                _emit_products(rewriter, op, scheme.filter, matrix_at(op.input, slice, (1, 2))),
                in_domain(*place[::-1]),
            )
        elif isinstance(op, linalg.WinogradInputTransform):
            tile = matrix_at(op.input, in_image(place[0], place[1], place[2], place[3], scheme.tile), (1, 2))
            new, slot = _emit_products(rewriter, op, scheme.input, tile), in_domain(*place)
        else:
            tile = matrix_at(op.input, in_domain(*place), (0, 1))
            slot = in_image(place[0], place[1], place[2], place[3], scheme.outputs)
            new = _emit_output_tile(rewriter, op, tile, matrix_at(dest, slot, (1, 2)))
        return tensor.InsertSlice.build(new, dest, *slot)

    counts = [size for axis, size in enumerate(stated_sizes(rewriter, op.domain)) if axis not in op.tile_axes]
    loop = _emit_nest(rewriter, counts, op.output, transform_tile)
    rewriter.replace(op, loop)
    return loop


def _emit_nest(builder: Builder, counts: Sequence[StaticOrDynamic], dest: Value, update: Callable[..., Op]) -> scf.For:
    zero, ends, one = builder.constant(0), [builder.index(count) for count in counts], builder.constant(1)
    loops: list[scf.For] = []
    for end in ends:
        loops.append(loop := builder.add(scf.For.build(zero, end, one, [dest])))
        builder.move_to(loop.body.entry, loop.terminator)
        dest = loop.carried[0]
    dest = builder.value(update(dest, *[loop.induction_variable for loop in loops]))
    for loop in reversed(loops):
        loop.terminator.set_operands([dest])
        dest = loop.result
    return loops[0]


def _emit_products(
    builder: Builder, op: linalg.WinogradTransform, matrix: Matrix, tile: Value, start: Value | None = None
) -> Value:
    """Multiplies the tile by `matrix` along each way that is convolved. The last product adds to `start`."""
    element, axes = op.input.type.element, [axis for axis, flag in enumerate(op.convolved) if flag]
    assert isinstance(element, FloatType)
    zero = builder.constant(0, element)
    for axis in axes:
        shape = [len(matrix) if it == axis else size for it, size in enumerate(static_shape_of(tile))]
        sums = start if start and axis == axes[-1] else _zeros(builder, shape, element, zero)
        rows = list(zip(*matrix, strict=True)) if axis else matrix
        numbers = [FloatAttr.of(entry, element) for row in rows for entry in row]
        constant = builder.constant(DenseAttr.of(TensorType((len(rows), len(rows[0])), element), numbers))
        tile = builder.value(linalg.Matmul.build([tile, constant] if axis else [constant, tile], [sums]))
    return tile


def _emit_output_tile(builder: Builder, op: linalg.WinogradTransform, tile: Value, old: Value) -> Value:
    if (scale := op.scheme.scale ** sum(op.convolved)) == 1:
        return _emit_products(builder, op, op.scheme.output, tile, old)

    def multiply_add(factor: Value, term: Value, total: Value) -> Value:
        return builder.value(arith.AddF(builder.value(arith.MulF(factor, term)), total))

    tile, maps = (
        _emit_products(builder, op, op.scheme.output, tile),
        [AffineMap.of(2, 0, []), *[AffineMap.identity(2)] * 2],
    )
    return emit_generic(builder, [builder.constant(scale, tile.type.scalar), tile, old], maps, multiply_add)
