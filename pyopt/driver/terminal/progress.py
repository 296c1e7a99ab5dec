"""A line on a terminal that tells how far a long job has come."""

import os
import sys
import time

from pyopt.ir.operation import Op
from pyopt.rewrite.manager import Observer
from pyopt.rewrite.passes import Pass

_PATIENCE = 1.5  # seconds


def show_progress(line: str) -> None:
    """Replaces the line before. An empty one wipes it."""
    if sys.stderr and sys.stderr.isatty():
        print(f"\r\x1b[K{line}", end="", file=sys.stderr, flush=True)


class PassProgress(Observer):
    """Names the pass that is running, once a run has taken long. Forked workers stay silent."""

    def __init__(self) -> None:
        self._start, self._process = time.monotonic(), os.getpid()
        self._is_shown = False

    def before_pass(self, definition: Pass, op: Op) -> None:
        if (seconds := time.monotonic() - self._start) > _PATIENCE and os.getpid() == self._process:
            show_progress(f"running --{definition.name}, after {seconds:.0f} s")
            self._is_shown = True

    def after_pass(self, definition: Pass, op: Op) -> None:
        if self._is_shown:
            show_progress("")
            self._is_shown = False

    after_failure = after_pass
