"""Turns an `scf.forall` into an `scf.parallel`, and that into a nest of `scf.for`."""

from collections.abc import Sequence

from pyopt.dialects import scf
from pyopt.dialects.scf.inlining import inline_trip
from pyopt.ir.graph import Value
from pyopt.rewrite.rewriter import Rewriter


def forall_to_parallel(op: scf.Forall) -> scf.Parallel:
    if op.inits:
        raise op.error("has shared outputs, which other loops can't have; bufferize it first")
    rewriter = Rewriter(op)
    loop = rewriter.add(scf.Parallel.build(*[list(map(rewriter.index, it)) for it in (op.lower, op.upper, op.step)]))
    Rewriter().set_attribute(loop, "mapping", op.attributes.get("mapping"))
    rewriter.move_to(loop.body.entry, loop.terminator).inline_body(op.body.entry, loop.induction_variables)
    rewriter.replace(op, loop)
    return loop


def forall_to_for(op: scf.Forall) -> list[scf.For]:
    """Gives the nest of loops, outermost first."""
    if op.rank == 0 and not op.inits:
        rewriter = Rewriter(op)
        rewriter.inline_body(op.body.entry)
        rewriter.erase(op)
        return []
    return serialize(forall_to_parallel(op))


def serialize(loop: scf.Parallel) -> list[scf.For]:
    """Replaces the loop with a nest of `scf.for`, which carries the values of its reductions."""
    rewriter = Rewriter(loop)
    nest: list[scf.For] = []
    for lower, upper, step in zip(loop.lower, loop.upper, loop.step, strict=True):
        nest.append(rewriter.add(scf.For.build(lower, upper, step, nest[-1].carried if nest else loop.inits)))
        rewriter.move_to(nest[-1].body.entry, nest[-1].terminator)
    counters = [level.induction_variable for level in nest]
    yielded: Sequence[Value] = inline_trip(loop, counters, nest[-1].carried, rewriter)
    for level in reversed(nest):
        rewriter.set_operands(level.terminator, yielded)
        yielded = level.results
    rewriter.replace(loop, yielded)
    return nest
