"""Tells whether two slices of one tensor or memref can have an element in common."""

from pyopt.ir.effects import integer_of
from pyopt.syntax.slices import Slice


def are_disjoint(first: Slice, second: Slice) -> bool:
    """Whether, along some dimension, one is known to end before the other starts."""
    spans = zip(_spans(first), _spans(second), strict=True)
    return any(mine and theirs and (max(mine) < min(theirs) or max(theirs) < min(mine)) for mine, theirs in spans)


def _spans(slice: Slice) -> list[tuple[int, int] | None]:
    """For each dimension, the first and the last index, where these are constants."""
    spans: list[tuple[int, int] | None] = []
    for numbers in zip(*slice, strict=True):
        match [integer_of(number) for number in numbers]:
            case [int(offset), int(size), int(stride)]:
                spans.append((offset, offset + (size - 1) * stride))
            case _:
                spans.append(None)
    return spans
