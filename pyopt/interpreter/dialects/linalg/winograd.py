"""The Winograd transforms, rounded as their decomposition into matrix products is."""

from collections.abc import Sequence

import numpy as np

from pyopt.dialects import arith, linalg
from pyopt.dialects.linalg.winograd import Matrix
from pyopt.interpreter.combining import function_of
from pyopt.interpreter.faults import Undefined, Unsupported
from pyopt.interpreter.machine import Frame
from pyopt.interpreter.meanings import meaning
from pyopt.interpreter.memory.gathering import read_whole, write_whole
from pyopt.interpreter.memory.shaped import check_same_shape, destination, new_tensors, source
from pyopt.interpreter.values import Array
from pyopt.ir.attributes import FloatAttr
from pyopt.ir.types import FloatType


@meaning
def winograd_transform(op: linalg.WinogradTransform, frame: Frame) -> Array:
    if not isinstance(op.input.type.element, FloatType):
        raise Unsupported(op, f"has no meaning on '{op.input.type.element}'")
    given, output = read_whole(op, frame, source(frame, op.input)), destination(op, frame, op.output)
    if all(output.shape):
        frame.machine.spend(op, given.size)
        if isinstance(op, linalg.WinogradFilterTransform):
            result = _transformed(op, op.scheme.filter, given.transpose(1, 2, 3, 0))
        elif isinstance(op, linalg.WinogradInputTransform):
            result = _transformed(op, op.scheme.input, _tiles(op, given, output.shape[2:4]))
        else:
            result = _added(op, given, read_whole(op, frame, output))
        check_same_shape(op, result.shape, output.shape)
        write_whole(op, frame, output, result)
    return new_tensors([output])[0]


def _tiles(op: linalg.WinogradTransform, image: Array, counts: Sequence[int], size: int | None = None) -> Array:
    """From NHWC to the order of the Winograd domain: the place in the tile, the tile, the batch and the channel."""
    rows, columns = (
        np.add.outer(
            np.arange((size or op.scheme.tile) if flag else 1), np.arange(count) * (op.scheme.outputs if flag else 1)
        )
        for flag, count in zip(op.convolved, counts, strict=True)
    )
    if rows.max(initial=0) >= image.shape[1] or columns.max(initial=0) >= image.shape[2]:
        raise Undefined(op, f"has more tiles than fit in an image of shape {list(image.shape)}")
    tiles: Array = image.transpose(1, 2, 0, 3)[rows[:, None, :, None], columns[None, :, None, :]]
    return tiles


def _added(op: linalg.WinogradTransform, tiles: Array, image: Array) -> Array:
    old, scale = _tiles(op, image, tiles.shape[2:4], op.scheme.outputs), op.scheme.scale ** sum(op.convolved)
    check_same_shape(op, old.shape[2:], tiles.shape[2:])
    if scale == 1:
        new = _transformed(op, op.scheme.output, tiles, old)
    else:
        new = _multiply_add(op, scale, _transformed(op, op.scheme.output, tiles), old)
    height, width, rows, columns, batch, channels = new.shape
    return new.transpose(4, 2, 0, 3, 1, 5).reshape(batch, rows * height, columns * width, channels)


def _transformed(op: linalg.WinogradTransform, matrix: Matrix, tiles: Array, start: Array | None = None) -> Array:
    """Multiplies along the first two axes, where these are convolved. The last product adds to `start`."""
    axes = [axis for axis, flag in enumerate(op.convolved) if flag]
    for axis in axes:
        check_same_shape(op, [tiles.shape[axis]], [len(matrix[0])])
        lines, sums = np.moveaxis(tiles, axis, 0), []
        for position, row in enumerate(matrix):
            total = (
                start.take(position, axis) if start is not None and axis == axes[-1] else np.full_like(lines[0], 0.0)
            )
            for factor, line in zip(row, lines, strict=True):
                total = _multiply_add(op, factor, line, total)
            sums.append(total)
        tiles = np.stack(sums, axis)
    return tiles if axes or start is None else _multiply_add(op, 1, tiles, start)


def _multiply_add(op: linalg.WinogradTransform, factor: float, terms: Array, total: Array) -> Array:
    element = op.input.type.element
    assert isinstance(element, FloatType)
    multiply, add = (function_of(kind, element, element) for kind in (arith.MulF, arith.AddF))
    sums: Array = add(total, multiply(np.full_like(terms, FloatAttr.of(factor, element).value), terms))
    return sums
