"""Simplifies sizes, minimums and maximums with what loops say about their values.

    %r = scf.for %i = %c0 to %c16 step %c4 iter_args(%t = %init) -> (tensor<?xf32>) {
      %tile = affine.min affine_map<(i) -> (4, 16 - i)>(%i)
      %size = tensor.dim %t, %c0 : tensor<?xf32>
      ...

becomes

    %r = scf.for %i = %c0 to %c16 step %c4 iter_args(%t = %init) -> (tensor<?xf32>) {
      %tile = arith.constant 4 : index
      %size = tensor.dim %init, %c0 : tensor<?xf32>
      ...

The size of a carried value or a result comes from the initial value only if the body just updates it.
An `affine.min` or `affine.max` goes if one of its results wins for every value of the induction variables of
`scf.for`, `scf.parallel` and `scf.forall`; divisions and remainders in it count as unknown. The pass also
folds ops and removes dead ones.
"""

from typing import NamedTuple

from pyopt.dialects import affine, memref, scf, tensor
from pyopt.dialects.affine.bound_map import BoundMap
from pyopt.dialects.affine.composition import tidy
from pyopt.dialects.scf.carried import keeps_shape
from pyopt.dialects.scf.trips import count_trips
from pyopt.ir.affine_expr import AffineBinary, AffineConstant, AffineExpr, AffineVariable
from pyopt.ir.effects import integer_of
from pyopt.ir.graph import Block, Value
from pyopt.ir.indices import Mixed
from pyopt.ir.operation import Op
from pyopt.rewrite.greedy import apply_greedily
from pyopt.rewrite.passes import define_pass
from pyopt.rewrite.patterns import Outcome, pattern


@define_pass("SCFForLoopCanonicalization", local=True)
def run(root: Op) -> None:
    apply_greedily(root, [size_of_carried_value, decided_extreme])


@pattern
def size_of_carried_value(op: tensor.Dim | memref.Dim) -> bool:
    source = op.operands[0]
    if isinstance(source.owner, Block):
        loop, position = source.owner.parent_op, source.index - 1  # the induction variable comes first
    else:
        loop, position = source.owner, source.index
    if not (isinstance(loop, scf.For) and keeps_shape(loop, position)):
        return False
    op.set_operand(0, loop.inits[position])
    return True


@pattern
def decided_extreme(op: affine.Min | affine.Max) -> Outcome:
    if not any(map(_range_of, op.operands)):
        return None
    sign = 1 if isinstance(op, affine.Min) else -1
    for winner in op.map.results:
        rivals = [other for other in op.map.results if other is not winner]
        if all(_is_never_negative((rival - winner) * sign, op.bound_map) for rival in rivals):
            return _as_apply(op.bound_map.with_results([winner]))
    return None


def _as_apply(bound: BoundMap) -> Op | None:
    """The induction variable of an affine loop must go from the symbols to the dimensions, if the map allows it."""
    if not affine.can_apply(bound):
        bound = tidy(bound)
    return affine.Apply(bound.operands, map=bound.map) if affine.can_apply(bound) else None


class _Range(NamedTuple):
    """An induction variable is at least `first`, and at most `end - gap`."""

    first: Mixed
    end: Mixed
    gap: int


def _range_of(value: Value) -> _Range | None:
    loop = value.owner.parent_op if isinstance(value.owner, Block) else None
    bounds: tuple[Mixed, Mixed, Mixed]
    if isinstance(loop, scf.For) and value is loop.induction_variable and not loop.unsigned:
        bounds = loop.lower, loop.upper, loop.step
    elif isinstance(loop, scf.Parallel | scf.Forall) and value in loop.induction_variables:
        bounds = loop.lower[value.index], loop.upper[value.index], loop.step[value.index]
    else:
        return None
    lower, upper, step = bounds
    trips, stride = count_trips(*bounds), integer_of(step)
    return _Range(lower, lower, -(trips - 1) * stride) if trips and stride else _Range(lower, upper, 1)


def _is_never_negative(expr: AffineExpr, context: BoundMap) -> bool:
    """Puts in the worst value for each induction variable, and sees whether a number is left."""
    total = _Sum()
    total.add_expression(expr, context, 1)
    while ranged := [(value, span) for value in total.terms if (span := _range_of(value))]:
        # Innermost first, since its bounds may cancel outer variables.
        variable, span = max(ranged, key=lambda entry: _depth(entry[0]))
        factor = total.terms.pop(variable)
        if factor > 0:
            total.add(span.first, factor)
        else:
            total.add(span.end, factor)
            total.add(-span.gap, factor)
    return total.is_linear and not total.terms and total.constant >= 0


def _depth(variable: Value) -> int:
    return sum(1 for _ in variable.block.terminator.ancestors())


class _Sum:
    """A constant plus multiples of values."""

    def __init__(self) -> None:
        self.constant = 0
        self.terms: dict[Value, int] = {}
        self.is_linear = True

    def add(self, item: Mixed, factor: int) -> None:
        if (number := integer_of(item)) is not None:
            self.constant += number * factor
        elif isinstance(item, Value):
            self.terms[item] = self.terms.get(item, 0) + factor
            if not self.terms[item]:
                del self.terms[item]

    def add_expression(self, expr: AffineExpr, context: BoundMap, factor: int) -> None:
        match expr:
            case AffineConstant(value=number):
                self.add(number, factor)
            case AffineVariable():
                self.add(context.operand(expr), factor)
            case AffineBinary(operator="+", left=left, right=right):
                self.add_expression(left, context, factor)
                self.add_expression(right, context, factor)
            case AffineBinary(operator="*", left=left, right=AffineConstant(value=number)):
                self.add_expression(left, context, factor * number)
            case _:
                self.is_linear = False
