"""Simplifies affine loops and conditionals."""

from collections.abc import Sequence
from itertools import groupby

from pyopt.dialects.affine.arithmetic import Apply
from pyopt.dialects.affine.bound_map import BoundMap
from pyopt.dialects.affine.canonicalize.loop_ranges import drop_dominated
from pyopt.dialects.affine.composition import compose, tidy
from pyopt.dialects.affine.control import For, If
from pyopt.dialects.affine.parallel import Parallel
from pyopt.ir.affine_map import IntegerSet
from pyopt.ir.effects import integer_of
from pyopt.ir.graph import Value
from pyopt.rewrite.folding import Folded, fold
from pyopt.rewrite.patterns import canonicalization
from pyopt.rewrite.rewriter import Rewriter


@fold
def loop_without_trips(op: For) -> Folded:
    return op.inits if op.results and op.trip_count == 0 else None


@fold
def loop_that_only_yields(op: For) -> Folded:
    body = op.body.entry
    yielded = body.terminator.operands
    if body.first is not body.last or not yielded or op.induction_variable in yielded:
        return None
    if list(yielded) == list(op.carried):
        return op.inits
    is_steady = all(value is own or value not in op.carried for value, own in zip(yielded, op.carried, strict=True))
    if op.trip_count != 1 and not (op.trip_count and is_steady):
        return None
    initial = dict(zip(op.carried, op.inits, strict=True))
    return [initial.get(value, value) for value in yielded]


@fold
def simplify_bounds(op: For) -> Folded:
    lower, upper = _simplified_bound(op.lower, is_max=True), _simplified_bound(op.upper, is_max=False)
    if (lower.map, upper.map) == (op.lower_map, op.upper_map):
        return None
    op.set_bounds(lower, upper)
    return op


def _simplified_bound(bound: BoundMap, is_max: bool) -> BoundMap:
    values = bound.map.evaluate([integer_of(operand) for operand in bound.operands])
    if len(known := [value for value in values if value is not None]) == len(values):
        return BoundMap.of([max(known) if is_max else min(known)])
    bound = drop_dominated(tidy(compose(bound)), is_max)
    return bound.with_results([result for result, _ in groupby(bound.map.results)])


@fold
def compose_parallel_bounds(op: Parallel) -> Folded:
    bounds = compose(op.lower), compose(op.upper)
    if bounds == (op.lower, op.upper):
        return None
    op.set_bounds(*bounds)
    return op


@fold
def compose_condition(op: If) -> Folded:
    is_composable = any(isinstance(operand.owner, Apply) for operand in op.operands)
    bound = tidy(compose(op.constraints) if is_composable else op.constraints)
    if bound == op.constraints:
        return None
    op.condition = IntegerSet(bound.map.dims, bound.map.symbols, bound.map.results, op.condition.equalities)
    op.inputs = bound.operands
    return op


@canonicalization
def drop_empty_else(op: If, rewriter: Rewriter) -> bool:
    if op.results or not op.otherwise.blocks or len(op.otherwise.entry.ops) > 1:
        return False
    rewriter.erase_block(op.otherwise.entry)
    return True


@canonicalization
def known_condition(op: If, rewriter: Rewriter) -> Sequence[Value] | None:
    """The sets `0 == 0` and `1 == 0` are the normal forms of everything and nothing."""
    difference = op.constraints.constant
    if op.condition.equalities != (True,) or difference not in (0, 1):
        return None
    taken = op.otherwise if difference else op.then
    return rewriter.inline_body(taken.entry) if taken.blocks else ()
