"""Index arithmetic, loops, conditions and memory accesses that affine maps describe.

A map computes in whole numbers, so each sum and product gets as many bits as it needs.
"""

from collections.abc import Callable, Sequence
from functools import partial, reduce
from operator import gt, lt, mod

import z3

from pyopt.dialects import affine
from pyopt.dialects.affine.bound_map import BoundMap
from pyopt.interpreter.encodings.scf import counted_loop
from pyopt.interpreter.symbolic.frames import Frame
from pyopt.interpreter.symbolic.lanes import Lane, Symbolic, poisoned
from pyopt.interpreter.symbolic.table import encoding
from pyopt.interpreter.symbolic.terms import (
    FALSE,
    INDEX_WIDTH,
    Bits,
    all_of,
    any_of,
    ceiling_quotient,
    floor_quotient,
    index_constant,
    is_constant,
    negated,
    resized,
    settled,
)
from pyopt.ir.affine_expr import AffineBinary, AffineExpr, AffineVariable
from pyopt.ir.indices import StaticOrDynamic

# On the solver's terms, the remainder `%` has the sign of the divisor.
_DIVISIONS: dict[str, Callable[[Bits, Bits], Bits]] = {
    "floordiv": floor_quotient,
    "ceildiv": ceiling_quotient,
    "mod": mod,
}


def _needed_bits(bits: Bits) -> int:
    return int(bits.as_signed_long().bit_length() + 1 if is_constant(bits) else bits.size())


def _exactly(operator: str, lhs: Lane, rhs: Lane) -> Lane:
    widths = _needed_bits(lhs.bits), _needed_bits(rhs.bits)
    left, right = (resized(it.bits, max(widths) + 1 if operator == "+" else sum(widths)) for it in (lhs, rhs))
    result = left + right if operator == "+" else left * right
    return Lane(settled(result), any_of(lhs.poison, rhs.poison))


def _fitting(number: Lane) -> Lane:
    """As an index, or poison if it is none."""
    bits, width = resized(number.bits, INDEX_WIDTH), number.bits.size()
    overflows = settled(resized(bits, width) != number.bits) if width > INDEX_WIDTH else FALSE
    return Lane(bits, any_of(number.poison, overflows))


def _divided(frame: Frame, operator: str, lhs: Lane, rhs: Lane) -> Lane:
    lhs, rhs = _fitting(lhs), _fitting(rhs)
    poison, result = any_of(lhs.poison, rhs.poison), _DIVISIONS[operator](lhs.bits, rhs.bits)
    frame.undefined_if(any_of(rhs.poison, settled(rhs.bits <= 0)))
    return Lane(settled(result), poison)


def _value(frame: Frame, expression: AffineExpr, bound: BoundMap) -> Lane:
    frame.run.spend()
    if isinstance(expression, AffineVariable):
        operand: Lane = frame[bound.operand(expression)]
        return operand
    if not isinstance(expression, AffineBinary):
        return Lane(z3.BitVecVal(expression.constant, INDEX_WIDTH))
    operator, lhs, rhs = expression.operator, *(_value(frame, it, bound) for it in (expression.left, expression.right))
    return _divided(frame, operator, lhs, rhs) if operator in _DIVISIONS else _exactly(operator, lhs, rhs)


def _results(frame: Frame, bound: BoundMap) -> list[Lane]:
    return [_fitting(_value(frame, result, bound)) for result in bound.map.results]


def _defined(frame: Frame, bound: BoundMap) -> list[Bits]:
    return list(map(frame.defined, _results(frame, bound)))


def _extreme(numbers: Sequence[Bits], is_maximum: bool) -> Bits:
    return settled(reduce(lambda lhs, rhs: z3.If(lhs < rhs, *((rhs, lhs) if is_maximum else (lhs, rhs))), numbers))


@encoding
def apply(op: affine.Apply | affine.Min | affine.Max, frame: Frame) -> Lane:
    results = _results(frame, op.bound_map)
    return Lane(
        _extreme([it.bits for it in results], isinstance(op, affine.Max)), any_of(*(it.poison for it in results))
    )


def _lane(frame: Frame, index: StaticOrDynamic) -> Lane:
    return Lane(index_constant(index)) if isinstance(index, int) else frame[index]


@encoding
def delinearize(op: affine.DelinearizeIndex, frame: Frame) -> Sequence[Lane]:
    given_poison = any_of(*(it.poison for it in frame.all(op.operands)))
    rest, digits = Lane(frame[op.linear].bits, given_poison), []
    divisor = Lane(index_constant(1))
    for bound in (_lane(frame, it) for it in reversed(op.inner_basis)):
        divisor = _fitting(_exactly("*", divisor, bound))
        frame.undefined_if(any_of(divisor.poison, settled(bound.bits <= 0)))
        digits.append(_divided(frame, "mod", rest, bound))
        rest = _divided(frame, "floordiv", rest, bound)
    poison = FALSE
    if op.has_outer_bound:
        outer = _lane(frame, op.basis[0])
        is_outside = settled(z3.Or(rest.bits < 0, rest.bits >= outer.bits))
        poison = any_of(is_outside, _fitting(_exactly("*", divisor, outer)).poison)
    results: Sequence[Lane] = poisoned((rest, *reversed(digits)), poison)
    return results


@encoding
def linearize(op: affine.LinearizeIndex, frame: Frame) -> Symbolic:
    digits, stride = frame.all(op.digits), Lane(index_constant(1))
    terms, broken = [digits[-1]], [it.poison for it in frame.all(op.operands)]
    for digit, bound in zip(digits[-2::-1], reversed(op.inner_basis), strict=True):
        stride = _fitting(_exactly("*", stride, _lane(frame, bound)))
        terms.append(_fitting(_exactly("*", digit, stride)))
    for is_kept in (gt, lt):
        kept = [Lane(z3.If(is_kept(term.bits, 0), term.bits, 0), term.poison) for term in terms]
        broken.append(_fitting(reduce(partial(_exactly, "+"), kept)).poison)
    for digit, stated in zip(digits, op.bounds, strict=True) if op.disjoint else ():
        broken += [digit.bits < 0, FALSE if stated is None else digit.bits >= _lane(frame, stated).bits]
    return Lane(settled(sum(term.bits for term in terms)), settled(any_of(*broken)))


@encoding
def for_loop(op: affine.For, frame: Frame) -> Sequence[Symbolic]:
    lower, upper = _extreme(_defined(frame, op.lower), True), _extreme(_defined(frame, op.upper), False)
    return counted_loop(op, frame, op.body, [lower, upper, index_constant(op.step)], frame.all(op.inits))


@encoding
def conditional(op: affine.If, frame: Frame) -> Sequence[Symbolic]:
    constraints = zip(_defined(frame, op.constraints), op.condition.equalities, strict=True)
    holds = all_of(*(settled(value == 0 if is_equality else value >= 0) for value, is_equality in constraints))
    return frame.branches([(holds, op.then), (negated(holds), op.otherwise)])


@encoding
def load(op: affine.Load, frame: Frame) -> Symbolic:
    return frame[op.memref].load(frame, _defined(frame, op.subscripts))


@encoding
def store(op: affine.Store, frame: Frame) -> None:
    frame[op.memref].store(frame, _defined(frame, op.subscripts), frame[op.value])
