"""Refreshes one test: runs what can be run, chooses a prefix for each output, and rewrites the text."""

import re
from collections.abc import Mapping
from typing import Literal

from pyopt.commands.checks.finding import Test
from pyopt.commands.checks.marks import marked_prefixes, with_mark, without_mark
from pyopt.commands.checks.patterns import SUFFIX, Directive, Group, describe
from pyopt.commands.checks.placement import SPLIT_MARKER, Checks, split_lines, with_directives, without_directives
from pyopt.commands.checks.run_lines import RunLine, Unsupported, find_run_lines, read_pipe
from pyopt.driver.output import read_bytes, say, write_output
from pyopt.support.diagnostics import UsageError
from pyopt.support.source import from_bytes, to_bytes

# FileCheck rejects a prefix that has no directive, so one that lost its lines to another gets this.
_PLACEHOLDER = [[Group(None, [Directive("-NOT", 0, "<<UNKNOWN SSA VALUE>>")])]]

Outcome = Literal["up to date", "updated", "out of date", "written by hand", "skipped", "failed"]


def refresh_test(test: Test, only_check: bool) -> Outcome:
    path = test.path
    if test.excuse:
        say(f"{path}: note: skipped: {test.excuse}")
        return "skipped"
    old = from_bytes(read_bytes(path))
    refresh = _Refresh(old, test)
    if refresh.by_hand and refresh.by_hand == set(refresh.users):
        return "written by hand"
    try:
        new = refresh.new_text()
    finally:
        for line, reason in sorted(refresh.skipped.items()):
            say(f"{path}:{line.number}: note: skipped this RUN line: {reason}")
    if new is None:
        if test.is_named:
            raise UsageError(f"{path}: there is no RUN line that pyopt-checks can run")
        return "skipped"
    if new == old or (only_check and without_mark(new) == old):
        return "up to date"
    if only_check:
        say(f"{path}: the CHECK lines are out of date")
        return "out of date"
    try:
        is_settled = _Refresh(new, test).new_text() == new
    except UsageError:
        is_settled = False
    if not is_settled:
        reasons = "new CHECK lines would move a line that the test refers to, as with '@+2', or change what it prints"
        raise UsageError(f"{path}: {reasons}")
    write_output(path, to_bytes(new))
    say(f"{path}: updated")
    return "updated"


class _Refresh:
    """`by_hand` has the prefixes to leave alone. Only in a test that the user names are there none."""

    def __init__(self, text: str, test: Test) -> None:
        self.text, self.path, self.runner = text, test.path, test.runner
        self.lines = split_lines(text)
        self.runs = list(find_run_lines(self.lines) if test.runs is None else test.runs)
        self.users: dict[str, list[RunLine]] = {}
        for run in self.runs:
            for prefix in run.prefixes:
                self.users.setdefault(prefix, []).append(run)
        self.marked = marked_prefixes(text)
        foreign = [] if test.is_named else [prefix for prefix in self.users if prefix not in self.marked]
        self.by_hand = {prefix for prefix in foreign if re.search(rf"(?<![\w-]){re.escape(prefix)}{SUFFIX}:", text)}
        self.skipped: dict[RunLine, str] = {}

    def new_text(self) -> str | None:
        outputs = self._run_all()
        chosen = self._choose_prefixes(outputs)
        self._skip_sharers()
        checks = {prefix: _PLACEHOLDER for prefix in self.users if prefix not in chosen} | chosen
        checks = {prefix: it for prefix, it in checks.items() if self.users[prefix][0] not in self.skipped}
        if not checks:
            return None
        text = with_directives(without_directives(self.lines, checks, self.path), checks)
        return with_mark(text, [prefix for prefix in self.users if prefix in checks or prefix in self.marked])

    def _run_all(self) -> dict[RunLine, Checks]:
        outputs = {}
        for run in self.runs:
            try:
                if self.by_hand.intersection(run.prefixes):
                    raise Unsupported("its CHECK lines were written by hand")
                output = self.runner.run(read_pipe(run), self.text, self.path)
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
