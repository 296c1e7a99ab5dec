"""What the ops share that name a part of a tensor or memref as `[offsets] [sizes] [strides]`."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

from pyopt.editions import Change, current_edition
from pyopt.ir.effects import integer_of
from pyopt.ir.fields import attribute
from pyopt.ir.graph import Value
from pyopt.ir.indices import StaticOrDynamic, join_mixed, split_mixed
from pyopt.ir.layouts import Extent
from pyopt.ir.operation import Op
from pyopt.ir.shaped import Shape, ShapedType, spell_shape
from pyopt.support.diagnostics import plural
from pyopt.syntax.attributes.constraints import DYNAMIC, OffsetsKind, SizesKind

SLICES_IN_BOUNDS = Change("2025-03-24", "a slice that is known to be out of bounds is an error")

SLICE_SYNTAX = "mixed($offsets, $static_offsets) mixed($sizes, $static_sizes) mixed($strides, $static_strides)"


def static_part(items: Sequence[StaticOrDynamic]) -> Shape:
    """The list with `None` for each value."""
    return split_mixed(items)[1]


def with_constants(
    items: Sequence[StaticOrDynamic], fits: Callable[[int], bool] = lambda number: number >= 0
) -> list[StaticOrDynamic]:
    """The list with an `int` for each constant that `fits` in a type: by default, each that isn't negative."""
    return [number if (number := integer_of(item)) is not None and fits(number) else item for item in items]


def all_equal(items: Sequence[StaticOrDynamic], number: int) -> bool:
    return all(integer_of(item) == number for item in items)


class Slice(NamedTuple):
    """In each dimension, `size` elements that lie `stride` apart, from `offset` on."""

    offsets: Sequence[StaticOrDynamic]
    sizes: Sequence[StaticOrDynamic]
    strides: Sequence[StaticOrDynamic]

    def fields(self) -> dict[str, Any]:
        """The arguments that give an op this slice."""
        fields: dict[str, Any] = {}
        for name, items in zip(self._fields, self, strict=True):
            fields[name], fields[f"static_{name}"] = split_mixed(items)
        return fields

    def with_constants(self) -> "Slice":
        strides = with_constants(self.strides, lambda stride: stride not in (0, DYNAMIC))
        return Slice(with_constants(self.offsets), with_constants(self.sizes), strides)

    def covers(self, shape: Shape) -> bool:
        """Whether the slice is known to be the whole of `shape`."""
        same_sizes = None not in shape and tuple(map(integer_of, self.sizes)) == shape
        return same_sizes and all_equal(self.offsets, 0) and all_equal(self.strides, 1)

    def avoids(self, other: "Slice") -> bool:
        """Whether, along some dimension, one of the two is known to end before the other starts."""
        spans = zip(self._spans(), other._spans(), strict=True)
        return any(mine and theirs and (max(mine) < min(theirs) or max(theirs) < min(mine)) for mine, theirs in spans)

    def _spans(self) -> Iterator[tuple[int, int] | None]:
        """For each dimension, the first and the last index, where these are constants."""
        for numbers in zip(*self, strict=True):
            match [integer_of(number) for number in numbers]:
                case [int(offset), int(size), int(stride)]:
                    yield offset, offset + (size - 1) * stride
                case _:
                    yield None

    def fits(self, shape: Shape) -> bool:
        """Whether an op may state this slice of `shape`."""
        return not (current_edition().has(SLICES_IN_BOUNDS) and self.overrun(shape))

    def overrun(self, shape: Shape) -> str | None:
        """How the slice is known to leave `shape`, if it is."""
        for dim, (extent, offset, size, stride) in enumerate(zip(shape, *map(static_part, self), strict=True)):
            if extent is None or offset is None:
                continue
            if offset >= extent:
                return f"offset {dim} is out-of-bounds: {offset} >= {extent}"
            if size is not None and stride is not None and (last := offset + (size - 1) * stride) >= extent:
                return f"slice along dimension {dim} runs out-of-bounds: {last} >= {extent}"
        return None


def find_dropped_dims(
    full: Shape, reduced: Shape, full_strides: Sequence[Extent] = (), reduced_strides: Sequence[Extent] = ()
) -> tuple[int, ...] | None:
    """The dimensions of size 1 without which `full` is `reduced`, outermost where there is a choice.

    If strides are given, those of the dimensions that stay must match too.
    """
    dropped, unmatched = [], len(reduced)
    for dim in reversed(range(len(full))):
        same_size = unmatched > 0 and full[dim] == reduced[unmatched - 1]
        if same_size and (not full_strides or full_strides[dim] == reduced_strides[unmatched - 1]):
            unmatched -= 1
        elif full[dim] == 1:
            dropped.append(dim)
        else:
            return None
    return None if unmatched else tuple(reversed(dropped))


def check_mixed(op: Op, what: str, values: Sequence[Value], static: Shape, count: int) -> None:
    """Checks that a mixed list has `count` entries, and an operand for each gap."""
    if len(static) != count:
        raise op.error(f"expected {plural(count, f'{what} value')}, got {len(static)}")
    if static.count(None) != len(values):
        raise op.error(f"expected {plural(static.count(None), f'dynamic {what} value')}, got {len(values)}")


class SliceOp(Op):
    """A base for ops with a slice. Each declares the operands `offsets`, `sizes` and `strides` in its own place."""

    offsets: tuple[Value, ...]
    sizes: tuple[Value, ...]
    strides: tuple[Value, ...]
    static_offsets = attribute(OffsetsKind)
    static_sizes = attribute(SizesKind)
    static_strides = attribute(OffsetsKind)

    @property
    def mixed_offsets(self) -> list[StaticOrDynamic]:
        return join_mixed(self.offsets, self.static_offsets)

    @property
    def mixed_sizes(self) -> list[StaticOrDynamic]:
        return join_mixed(self.sizes, self.static_sizes)

    @property
    def mixed_strides(self) -> list[StaticOrDynamic]:
        return join_mixed(self.strides, self.static_strides)

    @property
    def slice(self) -> Slice:
        return Slice(self.mixed_offsets, self.mixed_sizes, self.mixed_strides)

    @property
    def part_type(self) -> ShapedType:
        """The type of the slice, which may lack dimensions of size 1."""
        raise NotImplementedError

    @property
    def dropped_dims(self) -> tuple[int, ...]:
        return find_dropped_dims(self.static_sizes, self.part_type.shape) or ()

    @property
    def part_sizes(self) -> list[StaticOrDynamic]:
        """The size of each dimension of `part_type`."""
        dropped = self.dropped_dims
        return [size for dim, size in enumerate(self.mixed_sizes) if dim not in dropped]

    def verify_lists(self, rank: int, offset_count: int | None = None) -> None:
        check_mixed(self, "offset", self.offsets, self.static_offsets, offset_count or rank)
        check_mixed(self, "size", self.sizes, self.static_sizes, rank)
        check_mixed(self, "stride", self.strides, self.static_strides, rank)
        for what, numbers in (("offsets", self.static_offsets), ("sizes", self.static_sizes)):
            if (least := min(filter(None, numbers), default=0)) < 0:
                raise self.error(f"expected {what} to be non-negative, but got {least}")

    def verify_slice_of(self, whole: ShapedType) -> None:
        """Checks the lists against `whole`, and `part_type` against both."""
        self.verify_lists(whole.rank)
        part = self.part_type
        if part.element is not whole.element:
            raise self.error(f"expected element type to be '{whole.element}'")
        if find_dropped_dims(self.static_sizes, part.shape) is None:
            expected = f"{spell_shape(self.static_sizes)}{whole.element}"
            raise self.error(f"expected a slice of shape {expected} or a rank-reduced version, but got '{part}'")
        if current_edition().has(SLICES_IN_BOUNDS) and (overrun := self.slice.overrun(whole.shape)):
            raise self.error(overrun)
