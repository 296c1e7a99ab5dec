"""Where the lanes of a vector lie when they are numbered in row-major order."""

import math
import operator
from collections.abc import Sequence


def strides_of(shape: Sequence[int]) -> list[int]:
    return [math.prod(shape[axis + 1 :]) for axis in range(len(shape))]


def lane_at(shape: Sequence[int], position: Sequence[int]) -> int:
    """The number of the first lane at a position, which may leave out trailing dimensions."""
    return sum(map(operator.mul, position, strides_of(shape)))


def position_of(shape: Sequence[int], lane: int) -> list[int]:
    return [lane // stride % size for size, stride in zip(shape, strides_of(shape), strict=True)]


def strided_lanes(sizes: Sequence[int], strides: Sequence[int], start: int = 0) -> list[int]:
    """The lanes that a nest of loops over `sizes` visits."""
    lanes = [start]
    for size, stride in zip(sizes, strides, strict=True):
        lanes = [lane + step * stride for lane in lanes for step in range(size)]
    return lanes


def block_lanes(shape: Sequence[int], offsets: Sequence[int], sizes: Sequence[int]) -> list[int]:
    return strided_lanes(sizes, strides_of(shape), lane_at(shape, offsets))
