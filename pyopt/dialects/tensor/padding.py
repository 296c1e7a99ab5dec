"""Padding around a tensor."""

from collections.abc import Sequence
from functools import reduce
from typing import Self

from pyopt.dialects._common.result_names import named
from pyopt.dialects._shaped.sizes import compute, size_of
from pyopt.dialects._shaped.slice_ops import check_mixed
from pyopt.dialects.tensor.creation import Yield, check_element_body
from pyopt.editions import Change, Edition
from pyopt.ir.affine_map import affine_dims
from pyopt.ir.attributes import Attribute, DenseArrayAttr
from pyopt.ir.builder import Builder
from pyopt.ir.constraints import Index, RankedTensor
from pyopt.ir.declared_checks import SEGMENT_SIZES
from pyopt.ir.effects import constant_of
from pyopt.ir.elements import DenseAttr
from pyopt.ir.fields import attribute, operand, optional_attribute, region, result, variadic_operand
from pyopt.ir.graph import Region, Value
from pyopt.ir.indices import StaticOrDynamic, join_mixed, split_mixed
from pyopt.ir.interfaces.calls import InliningHost
from pyopt.ir.interfaces.shapes import ResultShapes
from pyopt.ir.interfaces.speculation import has_static_sizes
from pyopt.ir.layouts import add_extents
from pyopt.ir.shaped import Shape, TensorType
from pyopt.ir.traits import RecursiveEffects
from pyopt.ir.types import i32
from pyopt.syntax.attributes.constraints import SizesKind, UnitKind
from pyopt.syntax.reading.reader import Reader

PAD_OUTPUT = Change("2021-07-07", "linalg.pad_tensor may have an output operand")
NO_PAD_OUTPUT = Change("2021-08-24", "linalg.pad_tensor has no output operand")


def padded_shape(shape: Shape, low: Shape, high: Shape) -> Shape:
    return tuple(reduce(add_extents, parts) for parts in zip(shape, low, high, strict=True))


class Pad(InliningHost, ResultShapes, name="tensor.pad", traits=(RecursiveEffects,)):
    """Adds elements, which its body computes, before and after each dimension."""

    source = operand(RankedTensor)
    low = variadic_operand(Index)
    high = variadic_operand(Index)
    static_low = attribute(SizesKind)
    static_high = attribute(SizesKind)
    nofold = optional_attribute(UnitKind, default=False)
    result: Value[TensorType] = result(RankedTensor)
    body = region("one")
    syntax = """$source (`nofold` $nofold^)? `low` `` mixed($low, $static_low) `high` `` mixed($high, $static_high)
                $body attr-dict `:` type($source) `to` type($result)"""
    result_names = named("padded")

    @classmethod
    def build(
        cls,
        source: Value,
        low: Sequence[StaticOrDynamic],
        high: Sequence[StaticOrDynamic],
        body: Region,
        type: TensorType,
    ) -> Self:
        (before, static_low), (after, static_high) = split_mixed(low), split_mixed(high)
        return cls(source, before, after, static_low=static_low, static_high=static_high, body=body, result=type)

    @property
    def mixed_low(self) -> list[StaticOrDynamic]:
        return join_mixed(self.low, self.static_low)

    @property
    def mixed_high(self) -> list[StaticOrDynamic]:
        return join_mixed(self.high, self.static_high)

    @property
    def uniform_value(self) -> Value | None:
        """The padding, if it is the same everywhere."""
        (value,) = self.body.entry.terminator.operands
        return value if constant_of(value) or not self.body.defines(value) else None

    def reify_result_shape(self, builder: Builder, index: int) -> list[StaticOrDynamic]:
        inner, low, high = affine_dims(3)
        sizes: list[StaticOrDynamic] = []
        for dim, size in enumerate(self.result.type.shape):
            if size is None:
                parts = [size_of(builder, self.source, dim), self.mixed_low[dim], self.mixed_high[dim]]
                sizes.append(compute(builder, inner + low + high, parts))
            else:
                sizes.append(size)
        return sizes

    def modernize(self, reader: Reader) -> None:
        """For a while `linalg.pad_tensor` had a fourth, optional operand, which its generic form counted."""
        sizes = self.attributes.get(SEGMENT_SIZES)
        if isinstance(sizes, DenseAttr) and sizes.type.shape == (4,) and sizes.expanded()[3] == 0:
            self.set_attribute(SEGMENT_SIZES, DenseArrayAttr(sizes.expanded()[:3], i32))
            reader.saw(NO_PAD_OUTPUT, False, reader.op_pos)

    def backdate(self, attributes: dict[str, Attribute], edition: Edition) -> None:
        sizes = attributes.get(SEGMENT_SIZES)
        if isinstance(sizes, DenseArrayAttr) and edition.has(PAD_OUTPUT) and not edition.has(NO_PAD_OUTPUT):
            attributes[SEGMENT_SIZES] = DenseArrayAttr((*sizes.values, 0), i32)

    def verify(self) -> None:
        source, result = self.source.type, self.result.type
        check_mixed(self, "low padding", self.low, self.static_low, source.rank)
        check_mixed(self, "high padding", self.high, self.static_high, source.rank)
        shape = padded_shape(source.shape, self.static_low, self.static_high)
        fits = all(expected in (None, found) for expected, found in zip(shape, result.shape, strict=False))
        if not fits or (source.rank, source.element) != (result.rank, result.element):
            raise self.error(
                f"specified type '{result}' does not match the inferred type '{source.replace(shape=shape)}'"
            )

    def verify_regions(self) -> None:
        """While the op was `linalg.pad_tensor`, its body ended with that dialect's yield."""
        check_element_body(self, self.body, self.result.type, (Yield.name, "linalg.yield"))

    def is_speculatable(self) -> bool:
        return has_static_sizes(self) and all((amount or 0) >= 0 for amount in self.static_low + self.static_high)
