"""Gives a verdict on each function of two versions of a program."""

import importlib.util
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice
from types import ModuleType

import numpy as np

from pyopt.checking.leaks import is_freed_by_deallocation
from pyopt.checking.leeway import EXACT, Tolerance
from pyopt.checking.matching import dependencies, functions_by_name, lowered_in_place_of, structure, wrapped_name
from pyopt.checking.search import THOROUGH, Effort, Search, Verdict
from pyopt.checking.signatures import Reading, readings
from pyopt.checking.versions import Version
from pyopt.dialects import gpu
from pyopt.editions import Edition, current_edition
from pyopt.interpreter.faults import Unsupported
from pyopt.ir.interfaces.functions import FunctionLike
from pyopt.ir.operation import Op
from pyopt.ir.symbols import Symbols
from pyopt.support.diagnostics import UsageError

_MOST_READINGS = 64  # of one signature


def compare_modules(
    original: Op | Sequence[Op],
    changed: Op | Sequence[Op],
    tolerance: Tolerance = EXACT,
    effort: Effort = THOROUGH,
    edition: Edition | None = None,
    deallocated: Op | None = None,
    sources: Mapping[str, FunctionLike] | None = None,
) -> dict[str, Verdict]:
    """A verdict for each function of the original. A private one that is gone is checked through its callers.

    A new wrapper for C is compared with the function that it wraps. `sources` has earlier versions of functions that
    are lowered by now. They run in place of the original, whose pointers don't say what they point to.
    """
    before, after = _functions_in(original), _functions_in(changed)
    wrappers = {name: wrapped for name in after if name not in before and (wrapped := wrapped_name(name)) in before}
    verdicts, launched = {}, _launched_by(before.values())
    for name, old_name in ({name: name for name in before} | wrappers).items():
        function = before[old_name]
        source = (sources or {}).get(old_name, function)
        if function in launched and _has_other_launches(function, after.get(name)):
            continue
        if name not in after:
            if function.is_public:
                verdicts[name] = Verdict("not checked", ["only the original defines it"])
        elif source is not function and _is_unchanged(*map(_all_of, (function, after[name]))):
            verdicts[name] = Verdict("same")
        else:
            verdicts[name] = compare_functions(source, after[name], tolerance, effort, edition, deallocated)
    return verdicts


def _launched_by(hosts: Iterable[FunctionLike]) -> set[Op | None]:
    symbols = Symbols()
    return {symbols.lookup(op, op.kernel) for host in hosts for op in host.walk(gpu.LaunchFunc)}


def _has_other_launches(kernel: FunctionLike, changed: FunctionLike | None) -> bool:
    """If the kernel is gone, or takes other arguments without being lowered, only its hosts can be compared."""
    return not changed or (isinstance(changed, gpu.Func) and changed.signature is not kernel.signature)


def _functions_in(roots: Op | Sequence[Op]) -> dict[str, FunctionLike]:
    return functions_by_name(roots) if isinstance(roots, Op) else functions_by_name(*roots)


def _all_of(function: FunctionLike) -> list[Op]:
    return dependencies(function, Symbols())


def _is_unchanged(before: Sequence[Op], after: Sequence[Op]) -> bool:
    return list(map(structure, before)) == list(map(structure, after))


def compare_functions(
    original: FunctionLike,
    changed: FunctionLike,
    tolerance: Tolerance = EXACT,
    effort: Effort = THOROUGH,
    edition: Edition | None = None,
    deallocated: Op | None = None,
) -> Verdict:
    """Whether `changed` does what `original` does, wherever that is defined. Equal text needs no run.

    `edition` is the original's, if that is not the current one. A few old words have changed their meaning.
    `deallocated` is the op in which the change is meant to have freed every buffer.
    """
    symbols, changed = Symbols(), lowered_in_place_of(original, changed)
    before, after = dependencies(original, symbols), dependencies(changed, symbols)
    may_leak = deallocated and any(map(is_freed_by_deallocation, changed.walk()))
    if not (effort.always_runs or may_leak) and _is_unchanged(before, after):
        return Verdict("same")

    def verdicts() -> Iterator[Verdict]:
        old = Version(original, before, edition or current_edition())
        for reading in list(islice(readings(original, changed), _MOST_READINGS)) or [Reading.plain(original.signature)]:
            new = Version(changed, after, current_edition(), old, reading)
            try:
                yield _verdict_of(Search(old, new, tolerance, effort, deallocated))
            except Unsupported as obstacle:
                yield Verdict("not checked", [obstacle.diagnostic.message])

    with np.errstate(all="ignore"):
        return _most_favourable(verdicts())


def _verdict_of(search: Search) -> Verdict:
    """Sampling comes first even where a proof is wanted: it finds most faults sooner, and it checks the prover."""
    try:
        verdict = search.verdict()
    except Unsupported as obstacle:
        verdict = Verdict("not checked", [obstacle.diagnostic.message])
    if search.effort.proof_limit and verdict.outcome != "different":
        verdict = prover().prove(search, verdict)
    return verdict


def prover() -> ModuleType:
    """The package `proving`, which needs an extra."""
    if not importlib.util.find_spec("z3"):
        raise UsageError("--prove needs Z3; install it with `pip install 'pyopt-mlir[prove]'`")
    return importlib.import_module("pyopt.checking.proving")


def _most_favourable(verdicts: Iterator[Verdict]) -> Verdict:
    """Among the verdicts for the readings of a signature. Of several differences, the one that came last."""
    failed = []
    for verdict in verdicts:
        if verdict.holds:
            return verdict
        failed.append(verdict)
    if len(failed) == _MOST_READINGS:
        return Verdict("not checked", ["too many of its arguments may hold the results that are gone"])
    return max(failed, key=lambda verdict: (verdict.outcome == "not checked", verdict.trials))
