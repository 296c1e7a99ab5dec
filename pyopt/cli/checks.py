"""The `pyopt-checks` command."""

import sys
from typing import NoReturn

import click

from pyopt.cli.opt import pyopt
from pyopt.commands.checks.refresh import refresh_file
from pyopt.driver.flags.command import load_option, run_command
from pyopt.driver.output import say
from pyopt.support.diagnostics import UsageError


@click.command("pyopt-checks", params=[load_option()], context_settings={"help_option_names": ["-h", "--help"]})
@click.argument("files", nargs=-1, required=True)
@click.option("--check", is_flag=True, help="Write nothing, and fail if a file would change.")
def checks(files: tuple[str, ...], check: bool) -> int:
    """Writes or refreshes the CHECK lines of lit tests, from what their RUN lines print.

    It runs only pyopt, also for the names mlir-opt and iree-opt, and says which RUN lines it skips.
    """
    status = 0
    for path in files:
        try:
            status |= not refresh_file(path, pyopt, check)
        except UsageError as error:
            say(f"pyopt-checks: error: {error}")
            status = 1
    return status


def main() -> NoReturn:
    sys.exit(run_command(checks))


if __name__ == "__main__":
    main()
