"""Cuts text into lines and takes the names of values, blocks and locations out of them, a few hundred lines at a time.

Two regular expressions over a long stretch cost less than half of two for each line.
"""

import re
from bisect import bisect_left
from itertools import accumulate

from pyopt.syntax.reading.scanner import SPACE

HOLE = "\r"  # stands for a name in a key; a `Source` has none
_STRETCH = 16_000  # characters, few enough to stay in the processor's cache

_split_at_breaks = re.compile(rf"(\n{SPACE})").split
_NAME = r"[0-9A-Za-z_$.#-]"  # quicker than the exact rule, which lets fewer pass


def _split_at_names(lines: str) -> list[str]:
    """A search for one character is several times as quick as one for three, so with those each gets a mark first."""
    if "^" not in lines and " loc(#" not in lines:
        return re.split(f"(%{_NAME}*+)", lines)
    marked = lines.replace("%", HOLE + "%").replace("^", HOLE + "^").replace(" loc(#", f" loc({HOLE}#")
    return re.split(f"{HOLE}([%^]{_NAME}*+|#[A-Za-z][0-9A-Za-z_]*+|)", marked)


class LineTable:
    """A row for each line from `start` on, less indentation, blank lines and lines with only a comment."""

    def __init__(self, text: str, start: int) -> None:
        pieces = _split_at_breaks(text[start : start + _STRETCH])
        offsets = list(accumulate(map(len, pieces), initial=start))
        parts = _split_at_names("\n".join(pieces[::2]))
        self.starts, self.ends = offsets[::2], offsets[1::2]
        self.keys = HOLE.join(parts[::2]).split("\n")
        self.keys[-1] = ""  # that line may be cut short
        self.names = parts[1::2]  # of all rows
        self.limit = self.starts[-1] if len(self.keys) > 1 else offsets[-1]  # from here on, another table is needed
        self.bookmark = 0, 0  # a row, and where its names start

    def row_at(self, pos: int) -> int:
        """The row that starts at `pos`. If none does, -1: the last, whose key is empty."""
        row = bisect_left(self.starts, pos, 0, len(self.starts) - 1)
        return row if self.starts[row] == pos else -1

    def end_of(self, row: int) -> int:
        """Where the row's last token ends. mlir-opt prints a space behind some ops."""
        key = self.keys[row]
        return self.ends[row] - (len(key) - len(key.rstrip(" ")))

    def first_name(self, row: int) -> int:
        """Where the row's names start in `names`. That is counted from the bookmark, which moves here."""
        marked, position = self.bookmark
        if row > marked:
            position += "".join(self.keys[marked:row]).count(HOLE)
        elif row < marked:
            position -= "".join(self.keys[row:marked]).count(HOLE)
        self.bookmark = row, position
        return position
