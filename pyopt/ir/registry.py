"""Finds ops, types and attributes by name. A dialect is imported when its name first comes up."""

from __future__ import annotations

import importlib
import os
from functools import cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from collections.abc import Callable

    from pyopt.ir.interned import Spelled
    from pyopt.ir.operation import Op
    from pyopt.syntax.parser import Parser

ops: dict[str, type[Op]] = {}
readers: dict[str, Callable[[Parser], Spelled]] = {}  # by `!dialect.type` or `#dialect.attribute`


def modules_in(package: str) -> list[str]:
    """The public modules and packages in a folder of pyopt, without importing them."""
    folder = os.path.join(os.path.dirname(os.path.dirname(__file__)), *package.split("."))
    entries = [entry for entry in os.listdir(folder) if not entry.startswith(("_", "."))]
    return sorted(
        entry.removesuffix(".py")
        for entry in entries
        if entry.endswith(".py") or os.path.exists(os.path.join(folder, entry, "__init__.py"))
    )


@cache
def dialect_names() -> list[str]:
    return modules_in("dialects")


@cache
def load_dialect(name: str) -> bool:
    """Imports the dialect, and says whether there is one of that name."""
    if name not in dialect_names():
        return False
    importlib.import_module(f"pyopt.dialects.{name}")
    return True


@cache
def load_part(dialect: str, part: str) -> None:
    """Imports a module such as `canonicalize` that a dialect keeps out of start-up, if it has one."""
    if load_dialect(dialect) and part in modules_in(f"dialects.{dialect}"):
        importlib.import_module(f"pyopt.dialects.{dialect}.{part}")


def find_op(name: str) -> type[Op] | None:
    if name not in ops:
        load_dialect(name.partition(".")[0])
    return ops.get(name)


def op_class(name: str) -> type[Op]:
    """The class of an op that is known to exist, for code that may not import its dialect."""
    kind = find_op(name)
    assert kind, f"there is no op {name}"
    return kind
