"""A view of a slice of a buffer."""

from collections.abc import Collection, Sequence
from typing import Self

from pyopt.dialects._common.result_names import named
from pyopt.dialects._shaped.slice_ops import SLICE_SYNTAX, Slice, SliceOp, find_dropped_dims, static_part
from pyopt.dialects.memref.layouts import StridedMemRef, compatible_layouts, strided_view, strides_of
from pyopt.editions import Change, current_edition
from pyopt.ir.constraints import Index
from pyopt.ir.fields import operand, result, variadic_operand
from pyopt.ir.graph import Value
from pyopt.ir.indices import StaticOrDynamic
from pyopt.ir.interfaces.speculation import has_static_sizes
from pyopt.ir.interfaces.views import ViewedAxis, ViewLike
from pyopt.ir.layouts import StridedLayout, add_extents, multiply_extents
from pyopt.ir.shaped import MemRefType, Shape
from pyopt.ir.traits import NoEffects

ZERO_OFFSETS = Change("2023-11-06", "an offset of zero stays zero under a dynamic stride")
EXACT_SUBVIEW_LAYOUTS = Change("2024-01-31", "a subview's layout is exactly the inferred one")


def _slice_layout(source: MemRefType, slice: Slice) -> StridedLayout:
    outer = strides_of(source)
    offset = outer.offset
    for start, stride in zip(static_part(slice.offsets), outer.strides, strict=True):
        offset = add_extents(offset, multiply_extents(start, stride))
    if None in outer.strides and not current_edition().has(ZERO_OFFSETS):
        offset = None
    return StridedLayout(tuple(map(multiply_extents, outer.strides, static_part(slice.strides))), offset)


def _without(extents: Shape, dropped: Collection[int]) -> Shape:
    return tuple(extent for dim, extent in enumerate(extents) if dim not in dropped)


class SubView(SliceOp, ViewLike, name="memref.subview", traits=(NoEffects,)):
    """Views a slice of a buffer. The result may leave out dimensions of size 1."""

    source = operand(StridedMemRef)
    offsets = variadic_operand(Index)
    sizes = variadic_operand(Index)
    strides = variadic_operand(Index)
    result: Value[MemRefType] = result(StridedMemRef)
    syntax = f"$source `` {SLICE_SYNTAX} attr-dict `:` type($source) `to` type($result)"
    result_names = named("subview")

    def viewed_axes(self) -> list[ViewedAxis]:
        kept = [dim for dim in range(len(self.static_sizes)) if dim not in self.dropped_dims]
        steps = enumerate(zip(self.mixed_offsets, self.mixed_strides, strict=True))
        return [ViewedAxis(offset, stride, kept.index(dim) if dim in kept else None) for dim, (offset, stride) in steps]

    @classmethod
    def build(
        cls,
        source: Value,
        offsets: Sequence[StaticOrDynamic],
        sizes: Sequence[StaticOrDynamic],
        strides: Sequence[StaticOrDynamic],
        dropped: Collection[int] = (),
    ) -> Self:
        """A subview of the inferred type, less the `dropped` dimensions."""
        assert isinstance(source.type, MemRefType)
        slice = Slice(offsets, sizes, strides)
        layout = _slice_layout(source.type, slice)
        layout = layout.replace(strides=_without(layout.strides, dropped))
        type = strided_view(source.type, _without(static_part(sizes), dropped), layout)
        return cls(source, result=type, **slice.fields())

    @property
    def part_type(self) -> MemRefType:
        return self.result.type

    @property
    def dropped_dims(self) -> tuple[int, ...]:
        """Where sizes leave a choice, strides decide."""
        if self.part_type.rank == self.source.type.rank:
            return ()
        strides = _slice_layout(self.source.type, self.slice).strides, strides_of(self.part_type).strides
        return find_dropped_dims(self.static_sizes, self.part_type.shape, *strides) or super().dropped_dims

    def verify(self) -> None:
        source, part = self.source.type, self.part_type
        if source.space is not part.space:
            raise self.error(f"different memory spaces specified for base memref type '{source}' and '{part}'")
        self.verify_slice_of(source)
        full, found = _slice_layout(source, self.slice), strides_of(part)
        expected = full.replace(strides=_without(full.strides, self.dropped_dims))
        lenient = not current_edition().has(EXACT_SUBVIEW_LAYOUTS)
        if found is not expected and not (lenient and compatible_layouts(found, expected)):
            raise self.error(f"expected the result to have the layout {expected}, but got '{part}'")

    def is_speculatable(self) -> bool:
        return has_static_sizes(self) and not self.slice.overrun(self.source.type.shape)
