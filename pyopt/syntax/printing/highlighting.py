"""Shows MLIR text as HTML, in colours that suit a light page and a dark one."""

import html
import re

_TOKEN = re.compile(
    r"""(?P<string>"(?:[^"\\\n]|\\.)*+"?)
    | (?P<comment>//.*)
    | (?P<value>[%^][\w$.\#-]+)
    | (?P<symbol>@[\w$.]*)
    | (?P<type>![\w$.]+ | (?:(?<![\w.])|(?<=[\d?\]*]x))(?:[su]?i\d+|b?f\d+\w*|index|memref|tensor|vector)(?![\w.]))
    | (?P<attribute>\#[\w$.]+)
    | (?P<op>\b[A-Za-z_]\w*+\.[\w.]+ | \b(?:module|func|return|call)\b)
    | (?P<number>(?<![\w.])-?(?:0x[0-9A-F]++\b|\d+(?:\.\d*)?(?:[eE][-+]?\d+)?))""",
    re.VERBOSE | re.ASCII,
)
_COLOURS = {
    "string": "#c2622d",
    "comment": "#808080",
    "value": "#2f81d6",
    "symbol": "#b8860b",
    "type": "#1a9b8a",
    "attribute": "#c2578f",
    "op": "#9a63d6",
    "number": "#4c9a2a",
}


def to_html(text: str) -> str:
    """A `<pre>` element that needs no style sheet."""
    return f"<pre>{highlight(text)}</pre>"


def highlight(text: str, by_class: bool = False) -> str:
    """The text escaped, with a `<span>` around each token. No span crosses the end of a line.

    With `by_class`, a span names its kind of token, and leaves the colour to a style sheet.
    """
    parts, end = [], 0
    for token in _TOKEN.finditer(text):
        kind = token.lastgroup or ""
        look = f'class="{kind}"' if by_class else f'style="color:{_COLOURS[kind]}"'
        parts += [html.escape(text[end : token.start()]), f"<span {look}>{html.escape(token[0])}</span>"]
        end = token.end()
    return "".join([*parts, html.escape(text[end:])])
