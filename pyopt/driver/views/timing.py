"""`--mlir-timing` and `--mlir-pass-statistics`."""

import time
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import contextmanager

from pyopt.driver.views.clock import work_time
from pyopt.ir.operation import Op
from pyopt.rewrite.manager import Observer
from pyopt.rewrite.passes import Pass


def _banner(title: str) -> str:
    rule = f"==={'-' * 73}==="
    return f"{rule}\n{' ' * 25}... {title} ...\n{rule}"


class Timer(Observer):
    """Adds up wall time by phase. A pass's time includes the verification after it, but no imports."""

    def __init__(self) -> None:
        self.start = self._pass_start = time.perf_counter()
        self.seconds: defaultdict[str, float] = defaultdict(float)

    @contextmanager
    def phase(self, name: str) -> Iterator[None]:
        start = time.perf_counter()
        try:
            yield
        finally:
            self.seconds[name] += time.perf_counter() - start

    def before_pass(self, definition: Pass, op: Op) -> None:
        self._pass_start = work_time()

    def after_pass(self, definition: Pass, op: Op) -> None:
        self.seconds[definition.title] += work_time() - self._pass_start

    after_failure = after_pass

    def report(self) -> str:
        total = time.perf_counter() - self.start
        rows = {**self.seconds, "Rest": total - sum(self.seconds.values()), "Total": total}
        lines = [f"{seconds:10.4f} ({seconds / total:6.1%})  {name}" for name, seconds in rows.items()]
        heading = f"  Total Execution Time: {total:.4f} seconds\n\n  ----Wall Time----  ----Name----"
        return "\n".join([_banner("Execution time report"), heading, *lines])


class Statistics(Observer):
    """Counts the ops that each pass adds and removes."""

    def __init__(self) -> None:
        self.counts: defaultdict[str, Counter[str]] = defaultdict(Counter)
        self._before: set[Op] = set()

    def before_pass(self, definition: Pass, op: Op) -> None:
        self._before = set(op.walk())

    def after_pass(self, definition: Pass, op: Op) -> None:
        after = set(op.walk())
        changes = {"runs": 1, "ops added": len(after - self._before), "ops removed": len(self._before - after)}
        self.counts[definition.title].update(changes)

    def report(self) -> str:
        lines = [_banner("Pass statistics report")]
        for title, counts in self.counts.items():
            lines += [title, *(f"  (S) {count} {name}" for name, count in counts.items())]
        return "\n".join(lines)
