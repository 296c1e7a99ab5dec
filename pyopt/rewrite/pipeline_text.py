"""Reads pipelines such as `builtin.module(func.func(canonicalize{top-down=false}),cse)`.

Loading Lark and the grammar takes as long as the rest of a short run. So a pipeline without options is read
here, and the grammar gets all others, and every mistake. A test holds the two equal.
"""

import re
from typing import NamedTuple

from pyopt.support.diagnostics import UsageError

_MAX_DEPTH = 100
_PLAIN_ITEM = re.compile(r"\s*([\w$.-]+)\s*(?:(\()|([\s)]*)(?:,(?!$)|$))")


class Written(NamedTuple):
    """A pass with the text of its options, or an anchor with the `items` in its parentheses."""

    name: str
    options: str = ""
    items: list["Written"] | None = None


def read_pipeline(text: str) -> list[Written]:
    text = " ".join(text.splitlines())
    items = read_without_options(text)
    if items is None:
        from pyopt.rewrite.pipeline_grammar import read_by_grammar

        items = read_by_grammar(text)
    level = items
    for _ in range(_MAX_DEPTH):
        level = [inner for item in level for inner in item.items or ()]
    if level:
        raise UsageError(f"a pass pipeline may nest only {_MAX_DEPTH} deep")
    return items


def read_without_options(text: str) -> list[Written] | None:
    unclosed: list[list[Written]] = [[]]
    pos = 0
    while found := _PLAIN_ITEM.match(text, pos):
        name, opening, closings = found.groups("")
        inner: list[Written] = []
        unclosed[-1].append(Written(name, items=inner if opening else None))
        if opening:
            unclosed.append(inner)
        elif closings.count(")") >= len(unclosed):
            return None
        del unclosed[len(unclosed) - closings.count(")") :]
        pos = found.end()
    return unclosed[0] if pos == len(text) and len(unclosed) == 1 else None
