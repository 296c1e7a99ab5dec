"""The convolution and the poolings of 2021, which took any number of dimensions and could pad their image."""

import math
from collections.abc import Sequence
from functools import cached_property
from typing import ClassVar, Self

from pyopt.dialects.linalg.arithmetic import Arithmetic
from pyopt.dialects.linalg.clauses import read_call, spell_call
from pyopt.dialects.linalg.convolutions import FEWER_LAYOUTS, StepsKind
from pyopt.dialects.linalg.named import Implied
from pyopt.dialects.linalg.structured import element_type_of, shape_of
from pyopt.ir.affine_expr import AffineExpr
from pyopt.ir.affine_map import AffineMap, affine_dims
from pyopt.ir.attributes import Attribute
from pyopt.ir.constraints import AnyFloat, RankedMemRef, SignlessInteger
from pyopt.ir.elements import number_attr
from pyopt.ir.fields import optional_attribute, variadic_operand
from pyopt.ir.graph import Region, Value
from pyopt.ir.types import IntegerType, i64
from pyopt.syntax.attributes.constraints import IntegerKind, ListKind
from pyopt.syntax.printing.printer import Printer
from pyopt.syntax.reading.reader import Reader

_NumberBuffer = RankedMemRef.of(AnyFloat | SignlessInteger)
_PositiveSteps = ListKind(IntegerKind(i64, least=1))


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
