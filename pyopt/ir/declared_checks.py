"""Checks an op against its declaration: how many of each field, and of what type or kind."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from operator import call
from typing import TYPE_CHECKING

from pyopt.ir.attributes import DenseArrayAttr
from pyopt.ir.fields import Field, ValueField
from pyopt.ir.graph import Value
from pyopt.ir.types import Type
from pyopt.support.diagnostics import plural

if TYPE_CHECKING:
    from pyopt.ir.operation import Op

SEGMENT_SIZES = "operandSegmentSizes"

_type_tests: dict[object, list[Callable[[Type], bool]]] = {}


def spread(fields: Sequence[Field], total: int) -> list[int]:
    """How many of `total` items each field has, where the variable ones have equally many."""
    variable = sum(field.arity != "one" for field in fields)
    share = (total - len(fields)) // variable + 1 if variable else 0
    return [1 if field.arity == "one" else share for field in fields]


def check_declared(op: Op) -> None:
    """Ops with equally many operands and results share the work of finding each value's constraint."""
    values = op.operands + op.results
    _check_attributes(op)
    segments = op.attributes.get(SEGMENT_SIZES)
    key = type(op), segments, len(op.operands), len(values), len(op.regions), len(op.successors)
    tests = _type_tests.get(key)
    if tests is None or not all(map(call, tests, [value.type for value in values])):
        _check_fully(op)
        if not op.declaration.overrides("operand_segments"):
            fields = op.declaration.operands + op.declaration.results
            sizes = [*op.operand_segments(), *spread(op.declaration.results, len(op.results))]
            _type_tests[key] = [
                it.constraint.accepts for it, size in zip(fields, sizes, strict=True) for _ in range(size)
            ]


def _check_fully(op: Op) -> None:
    declaration = op.declaration
    check_types(op)
    for noun, fields, items in (
        ("successor", declaration.successors, op.successors),
        ("region", declaration.regions, op.regions),
    ):
        if fields or items:
            _check_count(op, noun, fields, len(items), spread(fields, len(items)))


def check_block_counts(op: Op) -> None:
    if len(op.regions) == 1 == len(op.regions[0].blocks):
        return
    fields = op.declaration.regions
    for position, region in enumerate(op.regions):
        blocks = fields[min(position, len(fields) - 1)].blocks
        if (blocks == "one" and not region.blocks) or (blocks != "many" and len(region.blocks) > 1):
            raise op.error(f"expects region #{position} to have {'1 block' if blocks == 'one' else '0 or 1 blocks'}")


def check_inputs(op: Op) -> None:
    """The part that needs no results."""
    _check_attributes(op)
    _check_values(op, "operand", op.declaration.operands, op.operands, op.operand_segments())


def check_types(op: Op) -> None:
    results = op.declaration.results
    _check_values(op, "operand", op.declaration.operands, op.operands, op.operand_segments())
    _check_values(op, "result", results, op.results, spread(results, len(op.results)))


def expect_types(op: Op, what: str, found: Sequence[Type], expected: Sequence[Type]) -> None:
    """For an op's own verifier. `what` names the values that have the types `found`."""
    if tuple(found) != tuple(expected):
        raise op.error(f"expects {what} to be ({', '.join(map(str, expected))}), not ({', '.join(map(str, found))})")


def _check_attributes(op: Op) -> None:
    declaration = op.declaration
    for field in declaration.attributes:
        attribute = op.attributes.get(field.key)
        if attribute is None and field.arity == "one" and field.default is None:
            raise op.error(f"requires attribute '{field.key}'")
        if attribute is not None and not field.kind.accepts(attribute):
            raise op.error(f"attribute '{field.key}' failed to satisfy constraint: {field.kind.summary}")
    if declaration.stores_segments:
        sizes = op.attributes.get(SEGMENT_SIZES)
        if not (isinstance(sizes, DenseArrayAttr) and len(sizes.values) == len(declaration.operands)):
            raise op.error(f"requires attribute '{SEGMENT_SIZES}' with {plural(len(declaration.operands), 'size')}")


def _check_count(op: Op, noun: str, fields: Sequence[Field], found: int, sizes: Sequence[int]) -> None:
    fits = sum(sizes) == found and len(sizes) == len(fields)
    for field, size in zip(fields, sizes, strict=False):
        fits &= size == 1 or (size == 0 and field.arity != "one") or (size > 1 and field.arity == "many")
    if fits:
        return
    least = sum(field.arity == "one" for field in fields)
    if least == len(fields) or found < least:
        expected = plural(least, noun) if least == len(fields) else f"{least} or more {noun}s"
        raise op.error(f"expected {expected}, but found {found}")
    names = ", ".join(field.name for field in fields)
    raise op.error(f"has {plural(found, noun)}, which don't divide into {names} as {list(sizes)}")


def _check_values(
    op: Op, noun: str, fields: Sequence[ValueField], values: Sequence[Value], sizes: Sequence[int]
) -> None:
    _check_count(op, noun, fields, len(values), sizes)
    position = 0
    for field, size in zip(fields, sizes, strict=True):
        for value in values[position : position + size]:
            if not field.constraint.accepts(value.type):
                raise op.error(f"{noun} #{position} must be {field.constraint.summary}, but got '{value.type}'")
            position += 1
