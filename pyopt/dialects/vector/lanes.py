"""Ops that take lanes out of vectors, and put vectors together from lanes."""

from collections.abc import Sequence
from typing import Any, Self

from pyopt.dialects.vector.shapes import (
    Dim,
    FixedVector,
    FlatVector,
    ProperVector,
    SameElements,
    dense_since,
    dims_of,
    rank_of,
    vector_of,
    vector_or_scalar,
)
from pyopt.editions import Change
from pyopt.ir.constraints import AnyVector, Index
from pyopt.ir.fields import attribute, operand, result, variadic_operand, variadic_result
from pyopt.ir.graph import Value
from pyopt.ir.indices import StaticOrDynamic, join_mixed, split_mixed
from pyopt.ir.operation import Op
from pyopt.ir.shaped import VectorType
from pyopt.ir.traits import Derived, Pure, SameTypes, element_of
from pyopt.ir.types import Type
from pyopt.syntax.attributes.constraints import I64ArrayKind, OffsetsKind

DENSE_POSITIONS = Change("2023-07-31", "positions in vectors as dense arrays")
DYNAMIC_POSITIONS = Change("2023-09-18", "dynamic positions in vector.extract and vector.insert")
EXTRACT_SHOWS_RESULT = Change("2023-09-28", "vector.extract spells its result type")
INTERLEAVE_SHOWS_RESULT = Change("2024-05-27", "vector.interleave spells its result type")
FROM_ELEMENTS = Change("2024-06-19", "vector.from_elements")
DENSE_SHUFFLE_MASKS = Change("2024-07-30", "the mask of vector.shuffle as a dense array")
POISON_POSITIONS = Change("2025-01-28", "the position -1 gives poison")
TO_ELEMENTS = Change("2025-06-18", "vector.to_elements")

POISON_INDEX = -1  # as a position, or in a shuffle's mask

_PositionKind = dense_since(DENSE_POSITIONS, OffsetsKind)
_MAX_ELEMENT_RESULTS = 1 << 20  # a few characters of text must not ask for more values than memory holds


class Positioned(Op, traits=(Pure,)):
    """An op that addresses a lane, or a trailing part of a vector, by its leading indices."""

    dynamic_position: tuple[Value, ...]
    static_position: tuple[int | None, ...]

    @property
    def position(self) -> list[StaticOrDynamic]:
        return join_mixed(self.dynamic_position, self.static_position)

    def set_position(self, position: Sequence[StaticOrDynamic]) -> None:
        dynamic, self.static_position = split_mixed(position)
        if dynamic or self.dynamic_position:
            self.dynamic_position = tuple(dynamic)

    @property
    def fixed_position(self) -> tuple[int, ...] | None:
        """The position, if each index is a number and none is poison."""
        position: tuple[Any, ...] = self.static_position
        return None if None in position or POISON_INDEX in position else position

    def verify_position(self, whole: VectorType, part: Type) -> None:
        if isinstance(part, VectorType) and not part.rank:
            raise self.error("expected a scalar instead of a 0-d vector")
        if self.static_position.count(None) != len(self.dynamic_position):
            raise self.error("expected one operand for each dynamic position")
        if len(self.static_position) > whole.rank:
            raise self.error("expected position attribute of rank no greater than vector rank")
        for number, (index, size) in enumerate(zip(self.static_position, whole.shape, strict=False), 1):
            if index is not None and not POISON_INDEX <= index < size:
                raise self.error(f"expected position #{number} to be in [0, {size}) or poison (-1), but got {index}")


class Extract(Positioned, name="vector.extract", traits=(SameElements("source", "result"),)):
    """The lane or the trailing part of a vector at a position."""

    source = operand(AnyVector)
    dynamic_position = variadic_operand(Index)
    static_position = attribute(_PositionKind, was=(DYNAMIC_POSITIONS, "position"))
    result = result()
    syntax = "$source `` mixed($dynamic_position, $static_position) attr-dict `:` type($result) `from` type($source)"
    older_syntax = {
        EXTRACT_SHOWS_RESULT: "$source `` mixed($dynamic_position, $static_position) attr-dict `:` type($source)"
    }

    @classmethod
    def build(cls, source: Value, position: Sequence[StaticOrDynamic]) -> Self:
        dynamic, static = split_mixed(position)
        return cls(source, dynamic, static_position=static)

    @property
    def is_exact(self) -> bool:
        """Whether the result has the rank that the position leaves, as it has unless it is one lane in disguise."""
        return len(self.static_position) + rank_of(self.result.type) == self.source.type.rank

    def infer_result_types(self) -> Sequence[Type]:
        whole = self.source.type
        part = vector_or_scalar(dims_of(whole)[len(self.static_position) :], whole.element)
        one_lane = (whole.element, VectorType((1,), whole.element))  # MLIR takes either for the other
        return self.result_types if self.results and part in one_lane and self.result.type in one_lane else [part]

    def verify(self) -> None:
        self.verify_position(self.source.type, self.result.type)


class Insert(Positioned, name="vector.insert", traits=(SameElements("value", "dest"), SameTypes("dest", "result"))):
    """A vector with the lane or the trailing part at a position replaced."""

    value = operand()
    dest = operand(AnyVector)
    dynamic_position = variadic_operand(Index)
    static_position = attribute(_PositionKind, was=(DYNAMIC_POSITIONS, "position"))
    result = result(AnyVector)
    syntax = "$value `,` $dest mixed($dynamic_position, $static_position) attr-dict `:` type($value) `into` type($dest)"

    @classmethod
    def build(cls, value: Value, dest: Value, position: Sequence[StaticOrDynamic]) -> Self:
        dynamic, static = split_mixed(position)
        return cls(value, dest, dynamic, static_position=static)

    def verify(self) -> None:
        whole, depth = self.dest.type, len(self.static_position)
        self.verify_position(whole, self.value.type)
        if depth + rank_of(self.value.type) != whole.rank:
            raise self.error("expected position attribute rank + source rank to match dest vector rank")

    @property
    def fills_position(self) -> bool:
        """Whether the value has the shape of the part that it replaces, which MLIR doesn't demand."""
        return dims_of(self.value.type) == dims_of(self.dest.type)[len(self.static_position) :]


class FromElements(
    Op, name="vector.from_elements", traits=(Pure, element_of("elements", "result")), since=FROM_ELEMENTS
):
    """A vector of the given scalars, in row-major order."""

    elements = variadic_operand()
    result = result(FixedVector)
    syntax = "$elements attr-dict `:` type($result)"

    def verify(self) -> None:
        if len(self.elements) != (count := self.result.type.element_count):
            raise self.error(f"expected {count} elements, but got {len(self.elements)}")


class ToElements(Op, name="vector.to_elements", traits=(Pure,), since=TO_ELEMENTS):
    """All lanes of a vector, in row-major order."""

    source = operand(AnyVector)
    elements = variadic_result()
    syntax = "$source attr-dict `:` type($source)"

    def infer_result_types(self) -> Sequence[Type]:
        if self.source.type.element_count > _MAX_ELEMENT_RESULTS:
            raise self.error(f"may have only {_MAX_ELEMENT_RESULTS} results")
        return [self.source.type.element] * self.source.type.element_count


class Step(Op, name="vector.step", traits=(Pure,), since=Change("2024-07-04", "vector.step")):
    """The indices 0, 1, 2 and so on."""

    result = result(FlatVector.of(Index))
    syntax = "attr-dict `:` type($result)"


class Shuffle(Op, name="vector.shuffle", traits=(Pure, SameElements("lhs", "rhs", "result"))):
    """Picks along the first dimension of two vectors, where the entries of `rhs` are numbered after those of `lhs`."""

    lhs = operand(FixedVector)
    rhs = operand(FixedVector)
    mask = attribute(dense_since(DENSE_SHUFFLE_MASKS, I64ArrayKind))
    result = result(ProperVector)
    syntax = "$lhs `,` $rhs $mask attr-dict `:` type($lhs) `,` type($rhs)"

    @property
    def lengths(self) -> tuple[int, int]:
        """How many entries each operand has to pick from."""
        lhs, rhs = self.lhs.type, self.rhs.type
        return (lhs.shape[0], rhs.shape[0]) if lhs.rank else (1, 1)

    def infer_result_types(self) -> Sequence[Type]:
        if not self.mask:
            raise self.error("invalid mask length")
        return [VectorType((len(self.mask), *self.lhs.type.shape[1:]), self.lhs.type.element)]

    def verify(self) -> None:
        lhs, rhs = self.lhs.type, self.rhs.type
        if lhs.rank != rhs.rank:
            raise self.error("rank mismatch")
        if lhs.shape[1:] != rhs.shape[1:]:
            raise self.error("dimension mismatch")
        limit = sum(self.lengths)
        for number, index in enumerate(self.mask, 1):
            if not POISON_INDEX <= index < limit:
                raise self.error(f"mask index #{number} out of range")


def _doubled(type: VectorType) -> Type:
    *outer, last = dims_of(type) or [Dim(1)]
    return vector_of([*outer, last._replace(size=last.size * 2)], type.element)


def _halved(type: VectorType) -> Type:
    *outer, last = dims_of(type)
    if last.size % 2:
        raise ValueError("expected an even number of elements in the last dimension")
    return vector_of([*outer, last._replace(size=last.size // 2)], type.element)


class Interleave(
    Op,
    name="vector.interleave",
    traits=(Pure, SameTypes("lhs", "rhs"), Derived("result", "lhs", _doubled, "the result is twice as wide")),
    since=Change("2024-02-13", "vector.interleave"),
):
    """Alternates the lanes of two vectors along the last dimension."""

    lhs = operand(AnyVector)
    rhs = operand(AnyVector)
    result = result(ProperVector)
    syntax = "$lhs `,` $rhs attr-dict `:` type($lhs) `->` type($result)"
    older_syntax = {INTERLEAVE_SHOWS_RESULT: "$lhs `,` $rhs attr-dict `:` type($lhs)"}


class Deinterleave(
    Op,
    name="vector.deinterleave",
    traits=(Pure, SameTypes("even", "odd"), Derived("even", "source", _halved, "the results are half as wide")),
    since=Change("2024-05-23", "vector.deinterleave"),
):
    """Parts the even lanes of the last dimension from the odd ones."""

    source = operand(ProperVector)
    even = result(ProperVector)
    odd = result(ProperVector)
    syntax = "$source attr-dict `:` type($source) `->` type($even)"

    def result_names(self) -> Sequence[str]:
        return ["res1", "res2"]
