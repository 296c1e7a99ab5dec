"""Reads and writes arrays of lanes at symbolic indices. For the length of an op, a tensor is like a view."""

from collections.abc import Iterator, Sequence
from itertools import product

import numpy as np

from pyopt.interpreter.symbolic.frames import Frame
from pyopt.interpreter.symbolic.lanes import MOST_LANES, Symbolic, first_that_holds, merged, poison_value
from pyopt.interpreter.symbolic.memory import View
from pyopt.interpreter.symbolic.table import NoEncoding
from pyopt.interpreter.symbolic.terms import (
    TRUE,
    Bits,
    Condition,
    all_of,
    folded,
    index_constant,
    is_below,
    is_constant,
    negated,
)
from pyopt.interpreter.values import Array
from pyopt.ir.graph import Value
from pyopt.ir.types import Type


def points_of(shape: Sequence[int]) -> list[tuple[int, ...]]:
    if np.prod(shape, dtype=object) > MOST_LANES:
        raise NoEncoding(f"has the shape {list(shape)}, and the limit is {MOST_LANES} elements")
    return list(product(*map(range, shape))) if all(shape) else []


class Tensor:
    """Fewer indices than there are dimensions name a part. A store changes a copy of the array."""

    def __init__(self, array: Array, element: Type) -> None:
        self.array, self.element = array.copy(), element
        self.shape = tuple(map(index_constant, array.shape))

    def contains(self, indices: Sequence[Bits]) -> Condition:
        return all_of(*map(is_below, indices, self.shape))

    def load(self, frame: Frame, indices: Sequence[Bits]) -> Symbolic:
        frame.undefined_if(negated(self.contains(indices)))
        return self.part(frame, indices)

    def store(self, frame: Frame, indices: Sequence[Bits], value: Symbolic, condition: Condition = TRUE) -> None:
        frame.undefined_if(all_of(condition, negated(self.contains(indices))))
        self.replace(frame, indices, value, condition)

    def part(self, frame: Frame, indices: Sequence[Bits]) -> Symbolic:
        """Out of bounds, it is any."""
        if cases := [(hits, self.array[place]) for hits, place in self._places(frame, indices)]:
            return first_that_holds(cases)
        blank, rest = poison_value(frame.op, self.element), self.array.shape[len(indices) :]
        return np.full(rest, blank, object) if rest else blank

    def replace(self, frame: Frame, indices: Sequence[Bits], value: Symbolic, condition: Condition = TRUE) -> None:
        """Out of bounds, it does nothing."""
        for hits, place in self._places(frame, indices):
            self.array[place] = merged(all_of(condition, hits), value, self.array[place])

    def _places(self, frame: Frame, indices: Sequence[Bits]) -> Iterator[tuple[Condition, tuple[int, ...]]]:
        for choice in product(*map(_candidates, map(folded, indices), self.array.shape)):
            frame.run.spend()
            yield all_of(*(hits for hits, _ in choice)), tuple(position for _, position in choice)


def _candidates(index: Bits, size: int) -> list[tuple[Condition, int]]:
    if is_constant(index):
        return [(TRUE, index.as_long())] if index.as_long() < size else []
    return [(index == position, position) for position in range(size)]


def shaped(frame: Frame, value: Value) -> View | Tensor:
    """A memref, or a copy of a tensor."""
    found = frame[value]
    return found if isinstance(found, View) else Tensor(found, value.type.scalar)


def new_tensors(target: View | Tensor) -> list[Array]:
    """The results of an op that has one if its destination is a tensor."""
    return [target.array] if isinstance(target, Tensor) else []
