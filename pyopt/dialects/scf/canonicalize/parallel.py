"""Patterns for `scf.parallel`."""

from collections.abc import Sequence
from typing import TypeVar

from pyopt.dialects import scf
from pyopt.dialects.scf.inlining import inline_trip
from pyopt.dialects.scf.trips import count_trips
from pyopt.ir.graph import Value
from pyopt.rewrite.patterns import Outcome, canonicalization
from pyopt.rewrite.rewriter import Rewriter

T = TypeVar("T")


def trips_by_dimension(op: scf.Parallel | scf.Forall) -> list[int | None]:
    return list(map(count_trips, op.lower, op.upper, op.step))


def without_single_trips(bounds: Sequence[T], trips: Sequence[int | None]) -> tuple[T, ...]:
    return tuple(bound for bound, count in zip(bounds, trips, strict=True) if count != 1)


@canonicalization
def trivial_dimensions(op: scf.Parallel, rewriter: Rewriter) -> Outcome:
    """Drops dimensions of one trip, and the whole loop if a dimension has none."""
    trips = trips_by_dimension(op)
    if 0 in trips:
        return op.inits
    single = [position for position, count in enumerate(trips) if count == 1]
    if not single:
        return None
    if len(single) == len(trips):
        return inline_trip(op, op.lower, op.inits, rewriter)
    for position in single:
        rewriter.replace_uses(op.induction_variables[position], op.lower[position])
    op.body.entry.erase_arguments(single)
    op.lower, op.upper, op.step = [without_single_trips(bounds, trips) for bounds in (op.lower, op.upper, op.step)]
    return True


@canonicalization
def nested_loops(op: scf.Parallel, rewriter: Rewriter) -> bool:
    """A loop that holds just another one takes over its dimensions, unless their bounds vary."""
    body = op.body.entry
    inner = body.first
    if not (isinstance(inner, scf.Parallel) and inner.next is op.terminator) or op.inits or inner.inits:
        return False
    if any(bound.owner is body for bound in inner.operands):
        return False
    op.lower, op.upper, op.step = op.lower + inner.lower, op.upper + inner.upper, op.step + inner.step
    variables: list[Value] = [body.add_argument(old.type, old.location) for old in inner.induction_variables]
    with rewriter.at(body, inner):
        rewriter.inline_body(inner.body.entry, variables)
    rewriter.erase(inner)
    return True
