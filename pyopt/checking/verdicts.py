"""Runs trials until there is a difference, or enough evidence that there is none."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

import numpy as np

from pyopt.checking.agreement import EXACT, Tolerance, brief, disagreement, loosely_rounded
from pyopt.checking.matching import dependencies, functions_by_name, lowered_in_place_of, structure
from pyopt.checking.outside import CALLS, Seen
from pyopt.checking.sampling import Hints, Limits, Sampler
from pyopt.checking.trials import Trial
from pyopt.dialects import memref
from pyopt.editions import Edition, current_edition, using_edition
from pyopt.interpreter.calling import abi
from pyopt.interpreter.faults import OverLimit, Poison, Undefined, Unsupported
from pyopt.interpreter.machine import Machine
from pyopt.ir.interfaces.functions import FunctionLike
from pyopt.ir.operation import Op
from pyopt.ir.symbols import Symbols

_LATER_STEPS = 5_000  # once a trial has passed, a run that is far longer had a huge loop bound


class Effort(NamedTuple):
    """The limits are in steps, not seconds, so that a verdict is the same on every machine."""

    trials: int
    original_steps: int  # in one run
    changed_steps: int
    enough_steps: int  # in all, after which no trial starts if one has passed
    always_runs: bool = False  # even if the two functions are equal


THOROUGH = Effort(trials=64, original_steps=200_000, changed_steps=3_000_000, enough_steps=150_000)
QUICK = Effort(trials=24, original_steps=20_000, changed_steps=60_000, enough_steps=10_000)


class Verdict(NamedTuple):
    outcome: Literal["same", "different", "not checked"]
    reasons: Sequence[str] = ()
    trials: int = 0  # in which both ran and agreed


def compare_modules(
    original: Op | Sequence[Op],
    changed: Op | Sequence[Op],
    tolerance: Tolerance = EXACT,
    effort: Effort = THOROUGH,
    edition: Edition | None = None,
) -> dict[str, Verdict]:
    """A verdict for each function of the original. A private one that is gone is checked through its callers."""
    before, after = _functions_in(original), _functions_in(changed)
    verdicts = {}
    for name, function in before.items():
        if name in after:
            verdicts[name] = compare_functions(function, after[name], tolerance, effort, edition)
        elif function.is_public:
            verdicts[name] = Verdict("not checked", ["only the original defines it"])
    return verdicts


def _functions_in(roots: Op | Sequence[Op]) -> dict[str, FunctionLike]:
    return functions_by_name(roots) if isinstance(roots, Op) else functions_by_name(*roots)


def compare_functions(
    original: FunctionLike,
    changed: FunctionLike,
    tolerance: Tolerance = EXACT,
    effort: Effort = THOROUGH,
    edition: Edition | None = None,
) -> Verdict:
    """Whether `changed` does what `original` does, wherever that is defined. Equal text needs no run.

    `edition` is the original's, if that is not the current one. A few old words have changed their meaning.
    """
    symbols, changed = Symbols(), lowered_in_place_of(original, changed)
    before, after = dependencies(original, symbols), dependencies(changed, symbols)
    if not effort.always_runs and list(map(structure, before)) == list(map(structure, after)):
        return Verdict("same")
    names = [op.sym_name for op in before + after if isinstance(op, memref.Global)]
    try:
        inexact = loosely_rounded(op for root in before for op in root.walk())
        tolerance = tolerance._replace(inexact=(*inexact, *abi.widened_floats(original.signature, changed)))
        with np.errstate(all="ignore"):
            globals = [_globals(it, names, symbols) for it in (original, changed)]
            return _search(original, changed, tolerance, effort, globals, edition or current_edition())
    except Unsupported as obstacle:
        return Verdict("not checked", [obstacle.diagnostic.message])


def _globals(function: Op, names: Sequence[str], symbols: Symbols) -> dict[str, memref.Global]:
    return {name: op for name in names if isinstance(op := symbols.lookup(function, name), memref.Global)}


def _search(
    original: FunctionLike,
    changed: FunctionLike,
    tolerance: Tolerance,
    effort: Effort,
    globals: Sequence[dict[str, memref.Global]],
    edition: Edition,
) -> Verdict:
    """`globals` has those of the original, and those of the changed function."""
    hints, excuse = Hints(original), ""
    passed = spent = longest = 0  # trials; steps in all; the most steps that the original took
    limits = Limits(abi.narrows_index(original.signature, changed), moderate_floats=tolerance != EXACT)
    for number in range(effort.trials):
        if spent > (effort.enough_steps if passed else 2 * effort.original_steps):
            break
        first = Machine(_LATER_STEPS + 8 * longest if passed else effort.original_steps)
        second = Machine(effort.changed_steps)
        try:
            trial = Trial(original, Sampler(hints, number, limits))
            with using_edition(edition):
                expected = trial.run(original, first, globals[0])
        except (Undefined, OverLimit) as fault:
            prefix = "the original is undefined on every input tried: " if isinstance(fault, Undefined) else ""
            excuse = excuse or prefix + fault.diagnostic.message
            spent += first.steps
            continue
        try:
            difference = _difference(expected, trial.run(changed, second, globals[1]), tolerance)
        except OverLimit:
            if not passed or first.steps <= longest:
                raise
            break  # these inputs are larger than those that passed
        except Undefined as fault:
            difference = f"the original is defined, but now {fault.diagnostic.message}"
        if difference:
            inputs = "; ".join(f"{name} = {brief(value)}" for name, value in trial.inputs.items())
            return Verdict("different", [f"inputs: {inputs or 'none'}", difference], passed)
        spent, longest = spent + first.steps + second.steps, max(longest, first.steps)
        passed += not (trial.has_empty_input or _is_all_poison(expected))
    return Verdict("same", (), passed) if passed else Verdict("not checked", [excuse or "it gives no defined element"])


def _is_all_poison(seen: dict[str, Seen]) -> bool:
    values = [it.value for name, it in seen.items() if name != CALLS and np.size(it.value)]
    return bool(values) and all(isinstance(item, Poison) for value in values for item in np.asarray(value).flat)


def _difference(expected: dict[str, Seen], found: dict[str, Seen], tolerance: Tolerance) -> str | None:
    for name, (type, value) in expected.items():
        if name not in found and not name.startswith("global"):
            return f"{name} is gone"
        if name in found and (how := disagreement(value, found[name].value, tolerance.for_type(type))):
            return f"{name} {how}"
    return None
