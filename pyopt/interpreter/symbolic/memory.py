"""Buffers, and the views of them that memrefs are.

Memory is a log of accesses, each with the condition on which it happens. A load gives the last write that hits its
address, or else what was there at the start. So no size needs to be small, or known. All arguments lie in one `Space`
at addresses that the solver chooses, which covers every way in which they may overlap.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import z3

from pyopt.interpreter.memory.aggregates import size_of
from pyopt.interpreter.symbolic.frames import Frame, Run
from pyopt.interpreter.symbolic.lanes import (
    Lane,
    Reference,
    Symbolic,
    first_that_holds,
    from_lanes,
    lanes_in,
    regrouped,
    shape_of,
    width_of,
)
from pyopt.interpreter.symbolic.table import NoEncoding
from pyopt.interpreter.symbolic.terms import (
    FALSE,
    TRUE,
    Bits,
    Condition,
    all_of,
    any_of,
    choose,
    folded,
    index_constant,
    is_below,
    negated,
    resized,
)
from pyopt.ir.operation import Op
from pyopt.ir.shaped import MemRefType
from pyopt.ir.types import Type

ZERO = index_constant(0)


@dataclass(frozen=True, eq=False)
class Space:
    """Memory that no other overlaps. Its addresses count cells, of which each scalar in it takes a whole number."""

    cell_size: int  # in bytes
    initial: Callable[[Bits], Lane]

    @staticmethod
    def uninitialized(op: Op, scalar: Type) -> "Space":
        width_of(scalar)
        size = size_of(op, scalar)
        return Space(size, lambda _: Lane(z3.BitVecVal(0, 8 * size), TRUE))

    def cells(self, size: int) -> int:
        if size % self.cell_size:
            raise NoEncoding("reaches into a part of an element, which has no encoding")
        return size // self.cell_size


@dataclass(frozen=True, eq=False)
class Buffer:
    """An argument or an allocation. Unless it is empty, there is memory from `base + first` to `base + last`."""

    space: Space
    base: Bits
    first: Bits
    last: Bits
    is_empty: Condition = FALSE


class Access(NamedTuple):
    """Of one scalar."""

    buffer: Buffer
    addresses: Sequence[Bits]
    type: Type
    condition: Condition
    written: Sequence[Lane] = ()  # for each cell; none for a load


def cell_at(run: Run, space: Space, address: Bits) -> Lane:
    """What is there after all writes so far."""
    cases = []
    for access in reversed(run.accesses):
        if access.written and access.buffer.space is space:
            for place, cell in zip(access.addresses, access.written, strict=True):
                run.spend()
                cases.append((all_of(access.condition, folded(place == address)), cell))
        if cases and cases[-1][0] is TRUE:
            break
    found: Lane = first_that_holds([*cases, (TRUE, space.initial(address))])
    return found


def _access(frame: Frame, buffer: Buffer, offset: Bits, scalar: Type) -> Access:
    frame.undefined_if(frame.run.freed.get(buffer, FALSE))
    count = buffer.space.cells(size_of(frame.op, scalar))
    frame.run.spend(count)
    return Access(buffer, [folded(buffer.base + offset + cell) for cell in range(count)], scalar, frame.reach)


def _lane_offsets(op: Op, space: Space, offset: Bits, type: Type) -> list[Bits]:
    shape = shape_of(type)
    if len(shape) > 1 or (shape and width_of(type.scalar) % 8):
        raise NoEncoding(f"has a '{type}' in memory, whose layout has no encoding")
    return [offset + lane * space.cells(size_of(op, type.scalar)) for lane in range(math.prod(shape))]


def load(frame: Frame, buffer: Buffer, offset: Bits, type: Type) -> Symbolic:
    """A scalar or a vector, at an offset in cells."""
    width, lanes = width_of(type.scalar), []
    for place in _lane_offsets(frame.op, buffer.space, offset, type):
        frame.run.accesses.append(access := _access(frame, buffer, place, type.scalar))
        cells = [cell_at(frame.run, buffer.space, address) for address in access.addresses]
        (padded,) = regrouped(cells, 8 * size_of(frame.op, type.scalar))
        lanes.append(Lane(resized(padded.bits, width), padded.poison))
    return from_lanes(frame.op, type, lanes)


def store(frame: Frame, buffer: Buffer, offset: Bits, type: Type, value: Symbolic) -> None:
    width_of(type.scalar)
    for place, lane in zip(_lane_offsets(frame.op, buffer.space, offset, type), lanes_in(value), strict=True):
        padded = Lane(resized(lane.bits, 8 * size_of(frame.op, type.scalar), is_signed=False), lane.poison)
        cells = regrouped([padded], 8 * buffer.space.cell_size)
        frame.run.accesses.append(_access(frame, buffer, place, type.scalar)._replace(written=cells))


@dataclass(frozen=True, eq=False)
class View(Reference):
    """A memref. Its offset and strides count elements."""

    buffer: Buffer
    element: Type
    offset: Bits
    shape: tuple[Bits, ...]
    strides: tuple[Bits, ...]

    @staticmethod
    def whole(
        op: Op, type: MemRefType, space: Space, base: Bits, shape: Sequence[Bits], layout: Sequence[Bits] = ()
    ) -> "View":
        """A view of a buffer of its own. `layout` has the offset and the strides, unless they are row-major."""
        row_major = [folded(math.prod(shape[axis + 1 :], start=index_constant(1))) for axis in range(type.rank)]
        offset, *strides = layout or [ZERO, *row_major]
        last = offset + sum((size - 1) * stride for size, stride in zip(shape, strides, strict=True))
        cells, is_empty = space.cells(size_of(op, type.element)), any_of(*(folded(size == 0) for size in shape))
        buffer = Buffer(space, base, folded(offset * cells), folded((last + 1) * cells - 1), is_empty)
        return View(buffer, type.element, offset, tuple(shape), tuple(strides))

    def cells(self, op: Op) -> int:
        """How many an element takes."""
        return self.buffer.space.cells(size_of(op, self.element))

    def position(self, indices: Sequence[Bits]) -> Bits:
        return self.offset + sum(index * stride for index, stride in zip(indices, self.strides, strict=True))

    def load(self, frame: Frame, indices: Sequence[Bits]) -> Symbolic:
        return load(frame, self.buffer, self._place(frame, indices), self.element)

    def store(self, frame: Frame, indices: Sequence[Bits], value: Symbolic, condition: Condition = TRUE) -> None:
        with frame.under(condition):
            store(frame, self.buffer, self._place(frame, indices), self.element, value)

    def _place(self, frame: Frame, indices: Sequence[Bits]) -> Bits:
        frame.undefined_if(negated(all_of(*map(is_below, indices, self.shape))))
        return self.position(indices) * self.cells(frame.op)

    def merged(self, condition: Condition, other: Self) -> Self:
        if self.buffer is not other.buffer or len(self.shape) != len(other.shape):
            raise NoEncoding("picks between different buffers, which has no encoding")
        shape = tuple(choose(condition, *pair) for pair in zip(self.shape, other.shape, strict=True))
        strides = tuple(choose(condition, *pair) for pair in zip(self.strides, other.strides, strict=True))
        return replace(self, offset=choose(condition, self.offset, other.offset), shape=shape, strides=strides)


@dataclass(frozen=True, eq=False)
class Pointer(Reference):
    """One of LLVM or SPIR-V. Its offset counts cells."""

    buffer: Buffer
    offset: Bits = ZERO
    poison: Condition = FALSE

    def moved(self, index: Lane, size: int) -> "Pointer":
        """By so many times a size in bytes."""
        distance = resized(index.bits, self.offset.size()) * self.buffer.space.cells(size)
        return Pointer(self.buffer, folded(self.offset + distance), any_of(self.poison, index.poison))

    def is_within(self, cells: int) -> Condition:
        """Whether so many cells from here on are known to be memory."""
        buffer, end = self.buffer, self.offset + (cells - 1)
        is_inside = z3.And(buffer.first <= self.offset, self.offset <= end, end <= buffer.last)
        return all_of(negated(buffer.is_empty), folded(is_inside))

    def load(self, frame: Frame, type: Type) -> Symbolic:
        self._check(frame, type)
        return load(frame, self.buffer, self.offset, type)

    def store(self, frame: Frame, type: Type, value: Symbolic) -> None:
        self._check(frame, type)
        store(frame, self.buffer, self.offset, type, value)

    def _check(self, frame: Frame, type: Type) -> None:
        width_of(type.scalar)
        cells = math.prod(shape_of(type)) * self.buffer.space.cells(size_of(frame.op, type.scalar))
        frame.undefined_if(any_of(self.poison, negated(self.is_within(cells))))

    def merged(self, condition: Condition, other: Self) -> Self:
        if self.buffer is not other.buffer:
            raise NoEncoding("picks between different buffers, which has no encoding")
        offset, poison = choose(condition, self.offset, other.offset), choose(condition, self.poison, other.poison)
        return replace(self, offset=offset, poison=poison)

    def poisoned(self, condition: Condition) -> Self:
        return replace(self, poison=any_of(self.poison, condition))


def as_pointer(value: Symbolic) -> Pointer:
    if not isinstance(value, Pointer):
        raise NoEncoding("has no encoding on a pointer that is only poison")
    return value
