"""Colours for standard error, where that is a terminal and `NO_COLOR` is not set."""

import os
import re
import sys

BOLD, FAINT, RED, GREEN, MAGENTA, BLUE, CYAN = "1", "2", "31", "32", "35", "34", "36"

_SEVERITIES = {"error": RED, "warning": MAGENTA, "note": CYAN, "remark": BLUE}
_HEADING = r"^(.*?:\d+: |[\w-]+: |)(error|warning|note|remark):"


def is_coloured() -> bool:
    if os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb":
        return False
    try:
        return sys.stderr.isatty()
    except (AttributeError, ValueError):  # it is absent, closed, or a notebook's stand-in
        return False


def paint(text: str, *styles: str) -> str:
    return f"\x1b[{';'.join(styles)}m{text}\x1b[0m" if text and styles else text


def paint_diagnostic(text: str) -> str:
    """Marks the places, the severities and the carets of a rendered diagnostic."""

    def paint_heading(heading: re.Match[str]) -> str:
        return paint(heading[1], BOLD) + paint(f"{heading[2]}:", BOLD, _SEVERITIES[heading[2]])

    text = re.sub(_HEADING, paint_heading, text, flags=re.MULTILINE)
    return re.sub(r"^( *)\^$", lambda caret: caret[1] + paint("^", BOLD, GREEN), text, flags=re.MULTILINE)
