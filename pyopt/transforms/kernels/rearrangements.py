"""Ops that compute nothing, and take each element from elsewhere: reshapes, slices, pads, concatenations and views."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from pyopt.analysis.formulas import Formula, maximum
from pyopt.dialects import bufferization, linalg, linalg_ext, memref, tensor
from pyopt.ir.graph import Region, Value
from pyopt.ir.interfaces.speculation import can_run_early
from pyopt.ir.interfaces.views import view_source_of
from pyopt.ir.operation import Op
from pyopt.ir.shaped import ShapedType
from pyopt.ir.tables import OpTable
from pyopt.transforms.kernels.indices import ONE, ZERO, Point, clamp, join, quotient, split, times
from pyopt.transforms.kernels.shapes import Shapes


class Origin(NamedTuple):
    """Where an element comes from, if none of the `conditions` is negative and no earlier origin applies.

    The source is a tensor or memref, a scalar, a region that takes the point, or `None` where any value will do.
    """

    source: Value | Region | None
    point: Point = ()
    conditions: tuple[Formula, ...] = ()


_rules = OpTable[Callable[[Any, Point, Shapes], list[Origin]]]("origins_in_kernels")

Reshape = tensor.ExpandShape | tensor.CollapseShape | tensor.Reshape | tensor.Cast  # which keep the row-major order


def is_rearrangement(op: Op) -> bool:
    return bool(op.results) and _rules.find(op) is not None


def reads_all(op: Op) -> bool:
    """Whether each element of each operand turns up in the result."""
    return isinstance(op, Reshape | tensor.Concat | linalg_ext.Reverse)


def origins_of(op: Op, point: Point, shapes: Shapes) -> list[Origin]:
    """Those that may apply, of which the last has no conditions. Their points lie within their sources if they can."""
    rule, possible = _rules.find(op), []
    assert rule
    for source, at, stated in rule(op, point, shapes):
        if any(condition.range.most < 0 for condition in stated):
            continue
        conditions = tuple(condition for condition in stated if condition.range.least < 0)
        if conditions and isinstance(source, Value) and isinstance(source.type, ShapedType):
            if ZERO in shapes[source]:
                continue
            at = tuple(map(clamp, at, shapes[source]))
        possible.append(Origin(source, at, conditions))
        if not conditions:
            return possible
    return [*possible[:-1], possible[-1]._replace(conditions=())] if possible else [Origin(None)]


def needs_branch(origins: Sequence[Origin], shapes: Shapes) -> bool:
    """Whether a source can't be read before it is known to apply: it may have no element, or its code may fault."""

    def may_fault(source: Value | Region | None) -> bool:
        if isinstance(source, Region):
            return not all(map(can_run_early, source.entry))
        return source is not None and linalg.is_array(source) and any(it.range.least < 1 for it in shapes[source])

    return len(origins) > 1 and any(may_fault(origin.source) for origin in origins)


def _within(source: Value, point: Sequence[Formula], shapes: Shapes, axes: Sequence[int], *more: Formula) -> Origin:
    margins = [margin for axis in axes for margin in (point[axis], shapes[source][axis] - 1 - point[axis])]
    return Origin(source, tuple(point), (*margins, *more))


@_rules.add
def _same(
    op: tensor.Cast | memref.Cast | bufferization.ToTensor | bufferization.MaterializeInDestination,
    point: Point,
    _: Shapes,
) -> list[Origin]:
    return [Origin(op.operands[0], point)]


@_rules.add
def _undefined(op: tensor.Empty | bufferization.AllocTensor, point: Point, _: Shapes) -> list[Origin]:
    return [Origin(op.copy if isinstance(op, bufferization.AllocTensor) else None, point)]


@_rules.add
def _splat(op: tensor.Splat, point: Point, _: Shapes) -> list[Origin]:
    return [Origin(op.value)]


@_rules.add
def _listed(op: tensor.FromElements, point: Point, shapes: Shapes) -> list[Origin]:
    position = join(point, shapes[op.result])
    return [Origin(element, (), (Formula(at) - position,)) for at, element in enumerate(op.elements)]


@_rules.add
def _expanded(op: tensor.ExpandShape | memref.ExpandShape, point: Point, shapes: Shapes) -> list[Origin]:
    shape = shapes[op.result]
    joined = [join([point[axis] for axis in group], [shape[axis] for axis in group]) for group in op.reassociation]
    return [Origin(op.source, tuple(joined))]


@_rules.add
def _collapsed(op: tensor.CollapseShape | memref.CollapseShape, point: Point, shapes: Shapes) -> list[Origin]:
    shape = shapes[op.source]
    parts = [
        split(index, [shape[axis] for axis in group]) for index, group in zip(point, op.reassociation, strict=True)
    ]
    return [Origin(op.source, sum(parts, ()) or (ZERO,) * len(shape))]


@_rules.add
def _reshaped(op: tensor.Reshape, point: Point, shapes: Shapes) -> list[Origin]:
    return [Origin(op.source, split(join(point, shapes[op.result]), shapes[op.source]))]


@_rules.add
def _transposed(op: memref.Transpose, point: Point, _: Shapes) -> list[Origin]:
    axes = op.permutation.positions or ()
    return [Origin(op.source, tuple(point[axes.index(axis)] for axis in range(len(axes))))]


@_rules.add
def _reinterpreted(op: memref.ReinterpretCast, point: Point, shapes: Shapes) -> list[Origin]:
    """Its strides count in the whole buffer, which in a kernel has one axis."""
    whole: Value = op.source
    while source := view_source_of(whole):
        whole = source
    steps = [times(index, shapes.number(stride)) for index, stride in zip(point, op.mixed_strides, strict=True)]
    return [Origin(whole, (sum(steps, shapes.number(op.mixed_offsets[0])),))]


@_rules.add
def _sliced(op: tensor.ExtractSlice | memref.SubView, point: Point, shapes: Shapes) -> list[Origin]:
    remaining, dropped = iter(point), op.dropped_dims
    indices = [
        shapes.number(offset) + (ZERO if axis in dropped else times(next(remaining), shapes.number(stride)))
        for axis, (offset, stride) in enumerate(zip(op.mixed_offsets, op.mixed_strides, strict=True))
    ]
    return [Origin(op.source, tuple(indices))]


@_rules.add
def _inserted_slice(op: tensor.InsertSlice, point: Point, shapes: Shapes) -> list[Origin]:
    indices, exact = [], []
    for axis, (index, offset, stated) in enumerate(zip(point, op.mixed_offsets, op.mixed_strides, strict=True)):
        distance, stride = index - shapes.number(offset), shapes.number(stated)
        if not stride.terms and stride.constant < 0:
            distance, stride = -distance, -stride
        if axis in op.dropped_dims:
            exact += [distance, -distance]
        else:
            is_zero = maximum(ONE - maximum(stride, -stride), ZERO)  # as the stride along a single element may be
            indices.append(quotient(distance, stride + is_zero))
            exact.append(times(indices[-1], stride) - distance)
            exact += [-exact[-1]] * bool(stride.terms)
    return [_within(op.source, indices, shapes, range(len(indices)), *exact), Origin(op.dest, point)]


@_rules.add
def _inserted(op: tensor.Insert, point: Point, shapes: Shapes) -> list[Origin]:
    distances = [index - shapes.number(at) for index, at in zip(point, op.indices, strict=True)]
    return [Origin(op.scalar, (), (*distances, *[-it for it in distances])), Origin(op.dest, point)]


@_rules.add
def _padded(op: tensor.Pad, point: Point, shapes: Shapes) -> list[Origin]:
    inner = [index - shapes.number(low) for index, low in zip(point, op.mixed_low, strict=True)]
    axes = [axis for axis, margins in enumerate(zip(op.mixed_low, op.mixed_high, strict=True)) if margins != (0, 0)]
    return [_within(op.source, inner, shapes, axes), Origin(op.body, point)]


@_rules.add
def _joined(op: tensor.Concat, point: Point, shapes: Shapes) -> list[Origin]:
    origins, index = [], point[op.dim]
    for input in op.inputs:
        origins.append(_within(input, (*point[: op.dim], index, *point[op.dim + 1 :]), shapes, [op.dim]))
        index -= shapes[input][op.dim]
    return origins


@_rules.add
def _generated(op: tensor.Generate, point: Point, _: Shapes) -> list[Origin]:
    return [Origin(op.body, point)]


@_rules.add
def _reversed(op: linalg_ext.Reverse, point: Point, shapes: Shapes) -> list[Origin]:
    sizes = enumerate(zip(point, shapes[op.input], strict=True))
    return [Origin(op.input, tuple(size - 1 - index if axis in op.axes else index for axis, (index, size) in sizes))]
