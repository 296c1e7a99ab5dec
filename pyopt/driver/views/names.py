"""`--keep-names`: carries the input's names and comments through the passes."""

import re

from pyopt.driver.views.lineage import Lineage, Part
from pyopt.ir.operation import Op
from pyopt.rewrite.manager import Observer
from pyopt.rewrite.passes import Pass
from pyopt.syntax.printing.printer import PrintOptions
from pyopt.syntax.printing.spelled_printer import SpelledPrinter
from pyopt.syntax.spelling import Names, Spelling

_USUAL_MARKER = re.compile(r"// (?=-----|----?$)")  # with the near misses that get a warning


def hand_down(names: Names, old: Part, new: Part) -> None:
    """Gives `new` the name of `old`, unless it has one."""
    if not isinstance(old, Op) and not isinstance(new, Op) and old in names:
        names.setdefault(new, names[old])


class NameKeeper(Observer):
    def __init__(self, output_split_marker: str) -> None:
        self.spelling = Spelling()
        self._marker = output_split_marker
        self._lineage: Lineage

    def adopt(self, spelling: Spelling) -> None:
        """Takes up the spelling of the next chunk."""
        self.spelling = spelling
        for lines in spelling.comments.values():
            lines[:] = map(self._defuse, lines)

    def _defuse(self, comment: str) -> str:
        """One more space keeps a comment from splitting the output when that is read again."""
        comment = _USUAL_MARKER.sub("//  ", comment)
        return f"// {comment[2:]}" if self._marker and comment.startswith(self._marker) else comment

    def before_pass(self, definition: Pass, op: Op) -> None:
        self._lineage = Lineage(op)

    def after_pass(self, definition: Pass, op: Op) -> None:
        lineage = self._lineage
        lineage.settle()
        for old, heir in lineage.heirs.items():
            hand_down(self.spelling.names, old, heir)
        for copy, original in lineage.copies.items():
            hand_down(self.spelling.names, original, copy)
        self._move_comments(lineage)

    def _move_comments(self, lineage: Lineage) -> None:
        """The comment of an op that is gone moves to the first of the ops made for it, or else goes with it."""
        comments = self.spelling.comments
        orphans = [op for op in lineage.gone() if op in comments]
        first_made_for = lineage.first_made_for() if orphans else {}
        for op in orphans:
            lines = comments.pop(op)
            heir = first_made_for.get(op.location) or lineage.heirs.get(op)
            if isinstance(heir, Op):
                comments.setdefault(heir, []).extend(lines)

    def print(self, root: Op, options: PrintOptions) -> str:
        return SpelledPrinter(root, options, self.spelling).text()
