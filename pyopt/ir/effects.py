"""What ops do to memory, and which ones can go when their results are unused."""

from __future__ import annotations

from typing import TYPE_CHECKING, Literal

from pyopt.ir.attributes import Attribute, IntegerAttr
from pyopt.ir.elements import splat_of
from pyopt.ir.graph import Block, Value
from pyopt.ir.traits import ConstantLike, NoEffects, Pure, RecursiveEffects, Terminator

if TYPE_CHECKING:
    from pyopt.ir.operation import Op

Effect = Literal["read", "write", "allocate", "free"]

_NONE: frozenset[Effect] = frozenset()
_UNNOTICED: frozenset[Effect] = frozenset(("read", "allocate"))


def all_effects(op: Op) -> list[tuple[Effect, Value | None]] | None:
    """The effects of the op and, where they count, of the ops inside it. `None` if any is unknown."""
    found: list[tuple[Effect, Value | None]] = []
    pending = [op]
    while pending:
        current = pending.pop()
        if (effects := current.effects()) is None:
            return None
        found += effects
        if RecursiveEffects in current.traits:
            pending += [nested for region in current.regions for block in region.blocks for nested in block]
    return found


def has_no_effects(op: Op) -> bool:
    return Pure in op.traits or NoEffects in op.traits or effects_within(op, _NONE)


def is_removable(op: Op) -> bool:
    """Whether nothing would notice the op's absence, apart from the users of its results."""
    traits = op.traits
    if Terminator in traits:
        return False
    return ((Pure in traits or NoEffects in traits) and not op.regions) or (
        "sym_name" not in op.attributes and effects_within(op, _UNNOTICED)
    )


def is_dead(op: Op) -> bool:
    return not op.is_used and is_removable(op)


def effects_within(op: Op, allowed: frozenset[Effect]) -> bool:
    """Whether the effects of the op and, where they count, of the ops inside it are known and all `allowed`."""
    fixed = op.declaration.fixed_effects
    if fixed is None:
        effects = op.effects()
        if effects is None:
            return False
        for effect, _ in effects:
            if effect not in allowed:
                return False
    elif not fixed <= allowed:
        return False
    if op.regions and RecursiveEffects in op.traits:
        for region in op.regions:
            for block in region.blocks:
                nested = block.last  # stores tend to come last
                while nested:
                    if not effects_within(nested, allowed):
                        return False
                    nested = nested.prev
    return True


def constant_of(value: Value) -> Attribute | None:
    """The attribute behind a value that a constant op defines."""
    owner = value.owner
    if isinstance(owner, Block) or ConstantLike not in owner.traits:
        return None
    constant: Attribute = owner.value  # type: ignore[attr-defined]
    return constant


def number_of(value: Value, /) -> int | float | None:
    """The number in a constant scalar, or in each element of a splat. Signless integers are signed, but `true` is 1."""
    scalar = splat_of(constant_of(value))
    return scalar.value if scalar else None


def integer_of(value: Value | int) -> int | None:
    """The value of an integer or index constant. A plain `int` is its own."""
    if isinstance(value, int):
        return value
    constant = constant_of(value)
    return constant.value if isinstance(constant, IntegerAttr) else None
