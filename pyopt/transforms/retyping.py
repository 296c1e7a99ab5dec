"""Replaces types in place, wherever they stand: on values, inside other types, and inside attributes."""

from collections.abc import Callable
from typing import Any

from pyopt.ir.elements import ElementsAttr
from pyopt.ir.interned import Interned
from pyopt.ir.operation import Op
from pyopt.ir.types import Type


def replace_types(root: Op, replacement: Callable[[Op, Type], Type]) -> None:
    """`replacement` is asked once for each type, after its parts, and is told the first op that has it."""
    known: dict[Interned, Any] = {}

    def visit(user: Op, part: Any) -> Any:
        if type(part) is tuple:
            return tuple(visit(user, item) for item in part)
        if not isinstance(part, Interned) or isinstance(part, ElementsAttr):
            return part
        if part not in known:
            rebuilt = type(part)(*[visit(user, getattr(part, field)) for field in part.__match_args__])
            known[part] = replacement(user, rebuilt) if isinstance(rebuilt, Type) else rebuilt
        return known[part]

    for op in root.walk():
        op.attributes = visit(op, op.attributes)
        arguments = [argument for region in op.regions for block in region.blocks for argument in block.arguments]
        for value in (*op.results, *arguments):
            value.type = visit(op, value.type)
