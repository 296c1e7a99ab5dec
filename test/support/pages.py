"""Finds the code in the README and the docs."""

import re
from typing import NamedTuple

from support.commands import CHECKOUT

PAGES = [CHECKOUT / "README.md", *sorted((CHECKOUT / "docs").glob("*.md"))]
FENCED = re.compile(r"^```(\w*)\n(.*?)^```\n+", re.MULTILINE | re.DOTALL)


class Block(NamedTuple):
    language: str
    code: str
    output: str | None = None


def blocks(page, language=None):
    """All blocks, or those in one language. Text or MLIR that follows a program at once is that program's output."""
    found, end = [], None
    for match in FENCED.finditer(page.read_text()):
        if match.start() == end and match[1] in ("text", "mlir") and found[-1].language in ("sh", "python"):
            found[-1] = found[-1]._replace(output=match[2])
        else:
            found.append(Block(match[1], match[2]))
        end = match.end()
    return [block for block in found if language in (None, block.language)]


def pages_with(language):
    return [page for page in PAGES if blocks(page, language)]


def check_excerpt(shown, printed):
    """Each line that a page shows is part of a printed one, in order. `...` stands for anything."""
    lines = iter(printed.splitlines())
    for wanted in shown.splitlines():
        pattern = re.compile(".*".join(re.escape(part.strip()) for part in wanted.split("...")))
        assert any(map(pattern.search, lines)), f"the output lacks the line: {wanted}\n{printed}"
