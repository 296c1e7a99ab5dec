"""Lists such as `[%i, 4]`, in which each entry is a value or a fixed integer.

An op holds one as operands, and an array of integers with `None` for each operand.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, TypeVar

from pyopt.ir.graph import Value

if TYPE_CHECKING:
    from pyopt.syntax.printing.printer import Printer
    from pyopt.syntax.reading.reader import Reader
    from pyopt.syntax.reading.scopes import Use

T = TypeVar("T")
Mixed = Value | int


def split_mixed(items: Iterable[T | int]) -> tuple[list[T], tuple[int | None, ...]]:
    items = list(items)
    dynamic = [item for item in items if not isinstance(item, int)]
    return dynamic, tuple([item if isinstance(item, int) else None for item in items])


def join_mixed(values: Sequence[Value], static: Sequence[int | None]) -> list[Mixed]:
    remaining = iter(values)
    return [next(remaining) if number is None else number for number in static]


def read_mixed(reader: Reader, opener: str = "[") -> list[Use | int]:
    return reader.read_list(opener, lambda: reader.read_use() if reader.peek("%") else reader.read_integer())


def spell_mixed(printer: Printer, values: Sequence[Value], static: Sequence[int | None], opener: str = "[") -> str:
    items = [str(item) if isinstance(item, int) else printer.name(item) for item in join_mixed(values, static)]
    return f"{opener}{', '.join(items)}{']' if opener == '[' else ')'}"
