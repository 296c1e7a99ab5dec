"""The comment at the top of a test that says which directives pyopt-checks wrote, and so may replace."""

import re
from collections.abc import Iterable

_START, _END = "// NOTE: pyopt-checks wrote the lines with the prefix ", ". Edits to them are lost when it runs again."
_MARK = re.compile(rf"{re.escape(_START)}([\w, -]+){re.escape(_END)}(?:\r\n|\r|\n)")
_BYTE_ORDER = "\ufeff"


def marked_prefixes(text: str) -> list[str]:
    found = _MARK.search(text)
    return found[1].split(", ") if found else []


def without_mark(text: str) -> str:
    return _MARK.sub("", text, 1)


def with_mark(text: str, prefixes: Iterable[str]) -> str:
    """One that is there stays in its place, as below a licence."""
    newline = re.search(r"\r\n|\r|\n", text)
    mark = _START + ", ".join(prefixes) + _END + (newline[0] if newline else "\n")
    start, end = found.span() if (found := _MARK.search(text)) else (int(text.startswith(_BYTE_ORDER)),) * 2
    return text[:start] + mark + text[end:]
