"""Checks what a pattern or a fold gives, so that a mistake in one is an error that names it."""

from collections.abc import Sequence
from typing import Any

from pyopt.ir.attributes import Attribute
from pyopt.ir.elements import number_attr
from pyopt.ir.graph import Value
from pyopt.ir.operation import Op
from pyopt.ir.types import FloatType, Type
from pyopt.support.diagnostics import plural


def check_replacement(op: Op, pattern: str, answer: object) -> None:
    if not op.parent:
        raise op.error(f"was erased by {pattern}, which must then give True")
    values = _one_for_each_result(op, pattern, answer.results if isinstance(answer, Op) else answer, Value)
    if answer is op or (values and tuple(values) == op.results):
        raise op.error(f"is its own replacement in {pattern}; give True after a change in place")
    for value in answer.operands if isinstance(answer, Op) else values:
        if isinstance(value.owner, Op) and not value.owner.parent:
            stray = f"the result of an op '{value.owner.written_name}' that is in no block"
            raise op.error(f"gets from {pattern} {stray}; insert that with rewriter.value(...)")


def folded_results(op: Op, fold: str, answer: object) -> list[Value | Attribute]:
    """A value or an attribute for each result. Numbers become attributes of the results' types."""
    items = _one_for_each_result(op, fold, answer, Value | Attribute | int | float)
    return [_folded(op, item, result.type) for item, result in zip(items, op.results, strict=True)]


def _one_for_each_result(op: Op, rule: str, answer: object, allowed: Any) -> Sequence[Any]:
    items = answer if isinstance(answer, list | tuple) else [answer]
    if len(items) != len(op.results) or not all(isinstance(item, allowed) for item in items):
        raise op.error(f"has {plural(len(op.results), 'result')}, for which {rule} gave {answer!r}")
    return items


def _folded(op: Op, item: Value | Attribute | float, type: Type) -> Value | Attribute:
    if isinstance(item, Value | Attribute):
        return item
    if not type.scalar.fits_in_vector() or (isinstance(item, float) and not isinstance(type.scalar, FloatType)):
        raise op.error(f"was folded to {item!r}, which is no '{type}'")
    return number_attr(item, type)
