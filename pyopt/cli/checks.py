"""The `pyopt-checks` command."""

import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NoReturn

import click

from pyopt.cli.opt import pyopt
from pyopt.commands.checks.finding import Finder, Test
from pyopt.commands.checks.refresh import Outcome, refresh_test
from pyopt.driver.flags.command import load_option, run_command
from pyopt.driver.output import say
from pyopt.support.diagnostics import UsageError

_TRUST = (
    "Whether to read lit.cfg.py and start the programs that RUN lines name."
    " By default that is done for tests in a lit suite, and for others only pyopt is run."
)


@click.command("pyopt-checks", params=[load_option()], context_settings={"help_option_names": ["-h", "--help"]})
@click.argument("paths", nargs=-1, required=True)
@click.option("--check", is_flag=True, help="Write nothing, and fail if a file would change.")
@click.option("--trust/--no-trust", default=None, help=_TRUST)
@click.option("-D", "--param", multiple=True, metavar="NAME[=VALUE]", help="A parameter for lit.cfg.py, as lit takes.")
def checks(paths: tuple[str, ...], check: bool, trust: bool | None, param: tuple[str, ...]) -> int:
    """Writes or refreshes the CHECK lines of lit tests, from what their RUN lines print.

    In a folder, it leaves alone the lines that it didn't write. It says which RUN lines it skips.
    """
    finder = Finder(pyopt, trust, dict(it.partition("=")[::2] for it in param))
    outcomes: Counter[Outcome] = Counter()
    for path in paths:
        try:
            tests = list(finder.tests(path))
        except (UsageError, OSError) as error:
            outcomes[_failed(error)] += 1
            continue
        found = Counter(_refresh(tests, check)) or Counter([_failed(UsageError(f"{path}: there are no tests"))])
        if any(not test.is_named for test in tests):
            say(f"{path}: {', '.join(f'{count} {outcome}' for outcome, count in sorted(found.items()))}")
        outcomes += found
    return int(bool(outcomes["failed"] or outcomes["out of date"]))


def _refresh(tests: Iterable[Test], only_check: bool) -> Iterator[Outcome]:
    for test in tests:
        try:
            yield refresh_test(test, only_check)
        except UsageError as error:
            yield _failed(error)


def _failed(error: Exception) -> Outcome:
    say(f"pyopt-checks: error: {error}")
    return "failed"


def main() -> NoReturn:
    sys.exit(run_command(checks))


if __name__ == "__main__":
    main()
