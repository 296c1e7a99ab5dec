"""Ops that upstream has removed, as they were in 2021."""

import math
from collections.abc import Sequence
from functools import cached_property
from typing import ClassVar, Self

from pyopt.dialects.linalg.arithmetic import Arithmetic
from pyopt.dialects.linalg.convolutions import FEWER_LAYOUTS, StepsKind
from pyopt.dialects.linalg.fills import read_call, spell_call
from pyopt.dialects.linalg.generic import SpelledOut
from pyopt.dialects.linalg.named import Implied
from pyopt.dialects.linalg.structured import MapsKind, element_type_of, shape_of
from pyopt.editions import Change
from pyopt.ir.affine_expr import AffineExpr
from pyopt.ir.affine_map import AffineMap, affine_dims
from pyopt.ir.attributes import Attribute
from pyopt.ir.constraints import AnyFloat, RankedMemRef, RankedTensor, SignlessInteger, instance_of
from pyopt.ir.constraints import Index as IndexTyped
from pyopt.ir.elements import number_attr
from pyopt.ir.fields import attribute, operand, optional_attribute, result, variadic_operand
from pyopt.ir.graph import Region, Value
from pyopt.ir.operation import Op
from pyopt.ir.shaped import ShapedType
from pyopt.ir.traits import Pure
from pyopt.ir.types import IntegerType, i64, index
from pyopt.syntax.dialect_values import DialectType
from pyopt.syntax.kinds import IntegerKind, ListKind
from pyopt.syntax.printer import Printer
from pyopt.syntax.reader import Reader

SPLIT_RESHAPE = Change("2021-06-03", "linalg's reshapes were split into collapsing and expanding ones")
NO_INDEXED_GENERIC = Change("2021-06-16", "linalg.indexed_generic gave way to linalg.index")
NO_RANGE = Change("2021-12-15", "linalg.range was removed")

_NumberBuffer = RankedMemRef.of(AnyFloat | SignlessInteger)
_PositiveSteps = ListKind(IntegerKind(i64, least=1))


class IndexedGeneric(SpelledOut, name="linalg.indexed_generic", until=NO_INDEXED_GENERIC):
    """A `linalg.generic` whose payload takes the loops' indices ahead of the elements."""

    @property
    def element_arguments(self) -> Sequence[Value]:
        return self.body.arguments[self.loop_count :]

    def argument_names(self, region: Region) -> Sequence[str]:
        return ()

    def verify_regions(self) -> None:
        if self.body.entry.argument_types[: self.loop_count] != (index,) * self.loop_count:
            raise self.error("expected the payload to start with an index argument for each loop")
        super().verify_regions()


class Padded(Implied, until=FEWER_LAYOUTS):
    """Slides a window over an image that may be padded. It takes three memrefs, and holds no region."""

    inputs = variadic_operand(_NumberBuffer)
    outputs = variadic_operand(_NumberBuffer)
    strides = optional_attribute(_PositiveSteps)
    dilations = optional_attribute(_PositiveSteps)
    padding = optional_attribute(StepsKind)

    image_position: ClassVar[int]

    @property
    def window_rank(self) -> int:
        raise NotImplementedError

    def operand_segments(self) -> Sequence[int]:
        return 2, 1

    @cached_property
    def body(self) -> Region:  # type: ignore[override]
        return Region(self.make_payload())

    def slide(self, places: Sequence[AffineExpr], offsets: Sequence[AffineExpr]) -> list[AffineExpr]:
        """The image's subscripts, given the loops over the output and those over the window."""
        ones = (1,) * self.window_rank
        lows = self.padding.expanded()[::2] if self.padding else (0,) * self.window_rank
        rows = zip(places, self.strides or ones, offsets, self.dilations or ones, lows, strict=True)
        return [place * stride + offset * dilation - low for place, stride, offset, dilation, low in rows]

    def padding_value(self, position: int) -> Attribute | None:
        if position != self.image_position or not (self.padding and any(self.padding.raw)):
            return None
        return number_attr(self.neutral_element(), element_type_of(self.outputs[0]))

    def neutral_element(self) -> float:
        return 0

    def verify(self) -> None:
        if len({(len(shape_of(operand)), element_type_of(operand)) for operand in self.typed_alike}) > 1:
            raise self.error("expected its memrefs to have the same rank and element type")
        if self.window_rank < 1:
            raise self.error("expected at least one dimension to slide along")
        for name, steps in (("strides", self.strides), ("dilations", self.dilations)):
            if steps is not None and len(steps) != self.window_rank:
                raise self.error(f"expected {self.window_rank} {name}, one for each dimension of the window")
        if self.padding and self.padding.type.shape != (self.window_rank, 2):
            raise self.error(f"expected 'padding' to have shape [{self.window_rank}, 2]")
        self.verify_regions()  # the verifier calls it only for ops that hold their payload

    @property
    def typed_alike(self) -> Sequence[Value]:
        return self.operands

    @classmethod
    def read(cls, reader: Reader) -> Self:
        operands, attributes = read_call(reader, 3)
        return cls.create(operands, attributes=attributes)

    def write(self, printer: Printer) -> str:
        return spell_call(printer, self, self.operands)


class Conv(Padded, name="linalg.conv"):
    """Convolves in any number of dimensions, with channels last. It takes the filter before the image."""

    image_position = 1

    @property
    def window_rank(self) -> int:
        return len(shape_of(self.outputs[0])) - 2

    @property
    def iterator_types(self) -> tuple[str, ...]:
        return ("parallel",) * (self.window_rank + 2) + ("reduction",) + ("window",) * self.window_rank

    @property
    def indexing_maps(self) -> tuple[AffineMap, ...]:
        loops, rank = self.loop_count, self.window_rank
        batch, *places, feature, channel = affine_dims(rank + 3)
        offsets = affine_dims(rank, start=rank + 3)
        subscripts = [*offsets, channel, feature], [batch, *self.slide(places, offsets), channel]
        return *[AffineMap.of(loops, 0, each) for each in subscripts], AffineMap.projection(loops, range(rank + 2))

    def compute(self, scalars: Arithmetic, *elements: Value) -> Value:
        weight, pixel, total = elements
        return scalars.apply("add", scalars.apply("mul", weight, pixel), total)


class PaddedPooling(Padded):
    image_position = 0

    @property
    def window_rank(self) -> int:
        return len(shape_of(self.outputs[0]))

    @property
    def typed_alike(self) -> Sequence[Value]:
        """Only the shape of the window is used."""
        return self.inputs[0], self.outputs[0]

    @property
    def iterator_types(self) -> tuple[str, ...]:
        return ("parallel",) * self.window_rank + ("window",) * self.window_rank

    @property
    def indexing_maps(self) -> tuple[AffineMap, ...]:
        places, offsets = affine_dims(self.window_rank), affine_dims(self.window_rank, start=self.window_rank)
        return tuple(AffineMap.of(self.loop_count, 0, each) for each in (self.slide(places, offsets), offsets, places))


class PoolingSum(PaddedPooling, name="linalg.pooling_sum"):
    """The sum of each window, in any number of dimensions."""

    def compute(self, scalars: Arithmetic, *elements: Value) -> Value:
        return scalars.apply("add", elements[2], elements[0])


class PoolingMax(PaddedPooling, name="linalg.pooling_max"):
    """The greatest element of each window, in any number of dimensions."""

    def compute(self, scalars: Arithmetic, *elements: Value) -> Value:
        return scalars.pick(True, elements[2], elements[0])

    def neutral_element(self) -> float:
        element = element_type_of(self.outputs[0])
        return -(1 << element.width >> 1) if isinstance(element, IntegerType) else -math.inf


class PoolingMin(PaddedPooling, name="linalg.pooling_min"):
    """The least element of each window, in any number of dimensions."""

    def compute(self, scalars: Arithmetic, *elements: Value) -> Value:
        return scalars.pick(False, elements[2], elements[0])

    def neutral_element(self) -> float:
        element = element_type_of(self.outputs[0])
        return (1 << element.width >> 1) - 1 if isinstance(element, IntegerType) else math.inf


class Regrouping(Op, traits=(Pure,), until=SPLIT_RESHAPE):
    """Each map lists the adjacent dimensions of the higher rank that make one of the lower."""

    source: Value[ShapedType]
    result: Value[ShapedType]
    reassociation = attribute(MapsKind)
    syntax = "$source $reassociation attr-dict `:` type($source) `into` type($result)"

    def verify(self) -> None:
        narrow, wide = sorted((self.source.type, self.result.type), key=lambda type: type.rank)
        if narrow.rank == wide.rank or narrow.element is not wide.element:
            raise self.error("expected to change the rank, and to keep the element type")
        groups = [map.positions or () for map in self.reassociation]
        covered = [axis for group in groups for axis in group] if groups else list(range(wide.rank))
        if len(groups) != narrow.rank or not all(groups) or covered != list(range(wide.rank)):
            raise self.error(f"expected {narrow.rank} maps that list the {wide.rank} dimensions in order")
        for size, group in zip(narrow.shape or (1,), groups or [tuple(covered)], strict=True):
            parts = [wide.shape[axis] for axis in group]
            if size != (None if None in parts else math.prod(part or 0 for part in parts)):
                raise self.error(f"can't reshape between '{narrow}' and '{wide}' by these maps")


class Reshape(Regrouping, name="linalg.reshape"):
    """Views a memref with dimensions merged or split."""

    source = operand(RankedMemRef)
    result = result(RankedMemRef)


class TensorReshape(Regrouping, name="linalg.tensor_reshape"):
    """Merges or splits the dimensions of a tensor."""

    source = operand(RankedTensor)
    result = result(RankedTensor)


class RangeType(DialectType, name="linalg.range"):
    """A lower bound, an upper bound and a step."""


class Range(Op, name="linalg.range", traits=(Pure,), until=NO_RANGE):
    """Bundles a lower bound, an upper bound and a step."""

    lower = operand(IndexTyped)
    upper = operand(IndexTyped)
    step = operand(IndexTyped)
    result = result(instance_of(RangeType, "range"))
    syntax = "$lower `:` $upper `:` $step attr-dict `:` type($result)"
