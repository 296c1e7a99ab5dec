"""Gives a verdict on each function of two versions of a program."""

from collections.abc import Sequence

import numpy as np

from pyopt.checking.leeway import EXACT, Tolerance
from pyopt.checking.matching import dependencies, functions_by_name, lowered_in_place_of, structure
from pyopt.checking.search import THOROUGH, Effort, Search, Verdict, Version
from pyopt.editions import Edition, current_edition
from pyopt.interpreter.faults import Unsupported
from pyopt.ir.interfaces.functions import FunctionLike
from pyopt.ir.operation import Op
from pyopt.ir.symbols import Symbols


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
    versions = Version(original, before, edition or current_edition()), Version(changed, after, current_edition())
    try:
        with np.errstate(all="ignore"):
            return Search(*versions, tolerance, effort).verdict()
    except Unsupported as obstacle:
        return Verdict("not checked", [obstacle.diagnostic.message])
