"""Tries to turn the verdict of sampling into a proof, or into a difference that sampling missed."""

from functools import partial
from itertools import islice

import z3

from pyopt.checking.leaks import must_not_start_to_leak
from pyopt.checking.plans import Plan
from pyopt.checking.proving.counterexamples import Counterexample, wishes
from pyopt.checking.proving.freedom import ZERO_SIGNS, Freedom, ZeroSign
from pyopt.checking.proving.inputs import Inputs
from pyopt.checking.proving.refinement import Behaviour, behaviour_of, differences
from pyopt.checking.proving.solving import OutOfSteps, Solver
from pyopt.checking.sampling import Sampler
from pyopt.checking.search import Search, Verdict
from pyopt.editions import using_edition
from pyopt.interpreter.faults import Unsupported
from pyopt.interpreter.symbolic.frames import Run
from pyopt.interpreter.symbolic.table import NoEncoding
from pyopt.interpreter.symbolic.terms import FALSE, Condition, all_of, any_of, negated

_MOST_REPLAYS = 4
_UNCONFIRMED = (
    "the interpreter doesn't confirm the solver's counterexample, "
    "which may rest on a fast-math flag, an uninterpreted function or the bits of a NaN"
)


def prove(search: Search, sampled: Verdict) -> Verdict:
    """Where there is neither a proof nor a counterexample, the verdict stays, and says why."""
    try:
        return _Proof(search, sampled).verdict()
    except Unsupported as obstacle:
        reason = obstacle.diagnostic.message
    except NoEncoding as obstacle:
        reason = f"it {obstacle}"
    except OutOfSteps:
        reason = f"the solver has reached --prove-limit={search.effort.proof_limit}"
    return sampled._replace(unproved=reason)


class _Proof:
    def __init__(self, search: Search, sampled: Verdict) -> None:
        self.search, self.sampled = search, sampled
        original, changed = search.original.function, search.changed.function
        if search.changed.reading.signature is not original.signature:
            raise NoEncoding("has been bufferized, which has no encoding")
        self.inputs, self.freedom = Inputs(original), Freedom()
        self.new = behaviour_of(changed, self.inputs, Run(is_original=False, deviate=self.freedom.of_changed))
        self.olds = [self._original(ZERO_SIGNS[0])]
        if self.freedom.has_open_signs:
            self.olds += map(self._original, ZERO_SIGNS[1:])
        self.runs = [it.run for it in (*self.olds, self.new)]
        self.facts = [fact for run in self.runs for fact in run.facts]
        self.solver, self.replay_solver = (Solver(search.effort.proof_limit, self.facts) for _ in range(2))

    def _original(self, zero_sign: ZeroSign) -> Behaviour:
        with using_edition(self.search.original.edition):
            run = Run(deviate=partial(self.freedom.of_original, zero_sign))
            return behaviour_of(self.search.original.function, self.inputs, run)

    def verdict(self) -> Verdict:
        is_input, is_defined = all_of(*self.inputs.assumptions), negated(self.olds[0].is_undefined)
        is_unknown = any_of(*(it.is_unknown for it in self.olds), all_of(is_defined, self.new.is_unknown))
        premise = all_of(is_input, negated(is_unknown), *(negated(it.is_undefined) for it in self.olds))
        reason = ""
        for example in islice(self.solver.examples(premise, self._failures()), _MOST_REPLAYS):
            if isinstance(replayed := self._replayed(example.condition), Verdict):
                return replayed
            reason = reason or replayed
        if not reason and (unknown := self.solver.example(all_of(is_input, is_unknown))):
            gaps = [gap for run in self.runs for gap in run.gaps]
            met = (it for it in gaps if z3.is_true(unknown.model.eval(it.condition, model_completion=True)))
            reason = next(met, gaps[0]).reason
        is_plain = all_of(is_input, self.inputs.has_no_poison)
        if not (reason or self.sampled.trials or self.solver.example(all_of(is_plain, is_defined))):
            reason = "the original is undefined on every input"
        return self.sampled._replace(unproved=reason) if reason else Verdict("proved")

    def _failures(self) -> list[Condition]:
        """Where the original has several ways to go, the changed version must differ from each."""
        ways = [[*differences(old, self.new, self.inputs), self._leaks(old)] for old in self.olds]
        return ways[0] if len(ways) == 1 else [all_of(*(any_of(*way) for way in ways))]

    def _leaks(self, old: Behaviour) -> Condition:
        search = self.search
        if search.deallocated:
            return self.new.leaks
        is_checked = must_not_start_to_leak(search.original.dependencies, search.changed.dependencies)
        return all_of(self.new.leaks, negated(old.leaks)) if is_checked else FALSE

    def _replayed(self, fails: Condition) -> Verdict | str:
        """Only what the interpreter confirms is a difference. Otherwise, gives the reason why there is no proof."""
        search, inputs = self.search, self.inputs
        accesses = [access for run in self.runs for access in run.accesses if access.buffer.space is inputs.space]
        reason = "it may differ on inputs that the check leaves out, such as huge sizes"
        if search.limits.small_indices:
            reason = "it holds only for a small `index`, since that has become narrower"
        sampler = Sampler(search.hints, Plan(), search.limits)
        for wish in wishes(search, inputs, accesses):
            if example := self.replay_solver.example(all_of(fails, *wish)):
                if verdict := search.replay(Counterexample(sampler, inputs, accesses, example.model)):
                    return verdict
                reason = _UNCONFIRMED
        return reason
