"""Finds the tests that a path stands for, and how each is run."""

import os
from collections.abc import Iterator, Mapping, Sequence
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import click

from pyopt.commands.checks.run_lines import RunLine
from pyopt.commands.checks.runners import OnlyPyopt, Programs, Runner
from pyopt.support.diagnostics import UsageError

if TYPE_CHECKING:
    from pyopt.commands.checks.suites import Suites

_CONFIGS = ("lit.site.cfg.py", "lit.site.cfg", "lit.cfg.py", "lit.cfg")


class Test(NamedTuple):
    path: str
    runner: Runner
    is_named: bool  # by the user, who else gave a folder that it is in
    runs: Sequence[RunLine] | None = None  # if its suite has read them
    excuse: str = ""  # why its suite doesn't let it be refreshed


class Finder:
    """`trust` is `None` where the user has left it open. Then a test is trusted if it is in a suite of the user's."""

    def __init__(self, pyopt: click.Command, trust: bool | None, parameters: Mapping[str, str]) -> None:
        self._runner: Runner = Programs(os.environ) if trust else OnlyPyopt(pyopt)
        self._trust, self._parameters = trust, parameters
        self._suites: Suites | None = None

    def tests(self, path: str, is_named: bool = True) -> Iterator[Test]:
        is_folder = os.path.isdir(path)
        if self._trust is not False and os.path.exists(path) and (config := _config_above(path)):
            for found, runner, runs, excuse in self._suites_with(config).tests(path):
                yield Test(found, runner, is_named and not is_folder, runs, excuse)
        elif not is_folder:
            yield Test(path, self._runner, is_named)
        else:
            for entry in sorted(Path(path).iterdir()):
                is_wanted = not entry.is_symlink() if entry.is_dir() else entry.suffix == ".mlir"
                if is_wanted and not entry.name.startswith("."):
                    yield from self.tests(str(entry), is_named=False)

    def _suites_with(self, config: Path) -> "Suites":
        if not self._trust and hasattr(os, "getuid") and config.stat().st_uid not in (0, os.getuid()):
            raise UsageError(f"{config} belongs to another user; give --trust to run it, or --no-trust to ignore it")
        if not find_spec("lit"):
            raise UsageError(f"reading {config} needs lit: pip install lit; or give --no-trust to ignore it")
        from pyopt.commands.checks.suites import Suites

        self._suites = self._suites or Suites(self._parameters)
        return self._suites


def _config_above(path: str) -> Path | None:
    start = Path(os.path.abspath(path))
    return next(
        (it for folder in (start, *start.parents) for name in _CONFIGS if (it := folder / name).is_file()), None
    )
