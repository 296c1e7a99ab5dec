"""Switches with cases that are known, needless or impossible."""

from collections.abc import Sequence

from pyopt.dialects.cf import Case, Edge, Switch
from pyopt.dialects.cf.canonicalize.edges import jump, only_way_in, shortcut
from pyopt.ir.effects import integer_of
from pyopt.ir.operation import Op
from pyopt.rewrite.patterns import canonicalization


def _rebuilt(op: Switch, default: Edge, cases: Sequence[Case]) -> Switch | None:
    """A new switch, unless it would be the same."""
    return None if (default, cases) == (op.default, op.cases) else Switch.of(op.flag, default, cases)


@canonicalization
def switch_without_cases(op: Switch) -> Op | None:
    return None if op.case_targets else jump(op.default)


@canonicalization
def cases_like_the_default(op: Switch) -> Op | None:
    """Of two cases with one value the first counts, so the second must not outlive it."""
    default, first_cases = op.default, dict[int, Edge]()
    for value, edge in op.cases:
        first_cases.setdefault(value, edge)
    kept = [(value, edge) for value, edge in op.cases if default not in (edge, first_cases[value])]
    return _rebuilt(op, default, kept)


@canonicalization
def constant_flag(op: Switch) -> Op | None:
    flag = integer_of(op.flag)
    return None if flag is None else jump(op.edge_for(flag))


@canonicalization
def switch_to_jump(op: Switch) -> Op | None:
    return _rebuilt(op, shortcut(op.default), [(value, shortcut(edge)) for value, edge in op.cases])


@canonicalization
def repeated_flag(op: Switch) -> Op | None:
    """Behind a case of an earlier switch the flag is that case's value; behind the default it is none of them."""
    earlier = only_way_in(op.block)
    if not isinstance(earlier, Switch) or earlier.flag is not op.flag:
        return None
    for value, edge in earlier.cases:
        if edge.target is op.block:
            return jump(op.edge_for(value))
    excluded = {value for value, _ in earlier.cases}
    return _rebuilt(op, op.default, [(value, edge) for value, edge in op.cases if value not in excluded])
