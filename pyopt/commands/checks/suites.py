"""Asks lit for a suite's tests, and for their RUN lines with the suite's substitutions made."""

import os
import re
import sys
from collections.abc import Iterator, Mapping
from typing import Any

from lit import Test, TestRunner, discovery
from lit.LitConfig import LitConfig

from pyopt.commands.checks.run_lines import FOLDER, SOURCE, UNKNOWN, RunLine
from pyopt.commands.checks.runners import Programs
from pyopt.support.diagnostics import UsageError

# These come after the suite's own, and before lit's. lit alone would take the `%p` of an undefined `%plugins`.
_OURS = [(r"%(?=[sSp][A-Za-z]|[/:]?t|\{/?t:)", UNKNOWN), ("%s", SOURCE), ("%[Sp]", FOLDER)]
_LABEL = re.compile(r"%dbg\([^)]*\)")  # that lit puts in front of each command


class Suites:
    """Runs each configuration once."""

    def __init__(self, parameters: Mapping[str, str]) -> None:
        # By position, since releases of lit differ in the name of the third, which makes it quiet.
        is_windows = sys.platform == "win32"
        self._lit = LitConfig("lit", [], "warning", False, False, [], False, False, is_windows, None, parameters)
        self._caches: tuple[dict[Any, Any], dict[Any, Any]] = {}, {}

    def tests(self, path: str) -> Iterator[tuple[str, Programs, list[RunLine], str]]:
        """For each, its path, what runs it, its RUN lines, and why it must stay as it is if it must."""
        try:
            tests = sorted(discovery.getTests(path, self._lit, *self._caches)[1], key=lambda it: it.getSourcePath())
        except SystemExit:  # lit has said why
            raise UsageError(f"{path}: lit can't read the suite's configuration") from None
        for test in tests:
            source = os.path.join(path, os.path.relpath(test.getSourcePath(), path))
            runner = Programs(test.config.environment, os.path.dirname(test.getExecPath()))
            yield os.path.normpath(source), runner, *_read(test)


def _read(test: Any) -> tuple[list[RunLine], str]:
    try:
        script = TestRunner.parseIntegratedTestScript(test, require_script=False)
        if isinstance(script, Test.Result):
            return [], script.output
        if test.config.unsupported or test.isExpectedToFail():
            return [], "Test is unsupported" if test.config.unsupported else "Test is expected to fail"
        own = test.config.substitutions
        built_in = TestRunner.getDefaultSubstitutions(test, *TestRunner.getTempPaths(test))[len(own) :]
        features = dict.fromkeys(test.config.available_features, True)
        limit = test.config.recursiveExpansionLimit
        commands = TestRunner.applySubstitutions(script, [*own, *_OURS, *built_in], features, limit)
    except (ValueError, OSError) as reason:
        return [], str(reason)
    numbers = [it.start_line_number for it in script if it.keyword == "RUN:"]
    return [RunLine(number, _LABEL.sub("", it, 1)) for number, it in zip(numbers, commands, strict=True)], ""
