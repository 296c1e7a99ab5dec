"""Shares a search for the greatest or least term, such as an argmax, among the invocations of a workgroup.

Each trip that wins overwrites what the earlier ones left, so only the last winner matters. The workgroup finds its
position, and then runs the op's own payload there. That gives the very result of running all trips in order.
"""

from collections.abc import Sequence
from functools import partial

from pyopt.dialects import arith
from pyopt.dialects.arith.reductions import neutral_element
from pyopt.ir.graph import Value
from pyopt.ir.types import FloatType, i32, i64, index
from pyopt.transforms.kernels.elements import Elements
from pyopt.transforms.kernels.indices import Point, join, product
from pyopt.transforms.kernels.nests import Nest, Search
from pyopt.transforms.kernels.reductions import Team, name_digits, reduce_members

_NOWHERE = -1  # as a position. It is the last one without a sign, and the first with one.


def search_together(elements: Elements, nest: Nest, point: Point, search: Search, team: Team) -> None:
    """Computes one element of each result, where `elements` will find them. The whole team must come here."""
    row = _Row(elements, nest, point, search, team._replace(has_lanes=False))
    emitter, has_nan = elements.emitter, isinstance(search.term.type, FloatType)
    stop = row.first_nan() if has_nan and search.is_combined else None
    best, winner = row.last_winner(stop)
    totals: Sequence[Value] = [elements.at(nest.op.outputs[at], [point])[0] for at in nest.results]
    for position in filter(None, (winner, stop)):
        totals = row.run_trip(position, totals)
    if search.is_combined:  # zeros of both signs tie, but only one is the extreme
        totals = [emitter.apply(search.kind, it, best) if at == search.total else it for at, it in enumerate(totals)]
    emitter.remember((nest.op, point), list(totals))


class _Row:
    """The trips for one element. A position counts them in the order in which they would run."""

    def __init__(self, elements: Elements, nest: Nest, point: Point, search: Search, team: Team) -> None:
        self._elements, self._nest, self._point, self._search, self._team = elements, nest, point, search, team
        self._emitter, self._extents = elements.emitter, nest.reduced_extents
        self._nowhere = self._emitter.constant(_NOWHERE, i32 if product(self._extents).range.most < 2**31 else i64)

    def _term_and_position(self, reduced: Point) -> tuple[Value, Value]:
        ((term,),) = self._elements.trips(self._nest, [self._point], reduced, []).run([self._search.term])
        position = self._emitter.index(join(reduced, self._extents))
        return term, self._emitter.apply(arith.IndexCast, position, result=self._nowhere.type)

    def first_nan(self) -> Value:
        """`maximumf` and `minimumf` keep a NaN, against which no later term wins."""
        emitter, apply = self._emitter, self._emitter.apply

        def step(reduced: Point, carried: Sequence[Value]) -> Sequence[Value]:
            term, position = self._term_and_position(reduced)
            is_nan = apply(arith.CmpF, term, term, predicate="uno")
            return [apply(arith.MinUI, carried[0], apply(arith.Select, is_nan, position, self._nowhere))]

        (own,) = self._team.share(emitter, self._extents, [self._nowhere], step)
        return reduce_members(emitter, arith.MinUI, own)

    def last_winner(self, stop: Value | None) -> tuple[Value, Value]:
        """The best term before `stop`, and its position."""
        emitter, apply, search = self._emitter, self._emitter.apply, self._search
        compare = partial(apply, arith.CmpF if isinstance(search.term.type, FloatType) else arith.CmpI)

        def step(reduced: Point, carried: Sequence[Value]) -> Sequence[Value]:
            (term, position), (best, winner) = self._term_and_position(reduced), carried
            wins = compare(term, best, predicate=search.predicate)
            better = apply(search.kind, term, best) if search.is_combined else apply(arith.Select, wins, term, best)
            if stop:
                counts = apply(arith.CmpI, position, stop, predicate="ult")
                wins, better = apply(arith.AndI, wins, counts), apply(arith.Select, counts, better, best)
            return [better, apply(arith.Select, wins, position, winner)]

        worst = emitter.constant(neutral_element(search.kind, search.term.type), search.term.type)
        own, winner = self._team.share(emitter, self._extents, [worst, self._nowhere], step)
        best = reduce_members(emitter, search.kind, own)
        ties = compare(own, best, predicate="oeq" if isinstance(own.type, FloatType) else "eq")
        among_ties = arith.MaxSI if search.predicate.endswith("e") else arith.MinUI
        return best, reduce_members(emitter, among_ties, apply(arith.Select, ties, winner, self._nowhere))

    def run_trip(self, position: Value, totals: Sequence[Value]) -> Sequence[Value]:
        """Unless the position is nowhere."""
        emitter, nest = self._emitter, self._nest

        def run() -> Sequence[Value]:
            trip = emitter.bind(emitter.apply(arith.IndexCast, position, result=index), product(self._extents))
            reduced = name_digits(emitter, trip, self._extents)
            trips = self._elements.trips(nest, [self._point], reduced, [[total] for total in totals])
            return [value for (value,) in trips.run([nest.yielded[at] for at in nest.results])]

        return emitter.branch(emitter.apply(arith.CmpI, position, self._nowhere, predicate="ne"), run, lambda: totals)
