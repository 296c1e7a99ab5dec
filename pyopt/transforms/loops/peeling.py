"""Gives the first trip of a loop, or a last one that has less than a whole step left, a loop of its own."""

from collections.abc import Sequence

from pyopt.analysis.bounds import Bounds
from pyopt.analysis.formulas import Formula
from pyopt.dialects import affine, arith, scf
from pyopt.dialects.affine import index_math
from pyopt.dialects.scf.trips import constant_bound, trips_of
from pyopt.ir.affine_map import affine_symbols
from pyopt.ir.graph import Value
from pyopt.ir.types import index
from pyopt.rewrite.rewriter import Rewriter
from pyopt.transforms.loops.common import add_sequel, emit_end_of_strides, surely_runs
from pyopt.transforms.loops.simplification import decide_extreme


def peel_last(loop: scf.For) -> scf.For | None:
    """Leaves `loop` the whole steps, and gives the loop for the rest, unless there is known to be none.

    In both loops, each `affine.min` and `affine.max` that is thereby decided goes.
    """
    bounds, step = Bounds(), constant_bound(loop.step, loop.unsigned)
    is_even = step is not None and (step <= 1 or (bounds[loop.upper] - bounds[loop.lower]).divisor % step == 0)
    if trips_of(loop) == 0 or (is_even and not loop.unsigned):
        return None
    rewriter, upper = Rewriter(loop), loop.upper
    split = emit_end_of_strides(rewriter, loop, loop.step)
    rest = add_sequel(loop)
    assert isinstance(rest, scf.For)
    rewriter.set_operands(loop, [loop.lower, split, *loop.operands[2:]])
    rewriter.set_operands(rest, [split, *rest.operands[1:]])
    if loop.lower.type is index and not loop.unsigned:
        bounds = Bounds()
        spare, missing = (bounds[upper] - bounds[it.induction_variable] - bounds[loop.step] for it in (loop, rest))
        _decide_extremes(loop, bounds, [spare])
        _decide_extremes(rest, bounds, [-missing - 1, missing + bounds[loop.step] - 1])
    return rest


def peel_first(loop: scf.For) -> scf.For | None:
    """Gives a loop for the first trip, in front of `loop`, unless that is known to have no second."""
    if trips_of(loop) in (0, 1):
        return None
    rewriter = Rewriter(loop)
    split = _emit_second_counter(rewriter, loop)
    first = rewriter.add(loop.clone())
    rewriter.set_operands(first, [loop.lower, split, *loop.operands[2:]])
    rewriter.set_operands(loop, [split, loop.upper, loop.step, *first.results])
    return first


def _emit_second_counter(rewriter: Rewriter, loop: scf.For) -> Value:
    """For a loop that doesn't run, it is at most the lower bound, and at least the upper one."""
    lower, upper, step = loop.operands[:3]
    if lower.type is not index or loop.unsigned:
        runs = rewriter.value(arith.CmpI(lower, upper, predicate="ult" if loop.unsigned else "slt"))
        return rewriter.value(arith.Select(runs, rewriter.value(arith.AddI(lower, step)), lower))
    start, stop, length = affine_symbols(3)
    if surely_runs(loop, Bounds()):
        return rewriter.index(index_math.apply(rewriter, start + length, [lower, upper, step]))
    return rewriter.index(index_math.minimum(rewriter, [start + length, stop], [lower, upper, step]))


def _decide_extremes(loop: scf.For, bounds: Bounds, facts: Sequence[Formula]) -> None:
    for op in loop.body.walk():
        if isinstance(op, affine.Min | affine.Max):
            decide_extreme(op, bounds, facts)
