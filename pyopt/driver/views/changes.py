"""Compares the text of an op before and after each pass, under names that stay put."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple, Protocol

from pyopt.driver.settings import Settings
from pyopt.driver.views.clock import work_time
from pyopt.driver.views.line_diff import Row, compare
from pyopt.driver.views.lineage import Lineage
from pyopt.driver.views.names import NameKeeper, hand_down
from pyopt.ir.operation import Op
from pyopt.ir.symbols import symbol_name
from pyopt.ir.verifier import is_valid
from pyopt.rewrite.manager import Observer
from pyopt.rewrite.passes import Pass
from pyopt.syntax.printing.printer import print_op
from pyopt.syntax.printing.spelled_printer import SpelledPrinter
from pyopt.syntax.printing.value_names import ValueNames
from pyopt.syntax.spelling import Spelling


class Change(NamedTuple):
    """What one run of a pass did to one op. `growth` is the change in the number of ops of each name."""

    definition: Pass
    op: Op
    rows: list[Row]
    growth: Counter[str]
    seconds: float
    has_failed: bool

    @property
    def is_empty(self) -> bool:
        return all(row.sign == " " for row in self.rows)


class Viewer(Protocol):
    def show_input(self, root: Op, lines: list[str]) -> None: ...
    def show_change(self, change: Change) -> None: ...


def describe(op: Op) -> str:
    name = symbol_name(op)
    return op.written_name + ("" if name is None else " @" + repr(name)[1:-1])


def count_ops(root: Op) -> Counter[str]:
    return Counter(op.written_name for op in root.walk())


class ChangeFinder(Observer):
    """A value or block keeps the name that it was first shown with, and so does what is rebuilt from it.

    Aliases are written out, since their numbers shift too.
    """

    sees_steps = True

    def __init__(self, settings: Settings, viewers: Sequence[Viewer], keeper: NameKeeper | None) -> None:
        self._viewers, self._keeper, self._is_verified = viewers, keeper, settings.verify_each
        self._options = settings.printing._replace(local_scope=True, resources=False)
        self._spelling = Spelling()
        self._before: tuple[list[str], Counter[str], Lineage, float]

    def before_pipeline(self, root: Op) -> None:
        usual = ValueNames(root, self._options.generic).values
        self._spelling.names = {value: name.partition("#")[0] for value, name in usual.items()}
        if self._keeper:
            self._spelling.names = dict(self._keeper.spelling.names)
        lines = self._lines(root, is_verified=True)
        for viewer in self._viewers:
            viewer.show_input(root, lines)

    def before_pass(self, definition: Pass, op: Op) -> None:
        self._before = self._lines(op, self._is_verified), count_ops(op), Lineage(op), work_time()

    def after_pass(self, definition: Pass, op: Op) -> None:
        self._show(definition, op, has_failed=False)

    def after_failure(self, definition: Pass, op: Op) -> None:
        self._show(definition, op, has_failed=True)

    def _show(self, definition: Pass, op: Op, has_failed: bool) -> None:
        lines, counts, lineage, start = self._before
        seconds = work_time() - start
        lineage.settle()
        for old, heir in lineage.heirs.items():
            hand_down(self._spelling.names, old, heir)
        growth = count_ops(op)
        growth.subtract(counts)
        rows = compare(lines, self._lines(op, self._is_verified and not has_failed))
        for viewer in self._viewers:
            viewer.show_change(Change(definition, op, rows, growth, seconds, has_failed))

    def _lines(self, op: Op, is_verified: bool) -> list[str]:
        if not (is_verified or is_valid(op)):  # only the generic form takes nothing for granted
            return print_op(op, self._options._replace(generic=True)).split("\n")
        printer = SpelledPrinter(op, self._options, self._spelling, unique=True)
        self._spelling.names.update(printer.chosen)
        return printer.text().split("\n")
