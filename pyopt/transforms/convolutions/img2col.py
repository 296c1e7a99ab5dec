"""Writes a 2-D convolution as a matrix product. One factor is the *columns*: a copy of the image under each window."""

import math
from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

from pyopt.dialects import linalg, tensor
from pyopt.dialects._shaped.reshape_ops import Groups, groups_of_sizes
from pyopt.dialects.linalg.arithmetic import Arithmetic
from pyopt.ir.affine_expr import AffineExpr
from pyopt.ir.affine_map import AffineMap, affine_dims
from pyopt.ir.builder import Builder
from pyopt.ir.graph import Value
from pyopt.ir.operation import Op
from pyopt.ir.shaped import TensorType
from pyopt.rewrite.rewriter import Rewriter
from pyopt.transforms.generics import emit_generic
from pyopt.transforms.padding.pads import static_shape_of
from pyopt.transforms.transposition import inverse

_DENSE = {("nhwc", "hwcf"), ("nhwc", "fhwc"), ("nchw", "fchw")}


class Img2Col(NamedTuple):
    columns: Op
    last: Op


def convert_to_img2col(op: linalg.Convolution) -> Img2Col:
    """Gives the op that makes the columns, and the one that has the result. Sums of floats may round differently."""
    layouts = op.image_layout, op.window_layout
    if len(op.inputs) != 2 or layouts not in {*_DENSE, ("nhwc", "hwc")}:
        raise op.error("must be NHWC with an HWCF, FHWC or depthwise HWC filter, or NCHW with an FCHW one")
    if not all(isinstance(type, TensorType) and type.is_static and type.element_count for type in op.operand_types):
        raise op.error("needs tensors of static shape that aren't empty")
    if layouts not in _DENSE and linalg.shape_of(op.inputs[0])[0] != 1:
        raise op.error("needs a batch of 1, since it is depthwise")
    rewriter = Rewriter(op)
    columns, result = (_dense if layouts in _DENSE else _depthwise)(rewriter, op)
    rewriter.replace(op, result)
    assert isinstance(columns.owner, Op) and isinstance(result.owner, Op)
    return Img2Col(columns.owner, result.owner)


def _groups(layout: str, alone: str) -> Groups:
    """Merges the neighbours in a layout, but for the letters that stay `alone`."""
    return groups_of_sizes(len(list(run)) for _, run in groupby(layout, lambda it: it if it in alone else ""))


def _digits(number: AffineExpr, sizes: Sequence[int]) -> list[AffineExpr]:
    rests = [number, *[number % math.prod(sizes[at:]) for at in range(1, len(sizes))]]
    return [rest // math.prod(sizes[at + 1 :]) for at, rest in enumerate(rests)]


def _emit_gather(builder: Builder, source: Value, subscripts: Sequence[AffineExpr], shape: Sequence[int]) -> Value:
    maps = AffineMap.of(len(shape), 0, subscripts), AffineMap.identity(len(shape))
    room = builder.value(tensor.Empty.build(shape, source.type.scalar))
    return emit_generic(builder, [source, room], maps, lambda element, _: element)


def _dense(builder: Builder, op: linalg.Convolution) -> tuple[Value, Value]:
    (image, filter), (output,) = op.inputs, op.outputs
    is_planar, output_groups = op.image_layout == "nchw", _groups(op.output_layout, "nf")
    weights = builder.value(tensor.CollapseShape.build(filter, _groups(op.window_layout, "f")))
    sums = builder.value(tensor.CollapseShape.build(output, output_groups))
    places = [axis for axis, letter in enumerate(op.output_layout) if letter in "hw"]
    taps = [axis for axis, letter in enumerate(op.window_layout) if letter != "f"]
    counts = [static_shape_of(output)[axis] for axis in places], [static_shape_of(filter)[axis] for axis in taps]
    batch, *dims = affine_dims(3)
    order = (1, 0) if is_planar else (0, 1)  # whether the places or the taps come first in the columns
    _, filter_map, output_map = op.indexing_maps
    loops = {output_map.results[0]: batch}
    loops.update(zip([output_map.results[axis] for axis in places], _digits(dims[order[0]], counts[0]), strict=True))
    loops.update(zip([filter_map.results[axis] for axis in taps], _digits(dims[order[1]], counts[1]), strict=True))
    subscripts = op.indexing_maps[0].substitute([loops.get(loop, 0) for loop in affine_dims(op.loop_count)])
    columns = _emit_gather(
        builder, image, subscripts, [static_shape_of(output)[0], *[math.prod(counts[at]) for at in order]]
    )
    factors = {columns: (0, 1, 3), weights: (2, 3) if op.window_layout[0] == "f" else (3, 2)}
    factors = {weights: (1, 3), columns: (0, 3, 2)} if is_planar else factors
    scalars = Arithmetic(op, builder, output.type.scalar)

    def multiply_add(left: Value, right: Value, total: Value) -> Value:
        return scalars.apply("add", scalars.apply("mul", scalars.cast(left), scalars.cast(right)), total)

    maps = [AffineMap.projection(4, loops) for loops in (*factors.values(), (0, 1, 2))]
    sums = emit_generic(builder, [*factors, sums], maps, multiply_add)
    return columns, builder.value(tensor.ExpandShape.build(sums, output_groups, op.result_tensors[0].type))


def _depthwise(builder: Builder, op: linalg.Convolution) -> tuple[Value, Value]:
    """With the channels outermost, each is a product of a matrix and a vector."""

    def transposed(value: Value, order: Sequence[int]) -> Value:
        dims, shape = affine_dims(len(order)), static_shape_of(value)
        return _emit_gather(builder, value, [dims[at] for at in inverse(order)], [shape[axis] for axis in order])

    orders = (0, 3, 1, 2), (2, 0, 1), (0, 3, 1, 2)
    image, filter, output = (transposed(*pair) for pair in zip(op.operands, orders, strict=True))
    batch, channel, row, column, down, across = affine_dims(6)
    _, height, width, _ = op.indexing_maps[0].substitute([batch, row, column, channel, down, across])
    columns = _emit_gather(
        builder, image, [batch, channel, height, width], [*static_shape_of(output), *static_shape_of(filter)[1:]]
    )
    sizes = (2, 2, 2), (1, 2), (2, 2)
    *factors, sums = (
        builder.value(tensor.CollapseShape.build(value, groups_of_sizes(it)))
        for value, it in zip((columns, filter, output), sizes, strict=True)
    )
    sums = builder.value(linalg.BatchMatvec.build(factors, [sums]))
    assert isinstance(output.type, TensorType)
    return columns, transposed(
        builder.value(tensor.ExpandShape.build(sums, groups_of_sizes((2, 2)), output.type)), (0, 2, 3, 1)
    )
