"""Patterns that simplify sizes, minimums and maximums with what loops say about their values."""

from collections.abc import Sequence

from pyopt.analysis.bounds import Bounds
from pyopt.analysis.formulas import Formula
from pyopt.dialects import affine, memref, scf, tensor
from pyopt.dialects.affine import index_math
from pyopt.dialects.affine.bound_map import BoundMap
from pyopt.dialects.affine.composition import tidy
from pyopt.dialects.scf.carried import keeps_shape
from pyopt.dialects.scf.trips import trips_of
from pyopt.ir.affine_expr import AffineExpr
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
    rewriter.set_operand(op, 0, loop.inits[position])
    rewriter.changed(op)
    return True


@pattern
def decided_extreme(op: affine.Min | affine.Max) -> Outcome:
    """Like all that simplifies an affine map, it takes the map's own arithmetic not to overflow."""
    if not any(map(_counts_trips, op.operands)):
        return None
    winner = _winner(op, Bounds(), ())
    return _as_apply(op.bound_map.with_results([winner])) if winner else None


def decide_extreme(op: affine.Min | affine.Max, bounds: Bounds, facts: Sequence[Formula] = ()) -> None:
    """Replaces the op by the result that always wins, if one does. None of the `facts` is negative there."""
    if winner := _winner(op, bounds, facts):
        rewriter = Rewriter(op)
        rewriter.replace(op, rewriter.index(index_math.apply(rewriter, op.map.replace(results=(winner,)), op.operands)))


def _winner(op: affine.Min | affine.Max, bounds: Bounds, facts: Sequence[Formula]) -> AffineExpr | None:
    sign = 1 if isinstance(op, affine.Min) else -1
    scores = [result * sign for result in bounds.results(op.map, op.operands, wraps=False)]
    for winner, score in zip(op.map.results, scores, strict=True):
        if all(any((score + fact).is_at_most(other) for fact in [Formula(0), *facts]) for other in scores):
            return winner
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
