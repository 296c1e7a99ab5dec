"""The sizes of tensors and memrefs, as formulas of integers that the program has at hand."""

from collections.abc import Callable, Sequence
from typing import Any

from pyopt.analysis.bounds import EXTENTS, INDEX_WIDTH
from pyopt.analysis.formulas import Formula, Range, Unknown
from pyopt.dialects import arith, bufferization, memref, tensor
from pyopt.ir.dimensions import Dimension
from pyopt.ir.effects import constant_of, integer_of
from pyopt.ir.elements import DenseAttr
from pyopt.ir.graph import Value
from pyopt.ir.indices import StaticOrDynamic
from pyopt.ir.interfaces.destinations import DestinationStyle
from pyopt.ir.operation import Op
from pyopt.ir.tables import OpTable
from pyopt.ir.types import i64, index
from pyopt.transforms.kernels.indices import ZERO, Point, product

_rules = OpTable[Callable[[Any, Value, "Shapes"], Sequence[Formula]]]("shapes_in_kernels")


class Shapes:
    """`shapes[value]` has a formula for each axis. What no op tells is an unknown whose key is a `Dimension`."""

    def __init__(self) -> None:
        self._known: dict[Value, Point] = {}

    def __getitem__(self, value: Value[Any]) -> Point:
        if value not in self._known:
            rule = None if value.type.is_static or not isinstance(value.owner, Op) else _rules.find(value.owner)
            found = rule(value.owner, value, self) if rule else ()
            self._known[value] = tuple(
                Formula(size) if size is not None else found[axis] if rule else _asked(value, axis)
                for axis, size in enumerate(value.type.shape)
            )
        return self._known[value]

    def number(self, value: StaticOrDynamic, range: Range | None = None) -> Formula:
        """An integer of the program. Two that differ only in being an `index` or an `i64` are the same formula."""
        if isinstance(value, int) or integer_of(value) is not None:
            return Formula(integer_of(value) or 0)
        match value.owner:
            case arith.IndexCast(source=source) if {source.type, value.type} == {index, i64}:
                return self.number(source, range)
            case tensor.Dim() | memref.Dim() as dim if (size := self.size_asked_by(dim)) is not None:
                return size
        return Unknown(value, range or Range.signed(INDEX_WIDTH)).formula

    def size_asked_by(self, op: tensor.Dim | memref.Dim) -> Formula | None:
        axis, shape = integer_of(op.index), self[op.source]
        return shape[axis] if axis is not None and 0 <= axis < len(shape) else None

    def sizes(self, values: Sequence[StaticOrDynamic]) -> Point:
        return tuple(self.number(value, EXTENTS) for value in values)


def _asked(value: Value, axis: int) -> Formula:
    return Unknown(Dimension(value, axis), EXTENTS).formula


@_rules.add
def _stated(op: tensor.Sized | memref.Allocation | bufferization.AllocTensor, _: Value, shapes: Shapes) -> Point:
    return shapes[op.copy] if isinstance(op, bufferization.AllocTensor) and op.copy else shapes.sizes(op.mixed_sizes)


@_rules.add
def _of_destination(op: DestinationStyle, result: Value, shapes: Shapes) -> Point:
    return shapes[op.operands[op.tied_position(result.index)]]


@_rules.add
def _of_source(op: tensor.Cast | memref.Cast | bufferization.ToTensor, _: Value, shapes: Shapes) -> Point:
    return shapes[op.operands[0]]


@_rules.add
def _of_slice(
    op: tensor.ExtractSlice | memref.SubView | memref.ReinterpretCast, _: Value, shapes: Shapes
) -> Sequence[Formula]:
    return shapes.sizes(op.part_sizes)


@_rules.add
def _expanded(op: tensor.ExpandShape | memref.ExpandShape, _: Value, shapes: Shapes) -> Point:
    if op.mixed_output_shape is None:
        raise op.error("must state its output_shape to become part of a kernel; run --upgrade first")
    return shapes.sizes(op.mixed_output_shape)


@_rules.add
def _collapsed(op: tensor.CollapseShape | memref.CollapseShape, _: Value, shapes: Shapes) -> Sequence[Formula]:
    return [product(shapes[op.source][axis] for axis in group) for group in op.reassociation]


@_rules.add
def _transposed(op: memref.Transpose, _: Value, shapes: Shapes) -> Sequence[Formula]:
    return [shapes[op.source][axis] for axis in op.permutation.positions or ()]


@_rules.add
def _reshaped(op: tensor.Reshape, _: Value, shapes: Shapes) -> Point:
    if isinstance(listed := op.shape.owner, tensor.FromElements):
        return shapes.sizes(listed.elements)
    if isinstance(constant := constant_of(op.shape), DenseAttr):
        return shapes.sizes(constant.expanded())
    raise op.error("needs its new shape from a constant or from 'tensor.from_elements' to become part of a kernel")


@_rules.add
def _padded(op: tensor.Pad, _: Value, shapes: Shapes) -> Sequence[Formula]:
    margins = zip(shapes[op.source], op.mixed_low, op.mixed_high, strict=True)
    return [size + shapes.number(low) + shapes.number(high) for size, low, high in margins]


@_rules.add
def _joined(op: tensor.Concat, _: Value, shapes: Shapes) -> Sequence[Formula]:
    length = sum((shapes[input][op.dim] for input in op.inputs), ZERO)
    return [length if axis == op.dim else size for axis, size in enumerate(shapes[op.inputs[0]])]
