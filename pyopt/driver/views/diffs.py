"""`--print-ir-diff`: the input, and then what each pass changed, as unified diffs."""

import re
from collections.abc import Iterator, Sequence
from itertools import accumulate

from pyopt.driver.output import say
from pyopt.driver.terminal.colours import BOLD, CYAN, FAINT, GREEN, RED, is_coloured, paint
from pyopt.driver.views.changes import Change, describe
from pyopt.driver.views.line_diff import Row, hunks
from pyopt.ir.operation import Op

_FUNCTION = re.compile(r" *((?:\w+\.)?func (?:\w+ )?@[^(]*)")
_STYLES = {"+": (GREEN,), "-": (RED,), "@": (CYAN,), "/": (BOLD,), " ": ()}  # by a line's first character


class DiffPrinter:
    def __init__(self) -> None:
        self._is_coloured = is_coloured()

    def show_input(self, root: Op, lines: list[str]) -> None:
        self._say(["// -----// IR Input //----- //", *(" " + line for line in lines)])

    def show_change(self, change: Change) -> None:
        definition = change.definition
        title = f"{definition.title} ({definition.name}) on {describe(change.op)}{' Failed' * change.has_failed}"
        if change.is_empty:
            line = f"// -----// No Change After {title} //----- //"
            say(paint(line, FAINT) if self._is_coloured else line)
        else:
            self._say([f"// -----// IR Diff After {title} //----- //", *_unified(change.rows)])

    def _say(self, lines: list[str]) -> None:
        say("\n".join([paint(line, *_STYLES[line[0]]) for line in lines] if self._is_coloured else lines))


def _unified(rows: Sequence[Row]) -> Iterator[str]:
    """Each hunk's heading names the function that it starts in."""
    old_numbers = list(accumulate((row.sign != "+" for row in rows), initial=1))
    new_numbers = list(accumulate((row.sign != "-" for row in rows), initial=1))
    function, searched = "", 0
    for hunk in hunks(rows):
        first_change = next(at for at in hunk if rows[at].sign != " ")
        for row in rows[searched : first_change + 1]:
            function = f" {found[1]}" if (found := _FUNCTION.match(row.text)) else function
        searched = first_change
        old, new = (f"{it[hunk.start]},{it[hunk.stop] - it[hunk.start]}" for it in (old_numbers, new_numbers))
        yield f"@@ -{old} +{new} @@{function}"
        yield from (rows[at].sign + rows[at].text for at in hunk)
