"""The flags of arithmetic. An op of any dialect takes part by declaring attributes with these names."""

from typing import Any

from pyopt.ir.operation import Op

_NAMES = ("overflow", "exact", "fastmath")


def flags_of(op: Op) -> dict[str, Any]:
    """Those that are set, as keyword arguments for an op that computes the same."""
    declared = [name for name in _NAMES if name in op.declaration.fields]
    return {name: value for name in declared if (value := getattr(op, name))}


def fast_math_of(op: Op) -> frozenset[str]:
    return frozenset(flags_of(op).get("fastmath", ()))


def has_poison_flags(op: Op) -> bool:
    """Whether the op makes a promise, and gives poison where that is broken."""
    return bool(flags_of(op).keys() - {"fastmath"} or fast_math_of(op) & {"nnan", "ninf"})
