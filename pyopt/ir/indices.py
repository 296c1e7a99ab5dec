"""Lists such as `[%i, 4]`, in which each index is static, an `int`, or dynamic, a value.

An op holds one as operands, and an array of integers with `None` for each operand.
"""

from collections.abc import Iterable, Sequence
from typing import TypeVar

from pyopt.ir.graph import Value

T = TypeVar("T")
StaticOrDynamic = Value | int


def split_mixed(items: Iterable[T | int]) -> tuple[list[T], tuple[int | None, ...]]:
    items = list(items)
    dynamic = [item for item in items if not isinstance(item, int)]
    return dynamic, tuple([item if isinstance(item, int) else None for item in items])


def join_mixed(values: Sequence[Value], static: Sequence[int | None]) -> list[StaticOrDynamic]:
    remaining = iter(values)
    return [next(remaining) if number is None else number for number in static]
