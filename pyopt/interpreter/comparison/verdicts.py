"""Runs trials until there is a difference, or enough evidence that there is none."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

import numpy as np

from pyopt.dialects import memref
from pyopt.interpreter import abi
from pyopt.interpreter.comparison.agreement import EXACT, Tolerance, brief, disagreement
from pyopt.interpreter.comparison.matching import dependencies, functions_by_name, structure
from pyopt.interpreter.comparison.outside import CALLS, Seen
from pyopt.interpreter.comparison.sampling import Hints, Limits, Sampler
from pyopt.interpreter.comparison.trials import Trial
from pyopt.interpreter.faults import OverLimit, Poison, Undefined, Unsupported
from pyopt.interpreter.machine import Machine
from pyopt.ir.operation import Op
from pyopt.ir.symbols import Symbols
from pyopt.syntax.functions import FunctionLike

_TRIALS = 64
_ORIGINAL_STEPS, _CHANGED_STEPS = 200_000, 3_000_000  # the limits of one run
_LATER_STEPS = 5_000  # once a trial has passed, a run that is far longer had a huge loop bound
_ENOUGH_STEPS = 150_000  # in all, after which no trial starts if one has passed
_MOST_STEPS = 600_000


class Verdict(NamedTuple):
    outcome: Literal["same", "different", "not checked"]
    reasons: Sequence[str] = ()
    trials: int = 0  # in which both ran and agreed


def compare_modules(
    original: Op | Sequence[Op], changed: Op | Sequence[Op], tolerance: Tolerance = EXACT, always_runs: bool = False
) -> dict[str, Verdict]:
    """A verdict for each function of the original. A private one that is gone is checked through its callers."""
    before, after = (functions_by_name(*[it] if isinstance(it, Op) else it) for it in (original, changed))
    verdicts = {}
    for name, function in before.items():
        if name in after:
            verdicts[name] = compare_functions(before[name], after[name], tolerance, always_runs)
        elif function.is_public:
            verdicts[name] = Verdict("not checked", ["only the original defines it"])
    return verdicts


def compare_functions(
    original: FunctionLike, changed: FunctionLike, tolerance: Tolerance = EXACT, always_runs: bool = False
) -> Verdict:
    """Whether `changed` does what `original` does, wherever that is defined. Equal text needs no run."""
    symbols = Symbols()
    before, after = dependencies(original, symbols), dependencies(changed, symbols)
    if not always_runs and list(map(structure, before)) == list(map(structure, after)):
        return Verdict("same")
    names = [op.sym_name for op in before + after if isinstance(op, memref.Global)]
    try:
        with np.errstate(all="ignore"):
            return _search(original, changed, tolerance, [_globals(it, names, symbols) for it in (original, changed)])
    except Unsupported as obstacle:
        return Verdict("not checked", [obstacle.diagnostic.message])


def _globals(function: Op, names: Sequence[str], symbols: Symbols) -> dict[str, memref.Global]:
    return {name: op for name in names if isinstance(op := symbols.lookup(function, name), memref.Global)}


def _search(
    original: FunctionLike, changed: FunctionLike, tolerance: Tolerance, globals: Sequence[dict[str, memref.Global]]
) -> Verdict:
    hints, passed, spent, longest, excuse = Hints(original), 0, 0, 0, ""
    tolerance = tolerance._replace(widened=tuple(abi.widened_floats(original.signature, changed)))
    limits = Limits(abi.narrows_index(original.signature, changed), moderate_floats=tolerance != EXACT)
    for number in range(_TRIALS):
        if spent > (_ENOUGH_STEPS if passed else _MOST_STEPS):
            break
        first, second = Machine(_LATER_STEPS + 8 * longest if passed else _ORIGINAL_STEPS), Machine(_CHANGED_STEPS)
        try:
            trial = Trial(original, Sampler(hints, number, limits))
            expected = trial.run(original, first, globals[0])
        except (Undefined, OverLimit) as fault:
            prefix = "the original is undefined on every input tried: " if isinstance(fault, Undefined) else ""
            excuse = excuse or prefix + fault.diagnostic.message
            spent += first.steps
            continue
        try:
            difference = _difference(expected, trial.run(changed, second, globals[1]), tolerance)
        except Undefined as fault:
            difference = f"the original is defined, but now {fault.diagnostic.message}"
        if difference:
            inputs = "; ".join(f"{name} = {brief(value)}" for name, value in trial.inputs.items())
            return Verdict("different", [f"inputs: {inputs or 'none'}", difference], passed)
        spent, longest = spent + first.steps + second.steps, max(longest, first.steps)
        passed += not (trial.has_empty_input or _is_all_poison(expected))
    return Verdict("same", (), passed) if passed else Verdict("not checked", [excuse or "it gives no defined element"])


def _is_all_poison(seen: dict[str, Seen]) -> bool:
    values = [it.value for name, it in seen.items() if name != CALLS]
    return bool(values) and all(isinstance(item, Poison) for value in values for item in np.asarray(value).flat)


def _difference(expected: dict[str, Seen], found: dict[str, Seen], tolerance: Tolerance) -> str | None:
    for name, (type, value) in expected.items():
        if name not in found and not name.startswith("global"):
            return f"{name} is gone"
        if name in found and (how := disagreement(value, found[name].value, tolerance.for_type(type))):
            return f"{name} {how}"
    return None
