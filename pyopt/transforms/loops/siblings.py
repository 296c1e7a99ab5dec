"""Fuses two loops of one block that have the same bounds, and don't depend on each other."""

from pyopt.analysis.bounds import Bounds
from pyopt.dialects import scf
from pyopt.ir.dominance import Dominance
from pyopt.ir.graph import Value, types_of
from pyopt.ir.indices import StaticOrDynamic
from pyopt.ir.operation import Op
from pyopt.rewrite.rewriter import Rewriter
from pyopt.transforms.loops.common import aliasing_around, may_conflict

Loop = scf.For | scf.Forall


def fuse_siblings(moved: Loop, into: Loop) -> Loop:
    """Gives a loop in the place of `into`, whose trips do the work of `moved` and then that of `into`."""
    _check_alike(moved, into)
    _check_movable(moved, into)
    rewriter, inits = Rewriter(into), [*moved.inits, *into.inits]
    fused: Loop
    if isinstance(into, scf.For):
        fused = scf.For.build(into.lower, into.upper, into.step, inits)
        fused.unsigned = into.unsigned
    else:
        fused = scf.Forall.build(into.lower, into.upper, into.step, inits)
        fused.mapping = into.mapping
    rewriter.add(fused)
    counters, count = fused.induction_variables, len(moved.inits)
    carried, yielded = fused.body.arguments[len(counters) :], list[Value]()
    for loop, own in ((moved, carried[:count]), (into, carried[count:])):
        terminator = loop.terminator
        rewriter.start_at(fused.terminator)
        rewriter.inline(loop.body.entry, [*counters, *own])
        for region in terminator.regions:
            rewriter.move_to(fused.terminator.regions[0].entry).inline(region.entry)
        yielded += terminator.operands
        rewriter.erase(terminator)
    rewriter.set_operands(fused.terminator, yielded)
    rewriter.replace(moved, fused.results[:count])
    rewriter.replace(into, fused.results[count:])
    return fused


def _limits(loop: Loop) -> list[StaticOrDynamic]:
    return list(loop.operands[:3]) if isinstance(loop, scf.For) else [*loop.lower, *loop.upper, *loop.step]


def _check_alike(moved: Loop, into: Loop) -> None:
    if moved is into or moved.parent is not into.parent:
        raise moved.error("can be fused only into another loop of the same block")
    bounds = Bounds()
    kinds = [(loop.name, types_of(loop.induction_variables)) for loop in (moved, into)]
    settings = [loop.unsigned if isinstance(loop, scf.For) else loop.mapping for loop in (moved, into)]
    limits = [[bounds[limit] for limit in _limits(loop)] for loop in (moved, into)]
    if any(one != other for one, other in (kinds, settings, limits)):
        error = moved.error("can be fused only with a loop of its kind that has the same bounds, steps and mapping")
        raise error.note(into.location, "the other loop")


def _check_movable(moved: Loop, into: Loop) -> None:
    first, last = (moved, into) if moved.is_before(into) else (into, moved)
    passed: list[Op] = [op for op in into.block if op is into or (first.is_before(op) and op.is_before(last))]
    if first is moved:
        for user in [user for result in moved.results for user in result.users]:
            if any(op.contains(user) for op in passed):
                raise moved.error("can't be fused: a result is used too early").note(user.location, "used here")
    else:
        for value in [*moved.inits, *moved.body.captured_values()]:
            if not Dominance().dominates(value, into):
                raise moved.error("can't be fused: it needs a value that comes later").note(value.location, "this one")
    if other := may_conflict(moved, passed, aliasing_around(moved)):
        error = moved.error("can't be fused: that would reorder accesses to memory of which one writes")
        raise error.note(other.location, "this op may touch the same memory")
