"""Views that group the same elements into other dimensions."""

from typing import Self

from pyopt.dialects._common.result_names import named
from pyopt.dialects._shaped.reshape_ops import Collapse, Expand, Groups, Reassociating, collapse
from pyopt.dialects._shaped.sizes import expanded_sizes
from pyopt.dialects.memref.layouts import (
    StridedMemRef,
    compatible_layouts,
    has_identity_layout,
    strided_view,
    strides_of,
)
from pyopt.editions import current_edition
from pyopt.editions.history import STRIDED_LAYOUTS
from pyopt.ir.affine_map import AffineMap
from pyopt.ir.builder import Builder
from pyopt.ir.constraints import AnyMemRef, Index, IntegerOrIndex, RankedMemRef
from pyopt.ir.fields import operand, result, variadic_operand
from pyopt.ir.graph import Value
from pyopt.ir.indices import StaticOrDynamic
from pyopt.ir.interfaces.shapes import ResultShapes
from pyopt.ir.interfaces.speculation import has_static_sizes
from pyopt.ir.interfaces.views import ViewLike
from pyopt.ir.layouts import Extent, multiply_extents
from pyopt.ir.operation import Op
from pyopt.ir.shaped import MemRefType, Shape
from pyopt.ir.traits import NoEffects
from pyopt.syntax.reading.reader import Reader


def expanded_type(source: MemRefType, groups: Groups, shape: Shape) -> MemRefType:
    if has_identity_layout(source):
        return source.replace(shape=shape, layout=None)
    layout = strides_of(source)
    strides: list[Extent] = [1] * len(shape)
    for group, stride in zip(groups, layout.strides, strict=True):
        for dim in reversed(group):
            strides[dim], stride = stride, multiply_extents(stride, shape[dim])
    return strided_view(source, shape, layout.replace(strides=tuple(strides)))


def collapsed_type(source: MemRefType, groups: Groups) -> MemRefType | None:
    """`None` if the dimensions of some group are known not to lie back to back."""
    if has_identity_layout(source):
        return source.replace(shape=collapse(source.shape, groups), layout=None)
    layout, shape = strides_of(source), source.shape
    strides = []
    for group in groups:
        innermost = max([dim for dim in group if shape[dim] != 1], default=group[0])
        # A dynamic size may turn out to be 1, and then its stride says nothing.
        stride = None if shape[innermost] is None and innermost != group[0] else layout.strides[innermost]
        strides.append(stride)
        for dim in reversed(group[:-1]):
            stride = multiply_extents(stride, shape[dim + 1])
            if shape[dim] != 1 and None not in (stride, layout.strides[dim]) and stride != layout.strides[dim]:
                return None
    return strided_view(source, collapse(shape, groups), layout.replace(strides=tuple(strides)))


def _check_result(op: Reassociating, expected: MemRefType) -> None:
    found: MemRefType = op.result.type
    if found is expected:
        return
    as_maps = not current_edition().has(STRIDED_LAYOUTS)
    if not (as_maps and found.space is expected.space and compatible_layouts(strides_of(found), strides_of(expected))):
        raise op.error(f"expected the result type to be '{expected}' but found '{found}'")


class _Regrouping(Reassociating):
    """A result with an affine map for its layout dates the text: MLIR 22 takes only the strided one that it infers."""

    @classmethod
    def read(cls, reader: Reader) -> Op:
        op = super().read(reader)
        _date_by_layout(op, reader)
        return op

    def modernize(self, reader: Reader) -> None:
        super().modernize(reader)
        _date_by_layout(self, reader)


def _date_by_layout(op: Op, reader: Reader) -> None:
    if any(isinstance(type, MemRefType) and isinstance(type.layout, AffineMap) for type in op.result_types):
        reader.saw(STRIDED_LAYOUTS, False, reader.op_pos)


class ExpandShape(_Regrouping, Expand, ViewLike, ResultShapes, name="memref.expand_shape", traits=(NoEffects,)):
    """Views each dimension as a group of dimensions."""

    source = operand(StridedMemRef)
    output_shape = variadic_operand(Index)
    result = result(StridedMemRef)
    result_names = named("expand_shape")

    def reify_result_shape(self, builder: Builder, index: int) -> list[StaticOrDynamic]:
        return expanded_sizes(builder, self)

    def verify(self) -> None:
        super().verify()
        _check_result(self, expanded_type(self.source.type, self.reassociation, self.result.type.shape))

    def is_speculatable(self) -> bool:
        return has_static_sizes(self)


class CollapseShape(_Regrouping, Collapse, ViewLike, name="memref.collapse_shape", traits=(NoEffects,)):
    """Views groups of contiguous dimensions as one dimension each."""

    source = operand(StridedMemRef)
    result = result(StridedMemRef)
    result_names = named("collapse_shape")

    @classmethod
    def build(cls, source: Value, groups: Groups) -> Self:
        assert isinstance(source.type, MemRefType)
        return cls(source, reassociation=groups, result=collapsed_type(source.type, groups))

    def verify(self) -> None:
        super().verify()
        if not (expected := collapsed_type(self.source.type, self.reassociation)):
            raise self.error("collapses dimensions that are not contiguous")
        _check_result(self, expected)

    def is_speculatable(self) -> bool:
        """Another layout may turn out not to be contiguous where it is merged."""
        return self.source.type.layout is None


_Contiguous = AnyMemRef.where(
    "memref with identity layout", lambda type: not isinstance(type, MemRefType) or has_identity_layout(type)
)


class Reshape(ViewLike, name="memref.reshape"):
    """Views a contiguous buffer in a shape that another buffer holds."""

    source = operand(_Contiguous)
    shape = operand(
        RankedMemRef.of(IntegerOrIndex).where("1-D memref of integers", lambda type: type.rank == 1), "read"
    )
    result = result(_Contiguous)
    syntax = "$source `(` $shape `)` attr-dict `:` functional-type(operands, results)"
    result_names = named("reshape")

    def verify(self) -> None:
        result = self.result.type
        if self.source.type.element is not result.element:
            raise self.error("element types of source and destination memref types should be the same")
        if isinstance(result, MemRefType) and self.shape.type.shape != (result.rank,):
            raise self.error(f"expected a shape operand of static length {result.rank}, the rank of the result")
