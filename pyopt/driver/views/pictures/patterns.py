"""Finds the pattern in what some workgroups of a grid wrote, so that the others need not be run.

A *unit* is a workgroup or, where ids are flattened and taken apart again, one writer. In a pattern each unit writes the
tile of the first, shifted and cut off at the edges. Its number is taken apart into digits, and each digit moves the
tile by its own step.
"""

import itertools
import math
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from pyopt.driver.views.pictures.owners import NOBODY, Owners
from pyopt.interpreter.memory.races import Triple
from pyopt.interpreter.values import Array

_MOST_OVERHANG = 4  # how many times larger than the buffer the tiles of all units may be
_MOST_GUESSES = 4
_ENDLESS = 1 << 62


class _Digit(NamedTuple):
    radix: int
    step: Array  # a distance along each axis of the buffer


class _Pattern(NamedTuple):
    """A writer's *code* counts through the whole grid. `span` is how many codes a unit has."""

    shape: tuple[int, ...]  # the buffer's, or one row
    span: int
    tile: Array  # a row of indices for each element
    codes: Array  # for each element of the tile
    digits: Sequence[_Digit]  # the fastest first

    def written_by(self, units: Array) -> Array:
        """The code of each element after these units have run."""
        shifts, rest = np.zeros((len(units), len(self.shape)), int), units
        for radix, step in self.digits:
            rest, digit = np.divmod(rest, radix)
            shifts += digit[:, None] * step
        indices = [shifts[:, None, axis] + self.tile[:, axis] for axis in range(len(self.shape))]
        is_inside = np.all([(it >= 0) & (it < size) for it, size in zip(indices, self.shape, strict=True)], axis=0)
        codes = np.full(self.shape, NOBODY)
        codes[tuple(it[is_inside] for it in indices)] = (units[:, None] * self.span + self.codes)[is_inside]
        return codes


def extended(owners: Owners, ran: Collection[int], count: Triple) -> Owners | None:
    """The owners after all workgroups, if a pattern gives exactly what those with the ranks `ran` wrote."""
    crew = len(owners.cast)
    codes = np.where(owners.workgroups == NOBODY, NOBODY, owners.workgroups.astype(int) * crew + owners.writers)
    for shape, span in itertools.product(dict.fromkeys([codes.shape, (codes.size,)]), dict.fromkeys([crew, 1])):
        units = np.arange(math.prod(count) * crew // span).reshape(math.prod(count), -1)
        for pattern in itertools.islice(_guesses(codes.reshape(shape), span), _MOST_GUESSES):
            is_modest = len(pattern.tile) * units.size <= _MOST_OVERHANG * codes.size
            if is_modest and np.array_equal(pattern.written_by(units[list(ran)].ravel()).ravel(), codes.ravel()):
                whole = pattern.written_by(units.ravel()).reshape(codes.shape)
                return Owners(whole // crew, np.where(whole == NOBODY, NOBODY, whole % crew), owners.cast)
    return None


def _guesses(codes: Array, span: int) -> Iterator[_Pattern]:
    written = np.argwhere(codes != NOBODY)
    units = codes[tuple(written.T)] // span
    numbers, firsts = np.unique(units, return_index=True)
    if (tile := written[units == 0]).size:
        for digits in _digits(numbers, written[firsts] - tile[0], np.array(codes.shape) - tile[0]):
            yield _Pattern(codes.shape, span, tile, codes[tuple(tile.T)], digits)


def _digits(numbers: Array, shifts: Array, room: Array) -> Iterator[list[_Digit]]:
    """The ways to take the rising `numbers` apart that give their `shifts`.

    A digit starts over where the shifts stop growing evenly. If the sample misses that place, it may be the edge.
    """
    if not numbers.any():
        yield []
        return
    first = np.flatnonzero(numbers)[0]
    step = shifts[first] // numbers[first]
    uneven = numbers[(shifts != numbers[:, None] * step).any(axis=1)]
    if not uneven.size:
        yield [_Digit(_ENDLESS, step)]
        return
    for radix in sorted({int(uneven[0]), _steps_within(room, step)} - {1}):
        higher, digit = np.divmod(numbers, radix)
        rest = shifts - digit[:, None] * step
        if not np.diff(rest, axis=0)[np.diff(higher) == 0].any():
            yield from ([_Digit(radix, step), *more] for more in _digits(higher, rest, room))


def _steps_within(room: Array, step: Array) -> int:
    counts = -(-room[step > 0] // step[step > 0])
    return int(counts.min()) if counts.size else 1


def neighbours(count: Triple) -> list[int]:
    """The ranks of the workgroups next to the first along x, y and z. Where there is none, its own."""
    return [math.prod(count[:axis]) if extent > 1 else 0 for axis, extent in enumerate(count)]


def covering_count(owners: Owners, count: Triple) -> Triple | None:
    """How many workgroups along x, y and z start in the buffer, if they go on as the first ones do."""
    tiles = [np.argwhere(owners.workgroups == rank) for rank in (0, *neighbours(count))]
    if NOBODY not in owners.workgroups or not all(map(len, tiles)):
        return None
    origin, *others = (tile[0] for tile in tiles)
    return tuple(_steps_within(np.array(owners.workgroups.shape) - origin, it - origin) for it in others)
