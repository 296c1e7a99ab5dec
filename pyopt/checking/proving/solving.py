"""Asks the solver, within a limit that is counted in its own steps and so is the same on every machine."""

import time
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import z3

from pyopt.checking.proving.whole_numbers import in_whole_numbers
from pyopt.interpreter.symbolic.terms import FALSE, Condition, Fact, all_of, any_of, folded, subterms

_UNIT = 1_000_000  # of Z3's `rlimit`

# Some parts of Z3 don't count their steps, so there are limits on time too. A unit mostly takes a quarter of a second.
_CPU_SECONDS_PER_UNIT, _WALL_SECONDS_PER_UNIT = 1.5, 5


class OutOfSteps(Exception):
    """The solver can't tell."""


class Example(NamedTuple):
    """Values on which the condition holds."""

    condition: Condition
    model: z3.ModelRef


class _Way(NamedTuple):
    """Of asking. One that is not exact leaves something out, so only its "no" counts."""

    restate: Callable[["Solver", Condition], Condition | None]
    make: Callable[[z3.Context], z3.Solver]
    share: float  # of the steps that are left
    is_exact: bool = True
    cost: int = 1  # of one of its steps


class Solver:
    """All its questions share one limit."""

    def __init__(self, limit: int, facts: Sequence[Fact]) -> None:
        self._left, self._seconds_left = limit * _UNIT, limit * _CPU_SECONDS_PER_UNIT
        self._facts = {fact.subject.get_id(): fact.holds for fact in facts}

    def example(self, condition: Condition) -> Example | None:
        return next(self.examples(z3.BoolVal(True), [condition]), None)

    def examples(self, premise: Condition, cases: Sequence[Condition]) -> Iterator[Example]:
        """One for each case that can hold along with the premise. The cheapest way of asking takes all cases first."""
        whole = all_of(premise, any_of(*cases))
        if folded(whole) is FALSE or (len(cases) > 1 and self._ask(whole, _WITHOUT_FACTS, 1)[0] == z3.unsat):
            return
        goals = [all_of(premise, case) for case in {case.get_id(): case for case in cases}.values()]
        goals = [goal for goal in goals if folded(goal) is not FALSE]
        for way in _WAYS:
            undecided = []
            for position, goal in enumerate(goals):
                answer, model = self._ask(goal, way, len(goals) - position)
                if answer == z3.sat and way.is_exact:
                    yield Example(goal, model)
                elif answer != z3.unsat:
                    undecided.append(goal)
            goals = undecided
        if goals:
            raise OutOfSteps

    def _ask(self, goal: Condition, way: _Way, sharers: int) -> tuple[z3.CheckSatResult, z3.ModelRef]:
        """A context of its own keeps the answer from depending on earlier questions."""
        steps, start = int(self._left * way.share / sharers), time.process_time()
        if steps < way.cost or self._seconds_left < 0 or (restated := way.restate(self, goal)) is None:
            return z3.unknown, None
        solver = way.make(context := z3.Context())
        solver.set(rlimit=steps // way.cost, timeout=1000 * _WALL_SECONDS_PER_UNIT * (1 + steps // _UNIT))
        solver.add(restated.translate(context))
        answer = solver.check()
        self._seconds_left -= time.process_time() - start
        self._left -= steps if answer == z3.unknown else way.cost * solver.statistics().get_key_value("rlimit count")
        return answer, solver.model().translate(z3.main_ctx()) if answer == z3.sat else None

    def _with_facts(self, goal: Condition) -> Condition:
        about = (self._facts.get(term.get_id()) for term in subterms(goal)) if self._facts else ()
        return all_of(goal, *(fact for fact in about if fact is not None))


def _bit_blaster(context: z3.Context) -> z3.Solver:
    steps = ("simplify", "propagate-values", "fpa2bv", "simplify", "ackermannize_bv", "qfbv")
    return z3.Then(*steps, ctx=context).solver()


_WITHOUT_FACTS = _Way(lambda _, goal: goal, z3.SimpleSolver, 0.02, is_exact=False)
_WAYS = (
    _WITHOUT_FACTS,
    _Way(Solver._with_facts, z3.SimpleSolver, 0.05),
    _Way(lambda _, goal: in_whole_numbers(goal), z3.SimpleSolver, 0.2, is_exact=False, cost=10),
    _Way(Solver._with_facts, z3.SimpleSolver, 0.15),
    _Way(Solver._with_facts, _bit_blaster, 1),
    _Way(Solver._with_facts, _bit_blaster, 1),  # for those that had too small a share
)
