"""Ops that give another view of the same memory."""

from collections.abc import Sequence
from typing import Self

from pyopt.dialects._common.result_names import named
from pyopt.dialects._shaped.sizes import only_forgets
from pyopt.dialects._shaped.slice_ops import Slice, SliceOp, static_part
from pyopt.dialects.memref.layouts import (
    StridedMemRef,
    compatible_layouts,
    has_identity_layout,
    strided_view,
    strides_of,
)
from pyopt.ir.affine_map import AffineMap
from pyopt.ir.constraints import AnyMemRef, Index, RankedMemRef
from pyopt.ir.fields import attribute, operand, result, variadic_operand
from pyopt.ir.graph import Value
from pyopt.ir.indices import StaticOrDynamic, join_mixed
from pyopt.ir.interfaces.speculation import has_static_sizes
from pyopt.ir.interfaces.views import ViewedAxis, ViewLike
from pyopt.ir.layouts import StridedLayout, spell_extent
from pyopt.ir.shaped import MemRefType, UnrankedMemRefType, compatible_shapes
from pyopt.ir.traits import NoEffects, Pure
from pyopt.ir.types import i8
from pyopt.support.diagnostics import plural
from pyopt.syntax.attributes.constraints import MapKind
from pyopt.syntax.printing.printer import Printer
from pyopt.syntax.reading.affine_reader import read_map
from pyopt.syntax.reading.reader import Reader

AnyMemRefType = MemRefType | UnrankedMemRefType


def can_cast(source: AnyMemRefType, target: AnyMemRefType) -> bool:
    if (source.element, source.space) != (target.element, target.space):
        return False
    if not (isinstance(source, MemRefType) and isinstance(target, MemRefType)):
        return isinstance(source, MemRefType) or isinstance(target, MemRefType)
    if not compatible_shapes(source.shape, target.shape):
        return False
    if source.layout is target.layout:
        return True
    return bool(source.strided and target.strided and compatible_layouts(source.strided, target.strided))


class Cast(ViewLike, name="memref.cast", traits=(NoEffects,)):
    """Forgets or asserts the rank, sizes, strides or offset of a buffer."""

    source = operand(AnyMemRef)
    result = result(AnyMemRef)
    syntax = "$source attr-dict `:` type($source) `to` type($result)"
    result_names = named("cast")

    def verify(self) -> None:
        if not can_cast(self.source.type, self.result.type):
            raise self.error(f"types '{self.source.type}' and '{self.result.type}' are cast incompatible")

    def is_speculatable(self) -> bool:
        return only_forgets(self.source.type, self.result.type)

    def viewed_axes(self) -> list[ViewedAxis] | None:
        source, result = self.source.type, self.result.type
        if not (isinstance(source, MemRefType) and isinstance(result, MemRefType)):
            return None
        return [ViewedAxis(0, 1, axis) for axis in range(source.rank)]


class MemorySpaceCast(ViewLike, name="memref.memory_space_cast", traits=(Pure,)):
    """Views a buffer through another memory space."""

    source = operand(AnyMemRef)
    result = result(AnyMemRef)
    syntax = "$source attr-dict `:` type($source) `to` type($result)"
    result_names = named("memspacecast")

    def verify(self) -> None:
        source, result = self.source.type, self.result.type
        if source.replace(space=result.space) is not result:
            raise self.error(f"types '{source}' and '{result}' are cast incompatible")


class ReinterpretCast(SliceOp, ViewLike, name="memref.reinterpret_cast", traits=(NoEffects,)):
    """Views the underlying allocation with a new offset, new sizes and new strides."""

    source = operand(AnyMemRef)
    offsets = variadic_operand(Index)
    sizes = variadic_operand(Index)
    strides = variadic_operand(Index)
    result: Value[MemRefType] = result(StridedMemRef)
    syntax = """$source `to` `offset` `` `:` mixed($offsets, $static_offsets) `,`
                `sizes` `` `:` mixed($sizes, $static_sizes) `,` `strides` `` `:` mixed($strides, $static_strides)
                attr-dict `:` type($source) `to` type($result)"""
    result_names = named("reinterpret_cast")

    @classmethod
    def build(
        cls,
        source: Value,
        offset: StaticOrDynamic,
        sizes: Sequence[StaticOrDynamic],
        strides: Sequence[StaticOrDynamic],
    ) -> Self:
        assert isinstance(source.type, AnyMemRefType)
        base = MemRefType((), source.type.element, None, source.type.space)
        type = strided_view(base, static_part(sizes), StridedLayout(static_part(strides), *static_part([offset])))
        return cls(source, result=type, **Slice([offset], sizes, strides).fields())

    @property
    def part_type(self) -> MemRefType:
        return self.result.type

    def verify(self) -> None:
        source, result = self.source.type, self.result.type
        self.verify_lists(result.rank, offset_count=1)
        if (source.element, source.space) != (result.element, result.space):
            raise self.error(f"different element types or memory spaces in '{source}' and '{result}'")
        layout = strides_of(result)
        for what, in_type, listed in (
            ("size", result.shape, self.static_sizes),
            ("offset", (layout.offset,), self.static_offsets),
            ("stride", layout.strides, self.static_strides),
        ):
            for found, expected in zip(in_type, listed, strict=True):
                if found is not None and found != expected:
                    raise self.error(f"expected result type with {what} = {spell_extent(expected)} instead of {found}")

    def is_speculatable(self) -> bool:
        return has_static_sizes(self)


class Transpose(ViewLike, name="memref.transpose", traits=(Pure,)):
    """Views a buffer with its dimensions in another order."""

    source = operand(StridedMemRef)
    permutation = attribute(MapKind)
    result: Value[MemRefType] = result(StridedMemRef)
    syntax = "$source custom<order>($permutation) attr-dict `:` type($source) `to` type($result)"
    result_names = named("transpose")

    @staticmethod
    def read_order(reader: Reader) -> AffineMap:
        return read_map(reader)

    def write_order(self, printer: Printer) -> str:
        return self.permutation.spell_body()

    def verify(self) -> None:
        source, result, order = self.source.type, self.result.type, self.permutation.positions
        if order is None or not len(order) == self.permutation.dims == source.rank:
            raise self.error("expected a permutation map of same rank as the input")
        layout = strides_of(source)
        layout = layout.replace(strides=tuple(layout.strides[dim] for dim in order))
        expected = source.replace(shape=tuple(source.shape[dim] for dim in order), layout=layout)
        if result.replace(layout=result.strided) is not expected:
            raise self.error(f"result type '{result}' is not equivalent to the transposed input type '{expected}'")


_Contiguous = RankedMemRef.where("memref with identity layout", has_identity_layout)
_Bytes = _Contiguous.where("1-D memref of i8 with identity layout", lambda type: type.rank == 1 and type.element is i8)


class View(ViewLike, name="memref.view", traits=(NoEffects,)):
    """Views bytes, from `byte_shift` on, as a contiguous buffer of any type."""

    source = operand(_Bytes)
    byte_shift = operand(Index)
    sizes = variadic_operand(Index)
    result: Value[MemRefType] = result(_Contiguous)
    syntax = "$source `[` $byte_shift `]` `` `[` $sizes `]` attr-dict `:` type($source) `to` type($result)"
    result_names = named("view")

    @property
    def mixed_sizes(self) -> list[StaticOrDynamic]:
        return join_mixed(self.sizes, self.result.type.shape)

    def verify(self) -> None:
        source, result = self.source.type, self.result.type
        if source.space is not result.space:
            raise self.error(f"different memory spaces specified for base memref type '{source}' and '{result}'")
        if len(self.sizes) != (expected := result.shape.count(None)):
            raise self.error(f"expected {plural(expected, 'dynamic size')} for '{result}', but got {len(self.sizes)}")
