"""Makes views of views: slices and reshapes."""

import math
from collections.abc import Sequence

from pyopt.dialects._shaped.reshape_ops import Expand, Groups
from pyopt.dialects._shaped.slice_ops import SliceOp
from pyopt.interpreter.faults import Undefined
from pyopt.interpreter.machine import Frame
from pyopt.interpreter.memory.buffers import View
from pyopt.interpreter.memory.gathering import defined_array
from pyopt.interpreter.memory.shaped import check_fits, check_sizes, row_major, source
from pyopt.ir.graph import Value
from pyopt.ir.operation import Op
from pyopt.ir.shaped import Shape


def sliced(op: SliceOp, frame: Frame, whole: View) -> View:
    """The op's slice of `whole`, less the dimensions that it drops."""
    offsets, sizes, steps = map(frame.integers, op.slice)
    check_slice(op, whole.shape, offsets, sizes, steps)
    start = whole.offset + sum(offset * stride for offset, stride in zip(offsets, whole.strides, strict=True))
    strides = [step * stride for step, stride in zip(steps, whole.strides, strict=True)]
    dropped = op.dropped_dims
    kept = [axis for axis in range(len(sizes)) if axis not in dropped]
    return with_axes(View(whole.buffer, start, tuple(sizes), tuple(strides)), kept)


def check_slice(
    op: Op, shape: Sequence[int], offsets: Sequence[int], sizes: Sequence[int], steps: Sequence[int]
) -> None:
    check_sizes(op, sizes)
    for axis, (offset, size, step, extent) in enumerate(zip(offsets, sizes, steps, shape, strict=True)):
        last = offset + (size - 1) * step
        if size and not (0 <= offset < extent and 0 <= last < extent):
            raise Undefined(op, f"is out of bounds: it takes {offset} to {last} of the {extent} in dimension {axis}")


def with_axes(view: View, axes: Sequence[int]) -> View:
    """The view with these of its dimensions, in this order."""
    shape, strides = tuple(view.shape[axis] for axis in axes), tuple(view.strides[axis] for axis in axes)
    return view._replace(shape=shape, strides=strides)


def collapsed(op: Op, view: View, groups: Groups) -> View:
    shape, strides = [], []
    for group in groups:
        moving = [axis for axis in group if view.shape[axis] != 1] or [group[-1]]
        size, stride = 1, view.strides[moving[-1]]
        for axis in reversed(moving):
            if view.strides[axis] != size * stride and all(view.shape):
                raise Undefined(op, f"merges the dimensions {list(group)}, which are not contiguous")
            size *= view.shape[axis]
        shape.append(size)
        strides.append(stride)
    return view._replace(shape=tuple(shape), strides=tuple(strides))


def expanded(op: Op, view: View, groups: Groups, wanted: Shape) -> View:
    """Each group may have one size that `wanted` leaves open."""
    if not groups:
        return row_major(view.buffer, view.offset, [1] * len(wanted))
    shape: list[int] = []
    strides: list[int] = []
    for group, total, stride in zip(groups, view.shape, view.strides, strict=True):
        given = [wanted[axis] for axis in group]
        sizes = [total // math.prod(filter(None, given)) if size is None else size for size in given]
        check_sizes(op, sizes)
        if math.prod(sizes) != total:
            raise Undefined(op, f"splits a dimension of size {total} into {sizes}")
        shape += sizes
        strides += [stride * math.prod(sizes[place + 1 :]) for place in range(len(sizes))]
    return view._replace(shape=tuple(shape), strides=tuple(strides))


def expanded_source(op: Expand, frame: Frame) -> View:
    sizes = op.mixed_output_shape
    wanted = op.result.type.shape if sizes is None else tuple(frame.integers(sizes))
    return expanded(op, source(frame, op.source), op.reassociation, wanted)


def reshaped(op: Op, frame: Frame, contiguous: Value, shape: Value) -> View:
    """A view of `contiguous` with the sizes that the tensor or memref `shape` holds."""
    view = source(frame, contiguous)
    wanted = defined_array(op, source(frame, shape).read_all(op, frame.stamp)).tolist()
    check_sizes(op, wanted)
    check_fits(op, wanted, op.results[0].type)
    if math.prod(wanted) != math.prod(view.shape):
        raise Undefined(op, f"changes the number of elements: from the shape {list(view.shape)} to {wanted}")
    return row_major(view.buffer, view.offset, wanted)
