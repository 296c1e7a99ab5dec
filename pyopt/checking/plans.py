"""Decides what kind of inputs each trial gets. The order matters, since a costly function gets only the first few."""

from collections.abc import Iterator, Sequence
from itertools import chain, islice, zip_longest
from typing import Literal, NamedTuple

Style = Literal["indices", "small", "zeros", "edges", "any", "wide", "constants", "mixed", "landmarks", "sizes"]

_STYLES: Sequence[Style] = (
    "indices", "mixed", "small", "zeros", "edges", "indices", "any", "constants", "edges", "wide",
)  # fmt: skip
_SIZES = (5, 3, 1, 7, 0, 2, 11, 4, 35)  # few are multiples of a tile
_FIRST = 3  # random trials, before the others join in
_RANDOM_TRIALS, _LANDMARK_TRIALS = 80, 140
_SEPARATE_SIZES = 4  # that get a turn at being the only large one


class Plan(NamedTuple):
    """`size` is that of every dynamic dimension, unless `sizes_differ` or there is an `only_large` one."""

    seed: int = 0
    style: Style = "indices"
    size: int = _SIZES[0]
    sizes_differ: bool = False
    only_large: int | None = None  # counts the free sizes in the order in which they are needed
    step: int = 0  # how far the style "landmarks" has come
    is_strided: bool = False  # whether dynamic offsets and strides leave gaps
    is_aliased: bool = False  # whether arguments share a buffer where they may


def plans(tiles: Sequence[int], free_sizes: int) -> Iterator[Plan]:
    """Takes turns between random values, the landmarks one by one, and sizes around multiples of the tiles."""
    random = map(_random_plan, range(_RANDOM_TRIALS))
    landmarks = (Plan(style="landmarks", step=step, size=_SIZES[step % 4]) for step in range(_LANDMARK_TRIALS))
    first = list(islice(random, _FIRST))
    turns = zip_longest(_around_tiles(tiles, free_sizes), landmarks, random)
    for seed, plan in enumerate(filter(None, chain(first, *turns))):
        yield plan._replace(seed=seed)


def _random_plan(number: int) -> Plan:
    """Equal sizes suit most functions, so every other trial has them."""
    return Plan(
        style=_STYLES[(number + number // len(_STYLES)) % len(_STYLES)],
        size=_SIZES[number // 2 % len(_SIZES)],
        sizes_differ=number % 2 == 1,
        is_strided=number % 4 in (1, 2),
        is_aliased=number % 3 == 2,
    )


def _around_tiles(tiles: Sequence[int], free_sizes: int) -> Iterator[Plan]:
    """One large size at a time keeps a deep nest cheap. All at once suit a function that needs them equal."""
    turns = [*range(min(free_sizes, _SEPARATE_SIZES)), None] if free_sizes > 1 else [None] * free_sizes
    for multiple, rest in ((1, 1), (1, 0), (2, 0), (2, 3), (1, -1), (3, 1)):
        for tile in tiles:
            yield from (Plan(style="sizes", size=multiple * tile + rest, only_large=turn) for turn in turns)
