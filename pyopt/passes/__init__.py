"""The command-line passes. `--foo-bar` is the function `run` of the module `foo_bar`, imported on demand."""

import importlib
from functools import cache
from typing import TYPE_CHECKING

from pyopt.ir.plugins import load_installed
from pyopt.ir.registry import modules_in
from pyopt.support.diagnostics import UsageError

if TYPE_CHECKING:
    from pyopt.rewrite.passes import Pass

# Other names that upstream's tests use for a pass.
ALIASES: dict[str, str] = {
    "resolve-ranked-shaped-type-result-dims": "resolve-shaped-type-result-dims",
    "test-vector-reduction-to-spirv-dot-prod": "convert-vector-reduction-to-spirv-dot-prod",
}

plugin_passes: "dict[str, Pass]" = {}


@cache
def _own_names() -> list[str]:
    return [module.replace("_", "-") for module in modules_in("passes")]


def pass_names() -> list[str]:
    """Those of installed plug-ins are among them only once these are loaded."""
    return [*_own_names(), *plugin_passes]


def add_pass(definition: "Pass") -> None:
    """Adds a plug-in's pass. The same function may come again, as when a notebook's cell runs twice."""
    name, known = definition.name, plugin_passes.get(definition.name)
    if name in _own_names() or name in ALIASES or (known and known.origin != definition.origin):
        raise UsageError(f"the pass '{name}' is already defined by {known.origin if known else 'pyopt'}")
    plugin_passes[name] = definition


def find_pass(name: str) -> "Pass | None":
    name = ALIASES.get(name, name)
    if name not in _own_names():
        if name not in plugin_passes:
            load_installed()
        return plugin_passes.get(name)
    definition: Pass = importlib.import_module(f"{__name__}.{name.replace('-', '_')}").run
    return definition


def all_passes() -> "list[Pass]":
    load_installed()
    return [definition for name in pass_names() if (definition := find_pass(name))]
