"""The predicates of `arith.cmpi` that follow from one another."""

_MIRRORED = {"eq": "eq", "ne": "ne", "lt": "gt", "le": "ge", "gt": "lt", "ge": "le"}
_NEGATED = {"eq": "ne", "ne": "eq", "lt": "ge", "le": "gt", "gt": "le", "ge": "lt"}


def mirrored(predicate: str) -> str:
    """The one that says the same of swapped operands."""
    signedness, relation = predicate[:-2], predicate[-2:]
    return signedness + _MIRRORED[relation]


def negated(predicate: str) -> str:
    signedness, relation = predicate[:-2], predicate[-2:]
    return signedness + _NEGATED[relation]
