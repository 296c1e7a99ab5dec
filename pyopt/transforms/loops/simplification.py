"""Patterns that simplify sizes, minimums and maximums with what loops say about their values."""

from pyopt.analysis.bounds import Bounds
from pyopt.dialects import affine, memref, scf, tensor
from pyopt.dialects.affine.bound_map import BoundMap
from pyopt.dialects.affine.composition import tidy
from pyopt.dialects.scf.carried import keeps_shape
from pyopt.dialects.scf.trips import trips_of
from pyopt.ir.graph import Block, Value
from pyopt.ir.interfaces.loops import LoopLike
from pyopt.ir.operation import Op
from pyopt.rewrite.patterns import Outcome, Rule, pattern
from pyopt.rewrite.rewriter import Rewriter


@pattern
def size_of_carried_value(op: tensor.Dim | memref.Dim, rewriter: Rewriter) -> bool:
    source = op.operands[0]
    if isinstance(source.owner, Block):
        loop, position = source.owner.parent_op, source.index - 1  # the induction variable comes first
    else:
        loop, position = source.owner, source.index
    if not (isinstance(loop, scf.For) and keeps_shape(loop, position)):
        return False
    op.set_operand(0, loop.inits[position])
    rewriter.changed(op)
    return True


@pattern
def decided_extreme(op: affine.Min | affine.Max) -> Outcome:
    """Like all that simplifies an affine map, it takes the map's own arithmetic not to overflow."""
    if not any(map(_counts_trips, op.operands)):
        return None
    sign = 1 if isinstance(op, affine.Min) else -1
    scores = [result * sign for result in Bounds().results(op.map, op.operands, wraps=False)]
    for winner, score in zip(op.map.results, scores, strict=True):
        if all(map(score.is_at_most, scores)):
            return _as_apply(op.bound_map.with_results([winner]))
    return None


def _counts_trips(value: Value) -> bool:
    loop = value.owner.parent_op if isinstance(value.owner, Block) else None
    never_runs = isinstance(loop, scf.For) and trips_of(loop) == 0
    return isinstance(loop, LoopLike) and not never_runs and value in loop.induction_variables


def _as_apply(bound: BoundMap) -> Op | None:
    """The induction variable of an affine loop must go from the symbols to the dimensions, if the map allows it."""
    if not affine.can_apply(bound):
        bound = tidy(bound)
    return affine.Apply(bound.operands, map=bound.map) if affine.can_apply(bound) else None


LOOP_SIMPLIFICATIONS: list[Rule] = [size_of_carried_value, decided_extreme]
