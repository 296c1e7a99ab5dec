"""Recognizes a payload that combines an output with a term in each trip."""

from typing import NamedTuple

from pyopt.dialects.vector.combiners import kind_of
from pyopt.ir.graph import Block, Value
from pyopt.ir.operation import Op


class Accumulation(NamedTuple):
    """How a payload updates an output: `step` combines it with `term`, in the way that vector ops call `kind`."""

    step: Op
    kind: str
    term: Value


def accumulation_of(payload: Block, total: Value, new: Value) -> Accumulation | None:
    """Nothing else may see the running total, which depends on the order of the trips."""
    step = total.sole_user
    if not step or step is not new.owner or new.sole_user is not payload.terminator or not (kind := kind_of(step)):
        return None
    return Accumulation(step, kind, step.operands[step.operands[0] is total])
