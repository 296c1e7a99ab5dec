"""The `pyopt-reduce` command."""

import os
import sys
from pathlib import Path
from typing import NoReturn

import click

from pyopt.cli.opt import pyopt
from pyopt.commands.reduce.session import reduce_file
from pyopt.commands.reduce.trials import external_command
from pyopt.driver.flags.command import REQUESTS, load_option, run_command
from pyopt.driver.flags.pipeline import Pipeline
from pyopt.driver.settings import Settings
from pyopt.support.diagnostics import UsageError

_READING_OPTIONS = ("edition", "no_implicit_module", "split_input_file")


@click.command("pyopt-reduce", params=[load_option()], context_settings={"help_option_names": ["-h", "--help"]})
@click.argument("file")
@click.argument("flags", nargs=-1, metavar="[-- PYOPT-FLAGS...]")
@click.option("-o", "--output", metavar="FILE", default="-", help="Write the result here.")
@click.option("--test", metavar="'COMMAND {}'", help="Run this in place of pyopt. It fails by a non-zero exit status.")
@click.option(
    "--timeout", metavar="SECONDS", type=click.FloatRange(0, min_open=True), default=60, help="For each run (60)."
)
def reduce(file: str, flags: tuple[str, ...], output: str, test: str | None, timeout: float) -> int:
    """Shrinks FILE for as long as pyopt, given the flags after `--`, fails on it in the same way.

    That is with the same exit status and the same first error, apart from places and names. With --test, the flags
    only say how to read the file, as --load and --split-input-file do. Ctrl-C writes the best result so far.
    """

    def run_pyopt(path: Path) -> int:
        return run_command(
            pyopt, [str(path), *flags, "-o", os.devnull, f"--mlir-pass-pipeline-crash-reproducer={os.devnull}"]
        )

    return reduce_file(file, output, run_pyopt if test is None else external_command(test), _reading(flags), timeout)


def _reading(flags: tuple[str, ...]) -> Settings:
    """Also loads plug-ins and rejects wrong flags, which would fail on any input."""
    context = pyopt.make_context("pyopt", list(flags))
    if context.params["file"] != "-":
        raise UsageError(f"only flags go after '--', unlike '{context.params['file']}'")
    Pipeline(Settings(context.meta[REQUESTS]))
    return Settings(allow_unregistered_dialect=True, **{name: context.params[name] for name in _READING_OPTIONS})


def main() -> NoReturn:
    sys.exit(run_command(reduce))


if __name__ == "__main__":
    main()
