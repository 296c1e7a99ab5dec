"""Runs trials until there is a difference, or enough evidence that there is none."""

from collections.abc import Hashable, Iterator, Mapping, Sequence
from itertools import islice
from typing import Literal, NamedTuple

import numpy as np

from pyopt.analysis.aliasing import Aliasing
from pyopt.checking.agreement import Mismatch
from pyopt.checking.external_calls import CALLS, NOTHING, Seen
from pyopt.checking.landmarks import Landmarks
from pyopt.checking.leaks import is_freed_by_deallocation, must_not_start_to_leak
from pyopt.checking.leeway import RUNS, Deviations, Tolerance, has_leeway
from pyopt.checking.placing import aliasing_arguments
from pyopt.checking.plans import Plan, plans
from pyopt.checking.sampling import Hints, Limits, Sampler
from pyopt.checking.trials import Trial
from pyopt.checking.versions import Version
from pyopt.dialects import bufferization, memref
from pyopt.interpreter.calling import abi
from pyopt.interpreter.elementwise import deviation
from pyopt.interpreter.faults import OverLimit, Poison, Undefined
from pyopt.interpreter.memory.addresses import Addresses
from pyopt.ir.operation import Op
from pyopt.ir.types import IndexType, none
from pyopt.support.diagnostics import plural

_OTHER_GAP = 37  # pages before each buffer, in a run that shows which results depend on addresses
_LATER_STEPS = 5_000  # once a trial has passed, a run that is far longer had a huge loop bound


class Effort(NamedTuple):
    """The limits are in steps, not seconds, so that a verdict is the same on every machine."""

    trials: int
    original_steps: int  # in one run
    changed_steps: int
    enough_steps: int  # in all, after which no trial starts if `least_inputs` have passed
    least_inputs: int
    always_runs: bool = False  # even if the two functions are equal
    steps_per_weight: int = 0  # that a run of a model gets beyond its limit
    proof_limit: int = 0  # millions of the solver's steps; without any, there is only sampling


THOROUGH = Effort(
    trials=256,
    original_steps=200_000,
    changed_steps=3_000_000,
    enough_steps=200_000,
    least_inputs=3,
    steps_per_weight=1,
)
QUICK = Effort(trials=24, original_steps=20_000, changed_steps=60_000, enough_steps=10_000, least_inputs=1)


class Verdict(NamedTuple):
    outcome: Literal["proved", "same", "different", "not checked"]
    reasons: Sequence[str] = ()
    trials: int = 0  # the different inputs on which both ran and agreed
    unproved: str = ""  # why, if a proof was tried

    @property
    def holds(self) -> bool:
        return self.outcome in ("proved", "same")

    def __str__(self) -> str:
        if self.outcome != "same":
            return self.outcome
        return f"same on {plural(self.trials, 'input')}" if self.trials else "same (unchanged)"


class _Inconclusive(Exception):
    """The trial says nothing. The argument is the reason."""


class Search:
    def __init__(
        self, original: Version, changed: Version, tolerance: Tolerance, effort: Effort, deallocated: Op | None
    ) -> None:
        self.original, self.changed, self.effort, self.deallocated = original, changed, effort, deallocated
        signature, both = changed.reading.signature, [*original.dependencies, *changed.dependencies]
        is_lowered = any(op.dialect in ("llvm", "spirv") for root in changed.dependencies for op in root.walk())
        widened = abi.widened_floats(signature, changed.function)
        self.tolerance = tolerance._replace(widened=widened, is_lowered=is_lowered)
        self.has_leeway = has_leeway((op for root in original.dependencies for op in root.walk()), self.tolerance)
        self.limits = Limits(abi.narrows_index(signature, changed.function))
        self.hints = Hints(original.function, Landmarks(original.dependencies, changed.dependencies))
        self.may_alias = aliasing_arguments(original.function, changed.dependencies)
        self.may_alias -= set(Aliasing(changed.function).distinct_arguments(changed.function))
        self.global_names = [op.sym_name for op in both if isinstance(op, memref.Global)]
        original.machine.spoils_writable = _writable_tensors(changed) < _writable_tensors(original)
        self.passed: set[Hashable] = set()  # the inputs on which the two agreed
        self.tried: set[Hashable] = set()  # those of them that would only do the same again
        self.spent = 0  # steps in all
        self.longest = 0  # the most steps that the original took
        self.free_sizes = 0

    def verdict(self) -> Verdict:
        excuse = ""
        for plan in islice(self._plans(), self.effort.trials):
            if self._has_spent_enough():
                break
            try:
                trial = self._trial(plan)
                if (trial.key, trial.extent) not in self.tried and (verdict := self._refuted_by(trial)):
                    return verdict
            except _Inconclusive as reason:
                excuse = excuse or str(reason)
        if not self.passed:
            return Verdict("not checked", [excuse or "it gives no defined element"])
        return Verdict("same", (), len(self.passed))

    def replay(self, trial: Trial) -> Verdict | None:
        """The verdict `different`, if a trial from elsewhere shows that."""
        self.longest = max(self.longest, self.effort.original_steps)
        try:
            return self._refuted_by(trial)
        except _Inconclusive:
            return None

    def _refuted_by(self, trial: Trial) -> Verdict | None:
        difference = self._difference(trial)
        return Verdict("different", [f"inputs: {trial}", difference], len(self.passed)) if difference else None

    def _plans(self) -> Iterator[Plan]:
        """The first trial shows how many sizes are free."""
        yield Plan()
        has_index = any(isinstance(type, IndexType) for type in self.original.function.signature.inputs)
        yield from islice(plans(self.hints.landmarks.tiles, self.free_sizes or has_index), 1, None)

    def _has_spent_enough(self) -> bool:
        if not self.passed:
            return self.spent > 2 * self.effort.original_steps
        is_early = len(self.passed) < self.effort.least_inputs
        return self.spent > (self.effort.changed_steps // 2 if is_early else self.effort.enough_steps)

    def _trial(self, plan: Plan) -> Trial:
        sampler = Sampler(self.hints, plan, self.limits)
        try:
            return Trial(self.original.function, sampler, self.may_alias)
        except OverLimit as fault:
            raise _Inconclusive(fault.diagnostic.message) from None
        finally:
            self.free_sizes = len(sampler.sizes)

    def _difference(self, trial: Trial) -> str | None:
        """Sizes around a tile may be large, so one such trial gets only a part of all steps."""
        effort, is_large = self.effort, trial.sampler.plan.style == "sizes"
        usual_steps = _LATER_STEPS + 8 * self.longest if self.passed else effort.original_steps
        usual_steps += effort.steps_per_weight * self.original.weights
        changed_steps = effort.changed_steps + effort.steps_per_weight * self.changed.weights
        expected = self._run_original(trial, effort.enough_steps // 4 if is_large else usual_steps)
        steps = self.original.machine.steps
        may_be_long = self.passed and (is_large or steps > self.longest)
        try:
            found = self._run(self.changed, trial, effort.enough_steps // 4 if is_large else changed_steps, expected)
        except OverLimit as fault:
            if may_be_long or is_large:
                raise _Inconclusive(fault.diagnostic.message) from None
            raise
        except Undefined as fault:
            return f"the original is defined, but now {fault.diagnostic.message}"
        leak = self._leak()  # before the original runs again
        if difference := self._compare(trial, expected, found) or leak:
            return difference
        self.longest = self.longest if is_large else max(self.longest, steps)
        makes_calls = expected[CALLS].value != NOTHING
        if not makes_calls:
            self.tried.add((trial.key, trial.extent))
        if not (trial.has_empty_input or _is_all_poison(expected)):
            self.passed.add((trial.key, makes_calls and trial.sampler.plan.seed))
        return None

    def _leak(self) -> str | None:
        """A pass that deallocates must free all. After any other, a function that didn't leak must not begin to."""
        original, changed, deallocated = self.original, self.changed, self.deallocated
        leaks = changed.leaks
        if deallocated:
            is_inside = deallocated.contains(changed.function)
            leaks = [op for op in leaks if is_inside and deallocated.contains(op) and is_freed_by_deallocation(op)]
        elif not leaks or original.leaks or not must_not_start_to_leak(original.dependencies, changed.dependencies):
            return None
        return f"it leaks a buffer: nothing frees the result of a '{leaks[0].written_name}'" if leaks else None

    def _compare(self, trial: Trial, expected: Mapping[str, Seen], found: Mapping[str, Seen]) -> str | None:
        mismatches = {
            name: mismatch
            for name, (_, value) in expected.items()
            if name in found and (mismatch := Mismatch(value, found[name].value, self.tolerance.relative))
        }
        if any(mismatches.values()) and Addresses.of(self.original.machine).is_used:
            _excuse(mismatches, self._run_original(trial, self.effort.changed_steps, gap=_OTHER_GAP))
        last_step = self.spent + self.effort.changed_steps
        for run in range(RUNS if self.has_leeway else 0):
            if not any(mismatches.values()):
                break
            if self.spent > last_step:
                raise _Inconclusive("it takes too many steps to tell whether its floats may differ so")
            _excuse(mismatches, self._run_deviating(trial, run, expected))
        for name in expected:
            if name not in found and not name.startswith("global"):
                return f"{name} is gone"
            if mismatches.get(name):
                return f"{name} {mismatches[name]}"
        return None

    def _run_deviating(self, trial: Trial, run: int, expected: Mapping[str, Seen]) -> dict[str, Seen]:
        """What else the original may give."""
        token = deviation.set(deviations := Deviations(self.tolerance, run))
        try:
            other = self._run(self.original, trial, self.effort.changed_steps // 4)
        except (Undefined, OverLimit):
            other = None
        finally:
            deviation.reset(token)
            self.spent += deviations.steps
        if not other or other[CALLS] != expected[CALLS]:
            raise _Inconclusive("what it does hinges on how floats are rounded")
        return other

    def _run_original(self, trial: Trial, step_limit: int, gap: int = 0) -> dict[str, Seen]:
        try:
            return self._run(self.original, trial, step_limit, gap=gap)
        except Undefined as fault:
            raise _Inconclusive(f"the original is undefined on every input tried: {fault.diagnostic.message}") from None
        except OverLimit as fault:
            raise _Inconclusive(fault.diagnostic.message) from None

    def _run(
        self, version: Version, trial: Trial, step_limit: int, expected: Mapping[str, Seen] | None = None, gap: int = 0
    ) -> dict[str, Seen]:
        try:
            return version.run(trial, step_limit, self.global_names, expected or {}, gap)
        finally:
            self.spent += version.machine.steps


def _writable_tensors(version: Version) -> int:
    """Where bufferization has removed one, it was free to overwrite that buffer."""
    return sum(op.writable for root in version.dependencies for op in root.walk(bufferization.ToTensor))


def _excuse(mismatches: Mapping[str, Mismatch], other: Mapping[str, Seen]) -> None:
    """`other` is what the original may give just as well."""
    for name, (_, value) in other.items():
        if name in mismatches:
            mismatches[name].excuse(value)


def _is_all_poison(seen: dict[str, Seen]) -> bool:
    calls_out = any(type is none and value not in ("", NOTHING) for type, value in seen.values())
    values = [value for type, value in seen.values() if type is not none and np.size(value)]
    return (
        bool(values)
        and not calls_out
        and all(isinstance(item, Poison) for value in values for item in np.asarray(value).flat)
    )
