"""The text of lists such as `[%i, 4]`, in which each index is static or dynamic."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from pyopt.ir.graph import Value
from pyopt.ir.indices import join_mixed

if TYPE_CHECKING:
    from pyopt.syntax.printing.printer import Printer
    from pyopt.syntax.reading.reader import Reader
    from pyopt.syntax.reading.scopes import Use


def read_mixed(reader: Reader, opener: str = "[") -> list[Use | int]:
    return reader.read_list(opener, lambda: reader.read_use() if reader.peek("%") else reader.read_integer())


def spell_mixed(printer: Printer, values: Sequence[Value], static: Sequence[int | None], opener: str = "[") -> str:
    items = [str(item) if isinstance(item, int) else printer.name(item) for item in join_mixed(values, static)]
    return f"{opener}{', '.join(items)}{']' if opener == '[' else ')'}"
