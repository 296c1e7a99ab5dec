"""The command-line passes. `--foo-bar` is the function `foo_bar` of the module `foo_bar`, imported on demand."""

import importlib
from functools import cache

from pyopt.ir.plugins import load_installed
from pyopt.rewrite.passes import ALIASES, Pass, built_in_pass_names, defined_passes

_own_names = cache(built_in_pass_names)


def pass_names() -> list[str]:
    """Those of installed plug-ins are among them only once these are loaded."""
    return list(dict.fromkeys([*_own_names(), *defined_passes]))


def find_pass(name: str) -> Pass | None:
    name = ALIASES.get(name, name)
    if name in _own_names():
        importlib.import_module(f"{__name__}.{name.replace('-', '_')}")
    elif name not in defined_passes:
        load_installed()
    return defined_passes.get(name)


def all_passes() -> list[Pass]:
    load_installed()
    return [definition for name in pass_names() if (definition := find_pass(name))]
