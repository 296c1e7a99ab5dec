"""Patterns for `scf.forall`. Each imports the tensor dialect itself, so that other loops don't load it."""

from collections.abc import Sequence

from pyopt.dialects import scf
from pyopt.dialects._shaped.slice_ops import with_constants
from pyopt.dialects.scf.canonicalize.channels import set_results
from pyopt.dialects.scf.canonicalize.for_loop import cast_to, type_before_cast
from pyopt.dialects.scf.canonicalize.parallel import trips_by_dimension, without_single_trips
from pyopt.dialects.scf.carried import retype
from pyopt.ir.graph import Value
from pyopt.ir.operation import Op
from pyopt.rewrite.patterns import Outcome, canonicalization
from pyopt.rewrite.rewriter import Rewriter
from pyopt.syntax.attributes.constraints import DYNAMIC


def _writes_to(shared: Value, op: scf.Forall) -> list[Op]:
    from pyopt.dialects import tensor

    return [write for write in op.writes if isinstance(write, tensor.ParallelInsertSlice) and write.dest is shared]


@canonicalization
def size_of_result(op: scf.Forall, rewriter: Rewriter) -> bool:
    """A result has the sizes of its initial value."""
    from pyopt.dialects import tensor

    queries = [(user, result) for result in op.results for user in result.users if isinstance(user, tensor.Dim)]
    for query, result in queries:
        query.set_operand(0, op.inits[result.index])
        rewriter.changed(query)
    return bool(queries)


@canonicalization
def share_static_tensors(op: scf.Forall, rewriter: Rewriter) -> bool:
    """Shares tensors with the sizes that a cast before the loop forgot."""
    inits: list[Value] = list(op.inits)
    top, following = op.body.entry.first, op.next
    for position, (init, shared, result) in enumerate(zip(op.inits, op.shared, op.results, strict=True)):
        if static := type_before_cast(init):
            writes, restore = _writes_to(shared, op), cast_to(init.type)
            inits[position] = cast_to(static)(rewriter, init)
            retype(shared, static, restore, rewriter.move_to(op.body.entry, top))
            retype(result, static, restore, rewriter.move_to(op.block, following))
            for write in writes:
                write.set_operand(1, shared)
    before = op.operands
    op.set_operands([*before[: len(before) - len(inits)], *inits])
    return op.operands != before


@canonicalization
def constant_bounds(op: scf.Forall) -> bool:
    before = op.operands
    all_bounds = op.lower, op.upper, op.step
    op.set_bounds(*[with_constants(bounds, lambda number: number != DYNAMIC) for bounds in all_bounds])
    return op.operands != before


@canonicalization
def needless_sharing(op: scf.Forall, rewriter: Rewriter) -> bool:
    """A tensor that no trip writes, or whose result is unused, is just read from outside."""
    kept, dropped = [], []
    for init, shared, result in zip(op.inits, op.shared, op.results, strict=True):
        writes = _writes_to(shared, op)
        if writes and result.users:
            kept.append(result)
            continue
        for write in writes:
            rewriter.erase(write)
        rewriter.replace_uses(shared, init)
        rewriter.replace_uses(result, init)
        dropped.append(shared.index)
    op.inits = tuple(op.inits[result.index] for result in kept)
    op.body.entry.erase_arguments(dropped)
    set_results(op, kept)
    return bool(dropped)


@canonicalization
def single_trip_variables(op: scf.Forall, rewriter: Rewriter) -> bool:
    """The variable of a dimension with one trip is its lower bound."""
    dimensions = zip(op.induction_variables, op.lower, trips_by_dimension(op), strict=True)
    known = [(variable, lower) for variable, lower, trips in dimensions if trips == 1 and variable.users]
    for variable, lower in known:
        rewriter.replace_uses(variable, rewriter.index(lower))
    return bool(known)


@canonicalization
def trivial_grid(op: scf.Forall, rewriter: Rewriter) -> Outcome:
    """Drops dimensions of one trip, and the loop if a dimension has none, unless they are mapped to processors."""
    if op.mapping:
        return None
    trips = trips_by_dimension(op)
    if 0 in trips:
        return op.inits
    single = [position for position, count in enumerate(trips) if count == 1]
    if len(single) == len(trips):
        return _inline_only_trip(op, rewriter)
    op.body.entry.erase_arguments(single)  # `single_trip_variables` has left them unused
    op.set_bounds(*[without_single_trips(bounds, trips) for bounds in (op.lower, op.upper, op.step)])
    return bool(single)


def _inline_only_trip(op: scf.Forall, rewriter: Rewriter) -> Sequence[Value]:
    from pyopt.dialects import tensor

    terminator = op.terminator
    results: list[Value] = list(op.inits)
    writes = [(write, position) for position, shared in enumerate(op.shared) for write in _writes_to(shared, op)]
    rewriter.inline(op.body.entry, [*map(rewriter.index, op.lower), *op.inits])
    for write, position in writes:
        source, _, *slice_operands = write.operands
        updated = results[position]
        insertion = tensor.InsertSlice.create([source, updated, *slice_operands], [updated.type], write.attributes)
        results[position] = rewriter.value(insertion)
    rewriter.erase(terminator)
    return results
