"""Sets up the views that the flags ask for, and is all that a session knows of them."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from pyopt.driver.settings import Settings
from pyopt.driver.views.changes import ChangeFinder, Viewer
from pyopt.driver.views.diffs import DiffPrinter
from pyopt.driver.views.names import NameKeeper
from pyopt.driver.views.trace import TracePrinter
from pyopt.ir.operation import Op
from pyopt.rewrite.manager import Observer
from pyopt.rewrite.tracing import tracing
from pyopt.support.diagnostics import Error

if TYPE_CHECKING:
    from pyopt.driver.views.report import Report


class Workbench:
    def __init__(self, settings: Settings) -> None:
        self.keeper = NameKeeper(settings.output_split_marker) if settings.keep_names else None
        self._tracer = None if settings.trace_rewrites is None else TracePrinter(settings.trace_rewrites or "*")
        self._report_path = settings.report or ""
        self._report = None if settings.report is None else _new_report()
        viewers: list[Viewer] = [DiffPrinter()] if settings.print_ir_diff else []
        viewers += [self._report] if self._report else []
        self._finder = ChangeFinder(settings, viewers, self.keeper) if viewers else None
        # The last observer is the closest to the pass, so the finder's timings leave the others out.
        self.observers: list[Observer] = [it for it in (self._tracer, self.keeper, self._report, self._finder) if it]

    @contextmanager
    def watching_run(self, input_path: str) -> Iterator[None]:
        """The report is written however the run fails, unless it is interrupted."""
        try:
            with tracing(self._tracer):
                yield
        except Error as error:
            self.add_message(str(error))
            self._write_report(input_path)
            raise
        if self._tracer:
            self._tracer.finish()
        self._write_report(input_path)

    @contextmanager
    def watching_pipeline(self, root: Op) -> Iterator[None]:
        if self._finder:
            self._finder.before_pipeline(root)
        try:
            yield
        except Error:
            self._after_pipeline()
            raise
        self._after_pipeline()

    def add_message(self, text: str) -> None:
        if self._report:
            self._report.add_message(text)

    def _after_pipeline(self) -> None:
        if self._report:
            self._report.after_pipeline()

    def _write_report(self, input_path: str) -> None:
        if self._report:
            self._report.write(self._report_path, "<stdin>" if input_path == "-" else os.path.basename(input_path))


def _new_report() -> "Report":
    from pyopt.driver.views.report import Report

    return Report()
