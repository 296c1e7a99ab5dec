"""Finds the code in the README and the docs."""

import re
from itertools import pairwise

from support.commands import CHECKOUT

PAGES = [CHECKOUT / "README.md", *sorted((CHECKOUT / "docs").glob("*.md"))]


def blocks(page, language):
    """The code of each block in that language, with that of a block that follows at once, which is its output."""
    found = [*re.finditer(r"^```(\w*)\n(.*?)^```\n+", page.read_text(), re.MULTILINE | re.DOTALL), None]
    return [
        (block[2], after[2] if after and after.start() == block.end() and after[1] in ("text", "mlir") else None)
        for block, after in pairwise(found)
        if block[1] == language
    ]
