"""Finds ops, types and attributes by name. A dialect is imported when its name first comes up."""

from __future__ import annotations

import importlib
import os
from functools import cache
from types import ModuleType
from typing import TYPE_CHECKING

from pyopt.editions.names import meanings
from pyopt.support.diagnostics import UsageError

if TYPE_CHECKING:
    from collections.abc import Callable

    from pyopt.ir.interned import Spelled
    from pyopt.ir.operation import Op
    from pyopt.syntax.reading.parser import Parser

ops: dict[str, type[Op]] = {}
homonyms: dict[str, type[Op]] = {}  # newer ops that upstream gave the name of one in `ops`
readers: dict[str, Callable[[Parser], Spelled]] = {}  # by `!dialect.type` or `#dialect.attribute`
on_plugin_op: list[Callable[[], None]] = []  # clears what has been remembered about the names of ops

plugin_dialects: dict[str, None] = {}

# IREE has since given some of the names in these dialects to ops with other fields.
IREE_DIALECTS = ("flow", "hal", "iree", "iree_codegen", "iree_tensor_ext", "linalg_ext", "shapex", "util")
_PARTIAL_DIALECTS = ("llvm", "nvvm", "spirv", *IREE_DIALECTS)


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
def _own_dialects() -> list[str]:
    return modules_in("dialects")


def dialect_names() -> list[str]:
    return sorted({*_own_dialects(), *plugin_dialects})


def load_dialect(name: str) -> bool:
    """Imports the dialect, and says whether there is one of that name."""
    return _load_own_dialect(name) or name in plugin_dialects


def has_whole_dialect(name: str) -> bool:
    """Whether a name in the dialect that pyopt lacks must be a mistake."""
    return _load_own_dialect(name) and name not in _PARTIAL_DIALECTS


def may_be_lacking(op: Op, dialect: str) -> bool:
    """Whether `op` is one of those in the dialect that pyopt lacks, and passes through."""
    return type(op) is not ops.get(op.name) and any(it.name.startswith(f"{dialect}.") for it in meanings(op.name))


@cache
def _load_own_dialect(name: str) -> bool:
    if name not in _own_dialects():
        return False
    importlib.import_module(f"pyopt.dialects.{name}")
    return True


@cache
def load_part(dialect: str, part: str) -> ModuleType | None:
    """Imports a module such as `canonicalize` that a dialect keeps out of start-up, if it has one."""
    if _load_own_dialect(dialect) and part in modules_in(f"dialects.{dialect}"):
        return importlib.import_module(f"pyopt.dialects.{dialect}.{part}")
    return None


def is_built_in(definition: Callable[..., object]) -> bool:
    """Whether a class or function is pyopt's own, and not a plug-in's."""
    return definition.__module__.startswith("pyopt.")


def add_op(kind: type[Op]) -> None:
    if not is_built_in(kind):
        _admit_from_plugin(kind)
    (homonyms if is_built_in(kind) and kind.name in ops else ops)[kind.name] = kind


def _admit_from_plugin(kind: type[Op]) -> None:
    """A name is taken if any edition has it. The same class may come again, as when a notebook's cell runs twice."""
    dialect, _, rest = kind.name.partition(".")
    if not (dialect.isidentifier() and rest):
        raise UsageError(f"the name of an op has the form 'dialect.op', unlike '{kind.name}'")
    for name in [kind.name, *(meaning.name for meaning in meanings(kind.name))]:
        known = find_op(name)
        if known and (known.__module__, known.__qualname__) != (kind.__module__, kind.__qualname__):
            owner = "pyopt" if is_built_in(known) else f"{known.__module__}.{known.__qualname__}"
            raise UsageError(f"the op '{kind.name}' is already defined by {owner}")
    plugin_dialects[dialect] = None
    for forget in on_plugin_op:
        forget()


def find_op(name: str) -> type[Op] | None:
    if name not in ops:
        load_dialect(name.partition(".")[0])
    return ops.get(name)


def op_class(name: str) -> type[Op]:
    """The class of an op that is known to exist, for code that may not import its dialect."""
    kind = find_op(name)
    assert kind, f"there is no op {name}"
    return kind
