"""Inserts new ops at a place in a block."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, Self, TypeVar

from pyopt.ir import registry
from pyopt.ir.attributes import Attribute, IntegerAttr, TypedAttr
from pyopt.ir.elements import number_attr
from pyopt.ir.graph import Block, Value
from pyopt.ir.operation import Op
from pyopt.ir.types import Type, index
from pyopt.support.source import Location

OpT = TypeVar("OpT", bound=Op)


class Builder:
    """Adds ops in front of `anchor`, or at the end of `block`. It never simplifies them."""

    def __init__(self, block: Block, anchor: Op | None = None, location: Location = None) -> None:
        self.block, self.anchor, self.location = block, anchor, location

    @staticmethod
    def before(op: Op) -> "Builder":
        return Builder(op.block, op, op.location)

    @staticmethod
    def after(op: Op) -> "Builder":
        return Builder(op.block, op.next, op.location)

    def move_to(self, block: Block, anchor: Op | None = None) -> Self:
        self.block, self.anchor = block, anchor
        return self

    @contextmanager
    def at(self, block: Block, anchor: Op | None = None) -> Iterator[Self]:
        """Builds elsewhere for the length of a `with` block."""
        saved = self.block, self.anchor
        try:
            yield self.move_to(block, anchor)
        finally:
            self.move_to(*saved)

    def add(self, op: OpT) -> OpT:
        """Inserts a detached op. Whatever in it lacks a location gets the builder's."""
        for new in op.walk() if op.regions else (op,):
            new.location = new.location or self.location
        self.block.insert(op, self.anchor)
        return op

    def value(self, op: Op) -> Value:
        """Inserts an op, and gives its only result."""
        return self.add(op).results[0]

    def constant(self, value: float | Attribute, type: Type | None = None) -> Value:
        """An `arith.constant` of an attribute, or of a number in `type`, which is `index` by default."""
        attribute = value if isinstance(value, Attribute) else number_attr(value, type or index)
        type = type or (attribute.value_type if isinstance(attribute, TypedAttr) else index)
        return self.value(constant_op(attribute, type))

    def index(self, value: Value | int) -> Value:
        """A value itself, or a constant for an `int`."""
        return self.constant(IntegerAttr(value, index)) if isinstance(value, int) else value


def constant_op(attribute: Attribute, type: Type, name: str = "arith.constant") -> Op:
    """A detached op that yields the attribute: the op `name`, unless the attribute has one of its own."""
    kind = registry.op_class(attribute.constant_op or name)
    fields: dict[str, Any] = {"value": attribute, kind.declaration.results[0].name: type}
    return kind(**fields)
