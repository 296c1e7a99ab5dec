"""The command-line passes. `--foo-bar` is the function `foo_bar` of the module `foo_bar`, imported on demand."""

import importlib
from collections.abc import Mapping
from functools import cache

from pyopt.ir.plugins import load_installed
from pyopt.rewrite.composites import Composite
from pyopt.rewrite.manager import Step
from pyopt.rewrite.passes import ALIASES, Pass, built_in_pass_names, defined_passes
from pyopt.rewrite.upstream_passes import explain_missing
from pyopt.support.diagnostics import UsageError, did_you_mean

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


def require_pass(name: str) -> Pass:
    if definition := find_pass(name):
        return definition
    if message := explain_missing(name):
        raise UsageError(message)
    raise UsageError(f"there is no pass '{name}'{did_you_mean(name, pass_names()) or '; --list-passes shows them all'}")


def find_steps(name: str, options: Mapping[str, str]) -> list[Step]:
    """The step of a pass, or those of a pipeline, with the options as the user wrote them."""
    definition = require_pass(name)
    if not isinstance(definition, Composite):
        return [Step(definition, definition.parse_options(options))]
    stages = definition.function(**definition.parse_options(options))
    return [step for stage in stages for step in find_steps(*stage)]


def all_passes() -> list[Pass]:
    load_installed()
    return [definition for name in pass_names() if (definition := find_pass(name))]
