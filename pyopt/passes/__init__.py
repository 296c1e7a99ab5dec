"""The command-line passes. `--foo-bar` is the function `run` of the module `foo_bar`, imported on demand."""

import importlib
from functools import cache
from typing import TYPE_CHECKING

from pyopt.ir.registry import modules_in

if TYPE_CHECKING:
    from pyopt.rewrite.passes import Pass

# Other names that upstream's tests use for a pass.
ALIASES: dict[str, str] = {
    "test-vector-reduction-to-spirv-dot-prod": "convert-vector-reduction-to-spirv-dot-prod",
}


@cache
def pass_names() -> list[str]:
    return [module.replace("_", "-") for module in modules_in("passes")]


def find_pass(name: str) -> "Pass | None":
    name = ALIASES.get(name, name)
    if name not in pass_names():
        return None
    definition: Pass = importlib.import_module(f"{__name__}.{name.replace('-', '_')}").run
    return definition


def all_passes() -> "list[Pass]":
    return [definition for name in pass_names() if (definition := find_pass(name))]
