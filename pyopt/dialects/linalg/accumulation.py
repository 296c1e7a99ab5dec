"""Whether the order in which a structured op visits its points decides its result, other than by rounding."""

from pyopt.dialects import arith
from pyopt.ir.graph import Block, Value
from pyopt.ir.operation import Op

_FAMILIES: list[tuple[type[Op], ...]] = [  # the steps of one family may be taken in any order
    (arith.AddI, arith.SubI),
    (arith.AddF, arith.SubF),
    *[(kind,) for kind in (arith.MulI, arith.MulF, arith.AndI, arith.OrI, arith.XOrI)],
    *[(kind,) for kind in (arith.MinSI, arith.MinUI, arith.MaxSI, arith.MaxUI)],
    *[(kind,) for kind in (arith.MinimumF, arith.MaximumF, arith.MinNumF, arith.MaxNumF)],
]


def depends_on_order(payload: Block, outputs: int) -> bool:
    totals = payload.arguments[len(payload.arguments) - outputs :]
    pairs = zip(totals, payload.terminator.operands, strict=True)
    return not all(not total.users or _accumulates(total, new) or _picks_extreme(total, new) for total, new in pairs)


def _accumulates(total: Value, new: Value) -> bool:
    """Whether `total` becomes `new` by steps of one family, and nothing else sees it on the way."""
    families = _FAMILIES
    while (step := total.sole_user) and total is not new:
        is_subtracted = isinstance(step, arith.SubI | arith.SubF) and step.rhs is total
        if is_subtracted or not (families := [family for family in families if isinstance(step, family)]):
            return False
        total = step.result
    return total is new and step is not None


def _picks_extreme(total: Value, new: Value) -> bool:
    """A minimum or a maximum of integers, spelled with a `select`. Among floats, the order decides about NaN."""
    match new.owner:
        case arith.Select(condition=Value(owner=arith.CmpI() as test)) as select:
            is_private = set(total.users) == {test, select} and test.result.sole_user and new.sole_user
            is_ordering = test.predicate[-2:] in ("lt", "le", "gt", "ge")
            return bool(is_private) and is_ordering and set(test.operands) == {select.if_true, select.if_false}
    return False
