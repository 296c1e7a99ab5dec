"""The casts that stand between converted and unconverted values until both sides agree."""

from collections.abc import Sequence

from pyopt.ir import registry
from pyopt.ir.graph import Value, types_of
from pyopt.ir.operation import Op
from pyopt.ir.types import Type

CAST = "builtin.unrealized_conversion_cast"


def cast_op(values: Sequence[Value], type: Type) -> Op:
    return registry.op_class(CAST).create(values, (type,))


def reconcile_casts(casts: Sequence[Op]) -> None:
    """Bypasses each chain of casts that ends in the types it began with, and erases the casts left unused."""
    for cast in casts:
        if (origin := _origin(cast)) is not None:
            for result, value in zip(cast.results, origin, strict=True):
                result.replace_uses(value)
    candidates = set(casts)
    pending = list(casts)
    while pending:
        cast = pending.pop()
        if cast.parent and not cast.is_used:
            cast.erase()
            owners = [operand.owner for operand in cast.operands]
            pending += [owner for owner in owners if isinstance(owner, Op) and owner in candidates]


def _origin(cast: Op) -> tuple[Value, ...] | None:
    """The nearest values up the chain that have the types of the cast's results."""
    wanted = cast.result_types
    seen = set()  # casts in a graph region may form a ring
    while cast.operands and cast not in seen:
        if types_of(cast.operands) == wanted:
            return cast.operands
        seen.add(cast)
        source = cast.operands[0].owner
        if not (isinstance(source, Op) and source.name == CAST and source.results == cast.operands):
            break
        cast = source
    return None
