"""Refreshes one test: runs what can be run, chooses a prefix for each output, and rewrites the text."""

import re
from collections.abc import Mapping

import click

from pyopt.commands.checks.patterns import Directive, Group, describe
from pyopt.commands.checks.placement import SPLIT_MARKER, Checks, split_lines, with_directives, without_directives
from pyopt.commands.checks.run_lines import RunLine, Unsupported, find_run_lines, read_pipe, run_pipe
from pyopt.driver.output import read_bytes, say, write_output
from pyopt.support.diagnostics import UsageError
from pyopt.support.source import from_bytes, to_bytes

# FileCheck rejects a prefix that has no directive, so one that lost its lines to another gets this.
_PLACEHOLDER = [[Group(None, [Directive("-NOT", 0, "<<UNKNOWN SSA VALUE>>")])]]


def refresh_file(path: str, pyopt: click.Command, only_check: bool) -> bool:
    """Says whether the file is up to date now."""
    old = from_bytes(read_bytes(path))
    test = _Test(old, path, pyopt)
    try:
        new = test.refreshed()
    finally:
        for line, reason in sorted(test.skipped.items()):
            say(f"{path}:{line.number}: note: skipped this RUN line: {reason}")
    if new == old:
        return True
    if only_check:
        say(f"{path}: the CHECK lines are out of date")
        return False
    try:
        is_settled = _Test(new, path, pyopt).refreshed() == new
    except UsageError:
        is_settled = False
    if not is_settled:
        raise UsageError(f"{path}: new CHECK lines would move a line that the test refers to, as with '@+2'")
    write_output(path, to_bytes(new))
    say(f"{path}: updated")
    return True


class _Test:
    def __init__(self, text: str, path: str, pyopt: click.Command) -> None:
        self.text, self.path, self.pyopt = text, path, pyopt
        self.lines = split_lines(text)
        self.runs = list(find_run_lines(self.lines))
        self.users: dict[str, list[RunLine]] = {}
        for run in self.runs:
            for prefix in run.prefixes:
                self.users.setdefault(prefix, []).append(run)
        self.skipped: dict[RunLine, str] = {}

    def refreshed(self) -> str:
        outputs = self._run_all()
        chosen = self._choose_prefixes(outputs)
        self._skip_sharers()
        checks = {prefix: _PLACEHOLDER for prefix in self.users if prefix not in chosen} | chosen
        checks = {prefix: it for prefix, it in checks.items() if self.users[prefix][0] not in self.skipped}
        if not checks:
            raise UsageError(f"{self.path}: there is no RUN line that pyopt-checks can run")
        return with_directives(without_directives(self.lines, checks, self.path), checks)

    def _run_all(self) -> dict[RunLine, Checks]:
        outputs = {}
        for run in self.runs:
            try:
                output = run_pipe(read_pipe(run, self.path, self.pyopt), self.text, self.path, self.pyopt)
            except Unsupported as reason:
                self.skipped[run] = str(reason)
            except UsageError as errors:
                raise UsageError(f"{self.path}:{run.number}: this RUN line fails:\n{errors}") from None
            else:
                chunks = re.split(f"^{SPLIT_MARKER}\n", output, flags=re.MULTILINE)
                outputs[run] = [describe(chunk, self.users) for chunk in chunks]
                if not any(outputs[run]):
                    self.skipped[run] = "it prints nothing"
        return outputs

    def _choose_prefixes(self, outputs: Mapping[RunLine, Checks]) -> dict[str, Checks]:
        """Gives each RUN line exactly one, and prefers those that serve several."""
        chosen: dict[str, Checks] = {}
        waiting = dict(outputs)
        for prefix, (first, *others) in sorted(self.users.items(), key=lambda entry: -len(entry[1])):
            if first in waiting and all(waiting.get(other) == waiting[first] for other in others):
                chosen[prefix] = waiting[first]
                waiting = {run: it for run, it in waiting.items() if run not in self.users[prefix]}
        for run in waiting:
            self.skipped.setdefault(run, "it shares its prefix with a line that is skipped or prints something else")
        return chosen

    def _skip_sharers(self) -> None:
        """A skipped line relies on the directives that are there, so all of its prefixes are left alone."""
        pending = list(self.skipped)
        while pending:
            skipped = pending.pop()
            for run in [run for prefix in skipped.prefixes for run in self.users[prefix]]:
                if run not in self.skipped:
                    self.skipped[run] = f"it shares a prefix with line {skipped.number}"
                    pending.append(run)
