"""Reads pipelines such as `builtin.module(func.func(canonicalize{top-down=false}),cse)`."""

from functools import cache
from typing import NamedTuple

from lark import Lark, Token, Transformer, UnexpectedInput, v_args

from pyopt.support.diagnostics import UsageError

_MAX_DEPTH = 100
_GRAMMAR = r"""
    items: (_item ("," _item)*)?
    _item: nest | step
    nest: NAME "(" items ")"
    step: NAME [options]
    options: "{" (TEXT | braced)* "}"
    braced: "{" (TEXT | braced)* "}"

    NAME: /[\w$.-]+/
    TEXT.1: /("[^"]*"|'[^']*'|[^{}"'])+/
    %ignore /\s+/
"""


class Written(NamedTuple):
    """A pass with the text of its options, or an anchor with the `items` in its parentheses."""

    name: str
    options: str = ""
    items: list["Written"] | None = None


@v_args(inline=True)
class _Builder(Transformer[Token, list[Written]]):
    def items(self, *items: Written) -> list[Written]:
        return list(items)

    def nest(self, name: Token, items: list[Written]) -> Written:
        return Written(str(name), items=items)

    def step(self, name: Token, options: str | None) -> Written:
        return Written(str(name), options or "")

    def options(self, *parts: str) -> str:
        return "".join(parts)

    def braced(self, *parts: str) -> str:
        return f"{{{''.join(parts)}}}"


@cache
def _parser() -> Lark:
    return Lark(_GRAMMAR, start="items", parser="lalr", transformer=_Builder())


def read_pipeline(text: str) -> list[Written]:
    text = " ".join(text.splitlines())
    try:
        items: list[Written] = _parser().parse(text)  # type: ignore[assignment]
    except UnexpectedInput as error:
        at_end = getattr(error, "token", None) == ""
        column = len(text) if at_end else error.pos_in_stream or 0
        problem = "ends before its brackets are closed" if at_end else f"has an unexpected '{text[column]}'"
        raise UsageError(f"the pass pipeline {problem}\n{text}\n{' ' * column}^") from None
    level = items
    for _ in range(_MAX_DEPTH):
        level = [inner for item in level for inner in item.items or ()]
    if level:
        raise UsageError(f"a pass pipeline may nest only {_MAX_DEPTH} deep")
    return items
