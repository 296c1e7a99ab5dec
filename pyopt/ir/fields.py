"""The fields that an op's class declares: operands, results, attributes, regions and successors.

Each function returns a `Field`, typed as the value that the field has on an op. The declaration then
replaces it with a property.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, Generic, Literal, Self, TypeVar, overload

from pyopt.ir.constraints import AnyType, Constraint
from pyopt.ir.types import Type

if TYPE_CHECKING:
    import typing_extensions

    from pyopt.editions import Change
    from pyopt.ir.attributes import Attribute
    from pyopt.ir.effects import Effect
    from pyopt.ir.graph import Block, Region, Value
    from pyopt.syntax.reading.parser import Parser

    T = typing_extensions.TypeVar("T", bound=Type, default=Type)

P = TypeVar("P")
Arity = Literal["one", "optional", "many"]


class OlderForm:
    """How an attribute looked inside `{...}` before a change. `upgrade` gives `None` for other forms."""

    def __init__(
        self,
        change: Change,
        upgrade: Callable[[Attribute], Attribute | None],
        downgrade: Callable[[Attribute], Attribute | None],
        is_tolerated: bool = False,  # whether mlir-opt 22 still reads it
    ) -> None:
        self.change, self.upgrade, self.downgrade, self.is_tolerated = change, upgrade, downgrade, is_tolerated


class AttrConstraint(Generic[P]):
    """The attributes that a field takes, the Python value `P` that it shows, and their custom syntax."""

    summary = "any attribute"
    older: OlderForm | None = None

    def replace(self, **changes: object) -> Self:
        kind = object.__new__(type(self))
        vars(kind).update(vars(self), **changes)
        return kind

    def accepts(self, attribute: Attribute) -> bool:
        return True

    def decode(self, attribute: Any) -> P:
        value: P = attribute
        return value

    def encode(self, value: P) -> Attribute | None:
        attribute: Any = value
        return attribute  # type: ignore[no-any-return]

    def read(self, parser: Parser) -> Attribute:
        return parser.read_attribute()

    def spell(self, attribute: Any) -> str:
        text: str = attribute.text
        return text


class Field:
    name = ""  # set by the declaration
    arity: Arity = "one"


class ValueField(Field):
    def __init__(self, is_result: bool, arity: Arity, constraint: Constraint[Type], effect: Effect | None) -> None:
        self.is_result, self.arity, self.constraint, self.effect = is_result, arity, constraint, effect


class AttributeField(Field):
    def __init__(
        self,
        kind: AttrConstraint[Any],
        key: str | None,
        arity: Arity,
        default: object,
        was: tuple[Change, str] | None,
        since: Change | None = None,
    ) -> None:
        self.kind, self.key, self.arity, self.was, self.since = kind, key or "", arity, was, since
        self.default = default
        self.default_attribute = None if default is None else kind.encode(default)


class RegionField(Field):
    def __init__(self, arity: Arity, blocks: Arity) -> None:
        self.arity, self.blocks = arity, blocks


class SuccessorField(Field):
    def __init__(self, arity: Arity, operands: str | None) -> None:
        self.arity, self.operands = arity, operands


def _declare(field: Field) -> P:  # type: ignore[type-var]
    return field  # type: ignore[return-value]


_ANY: Any = AnyType


def operand(constraint: Constraint[T] = _ANY, effect: Effect | None = None) -> Value[T]:
    return _declare(ValueField(False, "one", constraint, effect))


def optional_operand(constraint: Constraint[T] = _ANY, effect: Effect | None = None) -> Value[T] | None:
    return _declare(ValueField(False, "optional", constraint, effect))


def variadic_operand(constraint: Constraint[T] = _ANY, effect: Effect | None = None) -> tuple[Value[T], ...]:
    return _declare(ValueField(False, "many", constraint, effect))


def result(constraint: Constraint[T] = _ANY, effect: Effect | None = None) -> Value[T]:
    return _declare(ValueField(True, "one", constraint, effect))


def optional_result(constraint: Constraint[T] = _ANY) -> Value[T] | None:
    return _declare(ValueField(True, "optional", constraint, None))


def variadic_result(constraint: Constraint[T] = _ANY) -> tuple[Value[T], ...]:
    return _declare(ValueField(True, "many", constraint, None))


def attribute(
    kind: AttrConstraint[P],
    key: str | None = None,
    *,
    default: P | None = None,
    was: tuple[Change, str] | None = None,
    since: Change | None = None,
) -> P:
    """An attribute that every op has. `key` is its name in the text, if that isn't the field's.

    A `default` is not stored, but the generic form shows it, from the change `since` on.
    `was` gives the key that it had before a change.
    """
    return _declare(AttributeField(kind, key, "one", default, was, since))


@overload
def optional_attribute(
    kind: AttrConstraint[P], key: str | None = None, *, was: tuple[Change, str] | None = None
) -> P | None: ...
@overload
def optional_attribute(kind: AttrConstraint[P], key: str | None = None, *, default: P) -> P: ...
def optional_attribute(
    kind: AttrConstraint[P], key: str | None = None, *, default: P | None = None, was: tuple[Change, str] | None = None
) -> Any:
    """An attribute that may be absent, in which case the field has the value `default`."""
    return _declare(AttributeField(kind, key, "optional", default, was))


def region(blocks: Arity = "many") -> Region:
    """A region that has exactly one block, at most one, or any number."""
    return _declare(RegionField("one", blocks))


def variadic_region(blocks: Arity = "many") -> tuple[Region, ...]:
    return _declare(RegionField("many", blocks))


def successor(operands: str | None = None) -> Block:
    """A block to branch to. `operands` names the field that is passed to it, or is "" if none is."""
    return _declare(SuccessorField("one", operands))


def variadic_successor() -> tuple[Block, ...]:
    return _declare(SuccessorField("many", None))
