"""The fast path of the printer: a function that writes the line of an op, made from the first op like it.

That op is printed with a hole for each name and type. For `%r = arith.addf %a, %b : f32` the writer is then

    def write(results, operands, names, indent):
        [v0], [v1, v2] = results, operands
        return f"{indent}{text0}{names[v0]}{text1}{names[v1]}{text2}{names[v2]}{text3}{v0.type.text}{text4}"

The texts between the holes are variables, so no input becomes code, and one compilation serves many kinds of op.
"""

import re
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from pyopt.ir.graph import Block, Value
from pyopt.support.memo import memoized

LineWriter = Callable[[Sequence[Value], Sequence[Value | Block], Mapping[Value | Block, str], str], str]

MOST_VALUES = 24  # an op with more is too rare to repay compiling

_split_at_holes = re.compile(r"([\4\5]\d+);").split  # control characters, which no spelling contains
_SOURCE = """
def bind({texts}):
    def write(results, operands, names, indent):
        [{results}], [{operands}] = results, operands
        return f"{{indent}}{line}"
    return write
"""


def no_writer(*_: object) -> str:
    """Stands in for the writer of an op that must be printed piece by piece."""
    return ""


def writer_by_types(*_: object) -> str:
    """Stands in where the text depends on the op's types, so that each choice of them has its own writer."""
    return ""


def name_hole(position: int) -> str:
    """Positions count through an op's results, its operands, and then its successors."""
    return f"\4{position};"


def type_hole(position: int) -> str:
    return f"\5{position};"


def line_writer(text_with_holes: str, results: int, operands: int) -> LineWriter:
    parts = _split_at_holes(text_with_holes)
    return _compile(results, operands, tuple(parts[1::2]))(*parts[::2])


@memoized
def _compile(results: int, operands: int, holes: tuple[str, ...]) -> Callable[..., LineWriter]:
    values = [f"v{position}" for position in range(results + operands)]
    texts = [f"text{number}" for number in range(len(holes) + 1)]
    expressions = [texts[0]]
    for hole, text in zip(holes, texts[1:], strict=True):
        value = values[int(hole[1:])]
        expressions += [f"names[{value}]" if hole[0] == "\4" else f"{value}.type.text", text]
    source = _SOURCE.format(
        texts=", ".join(texts),
        results=", ".join(values[:results]),
        operands=", ".join(values[results:]),
        line="".join([f"{{{expression}}}" for expression in expressions]),
    )
    scope: dict[str, Any] = {}
    exec(source, scope)
    bind: Callable[..., LineWriter] = scope["bind"]
    return bind
